// Which files a rename can break. It takes every use that resolves along, so it changes no inferred type.
import { linesOf, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { onlyRename } from "../../../checking/only-renamed";
import { type Name, namesIn } from "../rename/names";
import { Bases, classesIn } from "./bases";
import type { Contracts } from "./contracts";
import type { ImportGraph } from "./import-graph";
import { isLarge } from "./spread";
import { isImplicit } from "./statements";

/** The kinds of thing that have the new name, and the names of the functions whose parameter has it. */
async function declared(workspace: Workspace, changed: string[], word: string) {
  const names: Name[] = [];
  const functions = new Set<string>();
  for (const path of changed) {
    const { text } = linesOf(workspace, path);
    for (const name of await namesIn(path, text, word)) {
      names.push(name);
      if (name.role === "parameter")
        functions.add(/^\p{IDC}*/u.exec(text.substr(name.scope, 200))?.[0] ?? "");
    }
  }
  return {
    isGlobal: names.some(({ binds, scope }) => binds && scope < 0),
    isMember: names.some(({ memberOf }) => memberOf !== undefined),
    isField: names.some(({ memberOf, role }) => memberOf !== undefined && role === "variable"),
    functions: [...functions],
  };
}

/** The changed files, and those with a use that may have been missed. Undefined unless the change is one rename. */
export async function filesThatSeeRename(
  graph: ImportGraph,
  changed: string[],
  contractsOf: () => Promise<Contracts>,
): Promise<string[] | undefined> {
  const { workspace, sources } = graph;
  const rename = onlyRename(workspace, changed);
  if (!rename) return undefined;
  const words = [rename.from, rename.to];
  const textOf = (path: string): string => linesOf(workspace, path).text;
  const { isGlobal, isMember, isField, functions } = await declared(workspace, changed, rename.to);
  const contracts = await contractsOf();
  // Where types match by their shape, a name matters to code that does not spell it.
  const isDemanded = (word: string): boolean =>
    ((isGlobal || isMember) && (isImplicit(word) || contracts.has(word))) ||
    functions.some((name) => contracts.get(name)?.has(word) || contracts.get("__call__")?.has(word));
  const mayBeKey = isField && sources.some((path) => textOf(path).includes("TypedDict"));
  if (mayBeKey || words.some(isDemanded)) return undefined;

  const isCalled = isField || functions.length > 0;
  const hasKeys = isCalled && sources.some((path) => textOf(path).includes("TypedDict"));
  const mayMean = ({ role, memberOf, scope }: Name, text: string): boolean =>
    (isGlobal && (role === "attribute" || role === "imported" || /\bimport[\s\\]*\*/.test(text))) ||
    (isMember && (role === "attribute" || memberOf !== undefined)) ||
    (isCalled && role === "keyword") ||
    (role === "parameter" && functions.some((name) => !isImplicit(name) && text.startsWith(name, scope)));
  const sees = async (path: string): Promise<boolean> => {
    const text = textOf(path);
    if (hasKeys && /[(,]\s*\*\*/.test(text)) return true;
    for (const word of words.filter((each) => text.includes(each) && wordOffsets(text, each).length)) {
      const isQuoted = new RegExp(`["']${word}["']|["'][^"'\\n]*\\.${word}(?!\\p{IDC})`, "u").test(text);
      if (isQuoted || (await namesIn(path, text, word)).some((name) => mayMean(name, text))) return true;
    }
    return false;
  };
  // Two bases can newly disagree only on a name that another class has, and a library's class is not looked at.
  const isShared =
    functions.length > 0 ||
    (await workspace.original.filesContaining(rename.to)).length > 0 ||
    !isLarge(workspace, sources);
  const owners = isShared && (isMember || functions.length) ? changed.map(textOf).flatMap(classesIn) : [];
  const mixing = new Set(owners.length ? new Bases(graph).filesMixing(owners) : []);
  const found = [...changed];
  for (const path of graph.withImporters(changed))
    if (!changed.includes(path) && (mixing.has(path) || (await sees(path)))) found.push(path);
  return found;
}
