import type { Annotation } from "../../refactor/annotations";
import { above, leading } from "../../refactor/annotations";
import { hasDecorator } from "../../refactor/decorators";

/** These give no function, so a decorator that expects one goes below them. */
const DESCRIPTOR = /^@(\w+\.)*(staticmethod|classmethod|(cached_)?property|setter|getter|deleter)\b/;

export const decorator: Annotation<string> = {
  types: ["function_definition", "class_definition"],
  wanted: "a class or a function",
  edits(node, site, added) {
    const present = leading(node, "decorator");
    if (hasDecorator(present, site, added)) return [];
    const goesBelow = node.type === "function_definition" && !DESCRIPTOR.test(added);
    const index = goesBelow ? present.findLastIndex(({ text }) => DESCRIPTOR.test(text)) + 1 : 0;
    return [above(site.layout.text, (present[index] ?? node).startIndex, added)];
  },
};
