// Runs of whole statements in TypeScript, JavaScript and Python, and what keeps them out of a nested block.
import { Failure, Refusal } from "../base/errors";
import { formatSpan, type LineSpan } from "../base/lines";
import type { Node } from "../syntax/outline-rules";
import type { Layout } from "../syntax/layout";
import { rangeOf } from "../syntax/nodes";
import type { ParsedFile } from "../syntax/read-symbols";
import { itemsOf } from "./site";

const BLOCKS = ["program", "statement_block", "switch_case", "switch_default", "module", "block"];
const STATEMENT = /_(statement|declaration|definition|signature)$|^statement_block$/;
const TOP_LEVEL_ONLY = ["export_statement", "future_import_statement", "ambient_declaration"];
const BLOCK_SCOPED = /^(?!variable_).*_(declaration|signature)$/;
const NAMES = [
  "identifier",
  "type_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
];

export function statementsAt(file: ParsedFile, layout: Layout, span: LineSpan, path: string): Node[] {
  const { lines } = file;
  if (span.startLine < 1 || span.startLine > span.endLine || span.endLine > lines.count)
    throw new Failure(`${path} has lines 1-${lines.count}; give START-END within them`);
  const start = layout.codeAfter(lines.startOf(span.startLine));
  const end = layout.codeBefore(lines.startOf(span.endLine + 1));
  const top = file.nodes.find((node) => node.endIndex > start);
  for (let node = top?.descendantForIndex(start); node?.startIndex === start; node = node.parent) {
    if (!node.parent || !BLOCKS.includes(node.parent.type) || !STATEMENT.test(node.type)) continue;
    const run = itemsOf(node.parent, file).filter(
      ({ startIndex }) => startIndex >= start && startIndex < end,
    );
    const last = run.at(-1);
    if (last && layout.codeBefore(layout.stretchOf(rangeOf(last)).code.end) === end) return run;
    if (last && layout.codeBefore(last.endIndex) === end) return run;
  }
  throw new Refusal(`${path} ${formatSpan(span)} is not whole statements of one block; change the range`);
}

/** Without the docstring, the directives and a `super()` call, which mean something only in first place. */
export function afterPrologue(statements: Node[], file: ParsedFile): Node[] {
  const parent = statements[0]?.parent;
  const isPrologue = ({ type, namedChildren: [value] }: Node): boolean =>
    type === "hash_bang_line" ||
    (type === "expression_statement" &&
      (/string$/.test(value?.type ?? "") || value?.childForFieldName("function")?.type === "super") &&
      value?.type !== "template_string");
  const first = parent && itemsOf(parent, file).find((statement) => !isPrologue(statement));
  return first ? statements.filter(({ startIndex }) => startIndex >= first.startIndex) : [];
}

function boundBy(node: Node | null): string[] {
  if (!node) return [];
  if (NAMES.includes(node.type)) return [node.text];
  const part =
    node.type === "pair_pattern" ? "value" : node.type.endsWith("assignment_pattern") ? "left" : "name";
  const named = node.childForFieldName(part);
  return named ? boundBy(named) : node.namedChildren.flatMap(boundBy);
}

/** Refuses statements whose meaning a block around them would change. */
export function refuseIfUnnestable(statements: Node[], file: ParsedFile): void {
  const [first, last] = [statements[0], statements.at(-1)] as [Node, Node];
  const at = (node: Node): string => `L${file.lines.lineAt(node.startIndex)}`;
  const isPython = file.language.offside;
  const fixed = statements.find(
    ({ type }) => TOP_LEVEL_ONLY.includes(type) || (!isPython && type === "import_statement"),
  );
  if (fixed) throw new Refusal(`the statement at ${at(fixed)} must stay at the top level; change the range`);
  if (isPython) return;

  const block = first.parent as Node;
  const resource = statements.find(({ text }) => /^(await\s+)?using\s+[\p{ID_Start}_$]/u.test(text));
  if (resource && itemsOf(block, file).at(-1)?.id !== last.id)
    throw new Refusal(`the resource at ${at(resource)} would be disposed of earlier; widen the range`);
  const declared = new Set(statements.filter(({ type }) => BLOCK_SCOPED.test(type)).flatMap(boundBy));
  const scope = block.type.startsWith("switch_") ? (block.parent as Node) : block;
  const outside = scope
    .descendantsOfType(NAMES)
    .find(
      ({ text, startIndex }) =>
        (startIndex < first.startIndex || startIndex >= last.endIndex) && declared.has(text),
    );
  if (outside)
    throw new Refusal(`${outside.text} is declared in the range and used at ${at(outside)}; widen the range`);
}
