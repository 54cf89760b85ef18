// Finds the half of FILE SYMBOL that a command line left out.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { attempt, Failure } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { bareSpan, formatSpan, type LineSpan, Lines } from "../base/lines";
import { append } from "../base/maps";
import { listFiles } from "../base/project-files";
import { filesWithWord } from "../base/ripgrep";
import { fileTypeOf } from "../languages/registry";
import { GENERATED, isGeneratedText, reasonByPath } from "../navigate/left-out";
import { symbolsOfFiles } from "../navigate/tree-index";
import { MARKED, reasonToSkip } from "../outline/skip";
import { readWholeFile } from "../outline/whole-file";
import {
  type Entry,
  endsWithName,
  linkName,
  parseSelector,
  preferring,
  SymbolIndex,
} from "../syntax/selector";
import { type CodeSymbol, type FileSymbols, isPrototype } from "../syntax/symbols";
import { locate } from "./scope";
import { entryAround } from "./subject";

const REQUIRED = /^[^=]+=\s*require\([^()]*\)[\w.]*;?$/;
const MENTIONS: Record<string, string> = {
  suite: "a test's title",
  test: "a test's title",
  impl: "an impl block",
};

interface Candidate {
  path: string;
  /** Why this is unlikely to be the one that was meant. */
  caveat?: string;
  /** Why it is not known whether the file declares the name. */
  unread?: string;
}

const isCode = (path: string): boolean => !fileTypeOf(path, () => "")?.isData;

function entriesOf(symbols: CodeSymbol[]): Entry<CodeSymbol>[] {
  return new SymbolIndex(symbols, new Lines(""), "").entries;
}

const named = (symbols: CodeSymbol[], name: string): CodeSymbol[] =>
  entriesOf(symbols).flatMap(({ names, symbol }) => (endsWithName(names, name) ? symbol : []));

async function parseWhole(path: string, lines: Lines): Promise<Pick<FileSymbols, "symbols" | "unparsed">> {
  const language = fileTypeOf(path, () => lines.text);
  return language ? readWholeFile(lines, language) : { symbols: [], unparsed: [] };
}

async function candidatesIn(root: string, path: string, name: string, word: string): Promise<Candidate[]> {
  const lines = new Lines(attempt(() => decode(readUserFile(join(root, path)))) ?? "");
  if (!fileTypeOf(path, () => lines.text)) return [];
  const origin = reasonByPath(path) ?? (isGeneratedText(lines.text) ? GENERATED : undefined);
  const skipped = reasonToSkip(lines, 0);
  if (skipped && skipped !== MARKED)
    return origin || skipped === "minified" ? [] : [{ path, unread: skipped }];
  const { symbols, unparsed } = await parseWhole(path, lines).catch(() => ({
    symbols: [],
    unparsed: [{ startLine: 1, endLine: lines.count }],
  }));
  const mentions = named(symbols, name).map(({ kind, start, end }) =>
    REQUIRED.test(lines.text.slice(start, end)) ? "an import" : MENTIONS[kind],
  );
  if (mentions.length)
    return [{ path, caveat: origin ? `${origin} code` : mentions.every(Boolean) ? mentions[0] : undefined }];
  const span = unparsed.find(({ startLine, endLine }) => lines.slice(startLine, endLine).includes(word));
  return span && !origin ? [{ path, unread: `${formatSpan(span)} cannot be parsed` }] : [];
}

/**
 * As they would be typed in `cwd`. A reader gets the likeliest, and headings and keys where no code has the name. A
 * writer gets every declaration in the project's own code, and a failure in place of a guess.
 */
