import type { Compiler } from "../checking/compiler";
import { USUAL_ERRORS } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import { valuesAreInert } from "../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import {
  block,
  childOfType,
  childrenOfType,
  field,
  inner,
  largeBlocks,
  named,
  tokenOf,
  unquote,
} from "../syntax/rules";

const CONTAINERS: Record<string, Kind> = {
  struct_declaration: "struct",
  union_declaration: "struct",
  opaque_declaration: "struct",
  enum_declaration: "enum",
  error_set_declaration: "enum",
};
const STRINGS_AND_COMMENTS = /\/\/.*|\\\\.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'/g;

const UNKNOWN_TO_GRAMMAR = new RegExp(
  [
    STRINGS_AND_COMMENTS.source,
    String.raw`\b(?<empty>(?:extern |packed )?(?:struct|opaque|union))(?= ?\{\s*\})`,
    String.raw`(?<=: )(?<clobbers>\.\{[\w\s.=,@"]*= true,?\s*\})(?=\s*\))`,
    String.raw`\b(?<former>async|await)\b(?! [\w@])`,
  ].join("|"),
  "g",
);

/** Empty containers become error sets. Zig 0.15 changed `asm` clobbers, and freed two keywords. */
function mask(text: string): string {
  return text.replace(UNKNOWN_TO_GRAMMAR, (found, empty, clobbers, former) => {
    if (empty) return "error".padEnd(found.length);
    if (clobbers) return found.replace(/./g, " ");
    return former ? "_".repeat(found.length) : found;
  });
}

const isPublic = (node: Node): boolean => tokenOf(node, "pub", "export") !== undefined;

/** A generic type is a function that returns a container. */
function returnedType(body: Node | null): Node | undefined {
  const last = body?.namedChildren.findLast(({ type }) => type !== "comment")?.firstNamedChild;
  return last?.type === "return_expression" ? childOfType(last, ...Object.keys(CONTAINERS)) : undefined;
}

const callable: Rule = (node, { parent }) => {
  const body = field(node, "body");
  const members = returnedType(body);
  return named(node, members ? (CONTAINERS[members.type] as Kind) : parent ? "method" : "function", {
    public: isPublic(node),
    signature: [[node, body]],
    parameters: childrenOfType(childOfType(node, "parameters"), "parameter").map(
      (parameter) => field(parameter, "name")?.text ?? (parameter.text === "..." ? "..." : "_"),
    ),
    ...(members ? { members } : { body }),
  });
};

const variable: Rule = (node, { file }) => {
  const name = childOfType(node, "identifier");
  const equals = tokenOf(node, "=");
  const value = equals && node.namedChildren.findLast(({ type }) => type !== "comment");
  if (!name) return undefined;
  const common = { name, node, public: isPublic(node) };
  // An empty container is masked as an error set.
  const kind =
    value?.type === "error_set_declaration" && !file.text.startsWith("error", value.startIndex)
      ? "struct"
      : CONTAINERS[value?.type ?? ""];
  if (kind && value) return { ...common, kind, members: value, signature: [[node, tokenOf(value, "{")]] };

  const imported = /^@import\("([^"]*)"\)[\w.]*$/.exec(value?.text ?? "")?.[1];
  if (imported) file.imports.push(imported);
  if (imported && !common.public) return undefined;
  return {
    ...common,
    kind: tokenOf(node, "const") ? "constant" : "variable",
    signature: [[node, equals]],
    body: value,
  };
};

const member: Rule = (node) => {
  const type = field(node, "type");
  const members = type && CONTAINERS[type.type] ? type : undefined;
  return named(node, "field", {
    members,
    signature: [[node, members ? tokenOf(members, "{") : tokenOf(node, "=")]],
  });
};

const testCase: Rule = (node): Declaration => {
  const title = childOfType(node, "string", "identifier");
  const name = title ? unquote(title) : "test";
  return { kind: "test", name, node, public: false, body: childOfType(node, "block") };
};

const deferred =
  (label: string): Rule =>
  (node) =>
    childOfType(node, "block") ? block(node, label) : undefined;

export const outline: OutlineRules = {
  grammar: "zig",
  publicMeans: "`pub` or `export`",
  mask,
  comments: ["comment"],
  opaque: ["string", "multiline_string"],
  strings: ["string"],
  isTypeText: ({ parent }) => /^(test_declaration|function_declaration|identifier)$/.test(parent?.type ?? ""),
  editing: {
    indent: "    ",
    listItems: ["container_field", "identifier"],
    unseparated: /^(pub|fn|const|var|test|inline|noinline|export|extern|threadlocal)\s|^comptime\s*\{/,
    notDoc: /^\/\/!/,
  },
  declarations: {
    function_declaration: callable,
    variable_declaration: variable,
    container_field: member,
    identifier: (node, { parent }) =>
      parent?.members?.type === "error_set_declaration" ? { kind: "field", name: node, node } : undefined,
    test_declaration: testCase,
    comptime_declaration: (node) => block(node, "comptime"),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      while_statement: "while",
      switch_expression: "switch",
    }),
    defer_statement: deferred("defer"),
    errdefer_statement: deferred("errdefer"),
    function_declaration: inner,
    variable_declaration: (node, scope) =>
      childOfType(node, ...Object.keys(CONTAINERS)) ? scope.read(node) : undefined,
  },
};

export const compiler: Compiler = {
  programs: ["zig"],
  versionArguments: ["version"],
  howToInstall: "install Zig",
  level: "syntax",
  args: ({ files }) => ["ast-check", ...files],
  errors: USUAL_ERRORS,
  stopsAfter: /^expected|^invalid/,
  version: { files: /(^|\/)build\.zig\.zon$/, pattern: /minimum_zig_version = "(\d+\.\d+)/ },
};

export const inspection: InspectionRules = { ...valuesAreInert, branches: ["switch_case", "orelse"] };
