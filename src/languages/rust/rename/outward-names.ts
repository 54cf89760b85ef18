// Names that the world outside the program knows: serialised keys, and the linker's symbols. An attribute keeps each.

import { append } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import { say } from "../../../base/message";
import { linesOf, pathAndLine } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import type { Edits, Renamed } from "../../../refactor/renaming";
import { indentAt, startsLine } from "../../../syntax/indentation";
import type { Node } from "../../../syntax/outline-rules";
import { attributesOf, nodesAt, withTree } from "../tree";

/** The key that `rename_all` makes of a field's or a variant's name. */
function keyOfName(name: string, isVariant: boolean, style: string | undefined): string {
  if (!style) return name;
  const words = (isVariant ? name.split(/(?=\p{Lu})/u) : name.split("_")).map((word) => word.toLowerCase());
  const pascal = isVariant
    ? name
    : words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  if (style === "PascalCase") return pascal;
  if (style === "camelCase") return pascal.charAt(0).toLowerCase() + pascal.slice(1);
  const plain = /[-_]/.test(style) ? words.join(style.includes("-") ? "-" : "_") : name.toLowerCase();
  return /^[A-Z]/.test(style) ? plain.toUpperCase() : plain;
}

/** The attribute that would give a field or a variant called `name` its present key. */
function serdeAttribute(declaration: Node, outer: Node[], name: string): string | undefined {
  const type = outer.find((node) => /^(struct|enum)_item$/.test(node.type));
  const above = type ? attributesOf(type) : "";
  const derive = /#\[(?:cfg_attr\(([^\]]*?),\s*)?derive\([^)]*\b(Ser|Deser)ialize\b/.exec(above);
  const isVariant = declaration.type === "enum_variant";
  if (!derive || !(isVariant || declaration.type === "field_declaration")) return undefined;
  if (/\btransparent\b/.test(above) || (isVariant && /\buntagged\b/.test(above))) return undefined;
  const variant = outer.find((node) => node.type === "enum_variant");
  const styleIn = (text: string, option: string): string | undefined =>
    new RegExp(`\\b${option}\\s*=\\s*"([^"]+)`).exec(text)?.[1];
  const style = variant
    ? (styleIn(attributesOf(variant), "rename_all") ?? styleIn(above, "rename_all_fields"))
    : styleIn(above, "rename_all");
  const attribute = `serde(rename = "${keyOfName(name.replace(/^r#/, ""), isVariant, style)}")`;
  return derive[1] ? `#[cfg_attr(${derive[1]}, ${attribute})]` : `#[${attribute}]`;
}

/** The edits that keep what the renamed declarations are called outside, and a warning where none can. */
export async function keepOutwardNames(
  workspace: Workspace,
  edits: Edits,
  from: string,
  to: string,
): Promise<Pick<Renamed, "edits" | "warnings">> {
  const kept: Edits = new Map();
  const warnings: Wording[] = [];
  for (const [path, list] of edits) {
    const { text } = linesOf(workspace, path);
    if (!/erialize|no_mangle|extern/.test(text)) continue;
    await withTree(text, (root) => {
      for (const { start: offset } of list) {
        const [name, declaration, ...outer] = nodesAt(root, offset);
        if (!declaration || declaration.childForFieldName("name")?.id !== name?.id) continue;
        const own = attributesOf(declaration);
        if (own.includes("no_mangle"))
          warnings.push(
            say`${pathAndLine(workspace, { path, offset })}: the linker knows this symbol by its name, which changes`,
          );
        const attributeFor = (word: string): string | undefined =>
          outer[1]?.type === "foreign_mod_item"
            ? `#[link_name = "${word}"]`
            : serdeAttribute(declaration, outer, word);
        const [needed, needless] = [attributeFor(from), attributeFor(to)];
        if (!needed || !needless || needed === needless) continue;
        const start = declaration.startIndex;
        if (own.includes(needless)) {
          const at = text.lastIndexOf(needless, start);
          const end = at + needless.length;
          append(kept, path, { start: at, end: end + text.slice(end, start + 1).search(/\S/), text: "" });
        } else if (!/\b(rename\s*[=(]|skip\s*[,)]|flatten|link_name)/.test(own)) {
          const gap = startsLine(text, start) ? `\n${indentAt(text, start)}` : " ";
          append(kept, path, { start, end: start, text: needed + gap });
        }
      }
    });
  }
  return { edits: kept, warnings };
}
