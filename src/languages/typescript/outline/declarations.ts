import type { Declaration, Kind, Node, Rule } from "../../../syntax/outline-rules";
import { childOfType, childrenOfType, field, named, tokenOf, unquote, wrapped } from "../../../syntax/rules";
import { noteRequire } from "./modules";
import { boundNames, parameterNames, withValue } from "./values";

// Top-level declarations are private until an export says otherwise.
const container =
  (kind: Kind): Rule =>
  (node) =>
    named(node, kind, { public: false, members: field(node, "body") });

const plainFunction: Rule = (node) => {
  const body = field(node, "body");
  return named(node, "function", { public: false, parameters: parameterNames(node), body, overload: !body });
};

const variables: Rule = (statement, scope) => {
  const keyword = statement.firstChild?.text;
  const declarators = childrenOfType(statement, "variable_declarator");
  return declarators.flatMap((declarator) => {
    const pattern = field(declarator, "name");
    const value = field(declarator, "value");
    noteRequire(value, scope);
    const plain = (name: Node): Declaration => ({
      kind: keyword === "const" ? "constant" : "variable",
      name,
      node: declarators.length === 1 ? statement : declarator,
      public: /^(module\.)?exports\b/.test(field(value, "left")?.text ?? ""),
      signature: [`${keyword} `, name],
    });
    if (pattern?.type !== "identifier") return boundNames(pattern).map(plain);
    const signature = [`${keyword} `, pattern, field(declarator, "type") ?? ""];
    return withValue({ ...plain(pattern), signature }, value);
  });
};

function member(node: Node, kind: Kind): Declaration | undefined {
  const name = field(node, "name") ?? field(node, "property") ?? field(node, "key");
  if (!name) return undefined;
  const isHidden =
    name.type === "private_property_identifier" ||
    childOfType(node, "accessibility_modifier")?.text === "private";
  const key = name.type === "computed_property_name" ? name.firstNamedChild : name;
  return { kind, name: key?.type === "string" ? unquote(key) : name, node, public: !isHidden };
}

const method: Rule = (node) => {
  const keyword = tokenOf(node, "get", "set")?.type;
  const plain = field(node, "name")?.text === "constructor" ? "constructor" : "method";
  const found = member(node, keyword ? (keyword === "get" ? "getter" : "setter") : plain);
  const body = field(node, "body");
  return found && { ...found, parameters: parameterNames(node), body, overload: !body && !keyword };
};

const property: Rule = (node) => {
  const found = member(node, "field");
  const operator = tokenOf(node, "=", ":");
  const spelled = operator?.type === ":" ? ": " : " = ";
  return found && withValue({ ...found, signature: [[node, operator]] }, field(node, "value"), spelled);
};

const namespace: Rule = (node) => {
  const name = field(node, "name");
  return name
    ? {
        kind: "namespace",
        name: name.type === "string" ? unquote(name) : name,
        node,
        public: false,
        members: field(node, "body"),
      }
    : undefined;
};

export const declarations: Record<string, Rule> = {
  function_declaration: plainFunction,
  generator_function_declaration: plainFunction,
  function_signature: plainFunction,
  class_declaration: container("class"),
  abstract_class_declaration: container("class"),
  interface_declaration: container("interface"),
  enum_declaration: container("enum"),
  internal_module: namespace,
  module: namespace,
  type_alias_declaration(node) {
    const value = field(node, "value");
    return named(node, "type", {
      public: false,
      signature: [[node, tokenOf(node, "=")]],
      members: value?.type === "object_type" ? value : undefined,
    });
  },
  lexical_declaration: variables,
  variable_declaration: variables,
  ambient_declaration(node, scope) {
    const declared = node.firstNamedChild;
    if (declared?.type === "statement_block")
      return { kind: "namespace", name: "global", node, members: declared };
    return wrapped(scope.read(declared), declared, node).map((found) => ({ ...found, public: true }));
  },
  method_definition: method,
  method_signature: method,
  abstract_method_signature: method,
  public_field_definition: property,
  field_definition: property,
  pair: property,
  property_signature: (node) => member(node, "field"),
  enum_assignment: property,
  property_identifier: (node) => ({ kind: "field", name: node, node }),
};
