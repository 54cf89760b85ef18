// What a move takes out of the source file, and what that file imports and exports afterwards.

import * as ts from "typescript/ast";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { replaced, withItems } from "../../../refactor/import-edits";
import { indentAt, startsLine } from "../../../syntax/indentation";
import { rangeOf } from "../imports/bound-names";
import { newBlock } from "../imports/new-imports";
import type { Draft, Wanted } from "./draft";
import { hasEffect, refuseIfReordered } from "./effects";
import { type Export, wholeExportOf } from "./exports";
import { placeOf } from "./location";
import { holds, type Module } from "./modules";
import type { Move } from "./move";
import { isAssigned, type Reference, referencesIn } from "./references";

const FILE_COMMENT =
  /@(license|file|fileoverview|module|typedef|import|jsx\w*|ts-(no)?check)\b|copyright|SPDX|<reference|eslint-disable\s|#(end)?region/i;

/** The statement, with the comments right above it and the one after it. */
export function extentOf({ file }: Module, statement: ts.Node): Range {
  const { text } = file;
  let start = statement.getStart();
  for (const { pos, end } of (ts.getLeadingCommentRanges(text, statement.pos) ?? []).toReversed()) {
    const isDoc = text.startsWith("/**", pos) && statement.pos > 0 && start === statement.getStart();
    if (FILE_COMMENT.test(text.slice(pos, end)) || (!isDoc && /\n\s*\n/.test(text.slice(end, start)))) break;
    start = pos;
  }
  const { end } = rangeOf(statement);
  return { start, end: ts.getTrailingCommentRanges(text, end)?.at(-1)?.end ?? end };
}

/** Where `export` goes: after any decorators. */
export function exportOffset(statement: ts.Node): number {
  const end = [...((statement as ts.ClassDeclaration).modifiers ?? [])].findLast(ts.isDecorator)?.end;
  return end ? ts.skipTrivia(statement.getSourceFile().text, end) : statement.getStart();
}

/** Adds names to what a CommonJS file exports. */
export function addCommonJsExports(draft: Draft, names: string[]): void {
  const { module, style } = draft;
  const whole = module.statements.map(wholeExportOf).findLast(Boolean);
  if (!names.length) return;
  if (whole && ts.isObjectLiteralExpression(whole)) {
    const items = [...whole.properties].map(rangeOf);
    if (items.length) draft.step(whole.getStart() + 0.5, (text) => withItems(text, items, names));
    else draft.replace(rangeOf(whole), style.braced(names));
    return;
  }
  if (whole)
    throw new Refusal(
      say`${placeOf(module, whole)} exports one value, so ${names.join(", ")} cannot be exported beside it; export an object first`,
    );
  const lines = module.exports.length
    ? names.map((name) => `exports.${name} = ${name}${style.semicolon}\n`)
    : [`\nmodule.exports = ${style.braced(names)}${style.semicolon}\n`];
  draft.step(Number.MAX_SAFE_INTEGER, (text) => `${text.trimEnd()}\n${lines.join("")}`);
}

function refuseIfAssignedAcross(move: Move, staying: Reference[]): void {
  const { source, names, references } = move;
  const foreign = [
    ...staying.filter(({ name }) => names.has(name)),
    ...references.filter(({ name }) => !names.has(name) && source.declarations.has(name)),
  ];
  // `require` copies the value, so there the owner's assignments are lost too.
  const shared = new Set(foreign.map(({ name }) => name));
  const watched = source.isCommonJs
    ? [...staying, ...references].filter(({ name }) => shared.has(name))
    : foreign;
  const write = watched.find(({ node }) => isAssigned(node));
  if (write)
    throw new Refusal(
      say`${write.name} is assigned at ${placeOf(source, write.node)} and would be shared by two files, which an import cannot do; put it behind functions first`,
    );
}

/** Takes `gone` out of the file's export lists. CommonJS gets `added` in their place. */
function withdraw(draft: Draft, gone: Export[], added: string[]): void {
  let left = added;
  for (const [statement, group] of groupBy(gone, (each) => each.statement)) {
    const [{ item }, ...others] = group as [Export, ...Export[]];
    const whole = wholeExportOf(statement);
    if (whole && item && left.length) {
      const list = left.join(
        startsLine(draft.module.file.text, item.getStart())
          ? `,\n${indentAt(draft.module.file.text, item.getStart())}`
          : ", ",
      );
      draft.step(statement.getStart() - 0.01, (text) => replaced(text, rangeOf(item), list));
      if (others.length) draft.unexport(others);
      left = [];
    } else if (whole && ts.isObjectLiteralExpression(whole) && whole.properties.length === group.length)
      draft.replace(rangeOf(whole), "{}");
    else draft.unexport(group);
  }
  addCommonJsExports(draft, left);
}

