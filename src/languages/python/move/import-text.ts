// Edits to import statements, wherever they stand.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { groupBy } from "../../../base/maps";
import { replaced, spelled, withoutItems, withoutStatement } from "../../../refactor/import-edits";
import type { ImportedName } from "../../../semantics/imports";
import { indentAt, startsLine } from "../../../syntax/indentation";
import { type Import, type Item, itemsOf, type Module, textOf } from "./module";
import type { Project } from "./project";

/** One name to import. `from` is unset for a plain `import`. */
export interface Wanted extends ImportedName {
  from?: string;
}

export const isRelative = ({ from }: Import): boolean => from?.text.startsWith(".") === true;
export const lineFor = (wanted: Wanted): string =>
  `${wanted.from ? `from ${wanted.from} ` : ""}import ${spelled(wanted)}`;

/** Names from one module share a line. */
export const linesFor = (wanted: Wanted[]): string[] =>
  [...groupBy(wanted, (each) => each.from ?? each).values()].map(([first, ...rest]) =>
    [lineFor(first as Wanted), ...rest.map(spelled)].join(", "),
  );

/** The import that binds the module `specifier` to `local`. */
export function moduleAs(specifier: string, local: string): Wanted {
  const [, dots = "", parent = "", name = ""] = /^(\.*)(?:(.*)\.)?([^.]*)$/.exec(specifier) ?? [];
  return { from: dots + parent || undefined, name, alias: name === local ? undefined : local };
}

/** What separates the statement at `offset` from one that is put next to it. */
const gapAt = (text: string, offset: number): string =>
  startsLine(text, offset) ? `\n${indentAt(text, offset)}` : "; ";

export function insertedBefore(text: string, start: number, lines: string[]): TextEdit {
  return { start, end: start, text: lines.map((line) => line + gapAt(text, start)).join("") };
}

/** A statement without some of its items, and with other statements next to it. Something must be left. */
export function rewritten(module: Module, statement: Import, gone: Item[], added: string[]): TextEdit {
  const { start, end, items } = statement;
  const shifted = items.map((item) => ({ start: item.start - start, end: item.end - start, item }));
  const kept =
    gone.length === items.length
      ? []
      : [withoutItems(textOf(module, statement), shifted, ({ item }) => gone.includes(item))];
  // A comment such as `# noqa` is about each of them.
  const rest = /[ \t]*#.*/y;
  rest.lastIndex = end;
  const comment = startsLine(module.text, start) ? (rest.exec(module.text)?.[0] ?? "") : "";
  return { start, end, text: [...kept, ...added].join(comment + gapAt(module.text, start)) };
}

/** How `to` imports what `item` imports in `from`. */
export function carried(before: Project, after: Project, item: Item, from: string, to: string): Wanted {
  const { name, alias, statement, local } = item;
  const wanted = { from: statement.from?.text, name, alias };
  const origin = before.origin(from, item);
  if (!origin || after.origin(to, item) === origin) return wanted;
  if (!statement.from) return moduleAs(after.spell(to, origin, false), local);
  const submodule = posix.join(origin, name);
  return before.has(submodule) && !before.isPackage(origin)
    ? moduleAs(after.spell(to, submodule, isRelative(statement)), local)
    : { ...wanted, from: after.spell(to, origin, isRelative(statement)) };
}

/** Makes each item what `wantedFor` gives, in the statement's own layout if only its module changes. */
export function redirected(
  module: Module,
  statement: Import,
  wantedFor: (item: Item) => Wanted | undefined,
): TextEdit[] {
  const { from, items } = statement;
  const changes = items.flatMap((item) => {
    const wanted = wantedFor(item);
    return wanted && lineFor(wanted) !== lineFor({ ...item, from: from?.text }) ? [{ item, wanted }] : [];
  });
  const target = changes[0]?.wanted.from;
  if (!changes.length) return [];
  if (changes.every(({ wanted }) => wanted.from === from?.text))
    return changes.map(({ item, wanted }) => ({ start: item.start, end: item.end, text: spelled(wanted) }));
  if (
    from &&
    target &&
    changes.length === items.length &&
    changes.every(({ item, wanted }) => wanted.from === target && spelled(wanted) === spelled(item))
  )
    return [{ start: from.start, end: from.end, text: target }];
  return [
    rewritten(
      module,
      statement,
      changes.map(({ item }) => item),
      linesFor(changes.map(({ wanted }) => wanted)),
    ),
  ];
}

/** Removes the items that `isGone` picks, and an `if TYPE_CHECKING:` that is left empty. */
export async function removeItems(
  project: Project,
  path: string,
  isGone: (item: Item, module: Module) => boolean,
): Promise<void> {
  const module = await project.read(path);
  const statement = itemsOf(module).findLast((item) => isGone(item, module))?.statement;
  if (!statement) return;
  const { text } = module;
  const { items, topLevel, isAloneInBlock } = statement;
  const gone = items.filter((item) => isGone(item, module));
  const isWholeGuard =
    isAloneInBlock &&
    statement.when === "type" &&
    topLevel.end === statement.end &&
    /^if [\w.]+:\s*$/.test(text.slice(topLevel.start, statement.start));
  if (gone.length < items.length) project.edit(module, [rewritten(module, statement, gone, [])]);
  else if (isWholeGuard) project.write(path, withoutStatement(text, topLevel));
  else
    project.write(
      path,
      isAloneInBlock ? replaced(text, statement, "pass") : withoutStatement(text, statement),
    );
  await removeItems(project, path, isGone);
}
