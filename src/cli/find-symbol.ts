// Finds the half of FILE SYMBOL that a command line left out.
import { join, resolve } from "node:path";
import { Failure } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { Lines } from "../base/lines";
import { filesWithWord } from "../base/ripgrep";
import { locate } from "../commands/scope";
import { languageOf } from "../languages/registry";
import { symbolsOfFiles } from "../navigate/tree-index";
import { withParsedFile } from "../syntax/read-symbols";
import { type Entry, endsWithName, parseSelector, preferring, SymbolIndex } from "../syntax/selector";
import type { CodeSymbol } from "../syntax/symbols";

function entriesOf(symbols: CodeSymbol[]): Entry<CodeSymbol>[] {
  return new SymbolIndex(symbols, new Lines(""), "").entries;
}

/** Unlike the index, it has fields, and what is declared inside functions. */
async function parseWhole(absolute: string, shownAs: string): Promise<CodeSymbol[]> {
  const lines = new Lines(decode(readUserFile(absolute, shownAs)));
  const language = await languageOf(absolute, () => lines.text)?.load();
  return language ? withParsedFile(lines, language, ({ symbols }) => symbols) : [];
}

/**
 * As they would be typed in `cwd`. A reader gets what the index has, if anything, and headings and keys where no
 * code has the name. A writer gets all the code, and only code.
 */
export async function filesDeclaring(selector: string, cwd: string, isForWrite: boolean): Promise<string[]> {
  const { root, shown } = locate(".", cwd);
  const { name } = parseSelector(selector);
  const word = name.split(".").at(-1);
  if (!word || word.includes("\n")) return [];
  const declares = (symbols: CodeSymbol[]): boolean =>
    entriesOf(symbols).some(({ names }) => endsWithName(names, name));
  const isCode = (path: string): boolean => !languageOf(path, () => "")?.isData;

  const indexed = await symbolsOfFiles(root, await filesWithWord(root, word));
  const candidates = [...indexed].filter(([path]) => !isForWrite || isCode(path));
  const paths = new Set(candidates.flatMap(([path, { symbols }]) => (declares(symbols) ? [path] : [])));
  if (isForWrite || ![...paths].some(isCode))
    for (const [path] of candidates)
      if (isCode(path) && !paths.has(path) && declares(await parseWhole(join(root, path), shown(path))))
        paths.add(path);
  return preferring([...paths].sort(), isCode).map(shown);
}

/** A selector for the innermost symbol that holds these lines. */
export async function symbolAround(file: string, start: number, end: number, cwd: string): Promise<string> {
  const around = entriesOf(await parseWhole(resolve(cwd, file), file)).filter(
    ({ symbol }) => symbol.startLine <= start && end <= symbol.endLine,
  );
  const isExact = ({ symbol }: Entry<CodeSymbol>): boolean =>
    symbol.startLine === start && symbol.endLine === end;
  const entry = around.find(isExact) ?? around.at(-1);
  if (entry) return `${entry.qualified}@${entry.symbol.startLine}`;
  const lines = start === end ? `line ${start}` : `lines ${start}–${end}`;
  throw new Failure(`no one symbol holds ${lines} of ${file}; name a symbol, or read the file there`);
}
