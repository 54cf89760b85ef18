// One Rust file, as a move reads it: its paths, its items, and the attributes and comments around them.

import type { Range } from "../../../base/lines";
import type { ModelledFile } from "../../../semantics/model";
import { lineStart, startsLine } from "../../../syntax/indentation";
import type { Syntax } from "../../../syntax/tree";
import { endOfGroup, lex } from "../lexical";
import { type Path, readPaths } from "./paths";

/** Something with a visibility, which stands at `start`. */
export interface Declared {
  file: RustFile;
  start: number;
  visibility: string;
}

export interface Item extends Declared {
  name: string;
  node: Syntax;
  /** The type or trait that it is a member of. */
  owner?: string;
}

export const TYPES = "struct_item enum_item union_item type_item trait_item";
const ITEMS = `${TYPES} function_item function_signature_item const_item static_item macro_definition field_declaration`;

/** `Cart` for `impl<T> Show for &shop::Cart<T>`. */
export function implementedType(implementation: Syntax): string | undefined {
  let type = implementation.get("type");
  for (let inner = type; inner; inner = inner.get("type name trait")) type = inner;
  return type?.text;
}

export class RustFile {
  /** The text without comments, and without strings too. */
  readonly code: string;
  readonly bare: string;
  private readonly known: { paths?: Path[]; tree?: ModelledFile; items?: Item[] } = {};

  /** The lines of `text` end in LF. */
  constructor(
    readonly path: string,
    readonly text: string,
    private readonly parse: (file: RustFile) => ModelledFile,
  ) {
    ({ code: this.code, bare: this.bare } = lex(text));
  }

  get paths(): Path[] {
    this.known.paths ??= readPaths(this.text, { code: this.code, bare: this.bare, strings: [] });
    return this.known.paths;
  }

  get root(): Syntax {
    this.known.tree ??= this.parse(this);
    return this.known.tree.root;
  }

  /** All outside function bodies, with fields and methods. */
  get items(): Item[] {
    this.known.items ??= this.root.all("block token_tree").flatMap((node) => this.itemsAt(node));
    return this.known.items;
  }

  private itemsAt(node: Syntax): Item[] {
    const isTuple = node.is("ordered_field_declaration_list");
    if (!isTuple && !node.is(ITEMS)) return [];
    const holder = node.parent?.closest(`impl_item ${TYPES}`);
    const owner = holder && (holder.is("impl_item") ? implementedType(holder) : holder.get("name")?.text);
    const isOpen = holder?.is("trait_item enum_item") || holder?.get("trait") || node.is("macro_definition");
    const item = (name: string, at: Syntax, first: Syntax | undefined): Item => {
      const modifier = first?.is("visibility_modifier") ? first : undefined;
      return {
        file: this,
        name,
        node: at,
        owner,
        start: (modifier ?? at).start,
        visibility: isOpen ? "pub" : (modifier?.text ?? ""),
      };
    };
    if (isTuple) return node.getAll("type").map((type, i) => item(String(i), type, type.sibling(-1)));
    return [item(node.get("name")?.text ?? "", node, node.children[0])];
  }

  /** Where the attributes of what stands at `offset` start. */
  attributesStart(offset: number): number {
    const { bare } = this;
    let at = offset;
    while (at && /\s/.test(bare[at - 1] as string)) at--;
    if (bare[at - 1] !== "]") return offset;
    for (let depth = 0; at--; ) {
      depth += Number(bare[at] === "]") - Number(bare[at] === "[");
      if (!depth) break;
    }
    return bare[at - 1] === "#" ? this.attributesStart(at - 1) : offset;
  }

  attributesAt(offset: number): string[] {
    const start = this.attributesStart(offset);
    return Array.from(this.bare.slice(start, offset).matchAll(/#\[/g), ({ index }) =>
      this.code.slice(start + index, endOfGroup(this.bare, start + index)),
    );
  }

  /** The `cfg` attributes of what stands at `offset`. */
  conditionsAt(offset: number): string[] {
    return this.attributesAt(offset).flatMap((each) =>
      each === "#[test]" ? "#[cfg(test)]" : /^#\[cfg\s*\(/.test(each) ? each : [],
    );
  }

  /** With its attributes, the comments right above it, and the one after it. */
  extentOf(range: Range): Range {
    const { text, code } = this;
    let start = this.attributesStart(range.start);
    while (startsLine(text, start) && lineStart(text, start)) {
      const end = lineStart(text, start) - 1;
      const isBlockEnd = /\*\/\s*$/.test(text.slice(lineStart(text, end), end));
      const above = lineStart(text, isBlockEnd ? text.lastIndexOf("/*", end) : end);
      const comment = text.slice(above, end);
      if (
        !comment.trim() ||
        code.slice(above, end).trim() ||
        /^\s*\/[/*]!|^\s*\/[/*](?![/*]).*(copyright|SPDX)/is.test(comment)
      )
        break;
      start = above + comment.search(/\S/);
    }
    const trailing = /[ \t]*\/\/.*/y;
    trailing.lastIndex = range.end;
    return { start, end: trailing.test(text) ? trailing.lastIndex : range.end };
  }
}
