// The places in a package where a change can be made. Tree-sitter only finds them; it judges nothing.
import { Language, type Node, Parser } from "web-tree-sitter";
import type { Checkout } from "../projects/checkout";
import { DIALECTS, type Dialect } from "./dialects";

export interface Declared {
  name: Node;
  /** With its `export`, decorators and the like. */
  whole: Node;
  scope: "top-level" | "member" | "local" | "parameter";
}

export interface Fn {
  node: Node;
  /** Missing from a function that has none. */
  name: Node | null;
  list: Node;
  parameters: Node[];
  body: Node;
  /** The first statement after any docstring or directive. */
  first: Node;
}

export interface File {
  path: string;
  text: string;
  isTest: boolean;
  dialect: Dialect;
  root: Node;
  names: Node[];
  functions: Fn[];
  declared: Declared[];
}

const NAMES = [
  "identifier",
  "type_identifier",
  "field_identifier",
  "property_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
];

export const lineOf = (node: Node): number => node.startPosition.row + 1;

export const codeIn = (node: Node): Node[] =>
  node.namedChildren.filter(({ type }) => !type.includes("comment"));

export function enclosing(node: Node, types: string[]): Node | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  return types.includes(parent.type) ? parent : enclosing(parent, types);
}

/** The plain name that a declaration or a parameter binds. */
export function nameOf(node: Node): Node | undefined {
  const bound =
    ["name", "pattern", "left"].map((field) => node.childForFieldName(field)).find(Boolean) ?? node;
  const name = bound.type === "expression_list" ? bound.firstNamedChild : bound;
  return name && NAMES.includes(name.type) ? name : undefined;
}

function readFunction(node: Node): Fn[] {
  const list = node.childForFieldName("parameters");
  const body = node.childForFieldName("body");
  if (!list || !body?.type.endsWith("block")) return [];
  const first = codeIn(body)
    .flatMap((child) => (child.type === "statement_list" ? codeIn(child) : [child]))
    .find((child) => !(child.type === "expression_statement" && child.firstNamedChild?.type === "string"));
  if (!first) return [];
  return [{ node, name: node.childForFieldName("name"), list, parameters: codeIn(list), body, first }];
}

function readDeclaration(node: Node, { wrappers, functions, containers }: Dialect): Declared[] {
  const name = nameOf(node);
  if (!name) return [];
  let whole = node;
  while (whole.parent && wrappers.includes(whole.parent.type)) whole = whole.parent;
  const owner = enclosing(node, [...functions, ...containers]);
  if (owner && functions.includes(owner.type)) return [{ name, whole, scope: "local" }];
  return [{ name, whole, scope: owner || node.type === "method_declaration" ? "member" : "top-level" }];
}

/** `Class.prototype.name = ...` */
function prototypeMembers(root: Node): Declared[] {
  return codeIn(root).flatMap((whole) => {
    const left = whole.firstNamedChild?.childForFieldName("left");
    const name = /^\w+\.prototype\.\w+$/.test(left?.text ?? "") && left?.childForFieldName("property");
    return name ? [{ name, whole, scope: "member" as const }] : [];
  });
}

// Once: a second start would pull the memory from under the first one's trees.
const runtime = Parser.init();

const parsers = new Map<string, Parser>();

export async function parserFor(grammar: string): Promise<Parser> {
  await runtime;
  const path = require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  if (!parsers.has(grammar)) parsers.set(grammar, new Parser().setLanguage(await Language.load(path)));
  return parsers.get(grammar) as Parser;
}

export function sitesIn(root: Node, dialect: Dialect): Pick<File, "names" | "functions" | "declared"> {
  const functions = root.descendantsOfType(dialect.functions).flatMap(readFunction);
  const parameters = functions
    .flatMap((fn) => fn.parameters)
    .flatMap((whole): Declared[] => {
      const name = nameOf(whole);
      return name ? [{ name, whole, scope: "parameter" }] : [];
    });
  const declared = [
    ...root.descendantsOfType(dialect.declarations).flatMap((node) => readDeclaration(node, dialect)),
    ...prototypeMembers(root),
    ...parameters,
  ];
  return { names: root.descendantsOfType(NAMES), functions, declared };
}

export async function readSites(checkout: Checkout): Promise<File[]> {
  const dialect = DIALECTS[checkout.source.language];
  const parser = await parserFor(dialect.grammar);
  return checkout.sources.map((path) => {
    const text = checkout.originalText(path);
    const root = parser.parse(text)?.rootNode;
    if (!root) throw new Error(`cannot parse ${path}`);
    return { path, text, isTest: checkout.isTest(path), dialect, root, ...sitesIn(root, dialect) };
  });
}

/** Names that the language or its test runner gives a meaning to. */
export const isSpecial = (name: string): boolean =>
  /^(__\w+__|_|self|cls|this|constructor|main|init)$|^(test|Test|Benchmark|Example|Fuzz)/.test(name);

/** A new name in the style of the old one. */
export function newName(name: string, { grammar }: Dialect): string {
  if (/^[A-Z\d_]{2,}$/.test(name)) return `${name}_RENAMED`;
  const isSnake = (grammar === "python" || grammar === "rust") && name === name.toLowerCase();
  return isSnake ? `${name}_renamed` : `${name}Renamed`;
}
