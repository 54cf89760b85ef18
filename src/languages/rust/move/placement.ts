// Where a new `mod` line and moved code go in a file.

import { applyEdits, type TextEdit } from "../../../base/edits";
import { nextLine } from "../../../refactor/import-edits";
import { indentAt, lineStart } from "../../../syntax/indentation";
import type { Module, ModuleDeclaration } from "./crates";
import type { Names } from "./names";
import { belowHeader, withoutCuts } from "./use-edits";

/** In the order of the names, but below all macros, which only later modules see. */
export function declared(
  parent: Module,
  name: string,
  line: string,
  names: Names,
  stays: (sibling: Module) => boolean,
): TextEdit {
  const { file } = parent;
  const siblings = parent.children.filter(
    (each) =>
      !each.isInline && stays(each) && !file.root.at(each.declaration?.start ?? 0).closest("token_tree"),
  );
  const declarations = siblings.map((each) => ({
    name: each.name,
    ...(each.declaration as ModuleDeclaration),
  }));
  const macros = [
    ...declarations.filter(({ start }) => file.attributesAt(start).includes("#[macro_use]")),
    ...[...names.itemsOf(parent).values()]
      .flat()
      .flatMap(({ node }) => (node.is("macro_definition") ? node : [])),
  ];
  const floor = macros.toSorted((a, b) => a.end - b.end).at(-1);
  const later = declarations.filter(({ start }) => start > (floor?.start ?? -1));
  const previous = later.findLast((each) => each.name < name) ?? (later.length ? undefined : floor);
  const neighbour = previous ?? later[0];
  if (!neighbour) return belowHeader(parent, [line], (type) => type === "use_declaration");
  const start = previous
    ? nextLine(file.text, previous.end)
    : lineStart(file.text, file.extentOf(neighbour).start);
  const gap = previous && (previous === floor || file.text[start - 1] !== "\n") ? "\n" : "";
  return {
    start,
    end: start,
    text: `${gap}${line.replace(/^/gm, indentAt(file.text, neighbour.start))}\n`,
  };
}

/** Code goes to the end of a file, but above its tests. */
export function appended({ file, children }: Module, code: string, others: TextEdit[]): TextEdit {
  const tests = children.findLast(
    ({ isInline, end }) => isInline && !file.bare.slice(end + 1).trim(),
  )?.declaration;
  if (tests && file.conditionsAt(tests.start).length) {
    const { start } = file.extentOf(tests);
    return { start, end: start, text: `${code}\n\n` };
  }
  const start = file.text.length;
  const above = withoutCuts(applyEdits(file.text, others));
  const gap = !above.trim() || above.endsWith("\n\n") ? "" : above.endsWith("\n") ? "\n" : "\n\n";
  return { start, end: start, text: `${gap}${code}\n` };
}
