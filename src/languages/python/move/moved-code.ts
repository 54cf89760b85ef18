// The statements that move, and the reasons why they may not.

import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { pathText, say } from "../../../base/message";
import { nextLine } from "../../../refactor/import-edits";
import { lineStart, startsLine } from "../../../syntax/indentation";
import { firstEffect, isMainGuard, mutates } from "./effects";
import {
  type GlobalUse,
  isDefinition,
  isImport,
  isWrite,
  type Module,
  rebinds,
  type Statement,
  textOf,
} from "./module";
import { type Project, placeOf } from "./project";

const OWN_MODULE = /^(__(file|name|package|spec|path|doc|loader|all)__|globals)$/;
const FILE_COMMENT = /^#(!|.*coding[:=]|.*(copyright|licen[sc]e)| *(ruff|mypy|pyright|flake8):)/i;

export interface MovedCode {
  statements: Statement[];
  names: Set<string>;
  /** Its uses of the globals that stay behind. */
  needs: GlobalUse[];
}

export function movedCodeOf(source: Module, names: Set<string>): MovedCode {
  const isAttached = ({ type, uses: [first] }: Statement): boolean =>
    type === "assignment" &&
    first !== undefined &&
    names.has(first.name) &&
    isWrite(first) &&
    (source.bindings.get(first.name) ?? []).every(isDefinition);
  const statements: Statement[] = [];
  for (const [i, topLevel] of source.statements.entries()) {
    const previous = source.statements[i - 1];
    // An attribute's docstring, or `f.flag = 1`, right below.
    const belongsAbove =
      previous &&
      previous === statements.at(-1) &&
      (isAttached(topLevel) || (topLevel.type === "string" && !isDefinition(previous)));
    if (belongsAbove || [...topLevel.binds].some((name) => names.has(name))) statements.push(topLevel);
  }
  const needs = statements
    .flatMap(({ uses }) => uses)
    .filter(({ isGlobal, name }) => isGlobal && !names.has(name));
  return { statements, names, needs };
}

/** Whole lines, with the comments right above. */
export function linesOf({ text, statements }: Module, topLevel: Statement): Range {
  const floor = statements[statements.indexOf(topLevel) - 1]?.end ?? 0;
  let start = lineStart(text, topLevel.start);
  while (start > floor) {
    const above = lineStart(text, start - 1);
    if (above < floor || text[above] !== "#" || (!floor && FILE_COMMENT.test(text.slice(above, start))))
      break;
    start = above;
  }
  return { start, end: nextLine(text, topLevel.end) };
}

function refuseIfNotAlone(source: Module, { statements, names }: MovedCode): void {
  for (const topLevel of statements) {
    const place = placeOf(source, topLevel);
    const others = [...topLevel.binds].filter((name) => !names.has(name));
    if (others.length)
      throw new Refusal(say`the statement at ${place} also binds ${others.join(", ")}; split it first`);
    const next = source.statements[source.statements.indexOf(topLevel) + 1];
    if (!startsLine(source.text, topLevel.start) || (next && !startsLine(source.text, next.start)))
      throw new Refusal(say`${place} holds several statements; give each its own line first`);
  }
}

const lastBinding = ({ statements }: MovedCode): Statement =>
  statements.findLast(({ binds }) => binds.size) as Statement;

/** How a use ties the moved code to the source, if it does. `callsLater`: the source runs its functions on import. */
function tieOf(use: GlobalUse, source: Module, moving: MovedCode, callsLater: boolean): string | undefined {
  const { statements, names, needs } = moving;
  const { name, when, start } = use;
  const rebinding = `rebinds the global ${name}, which the other module would not see; keep that state in an object first`;
  if (statements.includes(use.topLevel)) {
    if (use.isGlobal && when !== "doctest" && OWN_MODULE.test(name) && !names.has(name))
      return `uses ${name}, which means something else in another module; pass that in first`;
    if (rebinds(use) && !names.has(name)) return rebinding;
    const isDeletion = use.action === "delete" && when === "load" && !use.attributes.length;
    return isDeletion ? `deletes ${name}; remove that line first` : undefined;
  }

  const needed = needs.filter((need) => need.name === name);
  if (rebinds(use) && (names.has(name) || needed.length)) return rebinding;
  const bindings = source.bindings.get(name);
  const isBetween = start > (bindings?.at(0)?.start ?? 0) && start < (bindings?.at(-1)?.start ?? 0);
  if (when === "load" && names.has(name) && start < lastBinding(moving).start && isBetween)
    return `uses ${name} between two of its definitions; give them different names first`;
  const onlyDefines = statements.every(isDefinition);
  const isValue = !onlyDefines || !bindings?.every(isDefinition);
  const isRead = needed.some((need) => need.when === "load" && (need.action !== "call" || !onlyDefines));
  const runsLater =
    when === "load" ? start > (statements[0] as Statement).start : when === "call" && callsLater;
  return isRead && isValue && runsLater && mutates(use) && !use.items.length
    ? `changes ${name} after the moved code has read it; reorder those first`
    : undefined;
}

