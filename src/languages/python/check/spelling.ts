// The names that a piece of code spells, sorted by what each can refer to.
import type { Node } from "../../../syntax/outline-rules";

export interface Spelling {
  /** The words that may be names of its module. */
  globals: Set<string>;
  /** The words that may be members of an object. */
  members: Set<string>;
  /** The words that stand somewhere without being called. */
  uncalled: Set<string>;
  /** Each `a.b.c`, also in a quoted type. */
  chains: string[][];
  /** The first and the last name of each `a` or `a.b.c` outside strings and imports. */
  values: [first: string, last: string][];
}

const DIRECTIVE = /#\s*(type|pyright):/;
const CHAIN = /\p{ID_Continue}+(?:\.\p{ID_Continue}+)*/gu;
const MEMBER = /(?<=\.[\s\\]*|["'])\p{ID_Continue}+/gu;
const UNQUALIFIED = /(?<![.\p{ID_Continue}])\p{ID_Continue}+/gu;
/** Where a string may be a type, or may name something. */
const QUOTING = /(^|\.)(cast|assert_type|TypeVar|NewType|NamedTuple|TypedDict|TypeAliasType|hasattr)$/;
const NO_VALUES = ["comment", "string", "import_statement", "import_from_statement", "delete_statement"];

export const wordsOf = (text: string): string[] => text.normalize("NFKC").match(/\p{ID_Continue}+/gu) ?? [];

export function isProse(node: Node): boolean {
  if (node.type === "comment") return !DIRECTIVE.test(node.text);
  if (node.type !== "expression_statement" || node.namedChildCount !== 1) return false;
  return node.firstNamedChild?.type === "string" && /^[ru]?["']/i.test(node.text);
}

/** The text of a node without `parts`. */
export function without({ text, startIndex }: Node, parts: Node[]): string {
  let [kept, at] = ["", 0];
  for (const part of parts.toSorted((a, b) => a.startIndex - b.startIndex || b.endIndex - a.endIndex)) {
    if (part.startIndex - startIndex < at) continue;
    kept += `${text.slice(at, part.startIndex - startIndex)}\0`;
    at = part.endIndex - startIndex;
  }
  return kept + text.slice(at);
}

export const isWithin = ({ startIndex }: Node, outer: Node[]): boolean =>
  outer.some((each) => each.startIndex <= startIndex && startIndex < each.endIndex);

/** The text of the strings that the checker never reads as code. */
function dataIn(node: Node): Node[] {
  const strings = node.descendantsOfType("string_content");
  if (!strings.length || /TypeAlias|__all__/.test(node.text)) return [];
  const quoting = node
    .descendantsOfType(["type", "subscript", "call"])
    .filter((each) => each.type !== "call" || QUOTING.test(each.firstChild?.text ?? ""));
  return strings.filter((each) => !isWithin(each, quoting));
}

/** What `node` spells outside `skipped`. `locals` hide the module's names. */
export function spellingOf(node: Node, skipped: Node[] = [], locals: string[] = []): Spelling {
  const unrelated = node
    .descendantsOfType(["comment", "expression_statement", "keyword_argument"])
    .flatMap((each) =>
      each.type === "keyword_argument" ? (each.firstChild as Node) : isProse(each) ? each : [],
    );
  const text = without(node, [...skipped, ...unrelated, ...dataIn(node)]).normalize("NFKC");
  const inert = node.descendantsOfType(NO_VALUES).filter((each) => !/^\w*f\w*["']/i.test(each.text));
  const code = without(node, [...skipped, ...unrelated, ...inert]).normalize("NFKC");
  const chainsIn = (source: string): string[][] =>
    [...new Set(source.match(CHAIN))].map((chain) => chain.split("."));
  return {
    globals: new Set(text.match(UNQUALIFIED)?.filter((word) => !locals.includes(word))),
    // A class's body and a pattern name members without a dot.
    members: new Set(/\b(class|case)\b/.test(code) ? wordsOf(text) : text.match(MEMBER)),
    uncalled: new Set(text.match(/\p{ID_Continue}+(?![(\p{ID_Continue}])/gu)),
    chains: chainsIn(text).filter(([first = "", second]) => second && !locals.includes(first)),
    values: chainsIn(code)
      .filter(([first = ""]) => !locals.includes(first))
      .map((chain) => [chain[0] as string, chain.at(-1) as string]),
  };
}
