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
  wrapped,
} from "../../syntax/rules";
import { chooseBranches } from "../c/outline/conditionals";
import { Draft, tokenise, tokenPattern } from "../c/outline/tokens";

const STRING = String.raw`(?<mark>"{3,})[^]*?\k<mark>|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'`;
const TOKENS = tokenPattern(STRING, String.raw`//.*|/\*[^]*?\*/`, ".*");

/** The grammar takes `#if` only around whole members and statements. */
function maskConditionals(text: string): string {
  if (!/^\s*#\s*if/m.test(text)) return text;
  const draft = new Draft(text);
  const { dropped, conditionals } = chooseBranches(tokenise(text, TOKENS));
  for (const token of dropped) draft.fill(token);
  for (const { directives, isTidy } of conditionals)
    if (!isTidy) for (const directive of directives) draft.commentOut(directive);
  return draft.toString();
}

/** `protected` and `internal` count: other files use them. */
function isPublic(node: Node, { parent }: Scope): boolean {
  const modifiers = childrenOfType(node, "modifier").map(({ text }) => text);
  if (modifiers.some((word) => /^(public|protected|internal)$/.test(word))) return true;
  if (modifiers.includes("private") || modifiers.includes("file")) return false;
  if (childOfType(node, "explicit_interface_specifier")) return true;
  return parent?.kind !== "class" && parent?.kind !== "struct" && node.type !== "local_function_statement";
}

function parameterNames(node: Node): string[] {
  const list = field(node, "parameters");
  const names = childrenOfType(list, "parameter").map((parameter) => field(parameter, "name"));
  // A `params` array has no node of its own.
  return [...names, field(list, "name")].flatMap((name) => name?.text ?? []);
}

const bodyOf = (node: Node): Node | undefined =>
  childOfType(node, "block", "arrow_expression_clause", "accessor_list");

function callable(
  kind: Kind,
  nameOf: (node: Node) => Node | string | null = (node) => field(node, "name"),
): Rule {
  return (node, scope) => {
    const [name, body] = [nameOf(node), bodyOf(node)];
    const signature: Declaration["signature"] = [
      [node, childOfType(node, "constructor_initializer") ?? body],
    ];
    return name
      ? { kind, name, node, body, signature, parameters: parameterNames(node), public: isPublic(node, scope) }
      : undefined;
  };
}

function type(kind: Kind): Rule {
  return (node, scope) => {
    const isStruct = node.type === "record_declaration" && tokenOf(node, "struct");
    return named(node, isStruct ? "struct" : kind, {
      members: field(node, "body"),
      public: isPublic(node, scope),
    });
  };
}

/** One whose accessors have no code is a field, except in an interface, where it is the contract. */
const property: Rule = (node, scope) => {
  const body = bodyOf(node);
  const accessors = childrenOfType(body, "accessor_declaration");
  const isStored = accessors.length > 0 && !accessors.some(bodyOf) && scope.parent?.kind !== "interface";
  const list = accessors.map(
    (accessor) =>
      `${[...childrenOfType(accessor, "modifier"), field(accessor, "name")].map((word) => word?.text).join(" ")}; `,
  );
  return named(node, isStored ? "field" : "getter", {
    body,
    public: isPublic(node, scope),
    signature: [[node, body], list.length ? ` { ${list.join("")}}` : ""],
  });
};

const fields: Rule = (node, scope) => {
  const declarators = childrenOfType(childOfType(node, "variable_declaration"), "variable_declarator");
  return declarators.flatMap((declarator) => {
    const name = field(declarator, "name");
    return name
      ? {
          kind: "field",
          name,
          node,
          public: isPublic(node, scope),
          signature: [[node, declarators[0]], name],
        }
      : [];
  });
};

const lambda: Rule = (node) => {
  const [name, statement] = [field(node.parent, "name"), node.parent?.parent?.parent];
  if (name && statement?.type === "local_declaration_statement")
    return { kind: "function", name, node: statement, signature: [[statement, node.lastChild]] };
  return isLarge(node) ? block(node, "lambda") : undefined;
};

export const outline: OutlineRules = {
  grammar: "csharp",
  publicMeans: "`public`, `protected` or `internal`, stated or by default",
  hasOverloads: true,
  mask: maskConditionals,
  comments: ["comment"],
  transparent: ["preproc_if", "preproc_elif", "preproc_else"],
  opaque: [
    "string_literal",
    "verbatim_string_literal",
    "raw_string_literal",
    "interpolated_string_expression",
  ],
  editing: {
    indent: "    ",
    separators: { enum_member_declaration_list: "," },
    notDoc: /^#/,
    dividers: ["preproc_if", "preproc_endregion", "preproc_pragma"],
  },
  declarations: {
    using_directive(node, { file }) {
      file.imports.push(node.namedChildren.findLast(({ type }) => type !== "comment")?.text ?? "");
      return undefined;
    },
    namespace_declaration: type("namespace"),
    file_scoped_namespace_declaration: type("namespace"),
    class_declaration: type("class"),
    record_declaration: type("class"),
    struct_declaration: type("struct"),
    interface_declaration: type("interface"),
    enum_declaration: type("enum"),
    extension_declaration(node) {
      const name = field(childOfType(node, "receiver_parameter"), "type") ?? "extension";
      return { kind: "impl", name, node, members: childOfType(node, "extension_body") };
    },
    delegate_declaration: type("type"),
    enum_member_declaration: (node) => named(node, "field", { signature: [field(node, "name") ?? ""] }),
    method_declaration: callable("method"),
    local_function_statement: callable("function"),
    constructor_declaration: callable("constructor"),
    destructor_declaration: callable("method", (node) => `~${field(node, "name")?.text}`),
    operator_declaration: callable("method", (node) => `operator ${field(node, "operator")?.text}`),
    conversion_operator_declaration: callable("method", (node) => `operator ${field(node, "type")?.text}`),
    indexer_declaration: callable("method", () => "this"),
    property_declaration: property,
    event_declaration: property,
    field_declaration: fields,
    event_field_declaration: fields,
    global_statement: (node, scope) => wrapped(scope.read(node.firstNamedChild), node.firstNamedChild, node),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      foreach_statement: "foreach",
      while_statement: "while",
      do_statement: "do",
      switch_statement: "switch",
      switch_expression: "switch",
      try_statement: "try/catch",
      using_statement: "using",
      lock_statement: "lock",
    }),
    local_function_statement: inner,
    lambda_expression: lambda,
    anonymous_method_expression: lambda,
  },
};
