import { Refusal } from "../../base/errors";
import { itemsOf } from "../../refactor/site";
import type { TryBlockRules } from "../../refactor/statements";
import { refuseIfTopLevelOnly } from "../../refactor/statements";
import type { Node } from "../../syntax/outline-rules";
import type { ParsedFile } from "../../syntax/read-symbols";

const BLOCK_SCOPED = /^(?!variable_).*_(declaration|signature)$/;

const NAMES = [
  "identifier",
  "type_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
];

function boundBy(node: Node | null): string[] {
  if (!node) return [];
  if (NAMES.includes(node.type)) return [node.text];
  const part =
    node.type === "pair_pattern" ? "value" : node.type.endsWith("assignment_pattern") ? "left" : "name";
  const named = node.childForFieldName(part);
  return named ? boundBy(named) : node.namedChildren.flatMap(boundBy);
}

/** Refuses statements whose meaning a block around them would change. */
function refuseIfUnnestable(statements: Node[], file: ParsedFile): void {
  const [first, last] = [statements[0], statements.at(-1)] as [Node, Node];
  const at = (node: Node): string => `L${file.lines.lineAt(node.startIndex)}`;
  refuseIfTopLevelOnly(statements, ["import_statement", "export_statement", "ambient_declaration"]);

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

export const tryBlock: TryBlockRules = {
  functions: [
    ...["method_definition", "arrow_function", "function_declaration", "function_expression"],
    ...["generator_function_declaration", "generator_function"],
  ],
  opening: "try {",
  rethrow: "throw error;",
  closing: (handler, indent, bindsError) =>
    `\n${indent}} catch ${bindsError ? "(error) " : ""}{\n${handler}\n${indent}}`,
  refuse: refuseIfUnnestable,
};
