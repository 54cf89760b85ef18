// Moves a top-level declaration. Its private helpers go along only where it cannot move without them.

import * as ts from "typescript/ast";
import type { FileChange } from "../../../base/change-set";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, lineEndingOf } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import type { Wording } from "../../../base/message";
import { pathText, say } from "../../../base/message";
import type { Changes } from "../../../refactor/changes";
import type { SymbolMove } from "../../../refactor/moving";
import { cycleWarning, mustReexport } from "../../../refactor/moving";
import { selectIn, withFileIn } from "../../../refactor/select";
import { JAVASCRIPT } from "../file-names";
import { markTypeImports, needsTypeImports } from "../imports/type-imports";
import { outlineFor } from "../outline";
import { parsedFile } from "../project/parsed-file";
import { programsOf } from "../project/programs";
import { componentLinks } from "./components";
import { editDestination } from "./destination";
import { Style } from "./draft";
import { exportsOf, wholeExportOf } from "./exports";
import { orderImports } from "./import-order";
import { redirectImporters } from "./importers";
import { newCycle, refuseIfLoadBreaks } from "./load-order";
import { placeOf, refuseIfBoundToFile, refuseIfBoundToFolder, refuseIfUnspellable } from "./location";
import { type Module, Modules } from "./modules";
import { Move } from "./move";
import { namesOf, referencesIn } from "./references";
import { editSource } from "./source";

/** `start` with its overloads and merged declarations, and the declarations that `takes` picks among those it uses. */
function gathered(source: Module, start: ts.Node[], takes: (name: string) => boolean): ts.Node[] {
  const found = new Set(start);
  for (const statement of found) {
    const used = referencesIn(statement).map(({ name }) => name);
    for (const name of [...namesOf(statement), ...used.filter(takes)])
      for (const each of source.declarations.get(name) ?? []) found.add(each);
  }
  return source.statements.filter((each) => found.has(each));
}

function refuseIfUnfit({ source, dest, to, statements, references }: Move): void {
  if (!source.isCommonJs && !source.file.externalModuleIndicator)
    throw new Refusal(
      say`${pathText(source.path)} is a script whose names are global; make it a module first`,
    );
  if (JAVASCRIPT.test(source.path) !== JAVASCRIPT.test(to))
    throw new Refusal(
      say`only one of ${pathText(source.path)} and ${pathText(to)} is TypeScript; give both the same kind of extension`,
    );
  const isCommonJs = /\.[cm]js$/.test(to)
    ? to.endsWith(".cjs")
    : dest?.exports.length || dest?.loadings.length
      ? dest.isCommonJs
      : source.isCommonJs;
  if (isCommonJs !== source.isCommonJs)
    throw new Refusal(
      say`only one of ${pathText(source.path)} and ${pathText(to)} is CommonJS; choose a file of the same kind`,
    );
  refuseIfUnspellable(source.path, to);
  refuseIfBoundToFolder(source, statements, to);
  refuseIfBoundToFile(source, statements, to);
  const own = references.find(
    ({ name, node }) =>
      source.isCommonJs &&
      /^(module|exports)$/.test(name) &&
      !statements.some((each) => each.getStart() === node.getStart()),
  );
  if (own)
    throw new Refusal(
      say`${own.name} at ${placeOf(source, own.node)} would mean another module in ${pathText(to)}; use the names directly first`,
    );
}

interface Plan extends Changes {
  /** The modules afterwards. */
  after: Modules;
  cycle?: string[];
}

async function planned(context: Context, move: Move, importers: Module[], component?: string): Promise<Plan> {
  const { source, to, modules, warnings } = move;
  const original = context.workspace;
  refuseIfUnfit(move);
  if (move.dest) move.dest.isCommonJs = source.isCommonJs;
  const reason = redirectImporters(move, importers, component);
  const exported = move.exports.map(({ name, local }) => (name === "*" ? local : name)).join(", ");
  if (reason && !move.mayReexport) throw mustReexport(source.path, exported, reason);
  if (reason) warnings.push(say`${pathText(source.path)} still exports ${exported}, because ${reason}`);
  const created = editDestination(move, editSource(move, Boolean(reason)));

  const texts = new Map([...move.drafts].map(([path, draft]) => [path, draft.render()]));
  if (created !== undefined) texts.set(to, created);
  const rest = texts.get(source.path) as string;
  // Without an import or an export, its names would become global.
  if (!source.isCommonJs && !/^\s*(import|export)\b|; *export\b/m.test(rest))
    texts.set(
      source.path,
      `${rest.trimEnd()}\n\nexport {}${move.draftOf(source).style.semicolon}\n`.trimStart(),
    );
  const files = new Map<string, FileChange>();
  for (const [path, text] of texts) {
    const edits = original.exists(path) && editsBetween(original.text(path), text);
    if (!edits) files.set(path, { create: text.replace(/\r?\n/g, lineEndingOf(source.file.text)) });
    else if (edits.length) files.set(path, { edits });
  }
  const workspace = original.with({ files });
  const after = new Modules(await programsOf({ ...context, workspace }, [source.path, to]));
  await refuseIfLoadBreaks(modules, after, source.path, to);
  return { files, warnings, after, cycle: await newCycle(modules, after, [source.path, to]) };
}

