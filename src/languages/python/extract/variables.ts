// Which variables go into the new Python function, which come out, and which cannot be copied at all.

import { Refusal } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import type { Syntax } from "../../../syntax/tree";
import type { Access } from "./accesses";
import { accessesIn, declaredAs, declares, parametersOf } from "./accesses";
import { Flow, INSIDE, OUTSIDE, originOf, RETURNED, type State, UNBOUND } from "./flow";
import { isWatched, type Lifetimes } from "./lifetimes";

export interface Variables {
  inputs: string[];
  outputs: string[];
  globals: string[];
  nonlocals: string[];
  /** The new function must be a closure, since a copy of some variable would not do. */
  isNested: boolean;
  /** Some path reaches the end of the range. */
  completes: boolean;
  /** The uses in the whole scope. */
  uses: Access[];
}

const binds = ({ kind }: Access): boolean => kind !== "read";
const isLoop = ({ type }: Syntax): boolean => /^(for|while)_statement$/.test(type);

/** Whether a variable of an outer function has its one value before `inner` exists. Undefined for a global. */
function isSettled(
  name: string,
  inner: Syntax,
  outers: { node: Syntax; uses: Access[] }[],
): boolean | undefined {
  for (const { node: outer, uses } of outers) {
    if (
      outer
        .get("type_parameters")
        ?.all()
        .some(({ text }) => text === name)
    )
      return false;
    if (outer.type === "class_definition" || !declares(outer, name)) continue;
    const [write, ...more] = uses.filter((use) => use.name === name && binds(use));
    if (parametersOf(outer).some(({ text }) => text === name)) return !write;
    const block = write?.node.closest("block");
    return !more.length && block?.parent === outer && (write as Access).node.end < inner.start;
  }
  return undefined;
}

function refuseIfSpeltTwoWays(uses: Access[]): void {
  const variant = uses.find(
    ({ name }) =>
      name !== name.normalize("NFKC") && uses.some((other) => other.name === name.normalize("NFKC")),
  );
  if (variant)
    throw new Refusal(
      `Python reads ${variant.name} as ${variant.name.normalize("NFKC")}; spell them alike first`,
    );
}

/** The uses of one name in the scope: all, those in the range, and the rest. */
interface Name {
  name: string;
  own: Access[];
  inside: Access[];
  outside: Access[];
  isWritten: boolean;
}

/** The range in its scope, and how values flow through it. */
interface Setting {
  first: Syntax;
  last: Syntax;
  /** The outermost loop around the range. */
  loop: Syntax | undefined;
  isModule: boolean;
  /** Code may reach any variable without naming it. */
  isInspected: boolean;
  lifetimes: Lifetimes;
  /** The flow through the range by itself, and its state at the end. */
  alone: Flow;
  exit: State;
  /** The flow through the whole scope. */
  whole: Flow;
}

