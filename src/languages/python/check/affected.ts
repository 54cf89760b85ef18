// Which files a change can break.
import { append } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit } from "../file-names";
import { standardModules } from "../project/layout";
import { type Contracts, contractsIn } from "./contracts";
import { ImportGraph } from "./import-graph";
import { filesThatSeeRename } from "./renamed";
import { wordsOf } from "./spelling";
import { Spread } from "./spread";
import { isImplicit, type Statement, statementsOf } from "./statements";

/** What a change may give another type. */
interface Changed {
  globals: string[];
  members: [owner: string, name: string][];
}

function missingFrom<T extends { visible: string }>(all: T[], others: T[]): T[] {
  const texts = new Set(others.map(({ visible }) => visible));
  return all.filter(({ visible }) => !texts.has(visible));
}

const differing = <T extends { visible: string }>(before: T[], after: T[]): Set<T> =>
  new Set([...missingFrom(before, after), ...missingFrom(after, before)]);

/** For each name, all that binds it, in order. A class counts without its methods. */
function bindingsIn(statements: Statement[], isPackage: boolean): Map<string, string[]> {
  const bindings = new Map<string, string[]>();
  for (const { binds = [], imports, outline, visible, parts } of statements) {
    for (const name of binds) append(bindings, name, outline?.shell ?? visible);
    // What a function imports is its own.
    for (const { module, name, local } of outline || parts.length > 1 ? [] : imports)
      // In a package, importing a submodule also binds its name.
      for (const word of [local, ...(isPackage ? wordsOf(`${module} ${name}`) : [])])
        append(bindings, word, `${module} ${name}`);
  }
  return bindings;
}

function changedMembers(before: Statement[], after: Statement[]): Changed["members"] {
  const methodsIn = (statements: Statement[]): Map<string, string[]> => {
    const methods = new Map<string, string[]>();
    for (const { binds, outline } of statements)
      for (const { visible, sets } of outline?.methods ?? [])
        for (const name of sets) append(methods, `${binds} ${name}`, visible);
    return methods;
  };
  return changedKeys(methodsIn(before), methodsIn(after)).map((key) => key.split(" ") as [string, string]);
}

function changedKeys(before: Map<string, string[]>, after: Map<string, string[]>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)),
  );
}

/** Undefined if the change may do more than that. */
async function changedIn(workspace: Workspace, path: string): Promise<Changed | undefined> {
  const [before, after] = [
    await statementsOf(workspace.original.read(path) ?? ""),
    await statementsOf(workspace.read(path) ?? ""),
  ];
  if (!before || !after) return undefined;
  const changed = differing(before, after);
  if ([...changed].some(({ binds }) => !binds)) return undefined;
  const rest = (all: Statement[]): string =>
    JSON.stringify(all.map((each) => (changed.has(each) ? each.course : each.visible)).filter(Boolean));
  const globals = changedKeys(bindingsIn(before, isPackageInit(path)), bindingsIn(after, isPackageInit(path)));
  if (rest(before) !== rest(after) || globals.some((name) => name === "*" || isImplicit(name))) return undefined;
  // Whoever can reach the members of a changed class is found by way of its name.
  return { globals, members: changedMembers(before, after).filter(([owner]) => !globals.includes(owner)) };
}

/**
 * Those of `sources` that can see the pending changes to the files `changed`, and these themselves. `libraries`
 * gives the folders of the installed ones.
 */
export async function filesThatSee(
  workspace: Workspace,
  sources: string[],
  changed: string[],
  libraries: () => Promise<string[]> = async () => [],
): Promise<string[]> {
  if (!changed.length) return [];
  const graph = new ImportGraph(workspace, sources);
  let known: Promise<Contracts> | undefined;
  const contracts = (): Promise<Contracts> => {
    known ??= libraries().then((folders) =>
      contractsIn(
        [workspace, workspace.original].flatMap((each) =>
          (each === workspace ? sources : changed).map((path) => linesOf(each, path).text),
        ),
        [...new Set(folders)],
        graph.imported.filter((name) => !standardModules.has(name)),
      ),
    );
    return known;
  };
  const ofRename = await filesThatSeeRename(graph, changed, contracts);
  if (ofRename) return ofRename;

  const spread = new Spread(graph, contracts);
  for (const path of changed) {
    const importers = graph.importersOf(path);
    if (workspace.exists(path) !== workspace.original.exists(path)) {
      // An import that came or went with the module is a change of its own file.
      const stayed = new ImportGraph(workspace.original, importers).importersOf(path);
      if (stayed.length || isPackageInit(path)) spread.whollyChanged.add(path);
      continue;
    }
    const found = importers.length ? await changedIn(workspace, path) : { globals: [], members: [] };
    if (!found) spread.whollyChanged.add(path);
    for (const name of found?.globals ?? []) spread.addGlobal(path, name);
    for (const [owner, name] of found?.members ?? []) spread.addMember(path, [owner], name);
  }
  await spread.run();
  const reachable = graph.withImporters(changed);
  const isReachable = (path: string): boolean => reachable.has(path);
  const seeing = [...spread.users, ...graph.withImporters(spread.whollyChanged)];
  return [...changed, ...seeing.filter(isReachable)];
}