/** The text with one statement for each declarator of `statement`. */
function split(source: Module, statement: ts.VariableStatement): string {
  const { text } = source.file;
  const declarators = [...statement.declarationList.declarations];
  const keywords = text.slice(statement.getStart(), declarators[0]?.pos);
  const edits = declarators.slice(1).map((each, i) => {
    const [start, end] = [(declarators[i] as ts.Node).end, each.getStart()];
    const comments = text.slice(start, end).replace(",", "").trimEnd();
    return { start, end, text: `${new Style(source).semicolon}${comments}\n${keywords} ` };
  });
  return applyEdits(text, edits);
}

/** The declarations that only `moving` needs, directly or through each other. */
function ownHelpers(source: Module, moving: ts.Node[]): Set<string> {
  const isPrivate = (name: string): boolean => !source.exports.some(({ local }) => local === name);
  const all = gathered(source, moving, isPrivate);
  const shared = gathered(
    source,
    source.statements.filter((each) => !all.includes(each)),
    (name) => !moving.flatMap(namesOf).includes(name),
  );
  return new Set(all.filter((each) => !shared.includes(each)).flatMap(namesOf));
}

/** Private helpers go along where the move is not safe without them, or would make a cycle. */
async function bestPlan(
  moveOf: (takes: (name: string) => boolean) => Move,
  plan: (move: Move) => Promise<Plan>,
): Promise<Plan> {
  const alone = moveOf(() => false);
  const { source } = alone;
  const withHelpers = async (takes: (name: string) => boolean, why: Wording): Promise<Plan | undefined> => {
    const together = moveOf(takes);
    const helpers = [...together.names].filter((each) => !alone.names.has(each));
    if (!helpers.length) return undefined;
    together.warnings.push(say`${helpers.join(", ")} moved too, ${why}`);
    return plan(together).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  };
  const first = await plan(alone).catch(async (refusal) => {
    const isPrivate = (name: string): boolean => !source.exports.some(({ local }) => local === name);
    const why = say`because importing from ${pathText(source.path)} is not safe here`;
    return (refusal instanceof Refusal && (await withHelpers(isPrivate, why))) || Promise.reject(refusal);
  });
  const own = ownHelpers(source, alone.statements);
  const isEnough = moveOf((name) => own.has(name)).references.every(
    ({ name }) =>
      own.has(name) || alone.names.has(name) || !source.declarations.has(name) || alone.isType(name),
  );
  const second =
    first.cycle && isEnough
      ? await withHelpers((name) => own.has(name), "to avoid an import cycle")
      : undefined;
  return second && !second.cycle ? second : first;
}

export async function moveSymbols(context: Context, request: SymbolMove): Promise<Changes> {
  const { from, selectors, to, mayReexport } = request;
  const { workspace } = context;
  const selected = await withFileIn(outlineFor(from), workspace, from, (file) =>
    selectors
      .map((selector) => selectIn(file, from, selector))
      .map((each) => ({ ...each, isNested: !file.symbols.includes(each.symbol) })),
  );
  await parsedFile(context, from);
  if (workspace.exists(to)) await parsedFile(context, to);
  const modules = new Modules(await programsOf(context, [from, to]));
  await modules.load([from, to]);
  const source = modules.loaded.get(from) as Module;
  const names = selected.map(({ symbol }) => symbol.name.replace(/^(module\.)?exports\./, ""));
  const statements = selected.map(({ symbol, description, isNested }, i) => {
    const name = names[i] as string;
    const statement = source.statements.find(
      (each) =>
        each.end > symbol.start &&
        each.pos < symbol.end &&
        (namesOf(each).includes(name) ||
          exportsOf(each).some((one) => one.name === name && !one.item && !one.local)),
    );
    if (!statement || isNested || wholeExportOf(statement) || source.imports.has(name))
      throw new Refusal(
        say`${description} is not a top-level declaration; move what holds it, or declare it by itself first`,
      );
    return statement;
  });
  const joint = statements
    .filter(ts.isVariableStatement)
    .find(({ declarationList }) => declarationList.declarations.length > 1);
  if (joint) {
    const text = split(source, joint);
    const apart = workspace.with({
      files: new Map([[from, { edits: editsBetween(source.file.text, text) }]]),
    });
    // The lines below the statement are now further down.
    const added = new Lines(text).count - new Lines(source.file.text).count;
    const shifted = selectors.map((selector, i) => {
      const { pos } = statements[i] as ts.Node;
      return pos === joint.pos
        ? (names[i] as string)
        : selector.replace(/(?<=@)\d+$/, (line) => String(Number(line) + (pos > joint.pos ? added : 0)));
    });
    const moved = await moveSymbols({ ...context, workspace: apart }, { ...request, selectors: shifted });
    moved.files.set(from, { edits: editsBetween(source.file.text, apart.with(moved).text(from)) });
    return moved;
  }

  const importers = await modules.importersOf(from);
  const component = (await componentLinks(source, new Set([from])))[0]?.path;
  const { packages } = modules.programs;
  await modules.load(
    (await workspace.files()).filter(
      (path) => packages.folderOf(path) === packages.folderOf(from) && packages.isEntryPoint(path),
    ),
  );
  const {
    files,
    warnings = [],
    after,
    cycle,
  } = await bestPlan(
    (takes) => new Move(modules, source, gathered(source, statements, takes), to, mayReexport),
    (move) => planned(context, move, importers, component),
  );
  await orderImports(modules, files, async () => after);
  if (needsTypeImports(modules.programs, from)) await markTypeImports(context, files);
  return { files, warnings: cycle ? [...warnings, cycleWarning(cycle)] : warnings };
}
