// Writes the source and the destination, with their imports of each other in one of several places.

import type { Context } from "../../../base/context";
import { applyEdits, editedRange, lineEndingOf, type TextEdit } from "../../../base/edits";
import { append } from "../../../base/maps";
import { withLines } from "../../../refactor/import-edits";
import { startsLine, usualUnit } from "../../../syntax/indentation";
import { modulePath } from "../file-names";
import { addImport } from "../imports/edit-imports";
import { withoutListed } from "../imports/export-list";
import { isMainGuard } from "./effects";
import {
  carried,
  insertedBefore,
  lineFor,
  linesFor,
  redirected,
  removeItems,
  type Wanted,
} from "./import-text";
import { type GlobalUse, type Item, isImport, itemsOf, type Module, type Statement, textOf } from "./module";
import { linesOf, type MovedCode } from "./moved-code";
import { type Ends, type Need, needsOf } from "./needs";
import type { Project } from "./project";

export interface Arrangement {
  /** Which of its imports the moved code makes inside its functions. */
  defers: Need["origin"][];
  /** Where the source imports the name. */
  back: "topLevel" | "in place" | "functions";
}

const canDefer = (module: Module, uses: GlobalUse[]): boolean =>
  uses.every(
    ({ when, bodyStart }) =>
      when === "type" || (when === "call" && bodyStart !== undefined && startsLine(module.text, bodyStart)),
  );

function importsInFunctions({ text }: Module, needs: Pick<Need, "wanted" | "uses">[]): TextEdit[] {
  const byFunction = new Map<number, Wanted[]>();
  for (const { wanted, uses } of needs)
    for (const start of new Set(
      uses.flatMap(({ when, bodyStart }) => (when === "call" ? (bodyStart ?? []) : [])),
    ))
      append(byFunction, start, wanted);
  return [...byFunction].map(([start, wanted]) => insertedBefore(text, start, wanted.map(lineFor)));
}

/** Puts `code` between two stretches of top-level code, or joins them if it is empty. */
function between(above: string, code: string, below: string): string {
  const pieces = [above.trimEnd(), code.trimEnd(), below.replace(/^\s*\n/, "").trimEnd()].filter(Boolean);
  return pieces.length ? `${pieces.join("\n\n\n")}\n` : "";
}

/** Of the blank lines above and below, the longer run stays. */
function without(text: string, start: number, end: number): string {
  const [above, below] = [text.slice(0, start), text.slice(end)];
  const [up, down] = [
    above.slice(above.trimEnd().length).replace(/^.*\r?\n/, ""),
    /^(\s*\n)?/.exec(below)?.[0] ?? "",
  ];
  const [head, tail] = [above.slice(0, above.length - up.length), below.slice(down.length)];
  return head + (head && tail ? (up.length > down.length ? up : down) : "") + tail;
}

async function importAtTop(
  context: Context,
  project: Project,
  path: string,
  { from, name, alias }: Wanted,
): Promise<void> {
  const request = from ? { module: from, names: [{ name, alias }] } : { module: name, alias, names: [] };
  project.write(path, await addImport({ ...context, workspace: project.workspace }, path, request));
}

async function insertBelowImports(project: Project, path: string, code: string): Promise<void> {
  const module = await project.read(path);
  const firstCode = module.statements.find(
    (topLevel) =>
      !isImport(topLevel) &&
      topLevel.type !== "string" &&
      !/^__\w+__\s*[=:]/.test(textOf(module, topLevel)) &&
      !topLevel.imports.some(({ isGlobal }) => isGlobal),
  );
  const at = firstCode ? linesOf(module, firstCode).start : module.text.length;
  const above = module.text.slice(0, at).trimEnd();
  project.write(path, between(`${above}${above && "\n\n"}${code}`, "", module.text.slice(at)));
}

async function importForTypes(
  context: Context,
  project: Project,
  path: string,
  wanted: Wanted[],
): Promise<void> {
  if (!wanted.length) return;
  const module = await project.read(path);
  const guard = module.imports.find(
    ({ when, isGlobal, start }) => when === "type" && isGlobal && startsLine(module.text, start),
  );
  if (guard) return project.edit(module, [insertedBefore(module.text, guard.start, wanted.map(lineFor))]);
  if (!module.bindings.has("TYPE_CHECKING"))
    await importAtTop(context, project, path, { from: "typing", name: "TYPE_CHECKING" });
  const indent = usualUnit(module.text) ?? "    ";
  await insertBelowImports(
    project,
    path,
    ["if TYPE_CHECKING:", ...wanted.map((each) => indent + lineFor(each))].join("\n"),
  );
}

/** The moved statements, with the blank lines that they had between them. */
function movedCode(source: Module, statements: Statement[], copyOf: (topLevel: Statement) => string): string {
  const gapAbove = (topLevel: Statement, previous: Statement): string => {
    const gap = source.text.slice(linesOf(source, previous).end, linesOf(source, topLevel).start);
    return gap.trim() ? "\n\n\n" : `\n${gap}`;
  };
  return statements
    .map((topLevel, i) => (i ? gapAbove(topLevel, statements[i - 1] as Statement) : "") + copyOf(topLevel))
    .join("");
}