export async function filesDeclaring(selector: string, cwd: string, isForWrite: boolean): Promise<string[]> {
  const { root, shown } = locate(".", cwd);
  const { name } = parseSelector(selector);
  const word = name.split(".").at(-1);
  if (!word || word.includes("\n")) return [];
  const paths = await filesWithWord(root, await listFiles(root), word);
  const own = paths.filter((path) => !reasonByPath(path));

  const indexed = isForWrite ? [] : [...(await symbolsOfFiles(root, own))];
  const hits = indexed.flatMap(([path, { symbols }]) => (named(symbols, name).length ? [path] : [])).sort();
  const [only, ...others] = hits.filter(isCode);
  const kinds = named(new Map(indexed).get(only ?? "")?.symbols ?? [], name).map(({ kind }) => kind);
  if (only && !others.length && kinds.some((kind) => !MENTIONS[kind])) return [shown(only)];

  const seen: Candidate[] = [];
  const unopened = new Set(paths.filter(isCode));
  const sure = (): Candidate[] => seen.filter(({ caveat, unread }) => !caveat && !unread);
  for (const group of [hits, own, paths])
    if (!sure().length)
      for (const path of group)
        if (unopened.delete(path)) seen.push(...(await candidatesIn(root, path, name, word)));

  const declaring = seen.filter(({ unread }) => !unread);
  const doubt = seen.find(({ unread }) => unread);
  if (doubt && (isForWrite || !(declaring.length || hits.length)))
    throw new Failure(
      `${selector} may be declared in ${shown(doubt.path)} (${doubt.unread}); mend that, or name the file before it`,
    );
  const [first] = declaring;
  if (isForWrite && first && !sure().length)
    throw new Failure(
      `${selector} is found only as ${first.caveat}, in ${shown(first.path)}; to change that, name the file before it`,
    );
  const likeliest = preferring(declaring, ({ caveat }) => !caveat).map(({ path }) => path);
  return (likeliest.length ? likeliest : hits).map(shown);
}

const linesOf = (file: string, cwd: string): Lines =>
  new Lines(decode(readUserFile(resolve(cwd, file), file)));

/** A prototype and its definition are one symbol, which is where the definition is. */
export async function withoutPrototypes(files: string[], selector: string, cwd: string): Promise<string[]> {
  if (files.length < 2) return files;
  const defining = new Set<string>();
  const prototypes = new Map<string, string[]>();
  const definitions = new Set<string>();
  for (const file of files) {
    const lines = linesOf(file, cwd);
    const entries = new SymbolIndex((await parseWhole(file, lines)).symbols, lines, file).fits(selector);
    for (const entry of entries)
      if (isPrototype(entry.symbol, lines.text)) append(prototypes, file, linkName(entry));
      else {
        definitions.add(linkName(entry));
        defining.add(file);
      }
  }
  return files.filter(
    (file) => defining.has(file) || !prototypes.get(file)?.every((name) => definitions.has(name)),
  );
}

/** A selector for the innermost symbol that holds these lines. */
export async function symbolAround(file: string, span: LineSpan, cwd: string): Promise<string> {
  const entry = entryAround(entriesOf((await parseWhole(file, linesOf(file, cwd))).symbols), span);
  if (entry) return `${entry.qualified}@${entry.symbol.startLine}`;
  const lines = `${span.startLine === span.endLine ? "line" : "lines"} ${bareSpan(span)}`;
  throw new Failure(`no one symbol holds ${lines} of ${file}; name a symbol, or read the file there`);
}

/** The root-relative files of the same name, or only those that share more of the path if any does. */
export async function namesakesOf(path: string, root: string): Promise<string[]> {
  // Outside a repository, the root may be a whole home folder.
  const files = existsSync(join(root, ".git")) ? await listFiles(root).catch(() => []) : [];
  const named = files.filter((file) => basename(file) === basename(path));
  return preferring(named, (file) => `/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`));
}

/** As they would be typed in `cwd`. */
export async function filesEndingIn(path: string, cwd: string): Promise<string[]> {
  const { root, shown } = locate(".", cwd);
  return (await namesakesOf(path, root)).filter((file) => `/${file}`.endsWith(`/${path}`)).map(shown);
}

/** The names of the symbols that a search for this one finds. */
export async function namesLike(selector: string, cwd: string, limit: number): Promise<string[]> {
  const { root } = locate(".", cwd);
  if (!/[\p{L}\p{N}]/u.test(selector) || !existsSync(join(root, ".git"))) return [];
  const { hits } = await (await import("../navigate/search")).search(root, {
    text: selector,
    inside: ".",
    limit,
  });
  return [...new Set(hits.map(({ name }) => name))];
}
