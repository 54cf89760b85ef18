import { Failure } from "../../base/errors";
import { say } from "../../base/message";
import type { Annotation } from "../../refactor/annotations";
import { above, leading } from "../../refactor/annotations";
import { hasDecorator } from "../../refactor/decorators";
import { childrenOfType, field } from "../../syntax/rules";

export const decorator: Annotation<string> = {
  types: [
    ...["class_declaration", "abstract_class_declaration", "class"],
    ...["method_definition", "public_field_definition", "field_definition"],
  ],
  wanted: "a class, a member with a body or a field",
  edits(node, site, added) {
    const isConstructor = field(node, "name")?.text === "constructor";
    if (node.type === "method_definition" && (node.parent?.type !== "class_body" || isConstructor))
      throw new Failure(
        say`${site.description} cannot have a decorator; select a class or one of its methods`,
      );
    const statement = node.parent?.type === "export_statement" ? node.parent : node;
    const present = [...leading(statement, "decorator"), ...leading(node, "decorator")];
    present.push(...[...new Set([statement, node])].flatMap((holder) => childrenOfType(holder, "decorator")));
    if (hasDecorator(present, site, added)) return [];
    // Decorators must all stand on one side of `export`.
    return [above(site.layout.text, (present[0] ?? statement).startIndex, added)];
  },
};
