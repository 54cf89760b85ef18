// The statements that move, and the reasons why they may not.
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { lineStart, startsLine } from "../../../syntax/indentation";
import { nextLine } from "../../../refactor/import-edits";
import { firstEffect, isMainGuard, mutates } from "./effects";
import { isDefinition, isImport, isWrite, type Module, rebinds, type Top, textOf, type Use } from "./module";
import { type Project, placeOf } from "./project";

const OWN_MODULE = /^(__(file|name|package|spec|path|doc|loader|all)__|globals)$/;
const FILE_COMMENT = /^#(!|.*coding[:=]|.*(copyright|licen[sc]e)| *(ruff|mypy|pyright|flake8):)/i;

export interface Cargo {
  tops: Top[];
  names: Set<string>;
  /** Its uses of the globals that stay behind. */
  needs: Use[];
}

export function cargoOf(source: Module, names: Set<string>): Cargo {
  const isAttached = ({ type, uses: [first] }: Top): boolean =>
    type === "assignment" &&
    first !== undefined &&
    names.has(first.name) &&
    isWrite(first) &&
    (source.bindings.get(first.name) ?? []).every(isDefinition);
  const tops: Top[] = [];
  for (const [i, top] of source.tops.entries()) {
    const previous = source.tops[i - 1];
    // An attribute's docstring, or `f.flag = 1`, right below.
    const belongsAbove =
      previous &&
      previous === tops.at(-1) &&
      (isAttached(top) || (top.type === "string" && !isDefinition(previous)));
    if (belongsAbove || [...top.binds].some((name) => names.has(name))) tops.push(top);
  }
  const needs = tops.flatMap(({ uses }) => uses).filter(({ isGlobal, name }) => isGlobal && !names.has(name));
  return { tops, names, needs };
}

/** Whole lines, with the comments right above. */
export function linesOf({ text, tops }: Module, top: Top): Range {
  const floor = tops[tops.indexOf(top) - 1]?.end ?? 0;
  let start = lineStart(text, top.start);
  while (start > floor) {
    const above = lineStart(text, start - 1);
    if (above < floor || text[above] !== "#" || (!floor && FILE_COMMENT.test(text.slice(above, start))))
      break;
    start = above;
  }
  return { start, end: nextLine(text, top.end) };
}

function refuseIfNotAlone(source: Module, { tops, names }: Cargo): void {
  for (const top of tops) {
    const place = placeOf(source, top);
    const others = [...top.binds].filter((name) => !names.has(name));
    if (others.length)
      throw new Refusal(`the statement at ${place} also binds ${others.join(", ")}; split it first`);
    const next = source.tops[source.tops.indexOf(top) + 1];
    if (!startsLine(source.text, top.start) || (next && !startsLine(source.text, next.start)))
      throw new Refusal(`${place} holds several statements; give each its own line first`);
  }
}

const lastBinding = ({ tops }: Cargo): Top => tops.findLast(({ binds }) => binds.size) as Top;

/** How a use ties the cargo to the source, if it does. `callsLater`: the source runs its functions on import. */
function tieOf(use: Use, source: Module, cargo: Cargo, callsLater: boolean): string | undefined {
  const { tops, names, needs } = cargo;
  const { name, when, start } = use;
  const rebinding = `rebinds the global ${name}, which the other module would not see; keep that state in an object first`;
  if (tops.includes(use.top)) {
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
  if (when === "load" && names.has(name) && start < lastBinding(cargo).start && isBetween)
    return `uses ${name} between two of its definitions; give them different names first`;
  const onlyDefines = tops.every(isDefinition);
  const isValue = !onlyDefines || !bindings?.every(isDefinition);
  const isRead = needed.some((need) => need.when === "load" && (need.action !== "call" || !onlyDefines));
  const runsLater = when === "load" ? start > (tops[0] as Top).start : when === "call" && callsLater;
  return isRead && isValue && runsLater && mutates(use) && !use.items.length
    ? `changes ${name} after the moved code has read it; reorder those first`
    : undefined;
}

function refuseIfNeedChanges(source: Module, { tops, needs }: Cargo): void {
  const [first] = tops as [Top];
  for (const { name, when } of needs) {
    const bindings = (source.bindings.get(name) ?? []).filter((top) => !isMainGuard(source, top));
    const final = bindings.at(-1);
    const isDeleted = final?.type === "delete_statement";
    // The destination makes such an import for itself.
    if (isDeleted && bindings.slice(0, -1).every(isImport)) continue;
    if (
      final &&
      when !== "doctest" &&
      (isDeleted ||
        (!bindings.every(isImport) && (bindings[0] as Top).start < first.start && final.start > first.start))
    )
      throw new Refusal(
        `${name}, which the moved code uses, is bound again at ${placeOf(source, final)}; give the two different names first`,
      );
    if (!final && source.bindings.has(name) && when !== "doctest")
      throw new Refusal(
        `${name}, which the moved code uses, is only set when ${source.path} runs as a script; pass it in first`,
      );
  }
}

export function refuseIfTied(source: Module, cargo: Cargo): void {
  refuseIfNotAlone(source, cargo);
  const last = lastBinding(cargo);
  const callsLater = source.uses.some(
    ({ name, when, action, start, top }) =>
      when === "load" &&
      action === "call" &&
      start > last.end &&
      !isMainGuard(source, top) &&
      source.bindings.get(name)?.some(isDefinition),
  );
  for (const use of source.uses) {
    const tie = tieOf(use, source, cargo, callsLater);
    if (tie) throw new Refusal(`${placeOf(source, use)} ${tie}`);
  }
  refuseIfNeedChanges(source, cargo);
}

/** Whether the moved code has a side effect. It refuses if that would change places with another. */
export async function keepsEffect(
  project: Project,
  source: Module,
  dest: Module,
  { tops }: Cargo,
): Promise<boolean> {
  const own = await firstEffect(project, source, tops);
  if (!own) return false;
  const last = tops.at(-1) as Top;
  const earlier = source.tops.filter((top) => top.start < last.start && !tops.includes(top));
  for (const [module, others] of [
    [source, earlier],
    [dest, dest.tops],
  ] as const) {
    const other = await firstEffect(project, module, others);
    if (other)
      throw new Refusal(
        `${placeOf(source, own)} has a side effect on import, and would change order with the one at ${placeOf(module, other)}; put it in a function first`,
      );
  }
  return true;
}

/** The cargo with the private helpers that nothing else uses. `isShared` tells those that other files use. */
export async function withHelpers(
  source: Module,
  cargo: Cargo,
  isShared: (name: string) => Promise<boolean>,
): Promise<Cargo> {
  for (const name of new Set(cargo.needs.map((use) => use.name))) {
    const tops = source.bindings.get(name) ?? [];
    const isPlain = (top: Top): boolean =>
      top.binds.size === 1 &&
      (isDefinition(top) || (top.type === "assignment" && !textOf(source, top).includes(";")));
    const isUsedElsewhere = source.uses.some(
      (use) => use.name === name && !cargo.tops.includes(use.top) && !tops.includes(use.top),
    );
    if (
      /^_(?!_)/.test(name) &&
      tops.length &&
      tops.every(isPlain) &&
      !isUsedElsewhere &&
      !source.all?.includes(name) &&
      !(await isShared(name))
    )
      return withHelpers(source, cargoOf(source, new Set([...cargo.names, name])), isShared);
  }
  return cargo;
}
