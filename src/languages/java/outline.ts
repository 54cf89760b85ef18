import type { InspectionRules } from "../../semantics/inspection";
import { privateIsFinal } from "../../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule, Scope } from "../../syntax/outline-rules";
import {
  block,
  childOfType,
  childrenOfType,
  field,
  inner,
  isLarge,
  largeBlocks,
  named,
  tokenOf,
} from "../../syntax/rules";

function isPublic(node: Node, { parent }: Scope): boolean {
  const modifiers = childOfType(node, "modifiers")?.children.map(({ text }) => text) ?? [];
  if (parent?.kind === "interface") return !modifiers.includes("private");
  return modifiers.includes("public") || modifiers.includes("protected");
}

function parameterName(parameter: Node): string {
  const rest = childOfType(parameter, "variable_declarator");
  return rest ? `...${rest.text}` : (field(parameter, "name")?.text ?? "_");
}

function callable(kind: Kind): Rule {
  return (node, scope) =>
    named(node, kind, {
      public: isPublic(node, scope),
      signature: [[node, field(node, "body") ?? tokenOf(node, "default")]],
      parameters: childrenOfType(field(node, "parameters"), "formal_parameter", "spread_parameter").map(
        parameterName,
      ),
      body: field(node, "body"),
    });
}

function type(kind: Kind): Rule {
  return (node, scope) => named(node, kind, { public: isPublic(node, scope), members: field(node, "body") });
}

const fields: Rule = (node, scope) => {
  const declarators = node.childrenForFieldName("declarator");
  return declarators.flatMap((declarator): Declaration[] => {
    const found = named(declarator, "field", {
      node,
      public: isPublic(node, scope),
      signature: [
        [node, declarators[0]],
        field(declarator, "name") ?? "",
        field(declarator, "dimensions") ?? "",
      ],
      members: childOfType(field(declarator, "value"), "class_body"),
    });
    return found ? [found] : [];
  });
};

const initialiser = (node: Node, label: string): Declaration => ({ ...block(node, label), body: node });

function importPath(node: Node, { file }: Scope): undefined {
  const path = childOfType(node, "scoped_identifier", "identifier");
  if (path) file.imports.push(path.text + (childOfType(node, "asterisk") ? ".*" : ""));
}

export const outline: OutlineRules = {
  grammar: "java",
  publicMeans: "`public` or `protected`, or a member of an interface that is not `private`",
  hasOverloads: true,
  comments: ["line_comment", "block_comment"],
  transparent: ["enum_body_declarations"],
  opaque: ["string_literal"],
  editing: { indent: "    ", listItems: ["enum_constant"] },
  declarations: {
    import_declaration: importPath,
    module_declaration: (node) => named(node, "namespace", { members: field(node, "body") }),
    class_declaration: type("class"),
    record_declaration: type("class"),
    interface_declaration: type("interface"),
    annotation_type_declaration: type("interface"),
    enum_declaration: type("enum"),
    method_declaration: callable("method"),
    annotation_type_element_declaration: callable("method"),
    constructor_declaration: callable("constructor"),
    compact_constructor_declaration: callable("constructor"),
    field_declaration: fields,
    constant_declaration: fields,
    enum_constant: (node) =>
      named(node, "field", {
        signature: [[node, field(node, "arguments") ?? field(node, "body")]],
        members: field(node, "body"),
      }),
    static_initializer: (node) => initialiser(node, "static"),
    block: (node) => initialiser(node, "initialiser"),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      enhanced_for_statement: "for",
      while_statement: "while",
      do_statement: "do",
      switch_expression: "switch",
      try_statement: "try",
      try_with_resources_statement: "try",
      synchronized_statement: "synchronized",
      lambda_expression: "lambda",
    }),
    object_creation_expression: (node) =>
      isLarge(node) && childOfType(node, "class_body")
        ? block(node, `new ${field(node, "type")?.text.replace(/<.*/s, "")}`)
        : undefined,
    class_declaration: inner,
    record_declaration: inner,
    interface_declaration: inner,
    enum_declaration: inner,
    method_declaration: inner,
  },
};

export const inspection: InspectionRules = privateIsFinal;
