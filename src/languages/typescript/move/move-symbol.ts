// Moves a top-level declaration. Its private helpers go along only where it cannot move without them.

import * as ts from "typescript/ast";
import type { FileChange } from "../../../base/change-set";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, lineEndingOf } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import type { Changes } from "../../../refactor/changes";
import type { Mover } from "../../../refactor/moving";
import { selectIn, withFileIn } from "../../../refactor/select";
import { JAVASCRIPT } from "../file-names";
import { parsedFile } from "../imports/fix-imports";
import { outlineFor } from "../outline";
import { programsOf } from "../project/programs";
import { componentLinks } from "./components";
import { editDestination } from "./destination";
import { Style } from "./draft";
import { exportsOf, wholeExportOf } from "./exports";
import { redirectImporters } from "./importers";
import { refuseIfLoadBreaks } from "./load-order";
import { placeOf, refuseIfBoundToFile, refuseIfBoundToFolder, refuseIfUnspellable } from "./location";
import { type Module, Modules } from "./modules";
import { Move } from "./move";
import { namesOf, referencesIn } from "./references";
import { editSource } from "./source";

/** `start` with its overloads and merged declarations, and the declarations that `takes` picks among those it uses. */
function gathered(source: Module, start: ts.Node, takes: (name: string) => boolean): ts.Node[] {
  const found = new Set([start]);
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

async function planned(
  context: Context,
  move: Move,
  importers: Module[],
  component?: string,
): Promise<Changes> {
  const { source, to, modules, warnings } = move;
  const original = context.workspace;
  refuseIfUnfit(move);
  if (move.dest) move.dest.isCommonJs = source.isCommonJs;
  const reason =
    redirectImporters(move, importers) ??
    (move.exports.length && component ? say`${pathText(component)} imports it` : undefined);
  if (reason)
    warnings.push(
      say`${pathText(source.path)} still exports ${move.exports.map(({ name, local }) => (name === "*" ? local : name)).join(", ")}, because ${reason}`,
    );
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
  await refuseIfLoadBreaks(
    modules,
    new Modules(await programsOf({ ...context, workspace }, [source.path, to])),
    source.path,
    to,
  );
  return { files, warnings };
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

export async function moveSymbol(
  context: Context,
  from: string,
  selector: string,
  to: string,
): ReturnType<Mover["moveSymbol"]> {
  const { workspace } = context;
  const { symbol, description, isNested } = await withFileIn(outlineFor(from), workspace, from, (file) => {
    const selected = selectIn(file, from, selector);
    return { ...selected, isNested: !file.symbols.includes(selected.symbol) };
  });
  await parsedFile(context, from);
  if (workspace.exists(to)) await parsedFile(context, to);
  const modules = new Modules(await programsOf(context, [from, to]));
  await modules.load([from, to]);
  const source = modules.loaded.get(from) as Module;
  const name = symbol.name.replace(/^(module\.)?exports\./, "");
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

  if (ts.isVariableStatement(statement) && statement.declarationList.declarations.length > 1) {
    const edits = editsBetween(source.file.text, split(source, statement));
    const apart = workspace.with({ files: new Map([[from, { edits }]]) });
    const moved = await moveSymbol({ ...context, workspace: apart }, from, name, to);
    moved.files.set(from, { edits: editsBetween(source.file.text, apart.with(moved).text(from)) });
    return moved;
  }

  const importers = await modules.importersOf(from);
  const component = (await componentLinks(source))[0]?.path;
  const { packages } = modules.programs;
  await modules.load(
    (await workspace.files()).filter(
      (path) => packages.folderOf(path) === packages.folderOf(from) && packages.isEntryPoint(path),
    ),
  );
  const moveOf = (takes: (name: string) => boolean): Move =>
    new Move(modules, source, gathered(source, statement, takes), to);
  const alone = moveOf(() => false);
  try {
    return await planned(context, alone, importers, component);
  } catch (refusal) {
    const together = moveOf((helper) => !source.exports.some(({ local }) => local === helper));
    const helpers = [...together.names].filter((each) => !alone.names.has(each));
    if (!(refusal instanceof Refusal) || !helpers.length) throw refusal;
    together.warnings.push(
      say`${helpers.join(", ")} moved too, because importing from ${pathText(from)} is not safe here`,
    );
    return planned(context, together, importers, component).catch((error) => {
      throw error instanceof Refusal ? refusal : error;
    });
  }
}
