// What the index keeps of one file, and how that is read from its bytes.

import { Failure, ParserGaveUp } from "../base/errors";
import { decode, readUserFile, UnreadableFile } from "../base/files";
import { fingerprint } from "../base/fingerprint";
import { Lines } from "../base/lines";
import { fileTypeOf, languageWith } from "../languages/registry";
import { groupByOwner } from "../outline/markdown";
import { reasonToSkip } from "../outline/skip";
import type { IndexRules } from "../semantics/indexing";
import type { OutlineRules } from "../syntax/outline-rules";
import { readSymbols } from "../syntax/read-symbols";
import { type CodeSymbol, type FileSymbols, flatten, isDeclaration } from "../syntax/symbols";
import { Detail } from "./detail";
import { GENERATED, isGeneratedText } from "./left-out";
import { passagesOf } from "./search/passages";
import type { FileSummary, PublicName } from "./tree-index";
import { importsWithUses } from "./uses";

export interface Job {
  absolute: string;
  path: string;
  size: number;
  detail: Detail;
}

/** All but the hash and the tokens are JSON. */
export interface FileRecord {
  hash: string;
  summary: string;
  symbols?: string;
  passages?: string;
  facts?: { json: string; tokens: string };
}

/** A `problem` may pass, so it is not remembered. */
export type Reading = FileRecord | { problem: string };

/** Like a constructor, `__init__` or `__repr__` says nothing of a type. */
const SPECIAL_MEMBER = /^__\w+__$/;
/** Nor does a destructor, an operator, or what has no name. */
const NO_NAME = /(^|\.|::)(~|operator(?![\w$]|$))|^\(anonymous\)$/;

const isNamed = (symbol: CodeSymbol): boolean =>
  symbol.public && isDeclaration(symbol) && symbol.kind !== "constructor" && !NO_NAME.test(symbol.name);

/** Types and functions come before values, and the longest first. A type and its `impl` blocks are one. */
function publicNames(symbols: CodeSymbol[]): PublicName[] {
  const found = new Map<string, { members: Set<string>; size: number }>();
  const sizeOf = ({ kind, startLine, endLine }: CodeSymbol): number =>
    kind === "constant" || kind === "variable" ? 0 : endLine - startLine + 1;
  const membersOf = ({ children }: CodeSymbol): CodeSymbol[] =>
    children
      .filter((child) => isNamed(child) && !SPECIAL_MEMBER.test(child.name))
      .flatMap((child) => [child, ...membersOf(child)]);
  const visit = (siblings: CodeSymbol[]): void => {
    for (const symbol of groupByOwner(siblings).filter(isNamed)) {
      const members = symbol.kind === "namespace" ? [] : membersOf(symbol);
      // Methods whose type is declared in another file.
      if (!symbol.startLine) {
        for (const member of members)
          found.set(`${symbol.name}.${member.name}`, { members: new Set(), size: 1 });
        continue;
      }
      const entry = found.get(symbol.name) ?? { members: new Set(), size: 0 };
      found.set(symbol.name, entry);
      for (const member of members) entry.members.add(member.name);
      if (symbol.kind === "namespace") visit(symbol.children);
      else
        entry.size += Math.max(
          sizeOf(symbol),
          members.reduce((sum, member) => sum + sizeOf(member), 0),
        );
    }
  };
  visit(symbols);
  return [...found].sort((a, b) => b[1].size - a[1].size).map(([name, { members }]) => [name, ...members]);
}

async function declarationsOf(
  lines: Lines,
  language: OutlineRules,
  rules: IndexRules | undefined,
  isForNames: boolean,
): Promise<FileSymbols> {
  const skeleton = language.regions ? undefined : rules?.skeleton(lines.text, isForNames);
  const quick = skeleton === undefined ? undefined : await readSymbols(new Lines(skeleton), language);
  return quick && (!quick.unparsed.length || skeleton === lines.text) ? quick : readSymbols(lines, language);
}

/** A skeleton's offsets are not the file's. */
function withoutOffsets({ start: _start, end: _end, children, ...symbol }: CodeSymbol): object {
  return { ...symbol, children: children.map(withoutOffsets) };
}

async function read({ path, detail }: Job, lines: Lines): Promise<[FileSummary, FileSymbols?]> {
  const { text } = lines;
  const entry = fileTypeOf(path, () => text);
  if (!entry) return [{ lines: 0, names: [], imports: [] }];
  const summary: FileSummary = { language: entry.name, lines: lines.count, names: [], imports: [] };
  const skipped = isGeneratedText(text) ? GENERATED : reasonToSkip(lines, 0);
  if (skipped) return [{ ...summary, skipped: skipped === "minified" ? GENERATED : skipped }];
  const rules = await languageWith(entry.name)?.indexing?.();
  const file = await declarationsOf(lines, await entry.outline(), rules, detail === Detail.summary);
  if (entry.isData) return [summary, file];
  const imports = importsWithUses(text, rules, file.imports);
  const namespaces = flatten(file.symbols).flatMap(({ kind, name }) => (kind === "namespace" ? name : []));
  return [
    { ...summary, names: publicNames(file.symbols), imports, ...(namespaces.length && { namespaces }) },
    file,
  ];
}

export async function readRecord(job: Job): Promise<Reading> {
  try {
    const bytes = readUserFile(job.absolute, job.path);
    const lines = new Lines(decode(bytes));
    const [summary, file] = await read(job, lines);
    const record: FileRecord = { hash: fingerprint(bytes), summary: JSON.stringify(summary) };
    if (file && job.detail >= Detail.symbols)
      record.symbols = JSON.stringify({ ...file, symbols: file.symbols.map(withoutOffsets) });
    if (file && job.detail >= Detail.passages)
      record.passages = JSON.stringify(passagesOf(job.path, lines, file.symbols));
    if (file && job.detail >= Detail.facts)
      record.facts = await (await import("./inspect/facts")).readFacts(job.path, lines, file.imports);
    return record;
  } catch (error) {
    // A RangeError is a text so deep or so long that a scan ran out of stack.
    if (!(error instanceof Failure || error instanceof ParserGaveUp || error instanceof RangeError))
      throw error;
    return { problem: error instanceof UnreadableFile ? error.reason : error.message };
  }
}
