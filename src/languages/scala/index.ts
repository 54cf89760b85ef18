import type { Compiler } from "../../checking/compiler";
import type { InspectionRules } from "../../semantics/inspection";
import { privateIsFinal } from "../../semantics/inspection";
import { literalsMatching } from "../../syntax/literals";
import type { Declaration, Kind, Node, OutlineRules, Piece, Rule } from "../../syntax/outline-rules";
import {
  block,
  childOfType,
  childrenOfType,
  declaring,
  field,
  inner,
  isLarge,
  largeBlocks,
  tokenOf,
  unquote,
} from "../../syntax/rules";
import { mask, maskBodies } from "./masks";

const COMMENTS = ["comment", "block_comment"];

/** `private[shop]` counts as public: other files use it. */
const isPublic = (node: Node): boolean =>
  !/^private(\[this\])?$/.test(childOfType(childOfType(node, "modifiers"), "access_modifier")?.text ?? "");

const declared = declaring(isPublic);

const head = (node: Node): Piece[] => [[node, tokenOf(node, "=", "with", "{") ?? field(node, "body")]];

function template(kind: Kind): Rule {
  return (node) => declared(node, kind, field(node, "name"), { members: field(node, "body") });
}

const def: Rule = (node, { parent }) => {
  const name = field(node, "name");
  const kind = parent && parent.kind !== "namespace" ? "method" : "function";
  const lists = childrenOfType(node, "parameters");
  const explicit = lists.filter((list) => !tokenOf(list, "implicit", "using"));
  return declared(node, name?.text === "this" ? "constructor" : kind, name, {
    signature: head(node),
    parameters: explicit.length
      ? explicit
          .flatMap((list) => childrenOfType(list, "parameter"))
          .map((each) => field(each, "name")?.text ?? "_")
      : undefined,
    body: field(node, "body"),
  });
};

/** In a pattern, a capital marks an extractor or a constant, which binds nothing. */
function boundNames(node: Node): Node[] {
  const pattern = field(node, "pattern");
  if (!pattern) return node.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
  if (pattern.type === "identifiers") return childrenOfType(pattern, "identifier");
  if (pattern.type.endsWith("identifier")) return [pattern];
  return pattern.descendantsOfType("identifier").filter(({ text }) => !/^\p{Lu}/u.test(text));
}

function value(outside: Kind): Rule {
  return (node, { parent }) => {
    const body = field(node, "value");
    const members = body?.type === "instance_expression" ? childOfType(body, "template_body") : undefined;
    return boundNames(node).flatMap((name) =>
      declared(node, parent && parent.kind !== "namespace" ? "field" : outside, name, {
        signature: head(node),
        ...(members ? { members } : { body }),
      }),
    );
  };
}

const typeNames = (type: Node | null): string[] =>
  type?.descendantsOfType("type_identifier").map(({ text }) => text) ?? [];

/** One without a name is named after its type, much as the compiler does it. */
const given: Rule = (node) => {
  const name =
    field(node, "name") ?? ["given", ...typeNames(field(node, "return_type")).slice(0, 2)].join("_");
  const body = field(node, "body");
  return body?.type.endsWith("template_body")
    ? declared(node, "class", name, { signature: head(node), members: body })
    : declared(node, "function", name, { signature: head(node), body });
};

const extension: Rule = (node) => {
  const list = childrenOfType(node, "parameters").find((each) => !tokenOf(each, "using"));
  const [name = "extension"] = typeNames(field(childOfType(list, "parameter"), "type"));
  return { kind: "impl", name, node, signature: head(node), members: node };
};

/** A list is named by the path that its items share. */
function importedPaths(node: Node): string[] {
  const paths = [""];
  for (const child of node.children.slice(1)) {
    if (child.type === ",") paths.push("");
    else if (child.type === "identifier" || child.type === ".") paths[paths.length - 1] += child.text;
    else if (child.type === "as_renamed_identifier")
      paths[paths.length - 1] += field(child, "name")?.text ?? "";
  }
  return paths.map((path) => path.replace(/\.$/, ""));
}

