// A field without a name in its tag is marshalled under its own name. Where the code shows that it is, a tag
// keeps the old key.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { linesOf } from "../../../base/places";
import type { Node } from "../../../syntax/outline-rules";
import { isExported, withTree } from "../tree";
import type { Occurrence } from "./occurrences";
import type { Found } from "./references";

const FORMAT = /\b(json|xml|yaml|toml|bson|mapstructure):"/g;

function keptKey(field: Node, name: string, isInJson: boolean): TextEdit | undefined {
  const literal = field.childForFieldName("tag");
  const siblings = field.parent?.namedChildren.map((each) => each.childForFieldName("tag")?.text ?? "") ?? [];
  const formats = new Set(Array.from(siblings.join().matchAll(FORMAT), ([, format]) => format as string));
  if (isInJson) formats.add("json");
  const isShared = field.childrenForFieldName("name").filter(({ isNamed }) => isNamed).length > 1;
  if (isShared || literal?.text.startsWith('"')) return undefined;
  const old = literal?.text.slice(1, -1) ?? "";
  let tag = old;
  for (const format of formats) {
    const key = /^(yaml|bson)$/.test(format) ? name.toLowerCase() : name;
    if (!tag.includes(`${format}:"`)) tag = `${tag} ${format}:"${key}"`.trim();
    // XML's other options, such as `chardata`, take no name.
    else tag = tag.replace(new RegExp(`\\b${format}:"(?="|,(omit|string|attr))`), `$&${key}`);
  }
  if (tag === old) return undefined;
  return {
    start: literal?.startIndex ?? field.endIndex,
    end: field.endIndex,
    text: `${literal ? "" : " "}\`${tag}\``,
  };
}

export async function keptKeys({ layout, uses }: Found, name: string): Promise<Map<Occurrence, TextEdit>> {
  const { workspace } = layout;
  const fields = uses.filter(
    ({ declares }) => declares === "field" && isExported(name) && name !== "XMLName",
  );
  const kept = new Map<Occurrence, TextEdit>();
  for (const use of fields) {
    const folder = posix.dirname(use.path);
    const texts = layout.filesIn(folder).map(({ path }) => linesOf(workspace, path).text);
    // JSON matches keys in any case.
    const key = new RegExp(`[{,]\\s*\\\\?"${name}\\\\?":`, "i");
    const isInJson = texts.some(
      (text) =>
        text.includes('"encoding/json"') &&
        (text.match(/`[^`]*`|"(?:\\.|[^"\\\n])*"/g) ?? []).some((string) => key.test(string)),
    );
    const edit = await withTree(linesOf(workspace, use.path).text, (root) =>
      keptKey(root.descendantForIndex(use.offset, use.offset + name.length)?.parent as Node, name, isInJson),
    );
    if (edit) kept.set(use, edit);
  }
  return kept;
}
