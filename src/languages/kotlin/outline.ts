import type { InspectionRules } from "../../semantics/inspection";
import { privateIsFinal } from "../../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule, Scope } from "../../syntax/outline-rules";
import {
  block,
  childOfType,
  childrenOfType,
  declaring,
  field,
  inner,
  largeBlocks,
  tokenOf,
  trailingClosure,
} from "../../syntax/rules";

const COMMENTS = ["line_comment", "block_comment"];

const hasModifier = (node: Node, word: string): boolean =>
  childOfType(node, "modifiers")?.children.some(({ text }) => text === word) === true;

/**
 * Outside a class, the grammar may read `@A(x)` and the `open class B` below it as one expression. So it is
 * shown the statement `!A(x)`, which no real file holds, and `declared` joins the two again.
 */
const OUTER_ANNOTATION = /^@(?=[\w.]+(?:\((?:(?!\) *[@\w]).)*)?[ \t]*(?:\/\/.*)?$)/gm;

function annotationsAbove(node: Node): Node[] {
  const found: Node[] = [];
  if (node.startPosition.column > 0) return found;
  for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
    if (COMMENTS.includes(at.type)) continue;
    if (!at.type.endsWith("_expression") || !at.text.startsWith("!")) break;
    found.unshift(at);
  }
  return found;
}

const declaredAlone = declaring((node) => !hasModifier(node, "private"));

const declared: typeof declaredAlone = (node, kind, name, rest = {}) => {
  const above = annotationsAbove(node);
  const { members, body, signature = [[node, members ?? body]] } = rest;
  return declaredAlone(node, kind, name, {
    ...rest,
    extent: above[0],
    last: node,
    signature: [...above.flatMap((annotation) => [annotation, " "]), ...signature],
  });
};

function callable(node: Node): Partial<Declaration> {
  return {
    parameters: childrenOfType(childOfType(node, "function_value_parameters"), "parameter").map(
      (parameter) => parameter.firstNamedChild?.text ?? "_",
    ),
    body: childOfType(node, "function_body", "block"),
  };
}

const type: Rule = (node) => {
  const kind = tokenOf(node, "interface") ? "interface" : hasModifier(node, "enum") ? "enum" : "class";
  const name = field(node, "name") ?? (node.type === "companion_object" ? "Companion" : undefined);
  return declared(node, kind, name, { members: childOfType(node, "class_body", "enum_class_body") });
};

function propertyKind(node: Node, { parent }: Scope): Kind {
  if (childrenOfType(node, "getter", "setter").some((accessor) => childOfType(accessor, "function_body")))
    return "getter";
  if (parent) return "field";
  return tokenOf(node, "val") ? "constant" : "variable";
}

const property: Rule = (node, scope) => {
  const variables = childrenOfType(
    childOfType(node, "multi_variable_declaration") ?? node,
    "variable_declaration",
  );
  const members = childOfType(childOfType(node, "object_literal"), "class_body");
  return variables.flatMap((variable) =>
    declared(node, propertyKind(node, scope), childOfType(variable, "identifier"), {
      signature: [[node, tokenOf(node, "=", "property_delegate", "getter", "setter")]],
      members,
      body: members ? undefined : node,
    }),
  );
};

/** The grammar wants a line break or a `;` after the last member of a body. */
const ONE_LINE_BODY = /^(?=.{0,200}$)(.*\b(?:class|object|interface)\b[^{"\n]*\{.*[^\s;{]) (?=\}[ \t\r]*$)/gm;

/** The grammar wants a primary constructor on its class's line, so the line break moves into it. */
const WRAPPED_CONSTRUCTOR = /(\bclass \w+(?:<.{1,200}>)?)(\r?\n)((?=[ \t@])[ \t]*(?:@?\w+ )*constructor\()/g;

const SUSPEND_AS_NAME = /\bsuspend(?= =|:|\((?!.*->))/g;

export const outline: OutlineRules = {
  grammar: "kotlin",
  publicMeans: "not `private`",
  hasOverloads: true,
  mask: (text) =>
    text
      .replace(SUSPEND_AS_NAME, "_uspend")
      .replace(WRAPPED_CONSTRUCTOR, "$1$3$2")
      .replace(OUTER_ANNOTATION, "!")
      .replace(ONE_LINE_BODY, "$1;"),
  comments: COMMENTS,
  opaque: ["string_literal", "multiline_string_literal", "lambda_literal", "object_literal"],
  editing: { indent: "    ", listItems: ["enum_entry"] },
  declarations: {
    import(node, { file }) {
      const path = childOfType(node, "qualified_identifier", "identifier");
      if (path) file.imports.push(path.text + (tokenOf(node, "*") ? ".*" : ""));
      return undefined;
    },
    class_declaration: type,
    object_declaration: type,
    companion_object: type,
    type_alias: (node) => declared(node, "type", field(node, "type"), {}),
    function_declaration: (node, { parent }) =>
      declared(node, parent ? "method" : "function", field(node, "name"), callable(node)),
    secondary_constructor: (node) =>
      declared(node, "constructor", tokenOf(node, "constructor"), {
        ...callable(node),
        signature: [[node, tokenOf(node, ":", "block")]],
      }),
    anonymous_initializer: (node) => ({ ...block(node, "init"), body: node }),
    property_declaration: property,
    enum_entry: (node) =>
      declared(node, "field", childOfType(node, "identifier"), {
        signature: [[node, childOfType(node, "value_arguments", "class_body")]],
        members: childOfType(node, "class_body"),
      }),
  },
  landmarks: {
    ...largeBlocks({
      if_expression: "if",
      when_expression: "when",
      try_expression: "try",
      for_statement: "for",
      while_statement: "while",
      do_while_statement: "do",
      object_literal: "object",
    }),
    annotated_lambda: (node) => trailingClosure(node.parent, node),
    function_declaration: inner,
    class_declaration: inner,
  },
};

export const inspection: InspectionRules = privateIsFinal;
