import type { Compiler } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import type { Declaration, FileFacts, Node, OutlineRules, Rule, Scope } from "../syntax/outline-rules";
import {
  block,
  childOfType,
  childrenOfType,
  field,
  inner,
  isLarge,
  largeBlocks,
  readChildren,
  unquote,
  wrapped,
} from "../syntax/rules";

const FUNCTION_NAME = /^[ \t]*(?:function\s+([\w.:]+)|([\w.]+)\s*=\s*function\b)/gm;

/** What the file's later lines make of a name, and the locals so far. */
interface Names {
  functions: Set<string>;
  /** Tables that get a function, as in `function M.f`, or that the file returns. */
  owners: Set<string>;
  locals: Set<string>;
}

const namesByFile = new WeakMap<FileFacts, Names>();

function namesOf({ file }: Scope): Names {
  let names = namesByFile.get(file);
  if (!names) {
    const functions = Array.from(file.text.matchAll(FUNCTION_NAME), ([, a, b]) => a ?? b ?? "");
    const owners = [
      ...functions.map((name) => name.replace(/[.:]?\w+$/, "")),
      /^return +(\w+)\s*$/m.exec(file.text)?.[1] ?? "",
    ];
    names = { functions: new Set(functions), owners: new Set(owners), locals: new Set() };
    namesByFile.set(file, names);
  }
  return names;
}

/** `local f` above makes `function f` a local too. */
const asDeclared = (found: Declaration, name: Node, scope: Scope): Declaration =>
  namesOf(scope).locals.has(name.text) ? { ...found, public: false } : found;

const isFunction = (node: Node | null | undefined): boolean => node?.type === "function_definition";
const hasFunctions = (table: Node | null | undefined): boolean =>
  table?.type === "table_constructor" && table.descendantsOfType("function_definition").length > 0;

