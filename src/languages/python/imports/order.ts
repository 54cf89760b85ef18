// Sorts a Python file's imports, but for those whose place matters.

import { applyEdits, lineEndingOf } from "../../../base/edits";
import { groupBy } from "../../../base/maps";
import { canSwap, type Load } from "../../../semantics/load-graph";
import { indentAt, startsLine } from "../../../syntax/indentation";
import { type Import, type Item, isStar, type Module } from "../move/module";
import { readModule } from "../move/read-module";

/** With the blank line that isort puts after the block above, and the comments between the two. */
const STAND_IN =
  /(^\r?\n)?((?:^[ \t]*#.*\r?\n)*?[ \t]*)(?:# isort: split\s+)?import __in_place_(\d+)__ {2}# isort: skip/gm;

const keyOf = ({ statement, name, alias }: Item): string =>
  `${statement.from?.text} ${name} ${alias ?? name}`;

/** The items of each run of statements that isort may sort as one. */
function runsOf({ text, imports }: Module): Item[][] {
  let run = 0;
  const runOf = (statement: Import, previous: Import | undefined): number => {
    const between = text.slice(previous?.end, statement.start).replace(/#.*/g, "");
    const goesOn =
      previous &&
      /^[\s;]*$/.test(between) &&
      indentAt(text, previous.start) === indentAt(text, statement.start);
    return goesOn ? run : ++run;
  };
  const numbered = imports.flatMap((statement, i) => {
    const number = runOf(statement, imports[i - 1]);
    return statement.items.map((item) => ({ item, number }));
  });
  return [...groupBy(numbered, ({ number }) => number).values()].map((group) =>
    group.map(({ item }) => item),
  );
}

/** `sort` runs isort. */
export async function sortedSafely(
  path: string,
  text: string,
  loadOf: (item: Item) => Load,
  isModule: (item: Item) => boolean,
  sort: (text: string) => Promise<string>,
): Promise<string> {
  const sorted = await sort(text);
  if (sorted === text) return text;
  const mustFollow = (a: Item, b: Item): boolean => {
    if (keyOf(a) === keyOf(b) || a.statement.from?.text === "__future__") return false;
    const isOneSource = a.statement.from && a.statement.from.text === b.statement.from?.text;
    // The later of two bindings wins, but `import a.b` and `import a.c` bind the same package.
    if (a.local === b.local && [a, b].some((each) => each.statement.from || each.alias)) return true;
    if (isOneSource && !(isModule(a) && isModule(b))) return false;
    return isStar(a) || isStar(b) || !canSwap(loadOf(a), loadOf(b));
  };
  const [before, after] = [runsOf(await readModule(path, text)), runsOf(await readModule(path, sorted))];
  const pinned = new Set<Import>();
  for (const [i, run] of before.entries()) {
    const places = new Map((after[i] ?? []).map((item, place) => [keyOf(item), place]));
    const pairs = run.flatMap((a, at) =>
      run.slice(at + 1).flatMap((b) => (mustFollow(a, b) ? [[a, b] as const] : [])),
    );
    if (pairs.every(([a, b]) => (places.get(keyOf(a)) ?? 0) < (places.get(keyOf(b)) ?? 0))) continue;
    // One statement that stays in its place keeps the order of every pair that it is in.
    const weight = (item: Item): number => Number(isStar(item) || loadOf(item).acting.length > 0);
    for (const [a, b] of pairs) pinned.add((weight(b) > weight(a) ? b : a).statement);
  }
  if (!pinned.size) return sorted;
  const statements = [...pinned];
  const edits = statements.map(({ start, end }, i) => {
    const split = startsLine(text, start)
      ? `# isort: split${lineEndingOf(text)}${indentAt(text, start)}`
      : "";
    return { start, end, text: `${split}import __in_place_${i}__  # isort: skip` };
  });
  const restored = (_: string, blank: string | undefined, above: string, i: string): string => {
    const { start, end } = statements[Number(i)] as Import;
    const wasSetApart = /(^|\n)\r?\n$/.test(text.slice(0, start - above.length).slice(-3));
    return ((wasSetApart && blank) || "") + above + text.slice(start, end);
  };
  return (await sort(applyEdits(text, edits))).replace(STAND_IN, restored);
}