/** Exports the declarations that stay and that the moved code uses. Gives the destination's imports of them. */
function shareHelpers(move: Move, draft: Draft, gone: Export[]): Wanted[] {
  const { source, names, references } = move;
  const used = references.filter(({ name }) => !names.has(name) && source.declarations.has(name));
  const uses = groupBy(used, ({ name }) => name);
  const specifier = move.specifier(move.dest ?? source, move.to, source.path);
  const exportOf = (name: string): Export | undefined =>
    source.exports.find((each) => each.local === name && !each.specifier);
  const hidden = [...uses.keys()].filter((name) => !exportOf(name));
  if (hidden.length && move.isPublic(source))
    throw new Refusal(
      say`exporting ${hidden.join(", ")} from ${pathText(source.path)} would add to its package's API; move that first`,
    );
  withdraw(draft, gone, source.isCommonJs ? hidden : []);
  if (!source.isCommonJs)
    for (const statement of new Set(hidden.flatMap((name) => source.declarations.get(name) ?? [])))
      draft.insert(exportOffset(statement), "export ");
  if (hidden.length)
    move.warnings.push(
      say`${pathText(source.path)} now exports ${hidden.join(", ")}, which the moved code uses`,
    );
  return [...uses].map(([local, each]) => ({
    specifier,
    local,
    imported: exportOf(local)?.name ?? local,
    isType: move.importsAsType(move.dest ?? source, each),
  }));
}

/** Takes the statements out. What the source passes on from the destination stands in their place. */
function cutOut(move: Move, passedOn: Wanted[], specifier: string): void {
  const { source, statements } = move;
  const draft = move.draftOf(source);
  const { style } = draft;
  const forwards = source.isCommonJs
    ? passedOn.map(
        ({ local }) =>
          `module.exports.${local} = require(${style.quoted(specifier)}).${local}${style.semicolon}`,
      )
    : style.lines("export", passedOn);
  for (const statement of statements) {
    const extent = extentOf(source, statement);
    const range = {
      ...extent,
      start: Math.max(extent.start, Math.min(newBlock(source.file).start, statement.getStart())),
    };
    if (forwards.length && statement === statements[0]) draft.replace(range, forwards.join("\n"));
    else draft.remove(range);
  }
}

export interface Shared {
  /** The destination's imports from the source. */
  helpers: Wanted[];
  /** The moved names that other files use. */
  needed: Set<string>;
}

export function editSource(move: Move, keepsExports: boolean): Shared {
  const { source, statements, names } = move;
  const draft = move.draftOf(source);
  const specifier = move.specifier(source, source.path, move.to);
  const own = move.exports.filter(({ statement }) => statements.includes(statement));
  const gone = keepsExports ? [] : move.exports.filter((each) => !own.includes(each));
  const withdrawn = gone.map(({ item, statement }) => item ?? statement);
  const staying = move.staying
    .flatMap(referencesIn)
    .filter(({ node }) => !withdrawn.some((each) => holds(each, node)));
  refuseIfAssignedAcross(move, staying);
  const helpers = shareHelpers(move, draft, gone);

  const passedOn = keepsExports ? own.map((each) => move.passedOn(each, specifier)) : [];
  cutOut(move, passedOn, specifier);
  for (const local of names) {
    const uses = staying.filter(({ name }) => name === local);
    if (uses.length)
      draft.wanted.push({
        specifier,
        local,
        imported: move.exportedAs(local),
        isType: move.importsAsType(source, uses),
      });
  }
  const [left, taken] = [staying, move.references].map((each) => new Set(each.map(({ name }) => name)));
  for (const [name, { binding }] of source.imports)
    if (taken?.has(name) && !left?.has(name)) draft.dropped.add(binding);

  const loadsDest =
    passedOn.some(({ isType }) => !isType) || staying.some(({ name, isType }) => names.has(name) && !isType);
  const acts = statements.some((each) => hasEffect(source, each));
  if (acts && !loadsDest) draft.bareImports.push(specifier);
  refuseIfReordered(source, statements, loadsDest || acts);
  const exported = move.exports.flatMap(({ local }) => local ?? []);
  return { helpers, needed: new Set([...exported, ...draft.wanted.map(({ local }) => local)]) };
}