/** What `M.util.trim`, `M:trim` or `M["trim"]` names. */
function target(node: Node): Pick<Declaration, "name" | "owner" | "public"> {
  const last = field(node, "field") ?? field(node, "method") ?? node;
  const name = last.type === "string" ? unquote(last) : last;
  return { name, owner: field(node, "table")?.text, public: !/^["']?_(?!_)/.test(last.text) };
}

function callable(node: Node, name: Node, definition: Node): Declaration {
  const list = field(definition, "parameters");
  const parameters = childrenOfType(list, "identifier", "vararg_expression").map(({ text }) => text);
  return {
    kind: name.type === "method_index_expression" || parameters[0] === "self" ? "method" : "function",
    ...target(name),
    node,
    parameters,
    signature: node === definition ? [[node, list], list ?? ""] : [name, " = function", list ?? ""],
    body: field(definition, "body"),
  };
}

function required(value: Node | null | undefined): Node | undefined {
  if (value?.type === "dot_index_expression") return required(field(value, "table"));
  if (value?.type !== "function_call") return undefined;
  const callee = field(value, "name");
  return callee?.text === "require" ? childOfType(field(value, "arguments"), "string") : required(callee);
}

function assigned(node: Node, name: Node, value: Node | undefined, scope: Scope): Declaration[] {
  if (value && isFunction(value)) return [asDeclared(callable(node, name, value), name, scope)];
  const module = required(value);
  if (module) scope.file.imports.push(unquote(module));
  // `M.trim = trim` hands a local out.
  if (value?.type === "identifier" && name.type !== "identifier") scope.file.exports.add(value.text);
  if (module || name.type === "bracket_index_expression") return [];
  const common = { ...target(name), node, signature: [name] };
  if (hasFunctions(value) || namesOf(scope).owners.has(name.text))
    return [{ ...common, kind: "struct", members: value?.type === "table_constructor" ? value : null }];
  // A later value, or a function's name ahead of its body, is no declaration of its own.
  const { locals, functions } = namesOf(scope);
  if (locals.has(name.text) || (!value && functions.has(name.text))) return [];
  return [{ ...common, kind: /^[A-Z][A-Z\d_]+$/.test(name.text) ? "constant" : "variable", body: value }];
}

const namesIn = (node: Node): Node[] =>
  childOfType(node, "variable_list")?.childrenForFieldName("name") ?? [];

const assignment: Rule = (node, scope) => {
  const values = childOfType(node, "expression_list")?.childrenForFieldName("value") ?? [];
  return namesIn(node).flatMap((name, i) => assigned(node, name, values[i], scope));
};

const local: Rule = (node, scope) => {
  const statement = childOfType(node, "assignment_statement");
  const found = statement
    ? wrapped(scope.read(statement), statement, node)
    : namesIn(node).flatMap((name) => assigned(node, name, undefined, scope));
  for (const name of namesIn(statement ?? node)) namesOf(scope).locals.add(name.text);
  return found.map((declaration) => ({
    ...declaration,
    public: false,
    signature: ["local ", ...(declaration.signature ?? [])],
  }));
};

const tableField: Rule = (node) => {
  const [name, value] = [field(node, "name"), field(node, "value")];
  if (!name || !value) return hasFunctions(value) ? { ...block(node, "table"), members: value } : undefined;
  if (isFunction(value)) return callable(node, name, value);
  return {
    kind: "field",
    ...target(name),
    owner: undefined,
    node,
    signature: [name],
    members: hasFunctions(value) ? value : null,
  };
};

/** What the file returns is what `require` gives. */
const returned: Rule = (node, { file }) => {
  const value = node.firstNamedChild?.firstNamedChild;
  const table = value?.type === "function_call" ? field(value, "arguments")?.firstNamedChild : value;
  for (const name of [table, ...childrenOfType(table, "field").map((entry) => field(entry, "value"))])
    if (name?.type === "identifier") file.exports.add(name.text);
  if (value && isFunction(value))
    return {
      ...callable(node, value, value),
      name: "return",
      signature: ["return function", field(value, "parameters") ?? ""],
    };
  return hasFunctions(table)
    ? { kind: "struct", name: "return", node, signature: ["return"], members: table }
    : undefined;
};

/** Under `if` or `do`, only functions and their tables are declarations: the rest is the script's work. */
const conditional: Rule = (node, scope) =>
  readChildren(node, scope).filter(({ kind }) => kind !== "variable" && kind !== "constant");

/** Busted's `describe` and `it`. */
const titledCall: Rule = (node) => {
  const word = field(node, "name")?.text ?? "";
  const [title, body] = /^(describe|context|it|test|spec)$/.test(word)
    ? (field(node, "arguments")?.namedChildren ?? [])
    : [];
  if (title?.type !== "string" || !isFunction(body)) return undefined;
  return {
    kind: /^(describe|context)$/.test(word) ? "suite" : "test",
    name: unquote(title),
    node,
    signature: [`${word} "${unquote(title)}"`],
  };
};

const closure: Rule = (node, scope) => {
  const around = node.parent?.type === "field" ? node.parent : node.parent?.parent;
  if (around?.type === "field" && field(around, "name")) return scope.read(around);
  if (around?.type === "assignment_statement" && node.parent?.namedChildCount === 1)
    return scope.read(around.parent?.type === "variable_declaration" ? around.parent : around);
  const isTest = around?.type === "function_call" && titledCall(around, scope);
  return isLarge(node) && !isTest ? block(node, "function") : undefined;
};

export const outline: OutlineRules = {
  grammar: "lua",
  publicMeans: "a global or a table's member with no leading underscore, or a `local` that the file returns",
  closer: "end",
  comments: ["comment", "hash_bang_line"],
  opaque: ["string"],
  isTypeText: (node) =>
    node.parent?.type === "bracket_index_expression" || field(node.parent, "name")?.id === node.id,
  editing: {
    indent: "  ",
    separators: { table_constructor: "," },
    outsideMethod: /^(function\s+\w|\w+\.[\w.]+\s*=)/,
    directive: /^--+\s*(luacheck:|@diagnostic|stylua:|selene:)/,
    notDoc: /^#!/,
  },
  declarations: {
    function_declaration(node, scope) {
      const name = field(node, "name");
      const found = name ? asDeclared(callable(node, name, node), name, scope) : undefined;
      return found && node.firstChild?.type === "local" ? { ...found, public: false } : found;
    },
    assignment_statement: assignment,
    variable_declaration: local,
    field: tableField,
    return_statement: returned,
    function_call(node, { file }) {
      const module = required(node);
      if (module) file.imports.push(unquote(module));
      return undefined;
    },
    if_statement: conditional,
    do_statement: conditional,
    elseif_statement: readChildren,
    else_statement: readChildren,
    block: readChildren,
  },
  landmarks: {
    ...largeBlocks({
      if_statement: "if",
      for_statement: "for",
      while_statement: "while",
      repeat_statement: "repeat",
    }),
    function_declaration: inner,
    function_definition: closure,
    function_call: titledCall,
  },
};

export const compiler: Compiler = {
  programs: ["luac", "luac5.4", "luac5.3", "luac5.1"],
  versionArguments: ["-v"],
  howToInstall: "install Lua",
  level: "syntax",
  args: ({ files }) => ["-p", ...files],
  errors: /:(?<line>\d+): (?<message>.+)/g,
  version: { files: /\.rockspec$/, pattern: /["']lua *[>~=]+ *(\d+\.\d+)/ },
};

export const inspection: InspectionRules = {
  // A table may be a metatable, or be handed out.
  isPlainMember: () => false,
};
