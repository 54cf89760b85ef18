// Which variables go into the new Python function, which come out, and which cannot be copied at all.

import { Refusal } from "../../base/errors";
import type { Node } from "../../languages/language";
import { field } from "../../languages/rules";
import { ancestorsOf } from "../../syntax/nodes";
import { Flow, INSIDE, OUTSIDE, originOf, RETURNED, UNBOUND } from "./python-flow";
import { declaredAs, localsOf, parametersOf, type Use, usesIn } from "./python-names";
import { type Habits, isWatched } from "./python-project";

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
  uses: Use[];
}

const binds = ({ kind }: Use): boolean => kind !== "read";
const isLoop = ({ type }: Node): boolean => /^(for|while)_statement$/.test(type);

/** Whether a variable of an outer function has its one value before `inner` exists. Undefined for a global. */
function isSettled(name: string, inner: Node, outers: { node: Node; uses: Use[] }[]): boolean | undefined {
  for (const { node: outer, uses } of outers) {
    if (
      field(outer, "type_parameters")
        ?.descendantsOfType("identifier")
        .some(({ text }) => text === name)
    )
      return false;
    if (outer.type === "class_definition" || !localsOf(outer, uses).has(name)) continue;
    const [write, ...more] = uses.filter((use) => use.name === name && binds(use));
    if (parametersOf(outer).some(({ text }) => text === name)) return !write;
    const block = write && ancestorsOf(write.node).find(({ type }) => type === "block");
    return !more.length && block?.parent?.id === outer.id && (write as Use).node.endIndex < inner.startIndex;
  }
  return undefined;
}

/** `scope` is the function that holds the statements, or the module. */
export function variablesOf(statements: Node[], scope: Node, habits: Habits): Variables {
  const [first, last] = [statements[0], statements.at(-1)] as [Node, Node];
  const isModule = scope.type === "module";
  const body = field(scope, "body") ?? scope;
  const uses = usesIn(body);
  const isInRange = ({ node }: Use): boolean =>
    node.startIndex >= first.startIndex && node.endIndex <= last.endIndex;
  const names = [...new Set(uses.filter(isInRange).map(({ name }) => name))];
  const twin = uses.find(
    ({ name }) =>
      name !== name.normalize("NFKC") && uses.some((other) => other.name === name.normalize("NFKC")),
  );
  if (twin)
    throw new Refusal(`Python reads ${twin.name} as ${twin.name.normalize("NFKC")}; spell them alike first`);
  const parameters = parametersOf(scope).map(({ text }) => text);
  const locals = isModule ? new Set(names) : localsOf(scope, uses);
  const globals = isModule ? [] : declaredAs("global", [body]);
  const outers = [scope, ...ancestorsOf(scope)]
    .filter(({ type }) => /^(function|class)_definition$/.test(type))
    .map((node) => ({ node, uses: node.type === "class_definition" ? [] : usesIn(field(node, "body")) }));

  const alone = new Flow(statements, new Set(names), habits);
  const exit = alone.run(statements, new Map(names.map((name) => [name, OUTSIDE])));
  const whole = new Flow(statements, new Set(names), habits);
  whole.run(body.namedChildren, new Map(parameters.map((name) => [name, OUTSIDE])));
  const loop = ancestorsOf(first).findLast((node) => isLoop(node) && node.startIndex >= body.startIndex);
  const isInspected = isModule || /\b(locals\(\)|vars\(\)|(?<!\.)(eval|exec)\()/.test(body.text);

  const found: Variables = {
    ...{ inputs: [], outputs: [], globals: [], nonlocals: [] },
    ...{ isNested: false, completes: exit !== undefined, uses },
  };
  const byName = new Map(names.map((name): [string, Use[]] => [name, []]));
  for (const use of uses) byName.get(use.name)?.push(use);
  for (const [name, own] of byName) {
    const [inside, outside] = [own.filter(isInRange), own.filter((use) => !isInRange(use))];
    const isWritten = inside.some(binds);
    const share = (why: string): void => {
      found.isNested = !isModule;
      if (!isWritten) return;
      const isBound =
        !locals.has(name) ||
        parameters.includes(name) ||
        outside.some((use) => binds(use) && !use.isDeferred);
      const isAnnotated = inside.some((use) => binds(use) && field(use.node.parent as Node, "type"));
      if (isAnnotated || !(isModule || isBound)) throw new Refusal(`${name} ${why}; change the range`);
      found[isModule ? "globals" : "nonlocals"].push(name);
    };
    if (globals.includes(name)) {
      if (isWritten || outers.length > 1) found.globals.push(name);
      continue;
    }
    if (!locals.has(name)) {
      const settled = isSettled(name, scope, outers);
      if (settled === false || isWritten) share("belongs to an outer function");
      else if (settled) found.inputs.push(name);
      continue;
    }
    if (isModule && !isWritten) continue;

    const [before, after] = [originOf(whole.entry, name), originOf(exit, name)];
    const isRead = Boolean((alone.seenInside.get(name) ?? 0) & OUTSIDE);
    const later = (whole.seenOutside.get(name) ?? 0) | (isRead ? before : 0);
    const isMortal = isWritten && own.some((use) => isWatched(use, habits));
    const isKept = isInspected || isMortal;
    const isOutput = isWritten && Boolean(later & RETURNED || (isKept && after & RETURNED));
    const isInput = isRead || (isOutput && Boolean(after & OUTSIDE));
    const isLater = ({ node }: Use): boolean => node.startIndex >= (loop?.startIndex ?? last.endIndex);
    const isEarlier = ({ node }: Use): boolean => node.startIndex < (loop?.endIndex ?? first.startIndex);
    const isCaptured = inside.some(({ isDeferred }) => isDeferred);
    const isSharedWithClosure =
      (outside.length > 0 && own.some((use) => use.isDeferred && binds(use))) ||
      (isCaptured && (isModule || own.some((use) => binds(use) && isLater(use)))) ||
      (isWritten && outside.some((use) => use.isDeferred && isEarlier(use)));
    const isDefinition = inside.some((use) => binds(use) && /_definition$/.test(use.node.parent?.type ?? ""));
    // A read that can only fail does so in the new function too.
    const isFresh = before === UNBOUND && isWritten && !isModule && !(isOutput && after & OUTSIDE);

    if (isSharedWithClosure) share("is shared with a closure, which would see another variable");
    else if (later & INSIDE) share("is set in the range and read after an exception, which would lose it");
    else if (isMortal && before & ~UNBOUND)
      share("holds an object that the range frees, which a copy would keep alive");
    else if (isModule && isDefinition) share("would get another qualified name");
    else if (after & UNBOUND && (isOutput || before & ~UNBOUND)) share("is deleted in the range");
    else if (isInput && before & UNBOUND && !isFresh) share("may be unbound where it would be passed");
    else {
      if (isInput && !isFresh) found.inputs.push(name);
      if (isOutput) found.outputs.push(name);
    }
  }
  const rank = (name: string): number =>
    parameters.includes(name) ? parameters.indexOf(name) : parameters.length;
  found.inputs.sort((a, b) => rank(a) - rank(b));
  return found;
}
