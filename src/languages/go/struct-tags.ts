import type { TextEdit } from "../../base/edits";
import { editedRange } from "../../base/edits";
import { Failure, Refusal } from "../../base/errors";
import { say } from "../../base/message";
import type { Annotation, FieldTags } from "../../refactor/annotations";
import { indentAt, startsLine } from "../../syntax/indentation";
import { rangeOf } from "../../syntax/nodes";
import type { Node } from "../../syntax/outline-rules";
import { childrenOfType } from "../../syntax/rules";
import { isExported } from "./tree";

/** `UserIDs` is `User`, `IDs`; `HTTPServer` is `HTTP`, `Server`; `IPv6` and `SHA256` are one word each. */
const WORD = /\p{Lu}{2,}(?:s|v\d+)(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[^\p{Lu}_]+/gu;

function keyOf(field: string, style: FieldTags["case"]): string {
  const [first = "", ...rest] = field.match(WORD) ?? [];
  if (style !== "camel") return [first, ...rest].join("_").toLowerCase();
  const capitalised = rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase());
  return first.toLowerCase() + capitalised.join("");
}

/** The name that a tag's literal gives under `tag`, if it has that tag. */
function keyIn(literal: string, tag: string): string | undefined {
  const content = literal.startsWith('"') ? literal.slice(1, -1).replace(/\\(.)/g, "$1") : literal.slice(1);
  const pairs = [...content.matchAll(/([^\s:"]+):"((?:\\.|[^"\\])*)"/g)];
  return pairs.find(([, name]) => name === tag)?.[2]?.split(",")[0];
}

function extended(literal: string, pairs: string[]): string {
  if (!pairs.length) return literal;
  const quote = literal[0] ?? "`";
  const added = quote === '"' ? pairs.map((pair) => pair.replaceAll('"', '\\"')) : pairs;
  return quote + [literal.slice(1, -1).trim(), ...added].filter(Boolean).join(" ") + quote;
}

/** The outermost field lists in a type, such as that of `[]struct{ ... }`. */
function listsIn(type: Node): Node[] {
  if (type.type === "field_declaration_list") return [type];
  return /^(function|interface)_type$/.test(type.type) ? [] : type.namedChildren.flatMap(listsIn);
}

class Tagger {
  /** Such as `UserID → user_id`. */
  readonly changes = new Set<string>();

  constructor(
    private readonly text: string,
    private readonly args: FieldTags,
  ) {}

  editsIn(type: Node): TextEdit[] {
    return listsIn(type).flatMap((list) => {
      const owners = new Map<string, string>();
      return childrenOfType(list, "field_declaration").flatMap((field) => this.fieldEdits(field, owners));
    });
  }

  private fieldEdits(field: Node, owners: Map<string, string>): TextEdit[] {
    const names = field.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
    if (!names.some(({ text }) => isExported(text))) return [];
    const type = field.childForFieldName("type") as Node;
    const literal = field.childForFieldName("tag")?.text ?? "";
    const literals = names.map(({ text }) => extended(literal, this.pairsFor(text, literal, owners)));
    const inner = this.editsIn(type);
    if (literals.every((one) => one === literal)) return inner;
    if (names.length === 1) {
      const start = literal ? field.endIndex - literal.length : field.endIndex;
      return [...inner, { start, end: field.endIndex, text: (literal ? "" : " ") + literals[0] }];
    }
    // Fields that are declared together would share one key, so each gets a declaration of its own.
    const typeText = editedRange(this.text, rangeOf(type), inner);
    const { startIndex: start, endIndex: end } = field;
    const gap = startsLine(this.text, start) ? `\n${indentAt(this.text, start)}` : "; ";
    const fields = names.map(({ text }, i) => `${text} ${typeText} ${literals[i]}`.trimEnd());
    return [{ start, end, text: fields.join(gap) }];
  }

  /** `owners` has the field that took each key, since encoders drop fields that share one. */
  private pairsFor(name: string, literal: string, owners: Map<string, string>): string[] {
    if (!isExported(name)) return [];
    return this.args.tags.flatMap((tag) => {
      const kept = keyIn(literal, tag);
      // Under `xml`, this field names the element itself.
      if (kept === "-" || (tag === "xml" && name === "XMLName")) return [];
      const key = kept === undefined ? keyOf(name, this.args.case) : kept || name;
      const pair = `${tag}:"${key}"`;
      const owner = owners.get(pair);
      if (owner) throw new Refusal(`${owner} and ${name} would both have ${pair}; tag one of them with edit`);
      owners.set(pair, name);
      if (kept !== undefined) return [];
      this.changes.add(`${name} → ${key}`);
      return `${tag}:"${key}${this.args.omitempty ? ",omitempty" : ""}"`;
    });
  }
}

export const structTags: Annotation<FieldTags> = {
  types: ["type_spec", "type_alias"],
  wanted: "a struct",
  edits(node, { layout, description, warnings }, args) {
    const type = node.childForFieldName("type") as Node;
    if (!listsIn(type).length)
      throw new Failure(say`${description} is not a struct; select one, or use edit`);
    const tagger = new Tagger(layout.text, args);
    const edits = tagger.editsIn(type);
    if (edits.length)
      warnings.push(
        `serialised keys change, so stored data and other programs may no longer match: ${[...tagger.changes].join(", ")}`,
      );
    return edits;
  },
};
