// One version of a file, cut into declarations that can be compared.
import { isUtf8 } from "node:buffer";
import { ParserGaveUp } from "../../base/errors";
import { decode } from "../../base/files";
import { fingerprint } from "../../base/fingerprint";
import { Lines } from "../../base/lines";
import { looksBinary } from "../../base/text";
import { fileTypeOf, languageWith } from "../../languages/registry";
import { reasonToSkip } from "../../outline/skip";
import { type Literal, literalAt, literalsOf, literalsUnder } from "../../syntax/literals";
import { type ParsedFile, withParsedFile } from "../../syntax/read-symbols";
import { type CodeSymbol, flatten } from "../../syntax/symbols";
import { isGeneratedText, isTestPath, reasonByPath } from "../left-out";
import { isRegular, type Version } from "./changed-files";
import { type Contents, type Declared, isOpen } from "./contents";
import { levelsOf, type Token, tokensOf } from "./tokens";

const TYPE = /^(class|interface|struct|enum|type)$/;
const INTERNAL_NAMESPACE = /(^|\.|::)(internals?|detail)$/i;
/** In the comments and attributes above a declaration. */
const INTERNAL_MARK = /(?<![\w"'`])@internal\b(?![/-])|#\[doc\(hidden\)\]/;

const isSeparator = ({ text }: Token): boolean => text === "," || text === ";";

/** Where the comments directly above `start` begin. */
function docStart(text: string, literals: Literal[], start: number): number {
  for (let from = start; ; ) {
    let at = from;
    while (/\s/.test(text[at - 1] ?? "")) at--;
    const above = literalAt(literals, at - 1);
    if (above?.kind !== "comment" || /\n\s*\n/.test(text.slice(at, from))) return from;
    if (text.slice(text.lastIndexOf("\n", above.start) + 1, above.start).trim()) return from;
    from = above.start;
  }
}

function spelled(tokens: Token[], levels: Map<Token, number> | undefined, base: number = 0): string[] {
  return tokens.map((token) =>
    levels?.has(token) ? `${(levels.get(token) as number) - base}>${token.text}` : token.text,
  );
}

function outsideOf(tokens: Token[], lines: Lines, levels?: Map<Token, number>): Contents["outside"] {
  return spelled(tokens, levels).map((text, at) => ({
    text,
    line: lines.lineAt((tokens[at] as Token).start),
  }));
}

/** For methods that stand outside their type. */
function privateTypeTest(symbols: CodeSymbol[]): (name: string) => boolean {
  const types = flatten(symbols).filter(({ kind }) => TYPE.test(kind));
  const isPublic = new Map(
    types.sort((a, b) => +a.public - +b.public).map((type) => [type.name, type.public]),
  );
  return (name) => isPublic.get(name) === false;
}

function contentsOfCode(
  path: string,
  { lines, language, nodes, symbols, unparsed, declarationOf }: ParsedFile,
  mayBeApi: boolean,
): Contents {
  const { text } = lines;
  const literals = nodes.flatMap((node) => literalsUnder(node, text, language));
  const tokens = tokensOf(text, literals);
  const levels = language.offside || language.optionalBraces ? levelsOf(text, tokens, true) : undefined;
  const isPrivateType = language.isPrivateName ?? privateTypeTest(symbols);
  let next = 0;
  const takeUntil = (end: number, into: Token[]): void => {
    while ((tokens[next]?.start ?? Infinity) < end) into.push(tokens[next++] as Token);
  };

  const read = (siblings: CodeSymbol[], around: Token[], outer?: Declared, parent?: Declared): Declared[] =>
    siblings.flatMap((symbol) => {
      if (symbol.landmark) return [];
      const { kind, owner, start, end, children, signature, startLine, endLine } = symbol;
      const type = kind === "impl" ? symbol.name : owner;
      const from = docStart(text, literals, start);
      const isApi =
        symbol.public &&
        (outer?.isApi ?? mayBeApi) &&
        !(kind === "namespace" && INTERNAL_NAMESPACE.test(symbol.name)) &&
        !INTERNAL_MARK.test(text.slice(from, symbol.nameOffset ?? start)) &&
        !/^(block|suite|test)$/.test(kind) &&
        !(type && isPrivateType(type));
      // As in a selector, a block lends no name to what it holds.
      const prefix = outer?.symbol.kind === "block" ? outer.prefix : outer?.name;
      const name = [prefix ?? owner ?? [], symbol.name].flat().join(".");
      const one: Declared = {
        path,
        name,
        prefix,
        symbol: { name: symbol.name, kind, signature, public: symbol.public, startLine, endLine },
        isParentPublic: parent?.symbol.public,
        members: [],
        isApi,
        head: "",
        code: "",
        comments: "",
      };
      const own: Token[] = [];
      takeUntil(from, around);
      const inner = read(children, own, one, isOpen(symbol) ? parent : one);
      takeUntil(end, own);
      const isLeaf = !inner.length && (!isOpen(symbol) || !children.length);
      const isList = !isLeaf || /^(class|interface|struct|enum|namespace|impl)$/.test(kind);
      const code = own.filter((token) => !token.isComment && !(isList && isSeparator(token)));
      // An alias is all signature.
      const head = kind === "type" ? code : code.filter((token) => token.start <= (symbol.nameOffset ?? -1));
      one.head =
        head
          .map((token) => (/\s/.test(text[token.start - 1] ?? "") ? " " : "") + token.text)
          .join("")
          .trim() + (kind === "type" ? "" : " …");
      one.code = spelled(code, levels, levels?.get(code[0] as Token)).join(" ");
      // The tree shows where a line break or a space is syntax, as after `return` or in `- -x`.
      const tree = isList || symbol.part ? undefined : declarationOf(symbol)?.node.toString();
      if (tree) one.code += `\0${fingerprint(tree.replace(/ \(\w*comment\)/g, ""))}`;
      one.comments = spelled(
        own.filter(({ isComment }) => isComment),
        undefined,
      ).join(" ");
      if (isOpen(symbol)) return [one, ...inner];
      one.members = inner;
      return [one];
    });

  const outside: Token[] = [];
  const declared = read(symbols, outside);
  takeUntil(Infinity, outside);
  // Where statements begin counts too: in a shell script, a line break is all that parts them.
  const starts = new Set(nodes.map(({ startIndex }) => startIndex));
  const statements = new Map(outside.filter(({ start }) => starts.has(start)).map((token) => [token, 0]));
  const words = new Set(
    unparsed.flatMap((span) => lines.slice(span.startLine, span.endLine).split(/[^\p{L}\p{N}_$]+/u)),
  );
  return {
    declared,
    outside: outsideOf(
      outside.filter((token) => !isSeparator(token)),
      lines,
      levels ?? statements,
    ),
    unparsed: unparsed[0] && { line: unparsed[0].startLine, words: [...words] },
  };
}

/** Undefined for what is not text. Prose, data and generated code have no declarations. */
export async function contentsOf(version: Version): Promise<Contents | undefined> {
  const { path, bytes } = version;
  // Read as UTF-8, all the letters of another encoding would be one and the same.
  const raw = bytes && (isUtf8(bytes) ? decode(bytes) : bytes.toString("latin1"));
  if (raw === undefined || looksBinary(raw)) return undefined;
  const lines = new Lines(raw.replace(/\r\n?/g, "\n"));
  const { text } = lines;
  const entry = isRegular(version) ? fileTypeOf(path, () => text) : undefined;
  if (entry && !entry.isData && !reasonByPath(path) && !isGeneratedText(text) && !reasonToSkip(lines, 0))
    try {
      const rules = await languageWith(entry.name)?.inspection?.();
      const mayBeApi = !isTestPath(path) && !rules?.isProgram?.(text);
      return await withParsedFile(lines, await entry.outline(), (file) =>
        contentsOfCode(path, file, mayBeApi),
      );
    } catch (error) {
      if (!(error instanceof ParserGaveUp)) throw error;
    }
  const tokens = tokensOf(text, await literalsOf(text, undefined));
  const levels = entry?.ignoresLayout ? undefined : levelsOf(text, tokens, false);
  return { outside: outsideOf(tokens, lines, levels) };
}
