import type { TextEdit } from "../../base/edits";
import { Failure, Refusal } from "../../base/errors";
import { say } from "../../base/message";
import type { Annotation } from "../../refactor/annotations";
import { above, insertion, leading } from "../../refactor/annotations";
import type { Site } from "../../refactor/site";
import { indentAt, startsLine } from "../../syntax/indentation";
import type { Node } from "../../syntax/outline-rules";

const PATH = /^(::)?\p{ID_Start}\p{ID_Continue}*(::\p{ID_Start}\p{ID_Continue}*)*$/u;

/** `Debug` is `fmt::Debug`, but `serde::Serialize` is not `rkyv::Serialize`. */
const isSame = (a: string, b: string): boolean => a === b || a.endsWith(`::${b}`) || b.endsWith(`::${a}`);

/** The token trees of the `derive(...)` lists in an attribute, at any depth. */
const listsIn = (attribute: Node): Node[] =>
  attribute.descendantsOfType("token_tree").filter((list) => list.previousSibling?.text === "derive");

const tokensOf = (list: Node): Node[] =>
  list.children.slice(1, -1).filter(({ type }) => !type.endsWith("comment"));

function has(lists: Node[], trait: string): boolean {
  const traitsOf = (list: Node): string[] =>
    tokensOf(list)
      .map(({ text }) => text)
      .join("")
      .split(",");
  return lists.flatMap(traitsOf).some((other) => isSame(other, trait));
}

function joining(list: Node, traits: string[], text: string): TextEdit {
  const last = tokensOf(list).at(-1);
  if (!last) return insertion(list.startIndex + 1, traits.join(", "));
  const gap = startsLine(text, last.startIndex - (last.previousSibling?.text.length ?? 0))
    ? `\n${indentAt(text, last.startIndex)}`
    : " ";
  const isCommented = last.nextSibling?.type.endsWith("comment");
  const added = traits.map((trait) => (isCommented ? " " : gap) + trait).join(",");
  return insertion(last.endIndex, last.text === "," ? `${added},` : `,${added}`);
}

function edits(node: Node, { layout, description }: Site, given: string[]): TextEdit[] {
  const bad = given.length ? given.find((trait) => !PATH.test(trait)) : "";
  if (bad !== undefined) throw new Failure(`"${bad}" is not a trait; give one such as serde::Serialize`);
  const traits = given.filter((trait, i) => given.findIndex((other) => isSame(other, trait)) === i);
  const lists = leading(node, "attribute_item").flatMap(listsIn);
  const plain = lists.filter((list) => list.parent?.type === "attribute");
  const missing = traits.filter((trait) => !has(plain, trait));
  const conditional = missing.find((trait) => has(lists, trait));
  if (conditional)
    throw new Refusal(
      say`${description} derives ${conditional} under cfg_attr, so the two would clash; use edit`,
    );
  if (!missing.length) return [];
  const list = plain.at(-1);
  return [
    list
      ? joining(list, missing, layout.text)
      : above(layout.text, node.startIndex, `#[derive(${missing.join(", ")})]`),
  ];
}

export const derive: Annotation<string[]> = {
  types: ["struct_item", "enum_item", "union_item"],
  wanted: "a struct, enum or union",
  edits,
};
