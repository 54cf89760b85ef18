import type { Editing, Locals } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";

export const locals: Locals = {
  binders: [
    ...[
      "variable_declarator.name",
      "formal_parameters",
      "arrow_function.parameter",
      "catch_clause.parameter",
    ],
    ...["for_in_statement.left", "type_parameter.name", "labeled_statement.label", "import_specifier.alias"],
    ...["import_clause", "namespace_import", "type_alias_declaration.name", "interface_declaration.name"],
  ],
  patterns: [
    ...["required_parameter.pattern", "optional_parameter.pattern", "object_pattern", "array_pattern"],
    ...["rest_pattern", "pair_pattern.value", "assignment_pattern.left", "object_assignment_pattern.left"],
  ],
  isAttribute({ parent, id }) {
    if (field(parent, "pattern")?.id === id)
      return parent?.children.some(({ type }) => /^(accessibility_modifier|readonly)$/.test(type)) === true;
    const isAssigned =
      parent?.parent?.type === "assignment_expression" && field(parent.parent, "left")?.id === parent.id;
    return isAssigned && field(parent, "object")?.type === "this";
  },
};

export const CONTINUES_LINE = /^[([`+\-/<*]/;

export const editing: Editing = {
  indent: "  ",
  continuesLine: CONTINUES_LINE,
  separators: {
    object: ",",
    enum_body: ",",
    lexical_declaration: ",",
    variable_declaration: ",",
    interface_body: ";",
    object_type: ";",
    class_body: ";",
  },
  groups: ["lexical_declaration", "variable_declaration", "export_statement", "ambient_declaration"],
  keywords: /^(export|declare|const|let|var|async|function|abstract|class|interface|enum|type)[\s*]+[^\s=:]/,
  directive: /^\/[/*]\s*(@ts-|eslint-|(biome|prettier)-ignore|[#@]__\w+__)/,
  notDoc: /^(#!|\/\/\/\s*<|\/[/*]+\s*(@ts-(no)?check|@jsx|@flow|@file|eslint-disable(?!-)|#(end)?region))/,
};
