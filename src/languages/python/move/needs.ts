// Where the destination gets each name that the moved code uses.

import { Refusal } from "../../../base/errors";
import { append, groupBy } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { modulePath } from "../file-names";
import { isMainGuard } from "./effects";
import { carried, lineFor, type Wanted } from "./import-text";
import {
  type GlobalUse,
  type Item,
  isImport,
  isStar,
  itemsOf,
  type Module,
  type Statement,
  textOf,
} from "./module";
import type { MovedCode } from "./moved-code";
import { type Project, placeOf } from "./project";

export interface Need {
  wanted: Wanted;
  uses: GlobalUse[];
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
const choosesImports = (module: Module, topLevel: Statement): boolean =>
  /^(try|if)_statement$/.test(topLevel.type) &&
  topLevel.imports.length > 0 &&
  !/^\s*(async def|def|class) /m.test(textOf(module, topLevel)) &&
  topLevel.uses.every(
    ({ action, attributes }) => action === "read" || (action === "assign" && !attributes.length),
  );

/** Of `import a.b` and `import a.c`, the ones that the uses reach. */
function reached(items: Item[], uses: GlobalUse[]): Item[] {
  const plain = items.filter(({ statement, alias }) => !statement.from && !alias);
  if (plain.length < items.length) return items.slice(-1);
  const fitting = (use: GlobalUse): Item[] =>
    plain.filter(({ name }) =>
      `${[use.name, ...use.attributes.map((each) => each.name)].join(".")}.`.startsWith(`${name}.`),
    );
  return [...new Set(uses.flatMap((use) => (fitting(use).length ? fitting(use) : plain)))];
}

function clash({ source, dest }: Ends, name: string, at: { start: number }): Refusal {
  return new Refusal(
    say`${name} means something else at ${placeOf(dest, at)} than in ${pathText(source.path)}; rename one of them first`,
  );
}

/** What an import in the destination stands for, however it is spelled. */
function meaningOf({ after, dest }: Ends, { from, name, alias }: Wanted): string {
  const specifier = from ?? (alias ? name : (name.split(".")[0] as string));
  return `${after.resolve(dest.path, specifier) ?? specifier}${from ? `/${name}` : ""}`;
}

/** The imports, with `*` too, that give a module one of its global names. */
async function importsOf(project: Project, module: Module, name: string): Promise<Item[]> {
  const isBound = module.bindings.get(name)?.some(({ type }) => type !== "delete_statement");
  const star = isBound ? undefined : await project.starGiving(module, name);
  if (star) return [{ ...star, name, local: name }];
  return itemsOf(module).filter(
    ({ local, statement }) =>
      local === name && statement.isGlobal && !isMainGuard(module, statement.topLevel),
  );
}

/** The imports by which the destination has the name already. It refuses any meaning but those given. */
async function heldAs(ends: Ends, name: string, meanings: string[]): Promise<Item[]> {
  const { before, dest } = ends;
  const items = await importsOf(before, dest, name);
  const isCaptured = (use: GlobalUse): boolean =>
    meanings.length > 0 && use.name === name && use.when !== "doctest";
  const rival = items.length
    ? items.find((item) => !meanings.includes(meaningOf(ends, { ...item, from: item.statement.from?.text })))
    : (dest.bindings.get(name)?.[0] ?? dest.uses.find(isCaptured));
  if (rival) throw clash(ends, name, rival);
  return items;
}

/** A name that the source does not bind is a builtin, or comes with an `import *` from outside the project. */
async function needsOfUnbound(ends: Ends, name: string, uses: GlobalUse[]): Promise<Need[]> {
  const { before, source } = ends;
  if (uses.every(({ when }) => when === "doctest")) return [];
  await heldAs(ends, name, []);
  return itemsOf(source)
    .filter((item) => isStar(item) && !before.origin(source.path, item))
    .map(({ statement }) => ({
      wanted: { from: statement.from?.text, name: "*" },
      uses,
      origin: "outside",
      isTypeOnly: false,
    }));
}

/** Undefined if the destination defines or imports it already. */
async function lacking(ends: Ends, name: string, need: Omit<Need, "origin">): Promise<Need | undefined> {
  const { after, source, dest } = ends;
  const { wanted, isTypeOnly } = need;
  const [sourceKey, origin] = [modulePath(source.path), after.resolve(dest.path, wanted.from ?? wanted.name)];
  if (wanted.from && origin === modulePath(dest.path) && !after.has(`${origin}/${wanted.name}`)) {
    if (!wanted.alias || wanted.alias === wanted.name) return undefined;
    throw new Refusal(
      say`${pathText(source.path)} imports ${wanted.name} from ${pathText(dest.path)} as ${name}; drop that alias first`,
    );
  }
  const serves = (item: Item): boolean =>
    (isTypeOnly || item.statement.when !== "type") &&
    (Boolean(wanted.from) || lineFor(item) === lineFor(wanted));
  if ((await heldAs(ends, name, [meaningOf(ends, wanted), `${sourceKey}/${name}`])).some(serves))
    return undefined;
  return { ...need, origin: origin === sourceKey ? "source" : origin ? "project" : "outside" };
}

/** The imports that the destination lacks for one name, or else the block to copy that chooses its import. */
async function supplyOf(ends: Ends, name: string, uses: GlobalUse[]): Promise<Need[] | Statement> {
  const { before, after, source, dest } = ends;
  const key = modulePath(source.path);
  const statements = (source.bindings.get(name) ?? []).filter(
    (each) => each.type !== "delete_statement" && !isMainGuard(source, each),
  );
  const items = await importsOf(before, source, name);
  if (!statements.length && !items.length && !before.has(`${key}/${name}`))
    return needsOfUnbound(ends, name, uses);
  const isTypeOnly =
    items.length > 0 &&
    items.every(({ statement }) => statement.when === "type") &&
    !statements.some((topLevel) => /^else\b/m.test(textOf(source, topLevel)));
  const isCarried = items.length > 0 && (isTypeOnly || statements.every(isImport));
  const [block, second] = statements;
  if (!isCarried && block && !second && choosesImports(source, block)) return block;
  const all = isCarried
    ? reached(items, uses).map((item) => carried(before, after, item, source.path, dest.path))
    : [{ from: after.spell(dest.path, key, ends.isRelative), name }];
  const needs = await Promise.all(all.map((wanted) => lacking(ends, name, { wanted, uses, isTypeOnly })));
  return needs.filter((need) => need !== undefined);
}

/** Gives the imports that the destination lacks, and the blocks of imports to copy. It refuses a clash. */
export async function needsOf(
  ends: Ends,
  moving: MovedCode,
): Promise<{ needs: Need[]; blocks: Statement[] }> {
  const { source, dest } = ends;
  for (const name of moving.names) await heldAs(ends, name, [`${modulePath(source.path)}/${name}`]);
  const needs: Need[] = [];
  const blocks: Statement[] = [];
  const pending = groupBy(moving.needs, ({ name }) => name);
  for (const [name, uses] of pending) {
    const supply = await supplyOf(ends, name, uses);
    if (Array.isArray(supply)) needs.push(...supply);
    else if (!blocks.includes(supply) && !dest.text.includes(textOf(source, supply))) {
      for (const each of supply.binds) {
        const rival = dest.bindings.get(each)?.[0];
        if (rival) throw clash(ends, each, rival);
      }
      blocks.push(supply);
      for (const use of supply.uses) if (!supply.binds.has(use.name)) append(pending, use.name, use);
    }
  }
  return { needs, blocks: blocks.sort((a, b) => a.start - b.start) };
}
