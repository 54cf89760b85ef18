// The names that a file mentions, and those of its declarations that only a mention could keep alive.

import { append } from "../../base/maps";
import type { Node } from "../../syntax/outline-rules";
import { field } from "../../syntax/rules";
import { type CodeSymbol, flatten, isDeclaration } from "../../syntax/symbols";
import { familyOf } from "../uses";
import type { Source } from "./facts";

export interface Candidate {
  name: string;
  /** With its type's name. */
  symbol: string;
  kind: string;
  line: number;
  lines: number;
  /** `file`: no other file can name it. `public`: another package may. */
  reach: "file" | "project" | "public";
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
export const SOURCE_PATH = /(?<![\w./@-])[\w./@-]+\.[cm]?[jt]sx?(?=["'`\s]|$)/g;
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
const PRIVATE_IS_FINAL = /^(typescript|tsx|javascript|jsx|java|kotlin|scala|swift|php|solidity)$/;

/** Whether nothing can call it through a base, an interface or a protocol that it does not name. */
function isPlainMember({ languageName }: Source, member: CodeSymbol, parent?: CodeSymbol): boolean {
  if (member.kind !== "method" && member.kind !== "function") return false;
  if (languageName === "go") return !parent && !/^\p{Lu}/u.test(member.name);
  // A Lua table may be a metatable, or be handed out.
  if (!parent || languageName === "lua" || !/^(class|struct|impl)$/.test(parent.kind)) return false;
  if (languageName === "rust") return !/\bfor\b|^#/.test(parent.signature);
  if (PRIVATE_IS_FINAL.test(languageName))
    return /\bprivate\b/.test(member.signature) || member.name[0] === "#";
  if (languageName === "python" && member.name[0] !== "_") return false;
  return !member.public && !HAS_BASE.test(parent.signature) && !MARKED.test(parent.signature);
}

/** Whether declaring it may be all that it is for. */
function actsByItself(
  { languageName, code }: Source,
  { kind, name, start, end, signature }: CodeSymbol,
): boolean {
  // A base class may register its subclasses.
  if (kind === "class") return familyOf(languageName) !== "ecma" && HAS_BASE.test(signature);
  if (kind !== "constant" && kind !== "variable") return false;
  if (familyOf(languageName) === "other")
    return !/^(c|cpp|zig)$/.test(languageName) || /[(@]/.test(signature);
  if (languageName === "python" && !/^(_|[A-Z_\d]+$)/.test(name)) return true;
  // In Go, the later constants of a group may take their values from this one's place.
  if (languageName === "go" && kind === "constant" && !code.startsWith("const ", start)) return true;
  return !code.startsWith("export", start) && /[\w>]\(/.test(code.slice(start, end));
}

/** Whether its name is new there. That of a property, an `impl` or a destructured value may be a use. */
function introducesName({ languageName, declarationOf, code }: Source, symbol: CodeSymbol): boolean {
  if (!KINDS.test(symbol.kind) || symbol.owner) return false;
  if (familyOf(languageName) !== "ecma") return true;
  const before = code.slice(symbol.start, symbol.nameOffset ?? symbol.start).trimEnd();
  return /declarat(ion|or)$/.test(declarationOf(symbol).node.type) && /[\w*]$/.test(before);
}

/** The names in `export { a, b }`, which uses nothing. Under another name, one is beyond a search. */
function exportList({ nodes }: Source): Node[] {
  return nodes
    .filter((node) => node.type === "export_statement" && node.firstNamedChild?.type === "export_clause")
    .filter((node) => !field(node, "source"))
    .flatMap((node) => node.descendantsOfType("export_specifier"))
    .filter((item) => !field(item, "alias"));
}

/** The offsets of each word, other than where it is declared. */
function mentionsIn(source: Source, exported: Node[]): Map<string, number[]> {
  const { code, lines, symbols, comments } = source;
  const own = symbols.filter((symbol) => introducesName(source, symbol));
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

function candidatesIn(source: Source, mentions: Map<string, number[]>, listed: Set<string>): Candidate[] {
  const { code, lines, languageName, symbols, nodes } = source;
  const family = familyOf(languageName);
  const isModule = family === "ecma" && nodes.some(({ type }) => /^(im|ex)port_statement$/.test(type));
  const reflects = REFLECTS.test(code);
  const candidates: Candidate[] = [];
  const isMarked = (symbol: CodeSymbol): boolean =>
    MARKED.test(code.slice(symbol.start, symbol.nameOffset ?? symbol.start)) || MARKED.test(symbol.signature);
  const consider = (symbol: CodeSymbol, parent?: CodeSymbol): void => {
    const { kind, start, end, signature, nameOffset = start } = symbol;
    const name = PLAIN_NAME.exec(symbol.name)?.[1];
    const head = code.slice(start, nameOffset);
    if (!name || !KINDS.test(kind) || CALLED_BY_RUNTIME.test(name) || name === "default") return;
    if (/\bexport\s+default\b/.test(head) || flatten([symbol]).some(isMarked) || actsByItself(source, symbol))
      return;
    const owner = parent?.name ?? symbol.owner;
    const isExported =
      family === "ecma"
        ? !owner && (listed.has(name) || /^export\b/.test(head))
        : family === "rust"
          ? /^pub\s/.test(signature)
          : symbol.public;
    // Where a library looks like a program, whatever is public may be its API.
    if (family === "other" ? isExported : family === "ecma" && symbol.public && !isExported) return;
    if (reflects && !(family === "ecma" && isExported)) return;
    const isUsedHere = mentions.get(name)?.some((at) => at < start || at >= end) ?? false;
    const canBeHidden = family === "ecma" || (family !== "python" && kind === "function" && !owner);
    if (isUsedHere && !(isExported && canBeHidden)) return;
    const isLocal = isModule && !owner && languageName !== "vue";
    candidates.push({
      name,
      symbol: owner ? `${owner}.${symbol.name}` : symbol.name,
      kind,
      line: lines.lineAt(nameOffset),
      lines: symbol.endLine - symbol.startLine + 1,
      reach: isExported ? "public" : isLocal ? "file" : "project",
      isUsedHere,
    });
  };
  const visit = (siblings: CodeSymbol[], parent?: CodeSymbol): void => {
    for (const symbol of siblings.filter(isDeclaration)) {
      if (parent || symbol.owner ? isPlainMember(source, symbol, parent) : introducesName(source, symbol))
        consider(symbol, parent);
      if (symbol.kind !== "namespace") visit(symbol.children, symbol);
      // A Ruby module's methods may override those of any class that includes it.
      else if (family !== "ecma" && languageName !== "ruby" && !isMarked(symbol)) visit(symbol.children);
    }
  };
  if (!source.unparsed.length) visit(symbols);
  return candidates;
}

export function namesOf(source: Source): Names {
  const { code, languageName, symbols } = source;
  const family = familyOf(languageName);
  const exported = exportList(source);
  const mentions = mentionsIn(source, exported);
  const candidates = candidatesIn(source, mentions, new Set(exported.map(({ text }) => text)));
  const isType = ({ kind }: CodeSymbol): boolean => kind === "interface" || kind === "type";
  const values = new Set(symbols.filter((symbol) => !isType(symbol)).map(({ name }) => name));
  const strings = family === "ecma" ? code.replace(/\b(from|import|require)[ (]+["'][^"'\n]*/g, "") : "";
  return {
    words: [...mentions.keys()].join(" "),
    paths: [...new Set(strings.match(SOURCE_PATH))],
    candidates,
    types: family === "ecma" ? symbols.map(({ name }) => name).filter((name) => !values.has(name)) : [],
  };
}
