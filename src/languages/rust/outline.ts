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

const COMMENTS = ["line_comment", "block_comment"];
const ITEM = /(?<!attribute)_item$|^use_declaration$|^macro_(definition|invocation)$/;

/** What a trait declares, or implements, is as visible as the trait. `pub(crate)` counts: other files use it. */
function isPublic(node: Node, { parent }: Scope): boolean {
  if (parent?.kind === "interface" || parent?.kind === "enum" || field(parent?.node, "trait")) return true;
  const modifier = childOfType(node, "visibility_modifier");
  return modifier !== undefined && modifier.text !== "pub(self)";
}

function hasAttribute(node: Node, name: string): boolean {
  for (let before = node.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (COMMENTS.includes(before.type)) continue;
    if (before.type !== "attribute_item") break;
    if (childOfType(before, "attribute")?.firstNamedChild?.text === name) return true;
  }
  return false;
}

function parameterName(parameter: Node): string {
  if (parameter.type === "self_parameter") return "self";
  if (parameter.type === "variadic_parameter") return "...";
  const pattern = field(parameter, "pattern");
  return pattern?.type === "identifier" || pattern?.type === "self" ? pattern.text : "_";
}

const callable: Rule = (node, scope) =>
  named(node, scope.parent?.kind === "impl" || scope.parent?.kind === "interface" ? "method" : "function", {
    public: isPublic(node, scope),
    parameters: childrenOfType(
      field(node, "parameters"),
      "self_parameter",
      "parameter",
      "variadic_parameter",
    ).map(parameterName),
    body: field(node, "body"),
  });

function item(kind: Kind): Rule {
  return (node, scope) => {
    const body = field(node, "body");
    // A tuple's fields have no names, so they are part of the signature.
    const members = body?.type === "ordered_field_declaration_list" ? null : body;
    return named(node, kind, { public: isPublic(node, scope), members });
  };
}

function value(kind: Kind): Rule {
  return (node, scope) =>
    named(node, childOfType(node, "mutable_specifier") ? "variable" : kind, {
      public: isPublic(node, scope),
      signature: [[node, tokenOf(node, "=")]],
      body: field(node, "value"),
    });
}

/** `Cart` for `&'a shop::Cart<T>` and for `dyn Cart + Send`. */
function bareType(type: Node): Node {
  const within =
    type.type === "bounded_type"
      ? type.firstNamedChild
      : (field(type, "type") ?? field(type, "name") ?? field(type, "trait"));
  return within ? bareType(within) : type;
}

const implementation: Rule = (node) => {
  const type = field(node, "type");
  return type ? { kind: "impl", name: bareType(type), node, members: field(node, "body") } : undefined;
};

/** A list is named by the path that its items share. */
function importedPaths(tree: Node | null): string[] {
  if (!tree || COMMENTS.includes(tree.type)) return [];
  if (tree.type === "use_list") return tree.namedChildren.flatMap(importedPaths);
  if (tree.type === "scoped_use_list" || tree.type === "use_as_clause")
    return importedPaths(field(tree, "path") ?? field(tree, "list"));
  return [tree.text.replace(/\s+|::\*$/g, "")];
}

/** A macro around ordinary items, such as `cfg_rt! { … }` or `pin_project! { … }`, as a rule passes them on. */
function itemsInMacro(node: Node, parseBetween: (brackets: Node) => Node): Node[] | undefined {
  const brackets = node.type === "macro_invocation" ? childOfType(node, "token_tree") : undefined;
  if (brackets?.firstChild?.type !== "{" || brackets.hasError) return undefined;
  const inside = parseBetween(brackets);
  const hasItems = inside.namedChildren.some(({ type }) => ITEM.test(type));
  return hasItems && !inside.hasError ? inside.namedChildren : undefined;
}

/** What any other macro call declares cannot be known, so the call stands for it. */
const macroCall: Rule = (node) =>
  node.endPosition.row > node.startPosition.row ? block(node, `${field(node, "macro")?.text}!`) : undefined;

function closure(node: Node): Declaration | undefined {
  const statement = node.parent;
  const name = field(statement, "pattern");
  if (statement?.type === "let_declaration" && name?.type === "identifier")
    return { kind: "function", name, node: statement, signature: [[statement, field(node, "body")]] };
  return isLarge(node) ? block(node, "closure") : undefined;
}

export const outline: OutlineRules = {
  grammar: "rust",
  publicMeans: "`pub`; the methods of a trait and of its impls",
  mask: (text) =>
    text.replace(/\bsafe(?= +(fn|static) )/g, "    ").replaceAll("unsafe static ", "static        "),
  returnsLastValue: true,
  comments: COMMENTS,
  attributes: ["attribute_item"],
  contentsOf: itemsInMacro,
  opaque: ["string_literal", "raw_string_literal"],
  isTypeText(node) {
    let owner = node.parent;
    while (owner?.type === "token_tree") owner = owner.parent;
    return owner?.type === "extern_modifier" || owner?.firstNamedChild?.text === "cfg";
  },
  docstring: (first) =>
    childrenOfType(first.parent, ...COMMENTS)
      .filter((comment) => field(comment, "inner"))
      .map((comment) => field(comment, "doc")?.text.trimEnd() ?? "")
      .join("\n")
      .replace(/^\s*(\*|#+) /gm, ""),
  editing: {
    indent: "    ",
    separators: { enum_variant_list: ",", field_declaration_list: "," },
    outsideMethod: /^(pub(\([^)]*\))?\s+)?((async|unsafe|const)\s+)*(fn|const)\s/,
    takesMethods: (impl) => !field(impl, "trait"),
    notDoc: /^\/[/*]!/,
  },
  declarations: {
    use_declaration(node, { file, parent }) {
      if (!parent) for (const path of importedPaths(field(node, "argument"))) file.imports.push(path);
      return undefined;
    },
    extern_crate_declaration(node, { file }) {
      file.imports.push(...importedPaths(field(node, "name")));
      return undefined;
    },
    function_item: callable,
    function_signature_item: callable,
    struct_item: item("struct"),
    union_item: item("struct"),
    enum_item: item("enum"),
    trait_item: item("interface"),
    mod_item: item("namespace"),
    type_item: item("type"),
    associated_type: item("type"),
    impl_item: implementation,
    foreign_mod_item: (node) => ({ kind: "namespace", name: "extern", node, members: field(node, "body") }),
    const_item: value("constant"),
    static_item: value("constant"),
    field_declaration: item("field"),
    enum_variant: item("field"),
    macro_definition: (node) =>
      named(node, "function", {
        public: hasAttribute(node, "macro_export"),
        signature: ["macro_rules! ", field(node, "name") ?? ""],
      }),
    macro_invocation: macroCall,
    expression_statement: (node, scope) =>
      wrapped(scope.read(node.firstNamedChild), node.firstNamedChild, node),
  },
  landmarks: {
    ...largeBlocks({
      if_expression: "if",
      match_expression: "match",
      for_expression: "for",
      while_expression: "while",
      loop_expression: "loop",
      unsafe_block: "unsafe",
      async_block: "async",
    }),
    closure_expression: closure,
    function_item: inner,
    struct_item: inner,
    enum_item: inner,
    impl_item: inner,
  },
};
