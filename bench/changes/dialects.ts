// What differs between the languages: tree-sitter's node types.
import type { OpLanguage } from "../projects/catalogue";

export interface Dialect {
  grammar: string;
  functions: string[];
  /** Nodes that declare their `name`, `pattern` or `left`. */
  declarations: string[];
  /** Nodes whose declarations are members. */
  containers: string[];
  /** Nodes that belong to the declaration inside them. */
  wrappers: string[];
}

const SCRIPT = {
  functions: ["function_declaration", "function_expression", "method_definition", "arrow_function"],
  declarations: [
    "function_declaration",
    "class_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "enum_declaration",
    "variable_declarator",
    "method_definition",
    "public_field_definition",
    "property_signature",
  ],
  containers: ["class_body", "interface_body", "object_type", "object"],
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration"],
};

export const DIALECTS: Record<OpLanguage, Dialect> = {
  TypeScript: { ...SCRIPT, grammar: "typescript" },
  JavaScript: { ...SCRIPT, grammar: "javascript" },
  Python: {
    grammar: "python",
    functions: ["function_definition"],
    declarations: ["function_definition", "class_definition", "assignment"],
    containers: ["class_definition"],
    wrappers: ["decorated_definition", "expression_statement"],
  },
  Go: {
    grammar: "go",
    functions: ["function_declaration", "method_declaration"],
    declarations: [
      "function_declaration",
      "method_declaration",
      "type_spec",
      "var_spec",
      "const_spec",
      "field_declaration",
      "short_var_declaration",
    ],
    containers: ["field_declaration_list"],
    wrappers: ["type_declaration", "var_declaration", "const_declaration"],
  },
  Rust: {
    grammar: "rust",
    functions: ["function_item"],
    declarations: [
      "function_item",
      "struct_item",
      "enum_item",
      "trait_item",
      "type_item",
      "const_item",
      "field_declaration",
      "enum_variant",
      "let_declaration",
    ],
    containers: ["impl_item", "trait_item", "field_declaration_list", "enum_variant_list"],
    wrappers: [],
  },
};
