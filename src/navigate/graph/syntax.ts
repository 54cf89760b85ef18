// A copy of a syntax tree that outlives its parser, because a walk comes back to a file many times.
import type { Range } from "../../base/lines";
import { remembered } from "../../base/maps";
import type { Node } from "../../syntax/outline-rules";

export interface Syntax {
  type: string;
  /** Its field in its parent. */
  field: string | null;
  isNamed: boolean;
  start: number;
  end: number;
  parent?: Syntax;
  /** Without comments. */
  children: Syntax[];
}

const NAME = /identifier|^(name|constant|word|super|this)$/;

/** The `m` of `x["m"]`. */
export function isQuotedKey({ type, start, end, parent }: Syntax): boolean {
  const isWhole = type === "string_fragment" && parent?.start === start - 1 && parent.end === end + 1;
  return isWhole && standsIn(parent, ["subscript_expression.index"]);
}

/** Gives the identifiers, in order; the rest is reached from them. */
export function copyTree(nodes: Node[], comments: string[]): Syntax[] {
  const names: Syntax[] = [];
  const types = new Map<number, { type: string; isNamed: boolean; isName: boolean }>();
  for (const node of nodes) {
    const cursor = node.walk();
    let parent: Syntax | undefined;
    do {
      const id = cursor.nodeTypeId;
      const { type, isNamed, isName } = remembered(types, id, () => ({
        type: cursor.nodeType,
        isNamed: cursor.nodeIsNamed,
        isName: cursor.nodeIsNamed && NAME.test(cursor.nodeType),
      }));
      if (!comments.includes(type)) {
        const { startIndex: start, endIndex: end, currentFieldName: field } = cursor;
        const copy: Syntax = { type, field, isNamed, start, end, parent, children: [] };
        parent?.children.push(copy);
        if (isNamed && cursor.gotoFirstChild()) {
          parent = copy;
          continue;
        }
        if (isName || isQuotedKey(copy)) names.push(copy);
      }
      while (parent && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        parent = parent.parent;
      }
    } while (parent);
    cursor.delete();
  }
  return names;
}

/** For a language without a tree. */
export function nameOfWord({ start, end, isCalled }: Range & { isCalled: boolean }): Syntax {
  const name: Syntax = { type: "identifier", field: null, isNamed: true, start, end, children: [] };
  if (isCalled) name.parent = { ...name, type: "call_expression", children: [name] };
  return name;
}

export function namedChildren(node: Syntax): Syntax[] {
  return node.children.filter(({ isNamed }) => isNamed);
}

export function childIn(node: Syntax, ...fields: string[]): Syntax | undefined {
  return node.children.find(({ field }) => field !== null && fields.includes(field));
}

export function sibling(node: Syntax, step: number): Syntax | undefined {
  return node.parent?.children[node.parent.children.indexOf(node) + step];
}

/** The nearest node around `node` whose type matches. */
export function around(node: Syntax, type: RegExp): Syntax | undefined {
  let outer = node.parent;
  while (outer && !type.test(outer.type)) outer = outer.parent;
  return outer;
}

/** A place is `parent_type`, or `parent_type.field`. */
export function standsIn({ parent, field }: Syntax, places: readonly string[]): boolean {
  return !!parent && (places.includes(parent.type) || places.includes(`${parent.type}.${field}`));
}
