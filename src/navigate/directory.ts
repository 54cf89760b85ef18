// `outline DIR`: the map, or every file's JSON.
import { posix } from "node:path";
import { groupBy } from "../base/maps";
import type { Settings } from "../base/settings";
import { toJson } from "../outline/json";
import { isTestPath } from "./left-out";
import type { Listing } from "./listing";
import { DEFAULT_MAP_BUDGET, describeLeftOut, renderMap } from "./map";
import { type IndexedFile, indexTree, type Tree } from "./tree-index";

const MANY_FILES = 3;

function jsonLine(path: string, file: IndexedFile, { sanitise }: Settings): string {
  const { language, lines, skipped = "unsupported language" } = file;
  const symbols = file.symbols();
  return `${JSON.stringify(symbols ? { path, language, lines, ...toJson(symbols, sanitise) } : { path, skipped })}\n`;
}

/** Tests can outnumber all other files, and say little of a project. A folder of tests keeps them. */
function testsBesideCode({ files }: Tree, shownAs: string): Set<IndexedFile> {
  const hasCode = files.some(({ path, names }) => names.length && !isTestPath(path));
  return new Set(hasCode && !isTestPath(`${shownAs}/`) ? files.filter(({ path }) => isTestPath(path)) : []);
}

/** A namespace that many files reopen says nothing of any one of them. */
function withoutSharedNamespaces(tree: Tree): Tree {
  const openers = groupBy(
    tree.files.flatMap(({ namespaces }) => [...new Set(namespaces)]),
    (name) => name,
  );
  const files = tree.files.map((file) => {
    const shared = file.namespaces?.filter((name) => (openers.get(name) as string[]).length >= MANY_FILES);
    return shared
      ? { ...file, names: file.names.filter(([name, member]) => member || !shared.includes(name)) }
      : file;
  });
  return { ...tree, files };
}

export async function outlineDirectory(
  listing: Listing,
  shownAs: string,
  isJson: boolean,
  settings: Settings,
): Promise<{ output: string; messages: string[] }> {
  const tree = withoutSharedNamespaces(await indexTree(listing, { withSymbols: isJson }));
  const pathOf = (file: IndexedFile): string => posix.join(shownAs, file.path);
  const messages = tree.files
    .filter((file) => file.hasFailed || (file.skipped && !isJson))
    .map((file) => `${pathOf(file)}: no outline: ${file.skipped}`);
  const leftOut = describeLeftOut(tree);
  const note = leftOut.length ? `left out ${leftOut.join(", ")}` : "";
  const nothing = (reason: string): { output: string; messages: string[] } => ({
    output: "",
    messages: [...messages, `${shownAs}: no outline: ${reason}`],
  });
  if (!tree.files.length) return nothing(note || "it is empty, or all in it is ignored");
  if (isJson) {
    const output = tree.files.map((file) => jsonLine(pathOf(file), file, settings)).join("");
    return { output, messages: note ? [...messages, `${shownAs}: ${note}`] : messages };
  }
  const budget = settings.budget ?? DEFAULT_MAP_BUDGET;
  const tests = settings.budget === undefined ? testsBesideCode(tree, shownAs) : new Set<IndexedFile>();
  const output = await renderMap(tree, shownAs, budget, settings.sanitise, tests);
  return output ? { output, messages } : nothing(`no map fits in ${budget} tokens; raise --budget`);
}
