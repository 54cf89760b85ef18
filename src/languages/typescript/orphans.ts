// What the compiler tells about the imports and helpers that a deletion leaves without a use.

import type { Context } from "../../base/context";
import { groupBy, remembered } from "../../base/maps";
import type { Workspace } from "../../base/workspace";
import type { Helper } from "../../refactor/deleting";
import { replaced, withoutItems, withoutStatement } from "../../refactor/import-edits";
import { type Binding, type Loading, loadingsOf } from "./imports/bound-names";
import { bindingsIn, without } from "./imports/edit-imports";
import { bareLoading, loadsOf } from "./imports/loads";
import { diagnosticsOf, unusedAmong } from "./imports/unused";
import { hasEffect } from "./move/effects";
import { holds, Modules } from "./move/modules";
import { parsedFile } from "./project/parsed-file";
import { type Programs, programsOf } from "./project/programs";

async function unusedNames(context: Context, path: string): Promise<string[]> {
  const { project, file } = await parsedFile(context, path);
  const isUnused = unusedAmong(await diagnosticsOf(project, file));
  return loadingsOf(file)
    .flatMap(bindingsIn)
    .filter(isUnused)
    .map(({ local }) => local);
}

export async function rejectsUnusedImports(context: Context, path: string): Promise<boolean> {
  const { units } = await programsOf(context, [path]);
  return units.some(({ checks, config }) => checks.has(path) && config?.parsed.options.noUnusedLocals);
}

export async function withoutOrphanedImports(
  context: Context,
  path: string,
  before: Workspace,
): Promise<string> {
  const unused = await unusedNames(context, path);
  const old = unused.length ? await unusedNames({ ...context, workspace: before }, path) : [];
  const isGone = ({ local }: Binding): boolean => unused.includes(local) && !old.includes(local);
  const { programs, file } = await parsedFile(context, path);
  const loadings = loadingsOf(file).filter((each) => bindingsIn(each).some(isGone));
  if (!loadings.length) return file.text;
  const needed = (await loadsOf(programs, path)).needed((each) => bindingsIn(each).every(isGone));
  const starts = new Set([...needed.keys()].map(({ start }) => start));
  let { text } = file;
  for (const [statement, group] of [...groupBy(loadings, (each) => each.statement.start)].reverse()) {
    const [{ statement: range, siblings = [] }] = group as [Loading];
    const going = group.filter((each) => !starts.has(each.start));
    const whole = going.filter((each) => bindingsIn(each).every(isGone));
    if (siblings.length < 2)
      text = going[0]
        ? without(text, going[0], isGone)
        : replaced(text, range, bareLoading(text.slice(statement, range.end)));
    else if (whole.length === siblings.length) text = withoutStatement(text, range);
    else text = withoutItems(text, siblings, ({ start }) => whole.some((each) => each.start === start));
  }
  return text;
}

const loaded = new WeakMap<Programs, Modules>();

export async function mustStay(context: Context, { name, isMethod, file, start }: Helper): Promise<boolean> {
  if (file.names.has("eval")) return true;
  if (isMethod) return /^\s*@/m.test(file.text.slice(start, name.start));
  const programs = await programsOf(context, [file.path]);
  const modules = remembered(loaded, programs, () => new Modules(programs));
  await modules.load([file.path]);
  const module = modules.loaded.get(file.path);
  const statement = module?.statements.find((each) => holds(each, name));
  // A `require` goes as an import does.
  return !module || !statement || module.imports.has(name.text) || hasEffect(module, statement);
}
