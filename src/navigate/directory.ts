// `outline DIR`: the map, or every file's JSON.
import { posix } from "node:path";
import type { Settings } from "../base/settings";
import { toJson } from "../outline/json";
import { isTestPath } from "./left-out";
import type { Listing } from "./listing";
import { DEFAULT_MAP_BUDGET, describeLeftOut, renderMap } from "./map";
import { type IndexedFile, indexTree, type Tree } from "./tree-index";

function jsonLine(path: string, file: IndexedFile, { sanitise }: Settings): string {
  const { language, lines, skipped = "unsupported language" } = file;
  const symbols = file.symbols();
  return `${JSON.stringify(symbols ? { path, language, lines, ...toJson(symbols, sanitise) } : { path, skipped })}\n`;
}

/** The names of tests can outnumber all others, and say little of a project. A folder of tests keeps them. */
function withoutTestNames(tree: Tree, shownAs: string): Tree {
  const named = tree.files.filter(({ names }) => names.length);
  const tests = new Set(named.filter(({ path }) => isTestPath(path)));
  if (tests.size === named.length || isTestPath(`${shownAs}/`)) return tree;
  return { ...tree, files: tree.files.map((file) => (tests.has(file) ? { ...file, names: [] } : file)) };
}

export async function outlineDirectory(
  listing: Listing,
  shownAs: string,
  isJson: boolean,
  settings: Settings,
): Promise<{ output: string; messages: string[] }> {
  const tree = await indexTree(listing, { withSymbols: isJson });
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
  const mapped = settings.budget === undefined ? withoutTestNames(tree, shownAs) : tree;
  const output = renderMap(mapped, shownAs, budget, settings.sanitise);
  return output ? { output, messages } : nothing(`no map fits in ${budget} tokens; raise --budget`);
}
