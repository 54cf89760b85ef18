// The places that may name a local variable, in macros and format strings too.

import type { Range } from "../../base/lines";
import { localAt } from "../../semantics/parser-nodes";
import type { Node } from "../../syntax/outline-rules";

export interface Mention extends Range {
  name: string;
  node: Node;
  /** As in `"{name}"`. */
  isInFormat: boolean;
}

/** The variable or parameter that `name` means at `node`. An item that a block declares is none. */
export function bindingOf(node: Node, name: string = node.text): Node | undefined {
  const found = localAt(node, name);
  return found && !/_item$|^(type|const)_parameter$/.test(found.parent?.type ?? "") ? found : undefined;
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
