import type { TextEdit } from "../base/edits";
import { Failure, Refusal } from "../base/errors";
import { formatSpan, parseSpan, type Range } from "../base/lines";
import type { Wording } from "../base/message";
import { pathText, say } from "../base/message";
import { insertion } from "../refactor/annotations";
import { reindented, startsInString } from "../refactor/reindent";
import { selectIn } from "../refactor/select";
import { itemsOf } from "../refactor/site";
import type { TryBlockRules } from "../refactor/statements";
import { afterPrologue, statementsAt } from "../refactor/statements";
import { indentAt, isBlank, startsLine, usualUnit } from "../syntax/indentation";
import { Layout } from "../syntax/layout";
import { literalAt, literalsOf } from "../syntax/literals";
import { rangeOf } from "../syntax/nodes";
import type { Node } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { languageFor, withFile } from "./select";

interface Wrapping {
  rules: TryBlockRules;
  file: ParsedFile;
  layout: Layout;
  unit: string;
  /** The lines that end the `try` block and handle the error, at an indentation. */
  catchAt(indent: string): string;
  bindsError: boolean;
}

/** Indents the lines of a range after its first, except where that would change a string. */
function indenting({ text, literals }: Layout, { start, end }: Range, by: string, after = ""): TextEdit[] {
  return [...text.slice(start, end).matchAll(/\n(?=[ \t]*\S)/g)]
    .map(({ index }) => start + index + 1)
    .filter((at) => !startsInString(literals, at))
    .map((at) => insertion(text.startsWith(after, at) ? at + after.length : at, by));
}

const indented = (handler: Layout, indent: string): string =>
  reindented(handler, { start: 0, end: handler.text.length }, indent);

function wrapStatements(
  given: Node[],
  { rules, file, layout, unit, catchAt, bindsError }: Wrapping,
): TextEdit[] {
  const statements = afterPrologue(given, file);
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) return [];
  const bare = (code: string): string => code.replace(/[\s;]/g, "");
  const isWrapped = (node?: Node | null): boolean =>
    node?.type === "try_statement" && bare(node.text).endsWith(bare(catchAt("")));
  if (statements.length === 1 && isWrapped(first)) return [];
  rules.refuse(statements, file, bindsError);
  const { text, language } = layout;

  const block = first.parent as Node;
  const start = layout.docOf(first.startIndex)[0]?.start ?? first.startIndex;
  const { end } = layout.stretchOf({ start: last.startIndex, end: layout.codeBefore(last.endIndex) });
  const hasOwnLine = startsLine(text, start);
  if (!hasOwnLine && language.offside && first.previousNamedSibling)
    throw new Refusal(`L${file.lines.lineAt(start)} holds several statements; put them on their own lines`);
  const outer = indentAt(text, (block.parent ?? block).startIndex);
  const indent = hasOwnLine ? indentAt(text, start) : outer + unit;
  const opening = `${rules.opening}\n${indent}${unit}`;
  const closesBlock = text[layout.skip(end, /[ \t]/)] === "}";
  return [
    hasOwnLine
      ? insertion(start, opening)
      : { start: layout.skipBack(start), end: start, text: `\n${indent}${opening}` },
    ...indenting(layout, { start, end }, unit, indent),
    { start: end, end: layout.skip(end, /[ \t]/), text: catchAt(indent) + (closesBlock ? `\n${outer}` : "") },
  ];
}

/** An arrow function without braces gets them. */
function wrapExpression(body: Node, { layout, unit, catchAt }: Wrapping): TextEdit[] {
  const arrow = layout.codeBefore(body.startIndex);
  const outer = indentAt(layout.text, (body.parent as Node).startIndex);
  const inner = outer + unit + unit;
  const comments = layout.text.slice(arrow, body.startIndex).trim();
  const opening = ` {\n${outer}${unit}try {\n${inner}${comments && `${comments}\n${inner}`}return `;
  return [
    { start: arrow, end: body.startIndex, text: opening },
    ...indenting(layout, rangeOf(body), startsLine(layout.text, body.startIndex) ? unit : unit + unit),
    insertion(body.endIndex, `;${catchAt(outer + unit)}\n${outer}}`),
  ];
}

function wrapSymbol(path: string, selector: string, wrapping: Wrapping): [Wording, TextEdit[]] {
  const { file } = wrapping;
  const { symbol, description } = selectIn(file, path, selector);
  // The one that ends last is the outermost, and the implementation of an overload set.
  const body = file.nodes
    .filter(({ startIndex, endIndex }) => startIndex < symbol.end && endIndex > symbol.start)
    .flatMap((node) => node.descendantsOfType(wrapping.rules.functions))
    .filter(({ startIndex }) => startIndex >= symbol.start && startIndex < symbol.end)
    .toSorted((a, b) => b.endIndex - a.endIndex)[0]
    ?.childForFieldName("body");
  if (!body || !/^(function|method|constructor|getter|setter|test)$/.test(symbol.kind))
    throw new Failure(say`${description} is not a function with a body; select one, or give START-END`);
  const isBlock = body.type.endsWith("block");
  return [
    description,
    isBlock ? wrapStatements(itemsOf(body, file), wrapping) : wrapExpression(body, wrapping),
  ];
}

export const wrapTryCatch: Op<{ file: string; symbol: string; handler?: string }> = {
  name: "wrap-try-catch",
  summary: "Put a function's body, or some statements, into a try block",
  example: "src/ledger.ts Ledger.post --handler 'log(error); throw error;'",
  parameters: [
    FILE,
    { ...SYMBOL, placeholder: "SYMBOL|START-END", help: "a function, or the lines of whole statements" },
    { name: "handler", placeholder: "TEXT", help: "the code that handles `error` (default: rethrow it)" },
  ],
  async plan({ file: path, symbol, handler: given }, { workspace }) {
    workspace.text(path);
    const rules = await refactoringFor(path, "tryBlock", "wrap-try-catch");
    if (given !== undefined && isBlank(given))
      throw new Failure("--handler is empty; leave it out to rethrow");
    const language = await languageFor(workspace, path);
    const layoutOf = async (text: string): Promise<Layout> =>
      new Layout(text, await literalsOf(text, language), language);
    const layout = await layoutOf(workspace.text(path));
    const code = given?.replace(/^\s*\n/, "").trimEnd() ?? rules.rethrow;
    const handler = await layoutOf(code);
    const unit = usualUnit(layout.text) ?? language.editing?.indent ?? "  ";
    const bindsError = [...code.matchAll(/(?<![.\w])error\b/g)].some(
      ({ index }) => !literalAt(handler.literals, index) || code[index - 1] === "{",
    );
    const catchAt = (indent: string): string =>
      rules.closing(indented(handler, indent + unit), indent, bindsError);

    const [target, edits] = await withFile(workspace, path, (file): [Wording, TextEdit[]] => {
      const [broken] = file.unparsed;
      if (broken)
        throw new Refusal(say`${pathText(path)} ${formatSpan(broken)} could not be parsed; use edit`);
      const wrapping = { rules, file, layout, unit, catchAt, bindsError };
      const span = parseSpan(symbol);
      if (!span) return wrapSymbol(path, symbol, wrapping);
      return [
        say`${pathText(path)} ${formatSpan(span)}`,
        wrapStatements(statementsAt(file, layout, span, path), wrapping),
      ];
    });
    return { target, files: new Map([[path, { edits }]]) };
  },
};
