import type { Compiler } from "../checking/compiler";
import { USUAL_ERRORS } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import { privateIsFinal } from "../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule, Scope } from "../syntax/outline-rules";
import {
  blank,
  childOfType,
  childrenOfType,
  declaring,
  field,
  inner,
  largeBlocks,
  tokenOf,
  trailingClosure,
} from "../syntax/rules";

const KINDS: Record<string, Kind> = { struct: "struct", enum: "enum", extension: "impl" };

/** `private(set)` hides only the setter. */
const isPublic = (node: Node): boolean =>
  !childrenOfType(childOfType(node, "modifiers"), "visibility_modifier").some(({ text }) =>
    text.endsWith("private"),
  );

const declared = declaring(isPublic);

/** Callers know a parameter by its label, where it has one. */
function callable(node: Node): Partial<Declaration> {
  return {
    parameters: childrenOfType(node, "parameter").map(
      (parameter) =>
        childrenOfType(parameter, "simple_identifier").find(({ text }) => text !== "_")?.text ?? "_",
    ),
    body: childOfType(node, "function_body", "computed_property"),
  };
}

const func: Rule = (node, { parent }) =>
  declared(node, parent ? "method" : "function", tokenOf(node, "func")?.nextSibling, callable(node));

const type: Rule = (node) => {
  const name = field(node, "name");
  const kind = KINDS[field(node, "declaration_kind")?.text ?? ""] ?? "class";
  return declared(node, kind, childrenOfType(name, "type_identifier").at(-1) ?? name, {
    members: field(node, "body"),
  });
};

function propertyKind(node: Node, { parent }: Scope): Kind {
  if (childOfType(node, "computed_property", "willset_didset_block")) return "getter";
  if (parent) return "field";
  return childOfType(node, "value_binding_pattern")?.text === "let" ? "constant" : "variable";
}

const property: Rule = (node, scope) => {
  const patterns = childrenOfType(node, "pattern");
  return patterns.flatMap((pattern) => {
    const annotation = pattern.nextSibling?.type === "type_annotation" ? pattern.nextSibling : "";
    const names = pattern.descendantsOfType("simple_identifier");
    return names.flatMap((name) =>
      declared(node, propertyKind(node, scope), name, {
        signature: [[node, patterns[0]], pattern, annotation],
        body: node,
      }),
    );
  });
};

/** A last `#endif` stays, so that a new last member goes below it. */
const CONDITION = /^[ \t]*#(?:(?:if|elseif|else)\b(?:(?!\/[/*]).)*|endif\b(?!.*\s*\}))/gm;
const OWNERSHIP =
  /\bnonisolated\(\w+\)|(?<=(?:[:=(]|->|switch|consuming) ?)(?:sending|consume|copy) (?!(?:as|is|in|else)\b)(?=[\w([@])/g;
const DEFAULTED_CAST = /(\bas\? [\w.<>[\]:, ]{1,80} )\?\?/g;
const EMPTY_TUPLE = /(?<=(?:return |= |[(,:] ?))\(\)(?! *(?:->|async|throws))/g;

export const outline: OutlineRules = {
  grammar: "swift",
  publicMeans: "not `private` or `fileprivate`, nor in such an extension",
  hasOverloads: true,
  mask: (text) =>
    text
      .replace(CONDITION, blank)
      .replace(OWNERSHIP, blank)
      .replace(DEFAULTED_CAST, "$1||")
      .replace(EMPTY_TUPLE, "__"),
  comments: ["comment", "multiline_comment"],
  opaque: ["line_string_literal", "multi_line_string_literal", "raw_string_literal", "lambda_literal"],
  editing: {
    indent: "    ",
    dividers: ["directive"],
    directive: /^\/\/ *swift(lint|format|-format)/,
    notDoc: /^\/\/ *(MARK:|swift-tools-version)/,
  },
  declarations: {
    import_declaration(node, { file }) {
      file.imports.push(...childrenOfType(node, "identifier").map(({ text }) => text));
      return undefined;
    },
    class_declaration: type,
    protocol_declaration: (node) =>
      declared(node, "interface", field(node, "name"), { members: field(node, "body") }),
    typealias_declaration: (node) => declared(node, "type", childOfType(node, "type_identifier")),
    associatedtype_declaration: (node) => declared(node, "type", childOfType(node, "type_identifier")),
    precedence_group_declaration: (node) =>
      declared(node, "type", childOfType(node, "simple_identifier"), {
        signature: [[node, tokenOf(node, "{")]],
      }),
    operator_declaration: (node) => declared(node, "type", tokenOf(node, "operator")?.nextSibling),
    function_declaration: func,
    protocol_function_declaration: func,
    init_declaration: (node) => declared(node, "constructor", tokenOf(node, "init"), callable(node)),
    deinit_declaration: (node) =>
      declared(node, "method", tokenOf(node, "deinit"), { body: field(node, "body") }),
    subscript_declaration: (node) => declared(node, "method", tokenOf(node, "subscript"), callable(node)),
    macro_declaration: (node) =>
      declared(node, "function", childOfType(node, "simple_identifier"), {
        ...callable(node),
        signature: [[node, field(node, "definition")]],
      }),
    property_declaration: property,
    protocol_property_declaration: (node) =>
      declared(node, "getter", field(field(node, "name"), "bound_identifier")),
    enum_entry: (node) =>
      node
        .childrenForFieldName("name")
        .flatMap((name) => declared(node, "field", name, { signature: ["case ", name] })),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      guard_statement: "guard",
      switch_statement: "switch",
      for_statement: "for",
      while_statement: "while",
      repeat_while_statement: "repeat",
      do_statement: "do",
    }),
    lambda_literal: (node) =>
      trailingClosure(node.parent?.type === "call_suffix" ? node.parent.parent : node, node),
    function_declaration: inner,
    class_declaration: inner,
  },
};

export const compiler: Compiler = {
  programs: ["swiftc"],
  howToInstall: "install Swift",
  level: "syntax",
  args: ({ files }) => ["-frontend", "-parse", ...files],
  version: { files: /(^|\/)Package\.swift$/, pattern: /swift-tools-version: ?(\d+\.\d+)/ },
  errors: USUAL_ERRORS,
};

export const inspection: InspectionRules = { ...privateIsFinal, branches: ["catch_keyword"] };
