// In Dart's grammar a top-level variable has no node of its own: its keywords, names and semicolon are siblings.
import type { Declaration, Kind, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import {
  blank,
  block,
  childOfType,
  childrenOfType,
  field,
  inner,
  isLarge,
  largeBlocks,
  sameRule,
  tokenOf,
  unquote,
} from "../syntax/rules";

const SIGNATURES = new Map<string, Kind>([
  ["function_signature", "function"],
  ["operator_signature", "function"],
  ["getter_signature", "getter"],
  ["setter_signature", "setter"],
  ["constructor_signature", "constructor"],
  ["constant_constructor_signature", "constructor"],
  ["factory_constructor_signature", "constructor"],
  ["redirecting_factory_constructor_signature", "constructor"],
]);
const NAME_LISTS = ["static_final_declaration_list", "initialized_identifier_list", "identifier_list"];
/** The nodes that end what stands before a declaration. */
const BOUNDARY =
  /^(;|comment|documentation_comment|annotation|script_tag|library_name|import_or_export|type_alias|\w+_(declaration|definition|directive))$/;

/** The grammar lacks both `onTap!()` and `outer: for`. */
const CALL_AFTER_BANG = /(?<=[\w)\]])!(?=\()/g;
const LOOP_LABEL = /(?<=^[ \t]*)(?!default)\w+:(?=\s+(?:(?:await )?for|while|do)\b)/gm;

const isPublic = (name: Node | string): boolean =>
  !(typeof name === "string" ? name : name.text).startsWith("_");

/** From the first keyword to the semicolon, for a declaration that lies loose among its siblings. */
function looseExtent(node: Node): Pick<Declaration, "first" | "last"> {
  let first = node;
  while (
    node.parent?.type === "program" &&
    first.previousSibling &&
    !BOUNDARY.test(first.previousSibling.type)
  )
    first = first.previousSibling;
  return { first, last: node.nextSibling?.type === ";" ? node.nextSibling : undefined };
}

function parameterNames(signature: Node): string[] {
  const list = childOfType(signature, "formal_parameter_list");
  const parameters = [list, childOfType(list, "optional_formal_parameters")].flatMap((each) =>
    childrenOfType(each, "formal_parameter"),
  );
  return parameters.map(
    (each) => (field(each, "name") ?? each.descendantsOfType("identifier").at(-1))?.text ?? "_",
  );
}

function nameIn(signature: Node): Node | string | undefined {
  if (signature.type === "operator_signature")
    return `operator ${tokenOf(signature, "operator")?.nextSibling?.text}`;
  const parameters = childOfType(signature, "formal_parameter_list");
  return childrenOfType(signature, "identifier").findLast(
    ({ startIndex }) => !parameters || startIndex < parameters.startIndex,
  );
}

const callable: Rule = (node, { parent }) => {
  const head = field(node, "signature") ?? childOfType(node, "lambda_expression") ?? node;
  const signature = SIGNATURES.has(head.type) ? head : childOfType(head, ...SIGNATURES.keys());
  const name = signature && nameIn(signature);
  if (!signature || !name) return undefined;
  const kind = SIGNATURES.get(signature.type) as Kind;
  const body = field(node, "body") ?? field(head, "body");
  return {
    kind: kind === "function" && parent ? "method" : kind,
    name,
    node,
    ...(!body && looseExtent(node)),
    public: isPublic(name),
    signature: [[node, childOfType(head, "initializers", "redirection") ?? body]],
    parameters: parameterNames(signature),
    body,
  };
};

const variables: Rule = (node, { parent, file }) => {
  const list = NAME_LISTS.includes(node.type) ? node : childOfType(node, ...NAME_LISTS);
  const extent = looseExtent(node);
  const keywords = file.text.slice(extent.first?.startIndex, list?.startIndex);
  return (list?.namedChildren ?? []).flatMap((each): Declaration | [] => {
    const name = each.type === "identifier" ? each : childOfType(each, "identifier");
    if (!name) return [];
    const kind = parent ? "field" : /\b(const|final)\b/.test(keywords) ? "constant" : "variable";
    return { kind, name, node, ...extent, public: isPublic(name), signature: [keywords, name] };
  });
};

function type(kind: Kind): Rule {
  return (node) => {
    const name =
      field(node, "name") ??
      childOfType(childOfType(node, "mixin_application_class") ?? node, "identifier") ??
      field(node, "class");
    const members = field(node, "body") ?? childOfType(node, "class_body");
    return name ? { kind, name, node, members, public: isPublic(name) } : undefined;
  };
}

/** The name of `typedef int Old(int a)` follows its return type. */
const alias: Rule = (node) => {
  const names = childrenOfType(node, "type_identifier");
  const name = tokenOf(node, "=") ? names[0] : names.at(-1);
  return name && { kind: "type", name, node, public: isPublic(name) };
};

const directive: Rule = (node, { file }) => {
  const [uri] = node.descendantsOfType("uri");
  if (uri) file.imports.push(unquote(uri));
  return undefined;
};

/** A closure that is given to `test` or `group` is named by its title. */
const closure: Rule = (node) => {
  const list = node.parent?.parent;
  const title = list?.type === "arguments" ? list.firstNamedChild?.firstNamedChild : undefined;
  const call = title?.type === "string_literal" ? list?.parent?.parent : undefined;
  const [callee, statement] = [field(call, "function")?.text ?? "", call?.parent];
  if (title && statement && /^(test\w*|group)$/.test(callee))
    return {
      kind: callee === "group" ? "suite" : "test",
      name: unquote(title),
      node: statement,
      signature: [`${callee} ${title.text}`],
    };
  return isLarge(node) ? block(node, "closure") : undefined;
};

export const outline: OutlineRules = {
  grammar: "dart",
  publicMeans: "no leading underscore",
  mask: (text) => text.replace(CALL_AFTER_BANG, " ").replace(LOOP_LABEL, blank),
  comments: ["comment", "documentation_comment"],
  attributes: ["annotation"],
  opaque: ["string_literal", "function_expression_body"],
  editing: { indent: "  " },
  declarations: {
    ...sameRule("import_or_export part_directive", directive),
    ...sameRule("class_definition extension_type_declaration", type("class")),
    mixin_declaration: type("interface"),
    extension_declaration: type("impl"),
    enum_declaration: type("enum"),
    enum_constant: type("field"),
    type_alias: alias,
    ...sameRule(
      "function_declaration local_function_declaration method_declaration function_signature getter_signature setter_signature",
      callable,
    ),
    ...sameRule(NAME_LISTS.join(" "), variables),
    declaration: (node, scope) => callable(node, scope) ?? variables(node, scope),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      while_statement: "while",
      switch_statement: "switch",
      switch_expression: "switch",
      try_statement: "try/catch",
    }),
    local_function_declaration: inner,
    function_expression: closure,
  },
};
