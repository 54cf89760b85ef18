import type { Compiler } from "../../checking/compiler";
import type { InspectionRules } from "../../semantics/inspection";
import type { Declaration, Node, OutlineRules, Rule, Scope } from "../../syntax/outline-rules";
import {
  childrenOfType,
  field,
  inner,
  largeBlocks,
  named,
  perScope,
  sameRule,
  wrapped,
} from "../../syntax/rules";
import { shellDialects } from "./shells";

/** What the grammar often fails on. None of it can hold a declaration. */
const HARD_PARTS = [
  // A test on one line
  /(?<=(?:^|\s)\[\[ )(?:(?! \]\]).){1,400}(?= \]\](?:[\s;)&|]|$))/gm,
  // An expansion that cuts or replaces a pattern
  /(?<=\$\{\w{1,80})[/#%](?:\\.|[^{}\n\\])*(?=\})/g,
  // A regular expression
  /(?<= =~ )(?:\\.|[^\s\\"'])+(?=\s)/g,
  // An extended glob
  /(?<![$\\])[@!?*+]\((?:\\.|[^()\s"'`\\{}]|\((?:\\.|[^()\n"'`\\{}])*\))+\)/g,
];

/** A quote or bracket that is closed elsewhere must stay. */
function isSelfContained(part: string): boolean {
  const bare = part.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'/g, "");
  return !/["']/.test(bare) && bare.split("(").length === bare.split(")").length;
}

function withoutHardParts(text: string): string {
  const blank = (part: string): string => (isSelfContained(part) ? "_".repeat(part.length) : part);
  return text.replace(/^[ \t]*[^#\s].*/gm, (line) =>
    HARD_PARTS.reduce((rest, hard) => rest.replace(hard, blank), line),
  );
}

/** A later assignment declares nothing. */
const assignedIn = perScope(() => new Set<string>());

function variables(node: Node, parts: Node[], keyword: string, scope: Scope): Declaration[] {
  return parts.flatMap((part) => {
    const name = field(part, "name") ?? part;
    if (name.type !== "variable_name" || assignedIn(scope).has(name.text)) return [];
    assignedIn(scope).add(name.text);
    const kind = /^readonly| -\w*r/.test(keyword) ? "constant" : "variable";
    return {
      kind,
      name,
      node,
      public: keyword.startsWith("export") || /^[A-Z]/.test(name.text),
      signature: [keyword, name],
    };
  });
}

/** Under a condition only functions are declarations: the rest is the script's work. */
const conditional: Rule = (node, scope) =>
  node.namedChildren.filter(({ type }) => !/^(variable_|declaration_)/.test(type)).flatMap(scope.read);

export const outline: OutlineRules = {
  grammar: "bash",
  publicMeans: "a function with no leading underscore; a variable that is exported or has a capital initial",
  mask: withoutHardParts,
  comments: ["comment"],
  opaque: ["string", "raw_string"],
  // From its start, so that the line that ends a heredoc lies within it.
  strings: ["string", "raw_string", "ansi_c_string", "heredoc_redirect"],
  editing: { indent: "  ", directive: /^#\s*shellcheck /, notDoc: /^#!/ },
  declarations: {
    function_definition: (node) =>
      named(node, "function", {
        public: !field(node, "name")?.text.startsWith("_"),
        body: field(node, "body"),
      }),
    variable_assignment: (node, scope) => variables(node, [node], "", scope),
    variable_assignments: (node, scope) => variables(node, node.namedChildren, "", scope),
    declaration_command(node, scope) {
      const words = [node.firstChild, ...childrenOfType(node, "word")]
        .map((word) => `${word?.text} `)
        .join("");
      return / -\w*[fFp]/.test(words) ? undefined : variables(node, node.namedChildren, words, scope);
    },
    command(node, { file }) {
      const path = field(node, "argument");
      if (path && /^(source|\.)$/.test(field(node, "name")?.text ?? ""))
        file.imports.push(file.text.slice(path.startIndex, path.endIndex).replace(/["']/g, ""));
      return undefined;
    },
    redirected_statement: (node, scope) =>
      wrapped(scope.read(field(node, "body")), field(node, "body"), node),
    ...sameRule(
      "list if_statement elif_clause else_clause case_statement case_item compound_statement",
      conditional,
    ),
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      case_statement: "case",
      for_statement: "for",
      c_style_for_statement: "for",
      while_statement: "while",
    }),
    function_definition: inner,
  },
};

export const compiler: Compiler = {
  programs: ["bash"],
  howToInstall: "install Bash",
  level: "syntax",
  args: ({ files }) => ["--norc", "-O", "extglob", "-n", ...files],
  errors: /:(?: line)? ?(?<line>\d+): (?<message>(?!warning:)[^`\n].*)/g,
  // As after a broken `[[ ]]`.
  exitsZero: true,
  dialects: shellDialects,
};

export const inspection: InspectionRules = { isNoBranch: ({ type }) => type === "case" };