function settingOf(statements: Syntax[], scope: Syntax, names: string[], lifetimes: Lifetimes): Setting {
  const [first, last] = [statements[0], statements.at(-1)] as [Syntax, Syntax];
  const isModule = scope.type === "module";
  const body = scope.get("body") ?? scope;
  const alone = new Flow(statements, new Set(names), lifetimes);
  const exit = alone.run(statements, new Map(names.map((name) => [name, OUTSIDE])));
  const whole = new Flow(statements, new Set(names), lifetimes);
  whole.run(body.children, new Map(parametersOf(scope).map(({ text }) => [text, OUTSIDE])));
  const loop = first
    .path()
    .slice(1)
    .findLast((node) => isLoop(node) && node.start >= body.start);
  const isInspected = isModule || /\b(locals\(\)|vars\(\)|(?<!\.)(eval|exec)\()/.test(body.text);
  return { first, last, loop, isModule, isInspected, lifetimes, alone, exit, whole };
}

function isSharedWithClosure(
  { own, inside, outside, isWritten }: Name,
  { first, last, loop, isModule }: Setting,
): boolean {
  const isLater = ({ node }: Access): boolean => node.start >= (loop?.start ?? last.end);
  const isEarlier = ({ node }: Access): boolean => node.start < (loop?.end ?? first.start);
  const isCaptured = inside.some(({ isDeferred }) => isDeferred);
  return (
    (outside.length > 0 && own.some((use) => use.isDeferred && binds(use))) ||
    (isCaptured && (isModule || own.some((use) => binds(use) && isLater(use)))) ||
    (isWritten && outside.some((use) => use.isDeferred && isEarlier(use)))
  );
}

/** How a local variable is copied in and out, or why a copy would not do. */
function passageOf(variable: Name, setting: Setting): { isInput: boolean; isOutput: boolean } | string {
  const { name, own, inside, isWritten } = variable;
  const { isModule, isInspected, lifetimes, alone, exit, whole } = setting;
  const [before, after] = [originOf(whole.entry, name), originOf(exit, name)];
  const isRead = Boolean((alone.seenInside.get(name) ?? 0) & OUTSIDE);
  const later = (whole.seenOutside.get(name) ?? 0) | (isRead ? before : 0);
  const isMortal = isWritten && own.some((use) => isWatched(use, lifetimes));
  const isKept = isInspected || isMortal;
  const isOutput = isWritten && Boolean(later & RETURNED || (isKept && after & RETURNED));
  const mayPassThrough = isOutput && Boolean(after & OUTSIDE);
  // A read that can only fail does so in the new function too.
  const isFresh = before === UNBOUND && isWritten && !isModule && !mayPassThrough;
  const isInput = (isRead || mayPassThrough) && !isFresh;
  const isDefinition = inside.some((use) => binds(use) && /_definition$/.test(use.node.parent?.type ?? ""));

  if (isSharedWithClosure(variable, setting))
    return "is shared with a closure, which would see another variable";
  if (later & INSIDE) return "is set in the range and read after an exception, which would lose it";
  if (isMortal && before & ~UNBOUND)
    return "holds an object that the range frees, which a copy would keep alive";
  if (isModule && isDefinition) return "would get another qualified name";
  if (after & UNBOUND && (isOutput || before & ~UNBOUND)) return "is deleted in the range";
  if (isInput && before & UNBOUND) return "may be unbound where it would be passed";
  return { isInput, isOutput };
}

/** The names that the range uses, in the order of their first use there. */
function namesIn(statements: Syntax[], uses: Access[]): Name[] {
  const [first, last] = [statements[0], statements.at(-1)] as [Syntax, Syntax];
  const isInRange = ({ node }: Access): boolean => node.start >= first.start && node.end <= last.end;
  const byName = groupBy(uses, ({ name }) => name);
  return [...groupBy(uses.filter(isInRange), ({ name }) => name)].map(([name, inside]) => {
    const own = byName.get(name) as Access[];
    return {
      name,
      own,
      inside,
      outside: own.filter((use) => !isInRange(use)),
      isWritten: inside.some(binds),
    };
  });
}

/** `scope` is the function that holds the statements, or the module. */
export function variablesOf(statements: Syntax[], scope: Syntax, lifetimes: Lifetimes): Variables {
  const body = scope.get("body") ?? scope;
  const uses = accessesIn(body);
  refuseIfSpeltTwoWays(uses);
  const variables = namesIn(statements, uses);
  const names = variables.map(({ name }) => name);
  const setting = settingOf(statements, scope, names, lifetimes);
  const { isModule } = setting;
  const parameters = parametersOf(scope).map(({ text }) => text);
  const locals = new Set(names.filter((name) => isModule || declares(scope, name)));
  const globals = isModule ? [] : declaredAs("global", [body]);
  const outers = [scope, ...scope.path().slice(1)]
    .filter(({ type }) => /^(function|class)_definition$/.test(type))
    .map((node) => ({ node, uses: node.type === "class_definition" ? [] : accessesIn(node.get("body")) }));

  const found: Variables = {
    inputs: [],
    outputs: [],
    globals: [],
    nonlocals: [],
    isNested: false,
    completes: setting.exit !== undefined,
    uses,
  };
  const share = ({ name, inside, outside, isWritten }: Name, why: string): void => {
    found.isNested = !isModule;
    if (!isWritten) return;
    const isBound =
      !locals.has(name) || parameters.includes(name) || outside.some((use) => binds(use) && !use.isDeferred);
    const isAnnotated = inside.some((use) => binds(use) && (use.node.parent as Syntax).get("type"));
    if (isAnnotated || !(isModule || isBound)) throw new Refusal(`${name} ${why}; change the range`);
    found[isModule ? "globals" : "nonlocals"].push(name);
  };
  for (const variable of variables) {
    const { name, isWritten } = variable;
    if (globals.includes(name)) {
      if (isWritten || outers.length > 1) found.globals.push(name);
    } else if (!locals.has(name)) {
      const settled = isSettled(name, scope, outers);
      if (settled === false || isWritten) share(variable, "belongs to an outer function");
      else if (settled) found.inputs.push(name);
    } else if (isWritten || !isModule) {
      const passage = passageOf(variable, setting);
      if (typeof passage === "string") share(variable, passage);
      else {
        if (passage.isInput) found.inputs.push(name);
        if (passage.isOutput) found.outputs.push(name);
      }
    }
  }
  const rank = (name: string): number =>
    parameters.includes(name) ? parameters.indexOf(name) : parameters.length;
  found.inputs.sort((a, b) => rank(a) - rank(b));
  return found;
}