/** It goes at the end, or above the first statement that runs with it. */
async function insertCode(project: Project, path: string, code: string, names: Set<string>): Promise<void> {
  const dest = await project.read(path);
  const firstUser = dest.statements.find(
    (topLevel) =>
      isMainGuard(dest, topLevel) ||
      topLevel.uses.some(({ name, when }) => when === "load" && names.has(name)),
  );
  const at = firstUser ? linesOf(dest, firstUser).start : dest.text.length;
  project.write(path, between(dest.text.slice(0, at), code, dest.text.slice(at)));
}

/** Gives the names that the moved code now imports inside its functions. */
export async function writeDestination(
  context: Context,
  ends: Ends,
  moving: MovedCode,
  { defers }: Arrangement,
): Promise<string[]> {
  const { before, after, source } = ends;
  const { path } = ends.dest;
  const { needs, blocks } = await needsOf(ends, moving);
  const deferred = needs.filter(
    ({ origin, uses, isTypeOnly }) => !isTypeOnly && defers.includes(origin) && canDefer(source, uses),
  );
  const edits = [
    ...importsInFunctions(source, deferred),
    ...[...moving.statements, ...blocks]
      .flatMap(({ imports }) => imports)
      .flatMap((statement) =>
        redirected(source, statement, (item) => carried(before, after, item, source.path, path)),
      ),
  ];
  const copyOf = (topLevel: Statement): string =>
    editedRange(source.text, linesOf(source, topLevel), edits).trimEnd();
  await insertCode(after, path, movedCode(source, moving.statements, copyOf), moving.names);

  const postpones = itemsOf(source).some(
    ({ name, statement }) => statement.from?.text === "__future__" && name === "annotations",
  );
  if (postpones && (!ends.dest.text || moving.statements.some(({ hasAnnotations }) => hasAnnotations)))
    await importAtTop(context, after, path, { from: "__future__", name: "annotations" });
  for (const { wanted } of needs.filter((need) => !need.isTypeOnly && !deferred.includes(need))) {
    const isForTypes = ({ local, statement }: Item): boolean =>
      statement.when === "type" && statement.isGlobal && local === (wanted.alias ?? wanted.name);
    await removeItems(after, path, isForTypes);
    await importAtTop(context, after, path, wanted);
  }
  for (const block of blocks) await insertBelowImports(after, path, copyOf(block));
  const forTypes = needs.filter(
    (need) => need.isTypeOnly || (deferred.includes(need) && need.uses.some(({ when }) => when === "type")),
  );
  await importForTypes(
    context,
    after,
    path,
    forTypes.map(({ wanted }) => wanted),
  );
  if (!ends.dest.text && lineEndingOf(source.text) === "\r\n") {
    const text = after.workspace.text(path).replace(/\r?\n/g, "\r\n");
    after.workspace = after.workspace.withStates([[path, { bytes: Buffer.from(text) }]]);
  }
  return deferred
    .filter(({ uses }) => uses.some(({ when }) => when === "call"))
    .map(({ wanted }) => wanted.alias ?? wanted.name);
}

/** Gives the names that the source imports, or undefined if it cannot import them in that place. */
export async function writeSource(
  context: Context,
  ends: Ends,
  moving: MovedCode,
  names: string[],
  exported: Set<string>,
  { back }: Arrangement,
): Promise<string[] | undefined> {
  const { after, source, dest } = ends;
  const { path } = source;
  const needs = names.flatMap((name) => {
    const uses = source.uses.filter(
      (use) => use.name === name && use.isGlobal && !moving.statements.includes(use.topLevel),
    );
    if (!uses.length && !exported.has(name)) return [];
    // `x as x` is how linters and checkers tell a re-export from an unused import.
    const alias = uses.length || source.all?.includes(name) ? undefined : name;
    return { uses, wanted: { from: after.spell(path, modulePath(dest.path), ends.isRelative), name, alias } };
  });
  const defers = !exported.size && needs.every(({ uses }) => canDefer(source, uses));
  if (back !== "topLevel" && (!needs.length || (back === "functions" && !defers))) return undefined;
  const inFunctions = back === "functions" ? importsInFunctions(source, needs) : [];
  let text = source.text;
  for (const topLevel of source.statements.toReversed()) {
    const { start, end } = moving.statements.includes(topLevel) ? linesOf(source, topLevel) : topLevel;
    const here = needs.filter(
      ({ wanted }) => back === "in place" && source.bindings.get(wanted.name)?.at(-1) === topLevel,
    );
    if (!moving.statements.includes(topLevel)) {
      const own = inFunctions.filter((edit) => edit.start >= start && edit.start < end);
      if (own.length) text = applyEdits(text, own);
    } else if (here.length)
      text = withLines(
        text.slice(0, start) + text.slice(end),
        start,
        `${linesFor(here.map(({ wanted }) => wanted))}  # noqa: E402\n`,
      );
    else text = without(text, start, end);
  }
  after.write(
    path,
    withoutListed(text, (name) => names.includes(name) && !exported.has(name)),
  );
  for (const { wanted } of back === "topLevel" ? needs : []) await importAtTop(context, after, path, wanted);
  const forTypes = needs.filter(
    ({ uses }) => back === "functions" && uses.some(({ when }) => when === "type"),
  );
  await importForTypes(
    context,
    after,
    path,
    forTypes.map(({ wanted }) => wanted),
  );
  return needs.map(({ wanted }) => wanted.name);
}
