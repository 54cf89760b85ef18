// `cfg` predicates, and the stretches of a file that they apply to.
import { holds, type Range } from "../../../base/lines";
import { endOfAttributes, endOfElement, endOfGroup, type Lexed } from "../lexical";

/** An atom is spelt as `rustc --print=cfg` does: `unix`, or `feature="std"`. */
export type Condition = string | { operator: string; operands: Condition[] };
/** Undefined where the atom can go either way. */
export type Judge = (atom: string) => boolean | undefined;

export interface Region extends Range {
  condition: Condition;
  /** It is a `compile_error!`, so the project does not support these settings. */
  isGuard?: boolean;
}

export const PLATFORM_ATOM: RegExp = /^(windows$|unix$|target_)/;
const MAX_ATOMS = 12;
const TOKEN = /\s*(?:(\w+)\s*\(|(\))|,|\w+(?:\s*=\s*"[^"]*")?)/y;
const ATTRIBUTE = /#\s*(!?)\s*\[(?:\s*cfg(_attr)?\s*\()?/g;
/** Attributes that cannot keep code from compiling. */
const HARMLESS =
  /^(ignore|should_panic|allow|warn|expect|inline|cold|must_use|doc|track_caller|coverage|rustfmt|clippy)$/;

export const all = (...operands: Condition[]): Condition => ({ operator: "all", operands });
export const any = (...operands: Condition[]): Condition => ({ operator: "any", operands });
export const not = (operand: Condition): Condition => ({ operator: "not", operands: [operand] });
export const featureOf = (atom: string): string | undefined => /^feature="(.*)"$/.exec(atom)?.[1];

export function atomsOf(condition: Condition): string[] {
  return typeof condition === "string" ? [condition] : [...new Set(condition.operands.flatMap(atomsOf))];
}

export function conditionAt(code: string, offset: number): Condition | undefined {
  const open: { operator: string; operands: Condition[] }[] = [];
  TOKEN.lastIndex = offset;
  for (let token = TOKEN.exec(code); token; token = TOKEN.exec(code)) {
    const [whole, operator, close] = token;
    if (operator) open.push({ operator, operands: [] });
    if (operator || whole.trim() === ",") continue;
    const atom = whole.replace(/\s/g, "");
    const condition = close ? open.pop() : atom === "true" ? all() : /^false$/i.test(atom) ? any() : atom;
    if (!condition || !open.length) return condition;
    open.at(-1)?.operands.push(condition);
  }
  return undefined;
}

export function canBe(wanted: boolean, condition: Condition, judge: Judge): boolean {
  if (typeof condition === "string") return (judge(condition) ?? wanted) === wanted;
  const { operator, operands } = condition;
  if (operator === "not") return operands.every((operand) => canBe(!wanted, operand, judge));
  const fits = (operand: Condition): boolean => canBe(wanted, operand, judge);
  return (operator === "all") === wanted ? operands.every(fits) : operands.some(fits);
}

/** Whether `conclusion` holds wherever `premise` does, whatever their atoms mean. False if there are too many to try. */
export function implies(premise: Condition, conclusion: Condition): boolean {
  const exception = all(premise, not(conclusion));
  const atoms = atomsOf(exception);
  if (atoms.length > MAX_ATOMS) return false;
  for (let bits = 0; bits < 2 ** atoms.length; bits++)
    if (canBe(true, exception, (atom) => ((bits >> atoms.indexOf(atom)) & 1) === 1)) return false;
  return true;
}

/** What must all hold. Atoms of our own are left out. */
function conjunctsOf(condition: Condition): Condition[] {
  if (typeof condition === "string") return condition.startsWith("$") ? [] : [condition];
  const { operator, operands } = condition;
  return operator === "all" || (operator === "any" && operands.length === 1)
    ? operands.flatMap(conjunctsOf)
    : [condition];
}

export function describeCondition(condition: Condition): string {
  const parts = conjunctsOf(condition).map((part) =>
    typeof part === "string" ? part : `${part.operator}(${part.operands.map(describeCondition).join(", ")})`,
  );
  const distinct = [...new Set(parts)];
  return distinct.length === 1 ? `${distinct}` : `all(${distinct.join(", ")})`;
}

/** Of several branches, the first whose condition holds is taken. */
function firstOf(branches: Region[]): Region[] {
  return branches.map((branch, index) => ({
    ...branch,
    condition: all(branch.condition, ...branches.slice(0, index).map(({ condition }) => not(condition))),
  }));
}

/** The branches of `cfg_if!`, from the `if` at `start`. */
function ifBranches({ code, bare }: Lexed, start: number): Region[] {
  const head = /\s*(?:else\s*)?(if\s*#\s*\[\s*cfg\s*\(|(?<=else\s*)(?=\{))/y;
  const branches: Region[] = [];
  for (head.lastIndex = start; ; ) {
    const match = head.exec(bare);
    if (!match || (branches.length && !match[0].includes("else"))) return firstOf(branches);
    const condition = match[1] ? conditionAt(code, head.lastIndex) : all();
    if (!condition) return [];
    const body = bare.indexOf("{", head.lastIndex);
    head.lastIndex = endOfGroup(bare, body);
    branches.push({ start: body + 1, end: head.lastIndex - 1, condition });
  }
}

/** The arms of `cfg_select!`, whose first is at `start`. */
function selectArms({ code, bare }: Lexed, start: number): Region[] {
  const head = /[\s,]*([^{};]*?)=>/y;
  const arms: Region[] = [];
  head.lastIndex = start;
  for (let match = head.exec(bare); match; match = head.exec(bare)) {
    const condition = match[1]?.trim() === "_" ? all() : conditionAt(code, match.index);
    if (!condition) return [];
    arms.push({ start: head.lastIndex, end: endOfElement(bare, head.lastIndex), condition });
    head.lastIndex = (arms.at(-1) as Region).end;
  }
  return firstOf(arms);
}

function isHarmless(bare: string, start: number): boolean {
  let flat = bare.slice(start, endOfGroup(bare, start, 1) - 1);
  for (let open = flat.indexOf("("); open >= 0; open = flat.indexOf("("))
    flat = flat.slice(0, open) + flat.slice(endOfGroup(flat, open));
  const attributes = flat.split(",").slice(1);
  return attributes.every((attribute) => HARMLESS.test(/\w+/.exec(attribute)?.[0] ?? "doc"));
}

/** They may nest. */
export function regionsIn(lexed: Lexed): Region[] {
  const { code, bare } = lexed;
  const regions: Region[] = [];
  let run = { start: 0, end: 0 };
  for (const { index, 0: opening, 1: isInner, 2: isAttribute } of bare.matchAll(ATTRIBUTE)) {
    if (index >= run.end) run = { start: index, end: endOfAttributes(bare, index) };
    const condition = opening.endsWith("(") ? conditionAt(code, index + opening.length) : undefined;
    if (!condition) continue;
    const keyword = /(\belse\s+)?\bif\s*$/.exec(bare.slice(Math.max(0, index - 40), index));
    if (keyword) {
      if (!keyword[1]) regions.push(...ifBranches(lexed, index - keyword[0].length));
    } else if (isAttribute) {
      if (!isHarmless(bare, index + opening.length))
        regions.push({ start: index, end: endOfGroup(bare, index), condition });
    } else if (isInner) regions.push({ start: index, end: endOfGroup(bare, index, 1), condition });
    else regions.push({ start: run.start, end: endOfElement(bare, index), condition });
  }
  for (const { index, 0: opening } of bare.matchAll(/\bcfg_select!\s*[({]/g))
    regions.push(...selectArms(lexed, index + opening.length));
  for (const region of regions) {
    const body = bare.slice(endOfAttributes(bare, region.start), region.end);
    region.isGuard = /^[\s{:]*(\w+::)?compile_error!/.test(body);
  }
  return regions;
}

export function conditionsAt(regions: Region[], offset: number): Condition[] {
  return regions.flatMap((region) => (holds(region, offset) ? region.condition : []));
}
