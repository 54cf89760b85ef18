// Changes that are likely to break a package. Only the judge says whether one does.
import type { Node } from "web-tree-sitter";
import {
  addParameter,
  type Change,
  type Counts,
  insert,
  insertLineBefore,
  isPlain,
  type Kind,
  remove,
  replace,
} from "./change";
import { codeIn, type Declared, enclosing, type File, isSpecial, nameOf, newName } from "./sites";

const misspell = (node: Node): Change => ({ edits: [insert(node.endIndex, "zq")], at: node });

function usedDeclarations({ declared }: File, count: Counts): Declared[] {
  return declared.filter(
    ({ name, scope }) =>
      (scope === "top-level" || scope === "member") && !isSpecial(name.text) && count(name.text) > 1,
  );
}

function misspeltNames({ names, dialect }: File): Change[] {
  const isUse = (node: Node) =>
    /^(arguments|argument_list|call|call_expression|binary_expression|binary_operator|return_statement)$/.test(
      node.parent?.type ?? "",
    );
  return names
    .filter((node) => node.type === "identifier" && isUse(node) && enclosing(node, dialect.functions))
    .map(misspell);
}

/** The last word of each imported module's path, and each name that is taken from one. */
function misspeltImports({ root, dialect }: File): Change[] {
  const required = root
    .descendantsOfType("call_expression")
    .filter(({ text }) => /^require\([^()]*\)$/.test(text));
  const statements = [
    ...root.descendantsOfType(dialect.imports),
    ...required.flatMap(({ parent }) => parent ?? []),
  ];
  const words = [
    "identifier",
    "shorthand_property_identifier_pattern",
    "string_fragment",
    "interpreted_string_literal_content",
  ];
  return statements.flatMap((at) =>
    at
      .descendantsOfType(words)
      .filter(({ text }) => text !== "require" && /\w$/.test(text))
      .map((word) => ({
        edits: [insert(word.startIndex + word.text.replace(/\.[jt]s$/, "").length, "zq")],
        at,
      })),
  );
}

const removeParameter: Kind = (file) =>
  file.functions.flatMap((fn) => {
    const last = fn.parameters.at(-1);
    const name = last && isPlain(last) ? nameOf(last) : undefined;
    if (!fn.name || !last || !name || isSpecial(name.text)) return [];
    const start = fn.parameters.at(-2)?.endIndex ?? fn.list.startIndex + 1;
    const local = file.dialect.localFor?.(name.text, last.text);
    const edits = [{ start, end: fn.list.endIndex - 1, text: "" }];
    if (local) edits.push(insertLineBefore(fn.first, file, local));
    return [{ edits, at: fn.body, name: fn.name }];
  });

// In Python and plain JS another return type is a change of behaviour, which is not the gate's to find.
const changeReturnType: Kind = ({ functions, dialect: { otherReturn } }) =>
  functions.flatMap(({ node, body }) => {
    const type = node.childForFieldName("return_type") ?? node.childForFieldName("result");
    return otherReturn && type
      ? [{ edits: [replace(type, otherReturn.type), replace(body, otherReturn.body)] }]
      : [];
  });

const passMoreArguments: Kind = ({ root, functions, dialect }) => {
  // Plain JS ignores them.
  if (dialect.grammar === "javascript") return [];
  const own = new Set(functions.filter((fn) => fn.parameters.every(isPlain)).map(({ name }) => name?.text));
  return root.descendantsOfType(["call", "call_expression"]).flatMap((call) => {
    const list = call.childForFieldName("arguments");
    const last = list && codeIn(list).at(-1);
    const callee = call.childForFieldName("function")?.text.replace(/^(self|this)\./, "");
    return last && callee && own.has(callee) ? [{ edits: [insert(last.endIndex, ", 0")], at: call }] : [];
  });
};

const IN_SOURCES: Record<string, Kind> = {
  "remove a parameter": removeParameter,
  "add a required parameter": (file) => addParameter(file, file.dialect.requiredParameter),
  "delete a used declaration": (file, count) =>
    usedDeclarations(file, count).map(({ whole, name }) => ({ edits: [remove(whole)], name })),
  "rename a declaration only": (file, count) =>
    usedDeclarations(file, count).map(({ name }) => ({
      edits: [replace(name, newName(name.text, file.dialect))],
      name,
    })),
  "change a return type": changeReturnType,
  "pass an extra argument": passMoreArguments,
  "misspell a name": misspeltNames,
  "misspell a called member": ({ root, dialect }) =>
    root
      .descendantsOfType(dialect.memberAccess)
      .filter((access) => access.parent?.childForFieldName("function")?.equals(access))
      .flatMap(({ lastNamedChild }) => (lastNamedChild ? [misspell(lastNamedChild)] : [])),
  "misspell an import": misspeltImports,
  "break the syntax": ({ functions }) =>
    functions
      .flatMap(({ body }) => body.descendantsOfType(")"))
      .map((node) => ({ edits: [replace(node, "")] })),
};

const isPlatformFile = ({ text, path }: File): boolean =>
  /^\/\/ ?(\+|go:)build (js|!linux)$/m.test(text) && path.endsWith(".go");

export const BREAKING: Record<string, Kind> = {
  ...Object.fromEntries(
    Object.entries(IN_SOURCES).map(([name, kind]): [string, Kind] => [
      name,
      (file, count) => (file.isTest ? [] : kind(file, count)),
    ]),
  ),
  "break only a test": (file) => (file.isTest ? misspeltNames(file) : []),
  "break only another platform": (file, count) =>
    isPlatformFile(file) ? Object.values(IN_SOURCES).flatMap((kind) => kind(file, count)) : [],
};
