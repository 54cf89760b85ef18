// A syntax tree of plain objects. Unlike the parser's, it lasts while a language server is asked.
import type { TreeCursor } from "web-tree-sitter";
import { Refusal } from "../base/errors";
import { Lines } from "../base/lines";
import { append, remembered } from "../base/maps";
import type { Workspace } from "../base/workspace";
import type { Language } from "./outline-rules";
import { grammarOf, withParser } from "./parser";
import { languageFor } from "../ops/select";
import type { Dialect } from "../refactor/inline/rules";

export interface Source {
  path: string;
  text: string;
  lines: Lines;
  language: Language;
  dialect: Dialect;
  root: Syntax;
  /** Every identifier, by its text. */
  names: Map<string, Syntax[]>;
  /** Other files that share its top-level scope. */
  siblings: Source[];
  /** The members that run code when they are read, anywhere in the project. */
  getters: ReadonlySet<string>;
}

const sets = new Map<string, Set<string>>();
/** Whether a list of words, which are separated by white space, has this one. */
export function has(list: string, word: string): boolean {
  return remembered(sets, list, () => new Set(list.match(/\S+/g))).has(word);
}

export class Syntax {
  /** Without comments and punctuation. */
  readonly children: Syntax[] = [];
  /** Its own keywords and punctuation. */
  readonly tokens: string[] = [];
  /** For a name that the grammar does not see, such as one in a format string. */
  impliedName?: string;

  constructor(
    readonly source: Source,
    readonly type: string,
    readonly start: number,
    readonly end: number,
    readonly parent?: Syntax,
    readonly field: string = "",
  ) {
    parent?.children.push(this);
  }

  get text(): string {
    return this.impliedName ?? this.source.text.slice(this.start, this.end);
  }

  get dialect(): Dialect {
    return this.source.dialect;
  }

  get where(): string {
    return `${this.source.path}:${this.source.lines.lineAt(this.start)}`;
  }

  /** The start of its text, for a message. */
  get brief(): string {
    return `\`${this.text.replace(/(?<=^.{40}).+|\s*\n.*/s, "…")}\``;
  }

  is(types: string): boolean {
    return has(types, this.type);
  }

  isIn(language: Dialect["name"]): boolean {
    return this.dialect.name === language;
  }

  /** A place is the parent's type, or that with `.field`. */
  standsIn(places: string): boolean {
    const type = this.parent?.type ?? "";
    return has(places, type) || has(places, `${type}.${this.field}`);
  }

  get(field: string): Syntax | undefined {
    return this.children.find((child) => child.field === field);
  }

  contains(other: Syntax): boolean {
    return other === this || (other.parent !== undefined && this.contains(other.parent));
  }

  /** Itself and its ancestors. */
  path(): Syntax[] {
    const found: Syntax[] = [];
    for (let node: Syntax | undefined = this; node; node = node.parent) found.push(node);
    return found;
  }

  closest(types: string): Syntax | undefined {
    return this.is(types) ? this : this.parent?.closest(types);
  }

  /** The outermost node that it is part of through these places. */
  through(places: string): Syntax {
    return this.standsIn(places) ? (this.parent as Syntax).through(places) : this;
  }

  /** Itself and all below it, but nothing below a node of the `closed` types. */
  all(closed: string = "", found: Syntax[] = []): Syntax[] {
    found.push(this);
    if (!this.is(closed)) for (const child of this.children) child.all(closed, found);
    return found;
  }

  get bare(): Syntax {
    return this.is("parenthesized_expression") ? (this.children[0] as Syntax).bare : this;
  }
}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

function copy(cursor: TreeCursor, source: Source, parent?: Syntax): Syntax {
  const { nodeType, startIndex, endIndex, currentFieldName } = cursor;
  const node = new Syntax(source, nodeType, startIndex, endIndex, parent, currentFieldName ?? "");
  if (!cursor.gotoFirstChild()) return node;
  do {
    if (!cursor.nodeIsNamed) node.tokens.push(cursor.nodeType);
    else if (!/comment$|^line_continuation$/.test(cursor.nodeType)) copy(cursor, source, node);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

export async function readSource(workspace: Workspace, path: string, dialect: Dialect): Promise<Source> {
  const text = workspace.text(path);
  const language = await languageFor(workspace, path);
  const lines = new Lines(text);
  const source = {
    path,
    text,
    lines,
    language,
    dialect,
    names: new Map(),
    siblings: [],
  } as unknown as Source;
  const masked = language.mask?.(text) ?? text;
  source.root = await withParser(grammarOf(language, text), (parse) => {
    const cursor = parse(dialect.mask?.(masked) ?? masked).walk();
    const root = copy(cursor, source);
    cursor.delete();
    return root;
  });
  for (const node of source.root.all())
    for (const name of dialect.impliedNames?.(node) ?? [])
      new Syntax(source, "identifier", node.end - 1, node.end - 1, node).impliedName = name;
  for (const node of source.root.all()) {
    if (!/identifier|^self$/.test(node.type) || node.children.length) continue;
    append(source.names, node.text, node);
  }
  return source;
}
