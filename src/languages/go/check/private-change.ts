// Whether a change to a file can break nothing but its own package, without the tests.
import { applyEdits } from "../../../base/edits";
import type { Node } from "../../../syntax/outline-rules";
import { isVendored, type Layout } from "../project/layout";
import { withTree } from "../tree";

interface Declaration {
  /** Without a body that only its own package is compiled with. */
  visible: string;
  /** Set for a function without a receiver. */
  name?: string;
}

const PREDECLARED =
  /^(any|append|bool|byte|cap|clear|close|comparable|complex\d*|copy|delete|error|false|float\d+|imag|u?int\d*|iota|len|make|max|min|new|nil|panic|print|println|real|recover|rune|string|true|uintptr)$/;
const TOKEN = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[^{}/"'`]+|./gs;
const DECLARED =
  /(?:^|;|\b(?=(?:func|type|var|const)\b))\s*(?:(?:func|type|var|const)\b[\s(]*)?((?:[\p{L}\p{N}_]+\s*,\s*)*[\p{L}\p{N}_]+)/gmu;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** A function up to its body. No caller sees what a parameter is called. */
function headerOf(node: Node, body: Node): string {
  const names = node
    .descendantsOfType(["parameter_declaration", "variadic_parameter_declaration"])
    .flatMap((parameter) => parameter.childrenForFieldName("name"))
    .filter(({ endIndex }) => endIndex < body.startIndex);
  const edits = names.map(({ startIndex, endIndex }) => ({
    start: startIndex - node.startIndex,
    end: endIndex - node.startIndex,
    text: "_",
  }));
  return applyEdits(node.text.slice(0, body.startIndex - node.startIndex), edits);
}

function declarationOf(node: Node): Declaration {
  const [name, body, receiver] = ["name", "body", "receiver"].map((field) => node.childForFieldName(field));
  // A generic body is compiled again where it is used.
  const isGeneric = node.childForFieldName("type_parameters") || receiver?.text.includes("[");
  return {
    visible: body && !isGeneric ? `${headerOf(node, body)}{}` : node.text,
    name: node.type === "function_declaration" ? name?.text : undefined,
  };
}

/** Undefined for a text that does not parse. What precedes the package clause counts as one. */
function declarationsOf(text: string): Promise<Declaration[] | undefined> {
  return withTree(text, (root) => {
    if (root.hasError) return undefined;
    const code = root.namedChildren.filter(
      (node) => node.type !== "comment" || /^\/[/*](go:|line )/.test(node.text),
    );
    const start = code.find(({ type }) => type === "package_clause")?.startIndex;
    return [{ visible: text.slice(0, start) }, ...code.map(declarationOf)];
  });
}

/** What lies outside all braces, without comments and strings. */
function topLevelOf(text: string): string {
  let [kept, depth] = ["", 0];
  for (const [token] of text.matchAll(TOKEN))
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (!depth) kept += /^(\/[/*]|["'`])/.test(token) ? " " : token;
  return kept;
}

/** Whether tests may change what their package's own code means: with their own `min`, or a method for its type. */
function extendsPackage(tests: string[]): boolean {
  const code = tests.map(topLevelOf).join("\n");
  const types = new Set([...code.matchAll(/^type (\S+?)[\s[]/gm)].map(([, name]) => name));
  const receivers = [
    ...code.matchAll(/(?:^|;)\s*func\s*\((?:[^\s*()[]+\s+|[^\s*()[]*(?=\*))?[\s*]*([^\s)[]*)/gm),
  ];
  if (receivers.some(([, type]) => !types.has(type))) return true;
  // Every name that is declared follows a keyword, starts a line of a group, or follows a comma in a list of names.
  const names = code.replace(/^func\s*(\(|(\S+?)[([]).*/gm, "func $2").matchAll(DECLARED);
  return [...names].some(([, list = ""]) => wordsOf(list).some((name) => PREDECLARED.test(name)));
}

/** Whether a file's change is only to function bodies and parameters' names, or adds functions whose names nothing else spells. */
export async function isPrivateChange(layout: Layout, path: string): Promise<boolean> {
  const { workspace } = layout;
  const file = path.endsWith(".go") && !isVendored(path) ? layout.file(path) : undefined;
  const [oldText, newText] = [workspace.original.read(path), workspace.read(path)];
  if (!file || file.isTest || layout.standsAlone(file) || !oldText || !newText || oldText === newText)
    return false;
  if (file.imports.some((imported) => imported.path === "C")) return false;
  const [before, after] = [await declarationsOf(oldText), await declarationsOf(newText)];
  if (!before || !after) return false;
  const known = new Set(wordsOf(oldText));
  const isNew = ({ name }: Declaration): boolean => name !== undefined && !known.has(name);
  const textOf = (all: Declaration[]): string => JSON.stringify(all.map(({ visible }) => visible));
  if (textOf(before) !== textOf(after.filter((each) => !isNew(each)))) return false;

  const tests = layout.filesIn(file.folder).filter(({ isTest }) => isTest);
  const added = after.filter(isNew).map(({ name }) => name as string);
  const others = added.length ? [...tests, ...layout.dependents([file.folder])] : [];
  // An import's name is not always spelt in its path, but then it is where it is used.
  if (others.some((other) => added.some((name) => (workspace.read(other.path) as string).includes(name))))
    return false;
  const texts = tests
    .filter((test) => test.packageName === file.packageName)
    .map((test) => workspace.read(test.path) as string);
  return !extendsPackage(texts);
}
