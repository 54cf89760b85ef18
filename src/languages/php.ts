import type { Compiler } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import { privateIsFinal } from "../semantics/inspection";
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
  named,
  readChildren,
  sameRule,
  unquote,
  wrapped,
} from "../syntax/rules";

const STRINGS = ["string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression"];
const CLOSURES = ["anonymous_function", "arrow_function"];

/** `protected` counts as private: only a subclass can use it. */
const isPublic = (node: Node): boolean =>
  !childrenOfType(node, "visibility_modifier").some(({ text }) => /^(private|protected)$/i.test(text));

function parameterNames(node: Node): string[] {
  return (field(node, "parameters")?.namedChildren ?? []).flatMap((parameter) => {
    const name = field(parameter, "name")?.text;
    return name ? (parameter.type === "variadic_parameter" ? "..." : "") + name : [];
  });
}

function callable(kind: Kind): Rule {
  return (node) =>
    named(node, field(node, "name")?.text === "__construct" ? "constructor" : kind, {
      public: isPublic(node),
      parameters: parameterNames(node),
      body: field(node, "body"),
    });
}

const type =
  (kind: Kind): Rule =>
  (node) =>
    named(node, kind, { members: field(node, "body") });

/** `const A = 1, B = 2;` and `private int $a, $b;` */
const values: Rule = (node, { parent }) => {
  const elements = childrenOfType(node, "const_element", "property_element");
  return elements.map((element) => {
    const name = element.firstNamedChild ?? element;
    return {
      kind:
        element.type === "const_element" && (!parent || parent.kind === "namespace") ? "constant" : "field",
      name: childOfType(name, "name") ?? name,
      node,
      public: isPublic(node),
      signature: [[node, elements[0]], name],
    };
  });
};

const stringArgument = (call: Node): Node | undefined =>
  childOfType(field(call, "arguments")?.firstNamedChild, "string", "encapsed_string");

/** `$step = function () {}` */
function namedClosure(assignment: Node): Declaration | undefined {
  const [name, value] = [childOfType(field(assignment, "left"), "name"), field(assignment, "right")];
  if (
    !name ||
    !value ||
    !CLOSURES.includes(value.type) ||
    field(assignment, "left")?.type !== "variable_name"
  )
    return undefined;
  const statement = assignment.parent?.type === "expression_statement" ? assignment.parent : assignment;
  const body = field(value, "body");
  return {
    kind: "function",
    name,
    node: statement,
    signature: [[assignment, body]],
    parameters: parameterNames(value),
    body,
  };
}

/** Pest's tests and a framework's routes are calls that take a title or a path, and a closure. */
const titledCall: Rule = (node) => {
  const title = stringArgument(node);
  const takesClosure = field(node, "arguments")?.namedChildren.some((argument) =>
    childOfType(argument, ...CLOSURES),
  );
  if (!title || !takesClosure) return undefined;
  const word = (field(node, "function") ?? field(node, "name"))?.text ?? "";
  const extent = node.parent?.type === "expression_statement" ? node.parent : node;
  if (/^(describe|it|test)$/.test(word))
    return {
      kind: word === "describe" ? "suite" : "test",
      name: unquote(title),
      node,
      extent,
      signature: [`${word} "${unquote(title)}"`],
    };
  return /^.\//.test(title.text) ? { ...block(node, word), signature: [word, "(", title, ")"] } : undefined;
};

const include: Rule = (node, { file }) => {
  const [path, ...others] = node.descendantsOfType(["string", "encapsed_string"]);
  if (path && !others.length) file.imports.push((node.text.includes("__DIR__") ? "." : "") + unquote(path));
  return undefined;
};

/** The grammar takes only one modifier on a constructor's parameter, where PHP 8.4 also has `private(set)` and `final`. */
const PROMOTED_MODIFIER =
  /\b(?<=public |protected )(?:private|protected)\(set\)|(?<=[(,]\s{0,40})final(?= )|(?<=[(,]\s{0,40}(?:private|protected|public))\(set\)/g;

export const outline: OutlineRules = {
  grammar: "php",
  publicMeans: "not `private` or `protected`",
  opening: "<?php",
  mask: (text) => text.replace(PROMOTED_MODIFIER, blank),
  comments: ["comment"],
  opaque: STRINGS,
  strings: [...STRINGS, "text"],
  editing: { indent: "    ", directive: /^(\/\/|\/\*+)\s*(phpcs:|@phpstan-ignore|@codeCoverageIgnore)/ },
  declarations: {
    namespace_use_declaration(node, { file }) {
      const shared = childOfType(node, "namespace_name");
      for (const name of shared
        ? [shared]
        : childrenOfType(node, "namespace_use_clause").map((clause) => clause.firstNamedChild))
        if (name) file.imports.push(name.text);
      return undefined;
    },
    namespace_definition: (node, scope) => type("namespace")(node, scope) ?? scope.read(field(node, "body")),
    class_declaration: type("class"),
    trait_declaration: type("class"),
    interface_declaration: type("interface"),
    enum_declaration: type("enum"),
    function_definition: callable("function"),
    method_declaration: callable("method"),
    const_declaration: values,
    property_declaration: values,
    enum_case: (node) => named(node, "field", { signature: ["case ", field(node, "name") ?? ""] }),
    expression_statement: (node, scope) =>
      wrapped(scope.read(node.firstNamedChild), node.firstNamedChild, node),
    assignment_expression: namedClosure,
    function_call_expression(node) {
      const name = /^\\?define$/.test(field(node, "function")?.text ?? "") ? stringArgument(node) : undefined;
      return name && { kind: "constant", name: unquote(name), node, signature: [`define(${name.text})`] };
    },
    // A migration is `return new class extends Migration {…}`.
    return_statement(node) {
      const created = childOfType(node.firstNamedChild, "anonymous_class");
      const members = field(created, "body");
      return members ? { kind: "class", name: "class", node, members } : undefined;
    },
    ...sameRule(
      "require_expression require_once_expression include_expression include_once_expression",
      include,
    ),
    ...sameRule(
      "if_statement else_clause else_if_clause compound_statement colon_block declare_statement",
      readChildren,
    ),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      foreach_statement: "foreach",
      while_statement: "while",
      do_statement: "do",
      switch_statement: "switch",
      match_expression: "match",
      try_statement: "try",
      anonymous_class: "class",
    }),
    ...sameRule("function_definition method_declaration class_declaration assignment_expression", inner),
    ...sameRule("function_call_expression scoped_call_expression member_call_expression", titledCall),
    anonymous_function(node, scope) {
      const isListed =
        node.parent?.type === "argument"
          ? titledCall(node.parent.parent?.parent ?? node, scope)
          : namedClosure(node.parent ?? node);
      return isLarge(node) && !isListed ? block(node, "closure") : undefined;
    },
  },
};

export const compiler: Compiler = {
  programs: ["php"],
  howToInstall: "install PHP",
  level: "syntax",
  args: ({ files }) => ["-n", "-l", ...files],
  errors: /error: +(?<message>.+) in .+ on line (?<line>\d+)/g,
  version: { files: /(^|\/)composer\.json$/, pattern: /"php"\s*:\s*"[^\d"]*(\d+\.\d+)/ },
};

export const inspection: InspectionRules = privateIsFinal;
