// Changes that are likely to leave a package working. Only the judge says whether one does.
import { addParameter, indentOf, insert, insertLineBefore, type Kind, remove, replace } from "./change";
import type { Dialect } from "./dialects";
import { codeIn, isSpecial, lineOf, newName } from "./sites";

const returnThroughLocal: Kind = ({ root, dialect }) =>
  root.descendantsOfType(["return_statement", "return_expression"]).flatMap((node) => {
    const [value] = codeIn(node);
    // Go can bind neither several values nor a bare `nil` to one name.
    if (!value || (value.type === "expression_list" && /,|^nil$/.test(value.text))) return [];
    return [{ edits: [replace(node, dialect.returnThroughLocal(value.text))], at: node }];
  });

/** All of the body becomes new text, and whatever a checker said of it moves. */
const wrapBody: Kind = (file) =>
  file.functions.flatMap(({ first, body }) => {
    const indent = indentOf(first, file);
    if (indent === undefined) return [];
    const isPython = file.dialect.grammar === "python";
    const end = isPython ? body.endIndex : body.endIndex - 1;
    const step = indent.includes("\t") ? "\t" : "    ";
    const inner = `\n${indent}${file.text.slice(first.startIndex, end).trimEnd()}`.replace(
      /\n(?=.)/g,
      `\n${step}`,
    );
    const text = isPython ? `if True:${inner}` : `{${inner}\n${indent}}\n`;
    return [{ edits: [{ start: first.startIndex, end, text }], at: body }];
  });

const renameLocal: Kind = ({ functions, declared, names, dialect }) =>
  functions.flatMap(({ body }) => {
    const isInside = ({ startIndex }: { startIndex: number }) =>
      startIndex >= body.startIndex && startIndex < body.endIndex;
    const local = declared.find(
      ({ name, scope }) => scope === "local" && isInside(name) && !isSpecial(name.text),
    );
    if (!local) return [];
    const old = local.name.text;
    const uses = names.filter((node) => isInside(node) && node.text === old);
    if (uses.some(({ type, parent }) => type !== "identifier" || parent?.type === "keyword_argument"))
      return [];
    return [{ edits: uses.map((node) => replace(node, newName(old, dialect))), at: body }];
  });

const moveToEnd: Kind = ({ declared, text }) =>
  declared
    .filter(({ whole, name }) => !whole.parent?.parent && name.parent?.type.startsWith("function_"))
    .filter(({ whole }) => text.slice(whole.endIndex).trim() !== "")
    .map(({ whole }) => {
      const cut = remove(whole);
      return { edits: [cut, insert(text.length, `\n\n${text.slice(cut.start, cut.end)}\n`)], at: whole };
    });

const untyped =
  (group: keyof NonNullable<Dialect["untyped"]>): Kind =>
  (file) =>
    file.functions
      .filter(({ first }) => indentOf(first, file) !== undefined)
      .flatMap(({ first }) =>
        (file.dialect.untyped?.[group] ?? []).map((statement) => ({
          edits: [insertLineBefore(first, file, statement)],
          at: first,
        })),
      );

export const SAFE: Record<string, Kind> = {
  "use an unchecked value": untyped("unchecked"),
  "use a dynamic attribute": untyped("dynamic"),
  "mix types": untyped("mixed"),
  "add a comment": (file) =>
    file.functions
      .filter(({ first }) => indentOf(first, file) !== undefined)
      .map(({ first }) => ({
        edits: [insertLineBefore(first, file, `${file.dialect.comment} Prüfung ✓ of line ${lineOf(first)}`)],
      })),
  "add a function": ({ text, dialect }) =>
    dialect.newFunctions.map((code) => ({ edits: [insert(text.length, `\n\n${code}\n`)] })),
  "add an optional parameter": (file) =>
    file.isTest ? [] : addParameter(file, file.dialect.optionalParameter),
  "return through a local": returnThroughLocal,
  "wrap a body in a block": wrapBody,
  "rename a local": renameLocal,
  "move a function": moveToEnd,
  "delete unused code": ({ declared }, count) =>
    declared
      .filter(({ name, scope }) => scope !== "parameter" && scope !== "local" && count(name.text) === 1)
      .filter(({ name }) => !name.text.startsWith("__"))
      .map(({ whole }) => ({ edits: [remove(whole)] })),
};
