// Questions about Go source that its syntax tree answers.
import { go } from "./outline";
import type { Node } from "../../syntax/outline-rules";
import { withParser } from "../../syntax/parser";

export const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];

export function withTree<T>(text: string, work: (root: Node) => T): Promise<T> {
  return withParser(go.grammar, (parse) => work(parse(text)));
}

export const codeIn = (node: Node | null | undefined): Node[] =>
  (node?.namedChildren ?? [])
    .flatMap((child) => (child.type === "statement_list" ? child.namedChildren : child))
    .filter(({ type }) => type !== "comment");

/** The names that a statement, clause or parameter list puts in scope for what follows it. */
export function declaredBy(node: Node): Node[] {
  switch (node.type) {
    case "short_var_declaration":
    case "range_clause":
    case "receive_statement":
      return node.children.some(({ type }) => type === ":=") ? codeIn(node.childForFieldName("left")) : [];
    case "var_spec":
    case "const_spec":
    case "type_spec":
    case "type_alias":
    case "parameter_declaration":
    case "variadic_parameter_declaration":
      return node.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
    case "var_declaration":
    case "var_spec_list":
    case "const_declaration":
    case "type_declaration":
    case "parameter_list":
    case "for_clause":
    case "labeled_statement":
      return node.namedChildren.flatMap(declaredBy);
    default:
      return [];
  }
}

/** Resolves the names of one top-level declaration. */
export class Scopes {
  private readonly tables = new Map<number, Map<string, { name: Node; from: number }>>();

  /** Undefined for a name that is not local. */
  declarationOf(use: Node): Node | undefined {
    for (let inner = use, scope = use.parent; scope?.parent; inner = scope, scope = scope.parent) {
      if (scope.type === "type_switch_statement" && /_case$/.test(inner.type)) {
        const alias = codeIn(scope.childForFieldName("alias")).find(({ text }) => text === use.text);
        if (alias) return alias;
      }
      const found = this.tableOf(scope).get(use.text);
      if (found && (found.from <= use.startIndex || found.name.id === use.id)) return found.name;
    }
    return undefined;
  }

  private tableOf(scope: Node): Map<string, { name: Node; from: number }> {
    let table = this.tables.get(scope.id);
    if (table) return table;
    table = new Map();
    this.tables.set(scope.id, table);
    if (!/^(block|(if|for|\w+_switch)_statement|\w+_case)$/.test(scope.type)) return table;
    // Parameters share the scope of the body, so `:=` there assigns to them.
    const signature = FUNCTIONS.includes(scope.parent?.type ?? "") ? codeIn(scope.parent) : [];
    for (const part of [...signature, ...codeIn(scope)])
      for (const name of declaredBy(part)) {
        const from = (
          /_spec$|_alias$|parameter_declaration$/.test(name.parent?.type ?? "")
            ? name.parent
            : name.parent?.parent
        ) as Node;
        if (name.text !== "_" && !table.has(name.text)) table.set(name.text, { name, from: from.endIndex });
      }
    return table;
  }
}