function refuseIfNeedChanges(source: Module, { statements, needs }: MovedCode): void {
  const [first] = statements as [Statement];
  for (const { name, when } of needs) {
    const bindings = (source.bindings.get(name) ?? []).filter((topLevel) => !isMainGuard(source, topLevel));
    const final = bindings.at(-1);
    const isDeleted = final?.type === "delete_statement";
    // The destination makes such an import for itself.
    if (isDeleted && bindings.slice(0, -1).every(isImport)) continue;
    if (
      final &&
      when !== "doctest" &&
      (isDeleted ||
        (!bindings.every(isImport) &&
          (bindings[0] as Statement).start < first.start &&
          final.start > first.start))
    )
      throw new Refusal(
        say`${name}, which the moved code uses, is bound again at ${placeOf(source, final)}; give the two different names first`,
      );
    if (!final && source.bindings.has(name) && when !== "doctest")
      throw new Refusal(
        say`${name}, which the moved code uses, is only set when ${pathText(source.path)} runs as a script; pass it in first`,
      );
  }
}

export function refuseIfTied(source: Module, moving: MovedCode): void {
  refuseIfNotAlone(source, moving);
  const last = lastBinding(moving);
  const callsLater = source.uses.some(
    ({ name, when, action, start, topLevel }) =>
      when === "load" &&
      action === "call" &&
      start > last.end &&
      !isMainGuard(source, topLevel) &&
      source.bindings.get(name)?.some(isDefinition),
  );
  for (const use of source.uses) {
    const tie = tieOf(use, source, moving, callsLater);
    if (tie) throw new Refusal(say`${placeOf(source, use)} ${tie}`);
  }
  refuseIfNeedChanges(source, moving);
}

/** Whether the moved code has a side effect. It refuses if that would change places with another. */
export async function keepsEffect(
  project: Project,
  source: Module,
  dest: Module,
  { statements }: MovedCode,
): Promise<boolean> {
  const own = await firstEffect(project, source, statements);
  if (!own) return false;
  const last = statements.at(-1) as Statement;
  const earlier = source.statements.filter(
    (topLevel) => topLevel.start < last.start && !statements.includes(topLevel),
  );
  for (const [module, others] of [
    [source, earlier],
    [dest, dest.statements],
  ] as const) {
    const other = await firstEffect(project, module, others);
    if (other)
      throw new Refusal(
        say`${placeOf(source, own)} has a side effect on import, and would change order with the one at ${placeOf(module, other)}; put it in a function first`,
      );
  }
  return true;
}

/** The moved code with the private helpers that nothing else uses. `isShared` tells those that other files use. */
export async function withHelpers(
  source: Module,
  moving: MovedCode,
  isShared: (name: string) => Promise<boolean>,
): Promise<MovedCode> {
  for (const name of new Set(moving.needs.map((use) => use.name))) {
    const statements = source.bindings.get(name) ?? [];
    const isPlain = (topLevel: Statement): boolean =>
      topLevel.binds.size === 1 &&
      (isDefinition(topLevel) || (topLevel.type === "assignment" && !textOf(source, topLevel).includes(";")));
    const isUsedElsewhere = source.uses.some(
      (use) =>
        use.name === name && !moving.statements.includes(use.topLevel) && !statements.includes(use.topLevel),
    );
    if (
      /^_(?!_)/.test(name) &&
      statements.length &&
      statements.every(isPlain) &&
      !isUsedElsewhere &&
      !source.all?.includes(name) &&
      !(await isShared(name))
    )
      return withHelpers(source, movedCodeOf(source, new Set([...moving.names, name])), isShared);
  }
  return moving;
}

/** The source's own names that the moved code reads while it loads, and those that they read in turn. */
export function neededToLoad(source: Module, moving: MovedCode): string[] {
  const needed = moving.needs
    .filter(({ name, when }) => when === "load" && source.bindings.get(name)?.some((each) => !isImport(each)))
    .map(({ name }) => name);
  if (!needed.length) return [];
  const larger = movedCodeOf(source, new Set([...moving.names, ...needed]));
  return [...new Set(needed), ...neededToLoad(source, larger)];
}
