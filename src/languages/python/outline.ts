import type { Declaration, Kind, Node, OutlineRules, Piece, Rule, Scope } from "../../syntax/outline-rules";
import { block, childrenOfType, field, largeBlocks, named, unquote } from "../../syntax/rules";
import { mask } from "./outline-mask";

const isPublic = (name: Node | null): boolean => !/^_(?!_.*__$)/.test(name?.text ?? "");

function parameterNames(list: Node | null, isMethod: boolean): string[] {
  const names = (list?.namedChildren ?? []).flatMap((parameter) =>
    parameter.type === "comment" ? [] : (/^\**[^\s:=*/]+/.exec(parameter.text) ?? []),
  );
  return isMethod && /^(self|cls)$/.test(names[0] ?? "") ? names.slice(1) : names;
}

/** Up to the colon, which a comment may follow. */
const header = (node: Node): Piece[] => [[node, node.children.findLast((child) => child.type === ":")]];

const TARGET_LISTS = ["pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"];

function targets(node: Node | null): Node[] {
  if (node?.type === "identifier") return [node];
  return node && TARGET_LISTS.includes(node.type) ? node.namedChildren.flatMap(targets) : [];
}

/** `__all__` decides what is public, as long as it is built from plain strings. */
function noteExports(value: Node | null, { file }: Scope, isFirst: boolean): void {
  const items = value?.namedChildren.filter((item) => item.type !== "comment") ?? [];
  const isLiteral = /^(list|tuple)$/.test(value?.type ?? "") && items.every((item) => item.type === "string");
  for (const item of value?.descendantsOfType("string") ?? []) file.exports.add(unquote(item));
  file.exportsAreComplete = isLiteral && (isFirst || file.exportsAreComplete);
}

function assigned(statement: Node, assignment: Node, scope: Scope): Declaration[] {
  const names: Node[] = [];
  let value: Node | null = assignment;
  for (; value?.type === "assignment"; value = field(value, "right"))
    names.push(...targets(field(value, "left")));
  if (!scope.parent && names[0]?.text === "__all__") noteExports(value, scope, true);
  const type = field(assignment, "type");
  return names.map((name) => ({
    kind: scope.parent ? "field" : name.text === name.text.toUpperCase() ? "constant" : "variable",
    name,
    node: statement,
    public: isPublic(name),
    signature: type ? [name, ": ", type] : [name],
  }));
}

const ACCESSORS: [RegExp, Kind][] = [
  [/^@(\w+\.)?(cached_)?property$/, "getter"],
  [/\.setter$/, "setter"],
];

const decorated: Rule = (node, scope) => {
  const decorators = childrenOfType(node, "decorator");
  const has = (pattern: RegExp): boolean =>
    decorators.some((decorator) => pattern.test(`@${decorator.firstNamedChild?.text}`));
  return scope.read(field(node, "definition")).map((found) => ({
    ...found,
    kind: ACCESSORS.find(([pattern]) => has(pattern))?.[1] ?? found.kind,
    extent: node,
    signature: [...decorators.flatMap((decorator) => [decorator, " "]), ...header(found.node)],
    overload: has(/[@.]overload$/),
  }));
};

const innerDefinition: Rule = (node, scope) =>
  scope.read(node.parent?.type === "decorated_definition" ? node.parent : node);

const TYPE_PARTS = /^(subscript|tuple|list|binary_operator|parenthesized_expression)$/;

export const outline: OutlineRules = {
  grammar: "python",
  publicMeans: "in `__all__` where that is a plain list, else no leading underscore",
  offside: true,
  mask,
  comments: ["comment"],
  stringsAndComments: /#.*|("""|''')[\s\S]*?(?<!\\)\1|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g,
  transparent: [
    ...["block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause"],
    ...[
      "finally_clause",
      "with_statement",
      "for_statement",
      "while_statement",
      "match_statement",
      "case_clause",
    ],
  ],
  opaque: ["string", "lambda"],
  isTypeText(node) {
    let outer = node.parent;
    while (outer && TYPE_PARTS.test(outer.type)) outer = outer.parent;
    return outer?.type === "type";
  },
  docstring: ({ type, firstNamedChild }) =>
    type === "expression_statement" && firstNamedChild?.type === "string"
      ? unquote(firstNamedChild).replace(/^\\\r?\n/, "")
      : undefined,
  isDocstring: ({ parent }) => parent?.type === "expression_statement" && parent.namedChildCount === 1,
  editing: {
    indent: "    ",
    blankLines: 2,
    filler: { block: "block", statements: ["pass", "..."] },
    notDoc: /^#(!|.*coding[:=]|\s*(ruff|flake8|mypy|pyright):)/,
  },
  declarations: {
    import_statement(node, { file }) {
      for (const name of node.childrenForFieldName("name"))
        file.imports.push((field(name, "name") ?? name).text);
      return undefined;
    },
    import_from_statement(node, { file }) {
      const module = field(node, "module_name")?.text ?? "";
      if (/[^.]/.test(module)) file.imports.push(module);
      else
        for (const name of node.childrenForFieldName("name"))
          file.imports.push(module + (field(name, "name") ?? name).text);
      return undefined;
    },
    decorated_definition: decorated,
    function_definition: (node, { parent }) =>
      named(node, parent ? "method" : "function", {
        public: isPublic(field(node, "name")),
        signature: header(node),
        parameters: parameterNames(field(node, "parameters"), parent !== undefined),
        body: field(node, "body"),
      }),
    class_definition: (node) =>
      named(node, "class", {
        public: isPublic(field(node, "name")),
        signature: header(node),
        members: field(node, "body"),
      }),
    type_alias_statement(node) {
      const left = node.firstNamedChild as Node;
      const name = left.descendantsOfType("identifier")[0];
      return name && { kind: "type", name, node, public: isPublic(name), signature: ["type ", left] };
    },
    expression_statement(node, scope) {
      const expression = node.firstNamedChild;
      if (expression?.type === "assignment") return assigned(node, expression, scope);
      if (!scope.parent && node.text.startsWith("__all__")) {
        const added = field(expression, "right") ?? field(expression, "arguments")?.firstNamedChild ?? null;
        noteExports(added, scope, false);
      }
      return undefined;
    },
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      while_statement: "while",
      try_statement: "try",
      match_statement: "match",
    }),
    with_statement: (node) => block(node, "with"),
    function_definition: innerDefinition,
    class_definition: innerDefinition,
  },
};
