// What `inspect` needs to know of one file. It takes a full parse, so the index keeps it.
import type { Lines, Range } from "../../base/lines";
import type { Node } from "../../syntax/outline-rules";
import { type LanguageEntry, languageOf } from "../../languages/registry";
import { rangeOf } from "../../syntax/nodes";
import { type ParsedFile, withParsedFile } from "../../syntax/read-symbols";
import { type CodeSymbol, isDeclaration } from "../../syntax/symbols";
import { branchesIn } from "./complexity";
import { blanked, type Literal, literalsOf } from "./lexical";
import { type Links, linksOf } from "./links";
import { type Names, namesOf } from "./names";
import { packTokens } from "./tokens";

/** Only a function has a complexity. Outer symbols come first. */
export type Span = [name: string, startLine: number, endLine: number, complexity?: number];

/** All text in it is the file's own, and not yet sanitised. */
export interface Facts extends Names, Links {
  spans: Span[];
  todos: [line: number, text: string][];
}

/** A parsed file, with what several readers ask of it. */
export interface Source extends ParsedFile {
  /** As in the registry of languages. */
  languageName: string;
  /** The text, with blanks for its comments. */
  code: string;
  comments: Range[];
  /** Only where the tree may lack some. */
  literals?: Literal[];
  nodesOfType(types: string[]): Node[];
  isInFunction(line: number): boolean;
}

const FUNCTION = /^(function|method|constructor|getter|setter)$/;
/** A marker opens its line, or has a colon or an owner after it. So a sentence about one is none. */
const TODO = /(?:^[\s/*#!<;@-]*|\s(?=[A-Z]+[:(]))((?:TODO|FIXME|HACK|XXX|(?<=@)todo|todo(?=:))(?![\w-]).*)/;
const MAX_TODO_LENGTH = 100;
const IMPORT_LISTS = [
  ...["import_statement", "import_from_statement", "import_declaration", "import_directive", "import"],
  ...["use_declaration", "use_statement", "using_directive", "namespace_use_declaration", "preproc_include"],
  "export_clause",
];
const LOADING_LINE =
  /^(?:(?:const|let|var|local) [\w$\s{},:]{1,2000}= ?)?(?:require(?:_relative|_once)?|@import)[ (]+["'].*|^export\s[\s*]{0,2000}from ["'].*/gm;

/** Inner functions and callbacks count as part of the function around them. */
function spansOf(symbols: CodeSymbol[], prefix: string = ""): Span[] {
  return symbols.flatMap((symbol): Span[] => {
    const { kind, owner, startLine, endLine, children } = symbol;
    if (!isDeclaration(symbol) || (kind === "field" && !children.length)) return spansOf(children, prefix);
    const name = (owner && !prefix ? `${owner}.` : prefix) + symbol.name;
    if (FUNCTION.test(kind)) return [[name, startLine, endLine, 1]];
    return [[name, startLine, endLine], ...spansOf(children, kind === "namespace" ? prefix : `${name}.`)];
  });
}

function todosIn(lines: Lines, comments: Range[]): Facts["todos"] {
  return comments.flatMap(({ start, end }) =>
    lines.text
      .slice(start, end)
      .split("\n")
      .flatMap((line, below): Facts["todos"] => {
        const text = TODO.exec(line)?.[1]?.slice(0, MAX_TODO_LENGTH);
        return text ? [[lines.lineAt(start) + below, text.replace(/\*\/|-->/, "").trim()]] : [];
      }),
  );
}

function markupComments({ symbols, lines }: ParsedFile): Range[] {
  return symbols
    .filter(({ kind }) => kind === "element")
    .flatMap(({ start, end }) =>
      [...lines.text.slice(start, end).matchAll(/<!--[\s\S]*?(?:-->|$)/g)].map(({ index, 0: text }) => ({
        start: start + index,
        end: start + index + text.length,
      })),
    );
}

/** The JSON of `Facts`, and the packed tokens. */
export async function readFacts(
  path: string,
  lines: Lines,
  specifiers: string[],
): Promise<{ json: string; tokens: string }> {
  const { name: languageName, load } = languageOf(path, () => lines.text) as LanguageEntry;
  const language = await load();
  return withParsedFile(lines, language, (file) => {
    const nodesOfType = (types: string[]): Node[] =>
      file.nodes.flatMap((node) => node.descendantsOfType(types));
    const literals = literalsOf(lines.text, languageName);
    const comments = literals?.filter(({ isComment }) => isComment) ?? [
      ...nodesOfType(language.comments).map(rangeOf),
      ...markupComments(file),
    ];
    comments.sort((a, b) => a.start - b.start);
    const spans = spansOf(file.symbols);
    const functionAt = new Array<Span | undefined>(lines.count + 2);
    for (const span of spans) if (span[3]) functionAt.fill(span, span[1], span[2] + 1);
    const code = blanked(lines.text, comments);
    const isInFunction = (line: number): boolean => functionAt[line] !== undefined;
    const source: Source = { ...file, languageName, code, comments, literals, nodesOfType, isInFunction };
    for (const offset of branchesIn(source)) {
      const span = functionAt[lines.lineAt(offset)];
      if (span) span[3] = (span[3] as number) + 1;
    }
    // Rust keeps tests beside the code. Like test files, they are neither ranked nor compared.
    const tests = file.symbols.filter(({ signature }) => /^#\[(cfg\(test\)|test)\]/.test(signature));
    for (const { startLine, endLine } of tests)
      for (const span of functionAt.slice(startLine, endLine + 1)) span?.splice(3);
    const links = linksOf(source, specifiers);
    const facts: Facts = { spans, todos: todosIn(lines, comments), ...namesOf(source), ...links };
    const body = blanked(blanked(code, tests), nodesOfType(IMPORT_LISTS).map(rangeOf));
    const tokens = packTokens(body.replace(LOADING_LINE, (text) => text.replace(/[^\n]/g, "")));
    return { json: JSON.stringify(facts), tokens };
  });
}
