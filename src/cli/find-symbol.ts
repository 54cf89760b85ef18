// Finds in the index the half of FILE SYMBOL that a command line left out.
import { Failure } from "../base/errors";
import { Lines } from "../base/lines";
import { filesWithWord } from "../base/ripgrep";
import { locate, locateExisting } from "../commands/scope";
import { languageOf } from "../languages/registry";
import { symbolsOfFiles } from "../navigate/tree-index";
import { type Entry, endsWithName, parseSelector, preferring, SymbolIndex } from "../syntax/selector";
import type { FileSymbols } from "../syntax/symbols";

function entriesOf(file: FileSymbols | undefined): Entry<FileSymbols["symbols"][number]>[] {
  return new SymbolIndex(file?.symbols ?? [], new Lines(""), "").entries;
}

/** As they would be typed in `cwd`. Headings and keys count only where no code has the name. */
export async function filesDeclaring(selector: string, cwd: string, isCodeOnly: boolean): Promise<string[]> {
  const { root, shown } = locate(".", cwd);
  const { name } = parseSelector(selector);
  const word = name.split(".").at(-1);
  if (!word || word.includes("\n")) return [];
  const found = await symbolsOfFiles(root, await filesWithWord(root, word));
  const paths = [...found].flatMap(([path, file]) =>
    entriesOf(file).some(({ names }) => endsWithName(names, name)) ? [path] : [],
  );
  const isCode = (path: string): boolean => !languageOf(path, () => "")?.isData;
  return (isCodeOnly ? paths.filter(isCode) : preferring(paths, isCode)).sort().map(shown);
}

/** A selector for the innermost symbol that holds these lines. */
export async function symbolAround(file: string, start: number, end: number, cwd: string): Promise<string> {
  const { root, inside } = locateExisting(file, cwd);
  const around = entriesOf((await symbolsOfFiles(root, [inside])).get(inside)).filter(
    ({ symbol }) => symbol.startLine <= start && end <= symbol.endLine,
  );
  const isExact = ({ symbol }: (typeof around)[number]): boolean =>
    symbol.startLine === start && symbol.endLine === end;
  const entry = around.find(isExact) ?? around.at(-1);
  if (entry) return `${entry.qualified}@${entry.symbol.startLine}`;
  const lines = start === end ? `line ${start}` : `lines ${start}–${end}`;
  throw new Failure(`no one symbol holds ${lines} of ${file}; name a symbol, or read the file there`);
}
