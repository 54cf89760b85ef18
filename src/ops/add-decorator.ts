import type { TextEdit } from "../base/edits";
import { Failure } from "../base/errors";
import type { Node } from "../syntax/outline-rules";
import { childrenOfType } from "../syntax/rules";
import { FILE, type Op, SYMBOL } from "./op";
import { type Annotatable, above, annotate, leading, SCRIPTS } from "../refactor/annotations";
import type { Site } from "../refactor/site";

const DECORATABLE: Annotatable = {
  languages: ["python", ...SCRIPTS],
  types: [
    ...["function_definition", "class_definition"],
    ...["class_declaration", "abstract_class_declaration", "class"],
    ...["method_definition", "public_field_definition", "field_definition"],
  ],
  wanted: "a class, a member with a body, a field or a Python function",
};
/** These give no function, so a decorator that expects one goes below them. */
const DESCRIPTOR = /^@(\w+\.)*(staticmethod|classmethod|(cached_)?property|setter|getter|deleter)\b/;

const spelling = (decorator: string): string =>
  decorator.replace(/(["'`])((?:\\.|(?!\1).)*)\1|\s+|,(?=\s*\))/g, (_, quote, value) =>
    quote ? `"${value}"` : "",
  );
const calleeOf = (decorator: string): string => spelling(decorator).replace(/\(.*/s, "");

function decorate(node: Node, { layout, description, warnings }: Site, decorator: string): TextEdit[] {
  if (node.type === "method_definition" && (node.parent?.type !== "class_body" || isConstructor(node)))
    throw new Failure(`${description} cannot have a decorator; select a class or one of its methods`);
  const statement = node.parent?.type === "export_statement" ? node.parent : node;
  const present = [...leading(statement, "decorator"), ...leading(node, "decorator")];
  present.push(...[...new Set([statement, node])].flatMap((holder) => childrenOfType(holder, "decorator")));
  const texts = present.map((one) =>
    layout.text.slice(one.startIndex, layout.codeBefore(one.endIndex)).trim(),
  );
  if (texts.some((text) => spelling(text) === spelling(decorator))) return [];
  const namesake = texts.find((text) => calleeOf(text) === calleeOf(decorator));
  if (namesake) warnings.push(`${description} also has ${calleeOf(namesake)} with other arguments`);

  const isPython = node.type === "function_definition";
  const below = isPython ? texts.findLastIndex((text) => DESCRIPTOR.test(text)) + 1 : 0;
  // Decorators must all stand on one side of `export`.
  const next = present[DESCRIPTOR.test(decorator) ? 0 : below] ?? statement;
  return [above(layout.text, next.startIndex, decorator)];
}

const isConstructor = (node: Node): boolean => node.childForFieldName("name")?.text === "constructor";

export const addDecorator: Op<{ file: string; symbol: string; decorator: string }> = {
  name: "add-decorator",
  summary: "Put a decorator on a Python function or class, or on a TypeScript class or member",
  example: "rates.py rate functools.cache",
  parameters: [
    FILE,
    SYMBOL,
    { name: "decorator", positional: true, help: "the decorator; the @ is optional" },
  ],
  async plan(args, { workspace }) {
    const decorator = `@${args.decorator.trim().replace(/^@/, "")}`;
    if (!/^@[\p{ID_Start}_$(].*$/u.test(decorator))
      throw new Failure("the decorator must be one line, such as functools.cache or 'Input()'");
    return annotate(workspace, args, DECORATABLE, (node, site) => decorate(node, site, decorator));
  },
};
