// Where the destination gets each name that the moved code uses.
import { Refusal } from "../../../base/errors";
import { modulePath } from "../../../toolchains/python/layout";
import type { Cargo } from "./cargo";
import { builtins } from "./effects";
import { carried, lineFor, type Wanted } from "./import-text";
import { type Item, isImport, isStar, itemsOf, type Module, type Top, textOf, type Use } from "./module";
import { type Project, placeOf } from "./project";

export interface Need {
  wanted: Wanted;
  uses: Use[];
  origin: "source" | "project" | "outside";
  isTypeOnly: boolean;
}

export interface Ends {
  before: Project;
  after: Project;
  source: Module;
  dest: Module;
  isRelative: boolean;
}

/** A `try` or `if` that only chooses between imports, and may be copied. */
const choosesImports = (module: Module, top: Top): boolean =>
  /^(try|if)_statement$/.test(top.type) &&
  top.imports.length > 0 &&
  !/^\s*(async def|def|class) /m.test(textOf(module, top)) &&
  top.uses.every(
    ({ action, attributes }) => action === "read" || (action === "assign" && !attributes.length),
  );

/** Of `import a.b` and `import a.c`, the ones that the uses reach. */
function reached(items: Item[], uses: Use[]): Item[] {
  const plain = items.filter(({ statement, alias }) => !statement.from && !alias);
  if (plain.length < items.length) return items.slice(-1);
  const fitting = (use: Use): Item[] =>
    plain.filter(({ name }) =>
      `${[use.name, ...use.attributes.map((each) => each.name)].join(".")}.`.startsWith(`${name}.`),
    );
  return [...new Set(uses.flatMap((use) => (fitting(use).length ? fitting(use) : plain)))];
}

/** Gives the imports that the destination lacks, and the blocks of imports to copy. It refuses a clash. */
export async function needsOf(ends: Ends, cargo: Cargo): Promise<{ needs: Need[]; blocks: Top[] }> {
  const { before, after, source, dest } = ends;
  const [sourceKey, destKey] = [modulePath(source.path), modulePath(dest.path)];
  const needs: Need[] = [];
  const blocks: Top[] = [];
  const clash = (name: string, at: { start: number }): Refusal =>
    new Refusal(
      `${name} means something else at ${placeOf(dest, at)} than in ${source.path}; rename one of them first`,
    );
  const identity = (path: string, wanted: Wanted): string => {
    const specifier = wanted.from ?? (wanted.alias ? wanted.name : (wanted.name.split(".")[0] as string));
    return `${after.resolve(path, specifier) ?? specifier}${wanted.from ? `/${wanted.name}` : ""}`;
  };
  /** The imports by which the destination has the name already, in one of the meanings given. */
  const held = async (name: string, meanings: string[]): Promise<Item[]> => {
    const star = dest.bindings.has(name) ? undefined : await before.starGiving(dest, name);
    const items = star
      ? [{ ...star, name }]
      : itemsOf(dest).filter((item) => item.local === name && item.statement.isGlobal);
    const rival =
      items.find(
        (item) => !meanings.includes(identity(dest.path, { ...item, from: item.statement.from?.text })),
      ) ??
      (items.length
        ? undefined
        : (dest.bindings.get(name)?.[0] ??
          (meanings.length
            ? dest.uses.find((use) => use.name === name && use.when !== "doctest")
            : undefined)));
    if (rival) throw clash(name, rival);
    return items;
  };
  for (const name of cargo.names) await held(name, [`${sourceKey}/${name}`]);

  const pending = [...cargo.needs];
  const done = new Set<string>();
  for (const { name } of pending) {
    if (done.has(name)) continue;
    done.add(name);
    const uses = pending.filter((use) => use.name === name);
    const tops = (source.bindings.get(name) ?? []).filter(({ type }) => type !== "delete_statement");
    const star = tops.length ? undefined : await before.starGiving(source, name);
    const items = star
      ? [{ ...star, name, local: name }]
      : itemsOf(source).filter((item) => item.local === name && item.statement.isGlobal);
    const isTypeOnly =
      items.length > 0 &&
      items.every(({ statement }) => statement.when === "type") &&
      !/^else\b/m.test(tops.map((top) => textOf(source, top)).join("\n"));
    const [block] = tops;
    let wanted: Wanted[] = [{ from: after.spell(dest.path, sourceKey, ends.isRelative), name }];
    if (!tops.length && !star && !before.has(`${sourceKey}/${name}`)) {
      if (uses.every(({ when }) => when === "doctest")) continue;
      await held(name, []);
      const stars = itemsOf(source).filter((item) => isStar(item) && !before.origin(source.path, item));
      if (!builtins.has(name) || stars.length)
        for (const { statement } of stars)
          needs.push({
            wanted: { from: statement.from?.text, name: "*" },
            uses,
            origin: "outside",
            isTypeOnly: false,
          });
      continue;
    }
    if (items.length && (isTypeOnly || tops.every(isImport)))
      wanted = reached(items, uses).map((item) => carried(before, after, item, source.path, dest.path));
    else if (block && tops.length === 1 && choosesImports(source, block)) {
      if (blocks.includes(block) || dest.text.includes(textOf(source, block))) continue;
      for (const each of block.binds)
        if (dest.bindings.has(each)) throw clash(each, dest.bindings.get(each)?.[0] as Top);
      blocks.push(block);
      pending.push(...block.uses.filter((use) => !block.binds.has(use.name)));
      continue;
    }
    for (const each of wanted) {
      const origin = after.resolve(dest.path, each.from ?? each.name);
      if (each.from && origin === destKey && !after.has(`${origin}/${each.name}`)) {
        if (each.alias && each.alias !== each.name)
          throw new Refusal(
            `${source.path} imports ${each.name} from ${dest.path} as ${name}; drop that alias first`,
          );
        continue;
      }
      const present = await held(name, [identity(dest.path, each), `${sourceKey}/${name}`]);
      if (
        present.some(
          (item) =>
            (isTypeOnly || item.statement.when !== "type") && (each.from || lineFor(item) === lineFor(each)),
        )
      )
        continue;
      needs.push({
        wanted: each,
        uses,
        isTypeOnly,
        origin: origin === sourceKey ? "source" : origin ? "project" : "outside",
      });
    }
  }
  return { needs, blocks: blocks.sort((a, b) => a.start - b.start) };
}
