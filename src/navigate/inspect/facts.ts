// What `inspect` needs to know of one file. It takes a full parse, so the index keeps it.

import type { Lines, Range } from "../../base/lines";
import { escapeRegExp } from "../../base/text";
import { fileTypeOf, languageWith } from "../../languages/registry";
import type { FileType } from "../../languages/support";
import type { InspectedFile, Links, Load } from "../../semantics/inspection";
import { noLinks } from "../../semantics/inspection";
import { blanked } from "../../syntax/literals";
import { rangeOf } from "../../syntax/nodes";
import type { Node } from "../../syntax/outline-rules";
import { type ParsedFile, withParsedFile } from "../../syntax/read-symbols";
import { type CodeSymbol, isDeclaration } from "../../syntax/symbols";
import { branchesIn } from "./complexity";
import { type Names, namesOf } from "./names";
import { packTokens } from "./tokens";

/** Only a function has a complexity. Outer symbols come first. */
export type Span = [name: string, startLine: number, endLine: number, complexity?: number];

/** All text in it is the file's own, and not yet sanitised. */
export interface Facts extends Names, Links {
  spans: Span[];
  todos: [line: number, text: string][];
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

/** Those of the outline's imports that stand outside functions. */
function loadsOf(
  { code, lines }: InspectedFile,
  specifiers: string[],
  isInFunction: (line: number) => boolean,
): Links {
  const loads = specifiers.map((specifier): Load => {
    const written = escapeRegExp(specifier.replace(/^\.\//, ""));
    const patterns = [`["'</]${written}["'>]`, `(?<![\\w:.])${written}(?![\\w:.])`];
    const offset = patterns.map((pattern) => code.search(pattern)).find((at) => at >= 0);
    return [specifier, lines.lineAt(offset ?? 0)];
  });
  return { ...noLinks(), loads: loads.filter(([, line]) => !isInFunction(line)) };
}

/** The JSON of `Facts`, and the packed tokens. */
export async function readFacts(
  path: string,
  lines: Lines,
  specifiers: string[],
): Promise<{ json: string; tokens: string }> {
  const type = fileTypeOf(path, () => lines.text) as FileType;
  const language = await type.outline();
  const rules = (await languageWith(type.name)?.inspection?.()) ?? {};
  return withParsedFile(lines, language, (file) => {
    const nodesOfType = (types: string[]): Node[] =>
      file.nodes.flatMap((node) => node.descendantsOfType(types));
    const literals = rules.inText?.literals(lines.text);
    const comments: Range[] = literals?.filter(({ kind }) => kind === "comment") ?? [
      ...nodesOfType(language.comments).map(rangeOf),
      ...markupComments(file),
    ];
    comments.sort((a, b) => a.start - b.start);
    const spans = spansOf(file.symbols);
    const functionAt = new Array<Span | undefined>(lines.count + 2);
    for (const span of spans) if (span[3]) functionAt.fill(span, span[1], span[2] + 1);
    const code = blanked(lines.text, comments);
    const isInFunction = (line: number): boolean => functionAt[line] !== undefined;
    const source: InspectedFile = { ...file, path, code, comments, nodesOfType };
    for (const offset of branchesIn(source, rules, literals ?? [])) {
      const span = functionAt[lines.lineAt(offset)];
      if (span) span[3] = (span[3] as number) + 1;
    }
    // Like test files, tests beside the code are neither ranked nor compared.
    const tests = file.symbols.filter((symbol) => rules.isTest?.(symbol));
    for (const { startLine, endLine } of tests)
      for (const span of functionAt.slice(startLine, endLine + 1)) span?.splice(3);
    const links = rules.links?.(source) ?? loadsOf(source, specifiers, isInFunction);
    const facts: Facts = { spans, todos: todosIn(lines, comments), ...namesOf(source, rules), ...links };
    const body = blanked(blanked(code, tests), nodesOfType(IMPORT_LISTS).map(rangeOf));
    const tokens = packTokens(body.replace(LOADING_LINE, (text) => text.replace(/[^\n]/g, "")));
    return { json: JSON.stringify(facts), tokens };
  });
}
