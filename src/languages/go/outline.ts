import type { Declaration, Kind, Node, OutlineRules, Rule } from "../../syntax/outline-rules";
import {
  block,
  childrenOfType,
  field,
  isLarge,
  largeBlocks,
  named,
  unquote,
  wrapped,
} from "../../syntax/rules";
import { mask } from "./outline-mask";

const isExported = (name: Node | null): boolean => {
  const initial = name?.text.charAt(0) ?? "";
  return initial !== initial.toLowerCase();
};

function parameterNames(list: Node | null): string[] {
  return childrenOfType(list, "parameter_declaration", "variadic_parameter_declaration").flatMap(
    (parameter) => {
      const dots = parameter.type === "parameter_declaration" ? "" : "...";
      const names = parameter.childrenForFieldName("name");
      return names.length ? names.map((name) => dots + name.text) : ["_"];
    },
  );
}

function callable(node: Node, kind: Kind, owner?: string): Declaration | undefined {
  return named(node, kind, {
    owner,
    public: isExported(field(node, "name")),
    parameters: parameterNames(field(node, "parameters")),
    body: field(node, "body"),
  });
}

const typeSpec: Rule = (node) => {
  const type = field(node, "type");
  const common = { public: isExported(field(node, "name")) };
  if (type?.type === "struct_type")
    return named(node, "struct", {
      ...common,
      members: type.lastChild,
      signature: ["type ", [node, type], " struct"],
    });
  if (type?.type === "interface_type")
    return named(node, "interface", {
      ...common,
      members: type,
      signature: ["type ", [node, type], " interface"],
    });
  return named(node, "type", { ...common, signature: ["type ", node] });
};

function values(kind: Kind, keyword: string): Rule {
  return (node) => {
    const type = field(node, "type");
    return node
      .childrenForFieldName("name")
      .filter((name) => name.isNamed && name.text !== "_")
      .map((name) => ({
        kind,
        name,
        node,
        public: isExported(name),
        signature: [keyword, name, " ", type?.type === "struct_type" ? "struct" : (type ?? "")],
        body: field(node, "value"),
      }));
  };
}

/** `var x = 1` is one declaration with its keyword; in `var (…)` each line stands alone. */
const group: Rule = (node, scope) => {
  const only = node.child(1);
  if (only?.type === "var_spec_list") return only.namedChildren.flatMap(scope.read);
  return wrapped(node.namedChildren.flatMap(scope.read), only, node);
};

function branching(label: string): Rule {
  return (node) =>
    isLarge(node) || node.namedChildren.filter((child) => child.type.endsWith("_case")).length >= 3
      ? block(node, label)
      : undefined;
}

export const outline: OutlineRules = {
  grammar: "go",
  publicMeans: "a capital initial",
  mask,
  comments: ["comment"],
  opaque: ["interpreted_string_literal", "raw_string_literal"],
  implicitInterfaces: true,
  receiverIn: (signature) => /^func \((\S*?)[ )]/.exec(signature)?.[1],
  isPrivateName: (name) => !/^\p{Lu}/u.test(name),
  editing: {
    indent: "\t",
    groups: ["const_declaration", "var_declaration", "var_spec_list", "type_declaration"],
    keywords: /^(const|var|type|func)\b/,
    numbersLaterParts: (node) =>
      childrenOfType(node.parent, "const_spec").some(
        (spec) => spec.startIndex > node.startIndex && /\biota\b/.test(field(spec, "value")?.text ?? "iota"),
      ),
    directive: /^\/\/(go:|export |nolint|lint:)/,
    outsideMethod: /^func\b/,
  },
  declarations: {
    import_declaration(node, { file }) {
      for (const spec of node.descendantsOfType("import_spec"))
        file.imports.push(unquote(field(spec, "path") ?? spec));
      return undefined;
    },
    function_declaration: (node) => callable(node, "function"),
    method_declaration: (node) =>
      callable(node, "method", field(node, "receiver")?.descendantsOfType("type_identifier")[0]?.text),
    method_elem: (node) => callable(node, "method"),
    type_declaration: group,
    const_declaration: group,
    var_declaration: group,
    type_spec: typeSpec,
    type_alias: typeSpec,
    const_spec: values("constant", "const "),
    var_spec: values("variable", "var "),
    field_declaration: values("field", ""),
  },
  landmarks: {
    ...largeBlocks({ if_statement: "if", for_statement: "for" }),
    go_statement: (node) => block(node, "goroutine"),
    defer_statement: (node) =>
      field(node.firstNamedChild, "function")?.type === "func_literal" ? block(node, "defer") : undefined,
    expression_switch_statement: branching("switch"),
    type_switch_statement: branching("switch"),
    select_statement: branching("select"),
    type_spec: typeSpec,
    func_literal(node) {
      const statement = node.parent?.parent;
      if (statement?.type === "go_statement" || statement?.type === "defer_statement") return undefined;
      const name = field(statement, "left")?.firstNamedChild;
      if (statement && name?.type === "identifier" && node.parent?.type === "expression_list")
        return { kind: "function", name, node: statement, signature: [[statement, field(node, "body")]] };
      return isLarge(node) ? block(node, "func") : undefined;
    },
  },
};
