// Local variables in Rust: where each is bound, and where it is used, in macros too.

import type { Range } from "../../base/lines";
import type { Node } from "../../syntax/outline-rules";
import { codeIn } from "../../syntax/nodes";

export interface Mention extends Range {
  name: string;
  node: Node;
  /** As in `"{name}"`. */
  isInFormat: boolean;
}

/** By convention, a capitalised name in a pattern is a constant or a variant. */
export function boundBy(pattern: Node | null | undefined): Node[] {
  if (!pattern || pattern.type === "scoped_identifier") return [];
  if (/^(identifier|shorthand_field_identifier|self)$/.test(pattern.type))
    return /^\p{Lu}/u.test(pattern.text) ? [] : [pattern];
  const skipped = ["type", "condition", "value", "alternative"].map(
    (field) => pattern.childForFieldName(field)?.id,
  );
  return pattern.namedChildren.filter(({ id }) => !skipped.includes(id)).flatMap(boundBy);
}

const conditionBindings = (node: Node | null): Node[] =>
  node?.type === "let_chain"
    ? codeIn(node).flatMap(conditionBindings)
    : node?.type === "let_condition"
      ? boundBy(node)
      : [];

/** What `scope` binds for its child `inner`, in order. */
function bindingsFor(scope: Node, inner: Node): Node[] {
  const is = (field: string): boolean => scope.childForFieldName(field)?.id === inner.id;
  switch (scope.type) {
    case "block":
      return codeIn(scope)
        .filter((each) => each.type === "let_declaration" && each.endIndex <= inner.startIndex)
        .flatMap(boundBy);
    case "function_item":
    case "closure_expression":
      return boundBy(scope.childForFieldName("parameters"));
    case "for_expression":
      return is("value") ? [] : boundBy(scope.childForFieldName("pattern"));
    case "match_arm": {
      const pattern = scope.childForFieldName("pattern") as Node;
      return [...boundBy(pattern), ...conditionBindings(pattern.childForFieldName("condition"))];
    }
    case "if_expression":
    case "while_expression":
      return is("consequence") || is("body") ? conditionBindings(scope.childForFieldName("condition")) : [];
    case "let_chain":
      return conditionBindings(scope).filter((each) => each.endIndex <= inner.startIndex);
    case "let_declaration":
    case "let_condition":
      return is("pattern") ? boundBy(scope) : [];
    default:
      return [];
  }
}

/** The local that `name` means at `node`. */
export function bindingOf(node: Node, name: string = node.text): Node | undefined {
  for (let inner = node, scope = node.parent; scope; inner = scope, scope = scope.parent) {
    const found = bindingsFor(scope, inner).findLast(({ text }) => text === name);
    if (found || scope.type === "function_item") return found;
  }
  return undefined;
}

/** The names in `node` that could be local variables. */
export function mentionsIn(node: Node): Mention[] {
  return node
    .descendantsOfType(["identifier", "self", "string_literal", "raw_string_literal"])
    .flatMap((each): Mention[] => {
      const { startIndex: start, text } = each;
      const isInMacro = each.parent?.type === "token_tree";
      if (each.type.endsWith("literal")) {
        const holes = isInMacro
          ? [
              ...text
                .replaceAll("{{", "  ")
                .matchAll(/(?<=\{)[\p{L}_]\w*(?=[:}])|(?<=\{[^{}]*[:.<>^])[\p{L}_]\w*(?=\$)/gu),
            ]
          : [];
        return holes.map(({ 0: name, index }) => ({
          name,
          start: start + index,
          end: start + index + name.length,
          node: each,
          isInFormat: true,
        }));
      }
      const isQualified = isInMacro
        ? /^(\.|::)$/.test(each.previousSibling?.text ?? "") ||
          /^(::|!|:)$/.test(each.nextSibling?.text ?? "")
        : /^(scoped_\w+|macro_invocation|lifetime|label)$/.test(each.parent?.type ?? "");
      return isQualified ? [] : [{ name: text, start, end: each.endIndex, node: each, isInFormat: false }];
    });
}

/** Whether `.`, `[`, `(` or `?` follows, which bind tighter than any prefix. */
export const postfixAfter = (text: string, offset: number): string | undefined =>
  /^\s*(\.(?!\.)|[[(?])/.exec(text.slice(offset, offset + 200))?.[1];
