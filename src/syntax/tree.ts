// A syntax tree of plain objects. The parser frees its own nodes after each use; these last, so a command can
// come back to them after it has asked a language server.

import type { TreeCursor } from "web-tree-sitter";
import { countBefore } from "../base/edits";
import type { Lines } from "../base/lines";
import { append, remembered } from "../base/maps";
import type { Message } from "../base/message";
import { pathText, say } from "../base/message";
import type { Node, OutlineRules } from "./outline-rules";

export interface SourceFile {
  path: string;
  text: string;
  lines: Lines;
  language: OutlineRules;
  root: Syntax;
  hasError: boolean;
  /** Every identifier, by its text. */
  names: Map<string, Syntax[]>;
}

const NAME = /identifier|^(name|label_name|constant|word|super|this|self)$/;
const NOT_CODE = /comment$|^line_continuation$/;
const NO_CHILDREN: Syntax[] = [];
const sets = new Map<string, Set<string>>();

/** Whether a list of words, which are separated by white space, has this one. */
export function has(list: string, word: string): boolean {
  return remembered(sets, list, () => new Set(list.match(/\S+/g))).has(word);
}

export class Syntax {
  /** Its children with its keywords and punctuation. Comments are left out. */
  parts: Syntax[] = NO_CHILDREN;
  /** Those of `parts` that the grammar has a name for. */
  children: Syntax[] = NO_CHILDREN;
  /** For a name that the grammar does not see, such as one in a format string. */
  impliedName?: string;

  constructor(
    readonly source: SourceFile,
    readonly type: string,
    readonly start: number,
    readonly end: number,
    readonly parent?: Syntax,
    readonly field: string = "",
    readonly isNamed: boolean = true,
  ) {
    if (!parent) return;
    if (parent.parts === NO_CHILDREN) [parent.parts, parent.children] = [[], []];
    parent.parts.push(this);
    if (isNamed) parent.children.push(this);
  }

  get text(): string {
    return this.impliedName ?? this.source.text.slice(this.start, this.end);
  }

  /** Its own keywords and punctuation. */
  get tokens(): string[] {
    return this.parts.filter(({ isNamed }) => !isNamed).map(({ type }) => type);
  }

  get line(): number {
    return this.source.lines.lineAt(this.start);
  }

  get where(): Message {
    return say`${pathText(this.source.path)}:${this.line}`;
  }

  /** The start of its text, for a message. */
  get brief(): string {
    return `\`${this.text.replace(/(?<=^.{40}).+|\s*\n.*/s, "…")}\``;
  }

  /** Without the parentheses around it. */
  get bare(): Syntax {
    return this.is("parenthesized_expression") ? (this.children[0] as Syntax).bare : this;
  }

  is(types: string): boolean {
    return has(types, this.type);
  }

  /** A place is the parent's type, as in `arguments`, or that with a field, as in `assignment.left`. */
  standsIn(places: string): boolean {
    const type = this.parent?.type ?? "";
    return has(places, type) || has(places, `${type}.${this.field}`);
  }

  /** The first child in one of these fields. */
  get(fields: string): Syntax | undefined {
    return this.children.find((child) => has(fields, child.field));
  }

  getAll(field: string): Syntax[] {
    return this.children.filter((child) => child.field === field);
  }

  /** The part of its parent that is `step` places after it. */
  sibling(step: number): Syntax | undefined {
    return this.parent?.parts[this.parent.parts.indexOf(this) + step];
  }

  contains(other: Syntax): boolean {
    let node: Syntax | undefined = other;
    while (node && node !== this) node = node.parent;
    return node !== undefined;
  }

  /** Itself and its ancestors. */
  path(): Syntax[] {
    const found: Syntax[] = [];
    for (let node: Syntax | undefined = this; node; node = node.parent) found.push(node);
    return found;
  }

  /** The nearest of itself and its ancestors that has one of these types. */
  closest(types: string | RegExp): Syntax | undefined {
    let node: Syntax | undefined = this;
    while (node && !(typeof types === "string" ? node.is(types) : types.test(node.type))) node = node.parent;
    return node;
  }

  /** The outermost node that it is part of through these places. */
  through(places: string): Syntax {
    let node: Syntax = this;
    while (node.standsIn(places)) node = node.parent as Syntax;
    return node;
  }

  /** Itself and all below it, in order, but nothing below a node of the `closed` types. */
  all(closed: string = ""): Syntax[] {
    const found: Syntax[] = [];
    const pending: Syntax[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      found.push(node);
      if (!node.is(closed))
        for (let i = node.children.length; i--; ) pending.push(node.children[i] as Syntax);
    }
    return found;
  }

  /** Those of `all` that have one of these types. */
  find(types: string, closed?: string): Syntax[] {
    return this.all(closed).filter((node) => node.is(types));
  }

  /** The innermost node that holds the character at `offset`. */
  at(offset: number): Syntax {
    let node: Syntax = this;
    for (;;) {
      const inner = node.children[countBefore(node.children, offset + 1) - 1];
      if (!inner || inner.end <= offset) return node;
      node = inner;
    }
  }
}

/** Copies the node at the cursor, and all below it, into `parent`. */
function copyInto(parent: Syntax, cursor: TreeCursor, kinds: Map<number, NodeKind>): void {
  const { source } = parent;
  let outer = parent;
  do {
    // Reading a type's name from the parser is slow, so each is read once.
    const { type, isNamed, isName, isCode } = remembered(kinds, cursor.nodeTypeId, () =>
      kindAt(cursor, source),
    );
    if (isCode) {
      const { startIndex, endIndex, currentFieldName } = cursor;
      const node = new Syntax(source, type, startIndex, endIndex, outer, currentFieldName ?? "", isNamed);
      if (isNamed && cursor.gotoFirstChild()) {
        outer = node;
        continue;
      }
      if (isName) append(source.names, node.text, node);
    }
    while (outer !== parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      outer = outer.parent as Syntax;
    }
  } while (outer !== parent);
  cursor.delete();
}

interface NodeKind {
  type: string;
  isNamed: boolean;
  isName: boolean;
  isCode: boolean;
}

function kindAt({ nodeType: type, nodeIsNamed: isNamed }: TreeCursor, { language }: SourceFile): NodeKind {
  const isCode = !NOT_CODE.test(type) && !language.comments.includes(type);
  return { type, isNamed, isName: isNamed && NAME.test(type), isCode };
}

/** `nodes` are the parser's top-level nodes. */
export function copyTree(path: string, lines: Lines, language: OutlineRules, nodes: Node[]): SourceFile {
  const hasError = nodes.some((node) => node.hasError);
  const source = { path, text: lines.text, lines, language, hasError, names: new Map() } as SourceFile;
  source.root = new Syntax(source, nodes[0]?.parent?.type ?? "", 0, lines.text.length);
  const kinds = new Map<number, NodeKind>();
  for (const node of nodes) copyInto(source.root, node.walk(), kinds);
  return source;
}
