import type { Compiler } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import { privateIsFinal } from "../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import { childOfType, childrenOfType, field, largeBlocks, named, tokenOf, unquote } from "../syntax/rules";

const visibilityOf = (node: Node): string | undefined => childOfType(node, "visibility")?.text;

/** Heirs and the users of a library call what is `internal`, so that counts as public. */
function callable(node: Node): Partial<Declaration> {
  return {
    public: visibilityOf(node) !== "private",
    parameters: childrenOfType(node, "parameter").map((parameter) => field(parameter, "name")?.text ?? "_"),
    body: field(node, "body"),
  };
}

/** A constructor, `receive` and `fallback` are named by their keyword. */
function special(kind: Kind): Rule {
  return (node) => ({
    kind,
    name: node.text.startsWith("function") ? "fallback" : (node.firstChild ?? node),
    node,
    ...callable(node),
  });
}

function type(kind: Kind): Rule {
  return (node) => named(node, kind, { members: field(node, "body") });
}

function value(kind: Kind): Rule {
  return (node) =>
    named(node, kind, {
      public: visibilityOf(node) !== "private",
      signature: [[node, tokenOf(node, "=")]],
    });
}

export const outline: OutlineRules = {
  grammar: "solidity",
  publicMeans: "not `private`",
  hasOverloads: true,
  comments: ["comment"],
  opaque: ["string", "hex_string_literal", "unicode_string_literal"],
  editing: { indent: "    ", separators: { enum_body: "," } },
  declarations: {
    import_directive(node, { file }) {
      file.imports.push(...childrenOfType(node, "string").map(unquote));
      return undefined;
    },
    contract_declaration: type("class"),
    library_declaration: type("class"),
    interface_declaration: type("interface"),
    struct_declaration: type("struct"),
    enum_declaration: type("enum"),
    user_defined_type_definition: type("type"),
    event_definition: type("type"),
    error_declaration: type("type"),
    function_definition: (node, { parent }) => named(node, parent ? "method" : "function", callable(node)),
    modifier_definition: (node) => named(node, "method", callable(node)),
    constructor_definition: special("constructor"),
    fallback_receive_definition: special("method"),
    constant_variable_declaration: value("constant"),
    state_variable_declaration: value("field"),
    struct_member: value("field"),
    enum_value: (node) => ({ kind: "field", name: node, node }),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      while_statement: "while",
      do_while_statement: "do",
      try_statement: "try",
      assembly_statement: "assembly",
    }),
    yul_function_definition: (node) => ({
      kind: "function",
      name: childOfType(node, "yul_identifier") ?? "function",
      node,
      signature: [[node, childOfType(node, "yul_block")]],
    }),
  },
};

export const compiler: Compiler = {
  programs: ["solc"],
  howToInstall: "install solc",
  level: "syntax",
  args: ({ files }) => ["--stop-after", "parsing", "--no-color", ...files],
  errors: /Error: (?<message>.+)\n\s*--> (?<path>.+?):(?<line>\d+):(?<column>\d+)/g,
  libraries: { missing: /requires different compiler version/, remedy: "install that version of solc" },
};

export const inspection: InspectionRules = privateIsFinal;
