// The names that a file mentions, and those of its declarations that only a mention could keep alive.

import { append } from "../../base/maps";
import type { InspectedFile, InspectionRules, Reach } from "../../semantics/inspection";
import { isInType, isValue } from "../../semantics/inspection";
import type { Node } from "../../syntax/outline-rules";
import { type CodeSymbol, flatten, isDeclaration } from "../../syntax/symbols";

export interface Candidate {
  name: string;
  /** With its type's name. */
  symbol: string;
  kind: string;
  line: number;
  lines: number;
  reach: Reach;
  /** Then only its `export` can be needless. */
  isUsedHere: boolean;
}

export interface Names {
  /** With spaces between them. */
  words: string;
  /** Source files that its strings name. */
  paths: string[];
  candidates: Candidate[];
  /** Names that are gone at run time. */
  types: string[];
}

export const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/gu;
/** `$` is a sigil in some languages, so it is left off in all. Ruby's `?` and `!` are too. */
const PLAIN_NAME = /^[#$]?([\p{L}_][\p{L}\p{M}\p{N}_]*)[?!$]?$/u;
const TYPE_IN_COMMENT = /@\w+\s*\{.*|\btype:.*|go:linkname.*|^\/\/export .*|@see .*/gm;
const KINDS = /^(function|method|class|interface|struct|enum|type|constant|variable)$/;
const CALLED_BY_RUNTIME =
  /^(_|_?[mM]ain|init|__\w+__|_[a-z]\w*_|pytest_\w+|(lambda_)?handler|(read|write)(Object(NoData)?|Resolve|Replace)|serial(VersionUID|PersistentFields)|initialize(_\w+)?|(singleton_)?method_(missing|added|removed|undefined)|respond_to_missing|inherited|included|extended|prepended|CodingKeys)$/;
const MARKED =
  /^\s*(@|#\[|\[)|\s@\w|\b(override|virtual|extern|external|declare|partial|actual|__attribute__)\b/;
/** The file picks its own functions by a computed name. */
const REFLECTS =
  /\b(globals|locals)\(\)|\bgetattr\((self|cls|sys\.modules)[^,]{0,80}, *[^"' ]|\beval\b|\b(public_|__)?send(__)?[( ]"|\bthis\[|\$this->[{$]|\w ?## ?\w/;
const HAS_BASE = /\b(extends|implements|for)\b|[:<(]\s*(?!object\b)[\w:]/;

/** Whether nothing can call it through a base, an interface or a protocol that it does not name. */
function isPlainMember(rules: InspectionRules, member: CodeSymbol, parent?: CodeSymbol): boolean {
  if (member.kind !== "method" && member.kind !== "function") return false;
  const signature = parent?.signature ?? "";
  return (
    rules.isPlainMember?.(member, parent) ??
    (isInType(parent) && !member.public && !HAS_BASE.test(signature) && !MARKED.test(signature))
  );
}

/** Whether declaring it may be all that it is for. A base class may register its subclasses. */
function actsByItself(rules: InspectionRules, symbol: CodeSymbol, code: string): boolean {
  return (
    rules.actsByItself?.(symbol, code) ??
    (symbol.kind === "class" ? HAS_BASE.test(symbol.signature) : isValue(symbol))
  );
}

/** Whether its name is new there. That of an `impl` is a use. */
function introducesName(source: InspectedFile, rules: InspectionRules, symbol: CodeSymbol): boolean {
  return KINDS.test(symbol.kind) && !symbol.owner && (rules.introducesName?.(symbol, source) ?? true);
}

/** The offsets of each word, other than where it is declared. */
function mentionsIn(source: InspectedFile, rules: InspectionRules, exported: Node[]): Map<string, number[]> {
  const { code, lines, symbols, comments } = source;
  const own = symbols.filter((symbol) => introducesName(source, rules, symbol));
  const names = new Set(own.map(({ name }) => name));
  const declared = new Set(own.map(({ nameOffset }) => nameOffset));
  for (const { text, startIndex } of exported) if (names.has(text)) declared.add(startIndex);
  const mentions = new Map<string, number[]>();
  for (const { 0: word, index } of code.matchAll(WORD))
    if (!declared.has(index)) append(mentions, word, index);
  for (const { start, end } of comments)
    for (const note of lines.text.slice(start, end).match(TYPE_IN_COMMENT) ?? [])
      for (const word of note.match(WORD) ?? []) append(mentions, word, -1);
  return mentions;
}

function candidatesIn(
  source: InspectedFile,
  rules: InspectionRules,
  mentions: Map<string, number[]>,
  listed: Set<string>,
): Candidate[] {
  const { code, lines, symbols } = source;
  const reflects = REFLECTS.test(code);
  const candidates: Candidate[] = [];
  const isMarked = (symbol: CodeSymbol): boolean =>
    MARKED.test(code.slice(symbol.start, symbol.nameOffset ?? symbol.start)) || MARKED.test(symbol.signature);
  const consider = (symbol: CodeSymbol, parent?: CodeSymbol): void => {
    const { kind, start, end, nameOffset = start } = symbol;
    const name = PLAIN_NAME.exec(symbol.name)?.[1];
    const head = code.slice(start, nameOffset);
    if (!name || !KINDS.test(kind) || CALLED_BY_RUNTIME.test(name) || name === "default") return;
    if (
      /\bexport\s+default\b/.test(head) ||
      flatten([symbol]).some(isMarked) ||
      actsByItself(rules, symbol, code)
    )
      return;
    const owner = parent?.name ?? symbol.owner;
    // Where a library looks like a program, whatever is public may be its API.
    const { reachOf = (): Reach | undefined => (symbol.public ? undefined : "project"), needlessExports } =
      rules;
    const reach = reachOf(symbol, source, { isMember: owner !== undefined, isListed: listed.has(name) });
    const canBeHidden =
      reach === "public" && (needlessExports ? needlessExports === "all" : kind === "function" && !owner);
    if (!reach || (reflects && !(canBeHidden && needlessExports))) return;
    const isUsedHere = mentions.get(name)?.some((at) => at < start || at >= end) ?? false;
    if (isUsedHere && !canBeHidden) return;
    candidates.push({
      name,
      symbol: owner ? `${owner}.${symbol.name}` : symbol.name,
      kind,
      line: lines.lineAt(nameOffset),
      lines: symbol.endLine - symbol.startLine + 1,
      reach,
      isUsedHere,
    });
  };
  const visit = (siblings: CodeSymbol[], parent?: CodeSymbol): void => {
    for (const symbol of siblings.filter(isDeclaration)) {
      if (
        parent || symbol.owner ? isPlainMember(rules, symbol, parent) : introducesName(source, rules, symbol)
      )
        consider(symbol, parent);
      if (symbol.kind !== "namespace") visit(symbol.children, symbol);
      else if (!rules.skipsNamespaces && !isMarked(symbol)) visit(symbol.children);
    }
  };
  if (!source.unparsed.length) visit(symbols);
  return candidates;
}

export function namesOf(source: InspectedFile, rules: InspectionRules): Names {
  const exported = rules.exportList?.(source) ?? [];
  const mentions = mentionsIn(source, rules, exported);
  const candidates = candidatesIn(source, rules, mentions, new Set(exported.map(({ text }) => text)));
  return {
    words: [...mentions.keys()].join(" "),
    candidates,
    ...(rules.pathsAndTypes?.(source) ?? { paths: [], types: [] }),
  };
}