/** `test("title") { … }` and `"title" in { … }`, which are all that a suite's class holds. */
const titled: Rule = (node) => {
  const body = field(node, "arguments") ?? field(node, "right");
  if (body?.type !== "block" && body?.type !== "colon_argument") return undefined;
  const before = node.firstNamedChild;
  const last = field(before, "arguments")?.firstNamedChild ?? field(before, "right") ?? before;
  if (last?.type !== "string") return undefined;
  const verb = (field(before, "function") ?? field(node, "operator"))?.text ?? "";
  const isSuite = /^(describe|suite|feature|should|must|can|when|-)$/i.test(verb);
  if (!isSuite && !/^(test|it|they|property|scenario|ignore|in)$/i.test(verb)) return undefined;
  const name = unquote(last);
  return {
    kind: isSuite ? "suite" : "test",
    name,
    node,
    signature: [`${verb} ${name}`],
    members: isSuite ? body : null,
  };
};

const END_MARKER = /\s*(?:(?:\/\/.*|\/\*(?:[^*]|\*(?!\/))*\*\/)\s+)*end +[^\s/]+(?=[ \t]*(?:$|\/[/*]))/my;

/** The grammar leaves `end name` out of what it closes. */
function withEndMarkers(rules: Record<string, Rule>): Record<string, Rule> {
  const extend = (found: Declaration, text: string): Declaration => {
    END_MARKER.lastIndex = found.node.endIndex;
    if (!END_MARKER.test(text)) return found;
    const end = END_MARKER.lastIndex;
    const column = text.slice(text.lastIndexOf("\n", end - 1) + 1, end).search(/\S/);
    return column === found.node.startPosition.column ? { ...found, end } : found;
  };
  return Object.fromEntries(
    Object.entries(rules).map(([type, rule]): [string, Rule] => [
      type,
      (node, scope) => [rule(node, scope) ?? []].flat().map((found) => extend(found, scope.file.text)),
    ]),
  );
}

export const outline: OutlineRules = {
  grammar: "scala",
  publicMeans: "not `private` or `private[this]`",
  hasOverloads: true,
  mask,
  maskBodies,
  optionalBraces: true,
  returnsLastValue: true,
  assignsArguments: true,
  comments: COMMENTS,
  opaque: ["string", "interpolated_string_expression", "block", "case_block"],
  editing: { indent: "  ", notDoc: /^\/\/>/ },
  declarations: withEndMarkers({
    import_declaration(node, { file, parent }) {
      if (!parent || parent.kind === "namespace") file.imports.push(...importedPaths(node));
      return undefined;
    },
    package_clause: (node, scope) => (field(node, "body") ? template("namespace")(node, scope) : undefined),
    package_object: template("namespace"),
    class_definition: template("class"),
    object_definition: template("class"),
    trait_definition: template("interface"),
    enum_definition: template("enum"),
    type_definition: template("type"),
    function_definition: def,
    function_declaration: def,
    val_definition: value("constant"),
    val_declaration: value("constant"),
    var_definition: value("variable"),
    var_declaration: value("variable"),
    given_definition: given,
    extension_definition: extension,
    enum_case_definitions: (node) =>
      childrenOfType(node, "simple_enum_case", "full_enum_case").flatMap((each) =>
        declared(node, "field", field(each, "name"), { signature: ["case ", [each, field(each, "extend")]] }),
      ),
    call_expression: titled,
    infix_expression: titled,
  }),
  landmarks: {
    ...largeBlocks({
      if_expression: "if",
      match_expression: "match",
      for_expression: "for",
      while_expression: "while",
      try_expression: "try",
    }),
    instance_expression: (node) =>
      isLarge(node) && childOfType(node, "template_body")
        ? block(node, `new ${typeNames(node.firstNamedChild)[0] ?? ""}`.trim())
        : undefined,
    function_definition: inner,
    class_definition: inner,
    object_definition: inner,
  },
};

export const compiler: Compiler = {
  programs: ["scalac"],
  versionArguments: ["-version"],
  howToInstall: "install the Scala compiler",
  level: "syntax",
  args: ({ files, output }) => ["-Ystop-after:parser", "-d", output, ...files],
  errors:
    /^(?:-- .*Error: )?(?<path>\S.*?):(?<line>\d+):(?:\d+ -*\n(?:.*\n){2}\s*\|| error:)\s*(?<message>.+)/gm,
  version: { files: /(^|\/)build\.sbt$/, pattern: /scalaVersion\s*:=\s*"(\d+\.\d+)/ },
};

const LITERALS =
  /"""[\s\S]*?"""|\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g;

export const inspection: InspectionRules = {
  ...privateIsFinal,
  inText: {
    literals: (text) => literalsMatching(LITERALS, text),
    branches: /(?<!\bend )\b(if|for|while|case(?! class| object))\b|&&|\|\|/g,
  },
};
