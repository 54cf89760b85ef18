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
import type { Project } from "./project";

const PURE =
  /^(abc|attrs?|collections|contextlib|copy|dataclasses|decimal|enum|fractions|functools|inspect|itertools|math|operator|pathlib|pydantic|pytest|re|string|struct|textwrap|threading|types|typing|typing_extensions|unittest|weakref|os\.path|logging\.getLogger|contextvars|datetime\.timedelta)(\.|$)/;
const ACTING_BUILTIN = /^(print|open|input|next|exec|eval|setattr|delattr|exit)$/;
const OUTSIDE_WORLD =
  /^(os(?!\.path)|sys\.(std|path)\w*|random|time|atexit|signal|socket|subprocess|shutil)\./;
const MUTATOR =
  /^(append|appendleft|add|extend|insert|update|setdefault|pop|popitem|remove|discard|clear|sort|reverse|register)$/;

/** Whether a use changes the object that the name stands for. */
export function mutates(use: GlobalUse): boolean {
  const last = use.attributes.at(-1)?.name;
  return (
    use.action === "assign-item" ||
    (last !== undefined && (isWrite(use) || (use.action === "call" && MUTATOR.test(last))))
  );
}

/** Inside a function, only what is known to act counts; at the top level, all that is not known to be pure. */
async function acts(
  project: Project,
  module: Module,
  use: GlobalUse,
  seen: Set<Statement>,
): Promise<boolean> {
  if (rebinds(use) || mutates(use)) return true;
  if (use.action !== "call") return false;
  const isDirect = use.when === "load";
  let [owner, name, attributes] = [module, use.name, use.attributes.map((each) => each.name)];
  for (let [item] = use.items, hops = 0; item && hops < 20; hops++) {
    const submodule = project.moduleBoundBy(owner.path, item);
    const key = submodule ?? project.origin(owner.path, item);
    const other = key && (await project.module(key));
    if (!other) {
      const dotted = [
        item.statement.from?.text,
        item.alias || item.statement.from ? item.name : item.local,
        ...attributes,
      ]
        .filter(Boolean)
        .join(".");
      return isDirect ? !PURE.test(dotted) : OUTSIDE_WORLD.test(dotted);
    }
    [owner, name, attributes] = submodule
      ? [other, attributes[0] ?? "", attributes.slice(1)]
      : [other, item.name, attributes];
    item =
      owner.uses.find((each) => each.name === name && each.isGlobal)?.items[0] ??
      owner.imports.flatMap(({ items }) => items).find(({ local }) => local === name);
  }
  const statements = owner.bindings.get(name);
  if (!statements) return ACTING_BUILTIN.test(name);
  for (const topLevel of statements.filter((each) => !seen.has(each))) {
    seen.add(topLevel);
    const isLiteral = /^[^=]*=\s*[\d"'([{]/.test(textOf(owner, topLevel));
    if (!isDefinition(topLevel) && attributes.length && isDirect && !isLiteral) return true;
    for (const inner of topLevel.uses)
      if (inner.when === "call" && (await acts(project, owner, inner, seen))) return true;
  }
  return false;
}

export const isMainGuard = (module: Module, topLevel: Statement): boolean =>
  /^if\s+__name__\s*==/.test(textOf(module, topLevel));

/** The first of `statements` that has a side effect when its module loads. */
export async function firstEffect(
  project: Project,
  module: Module,
  statements: Statement[],
): Promise<Statement | undefined> {
  const seen = new Set<Statement>();
  for (const topLevel of statements.filter((each) => !isImport(each) && !isMainGuard(module, each)))
    for (const use of topLevel.uses)
      if (use.when === "load" && use.name !== "__all__" && (await acts(project, module, use, seen)))
        return topLevel;
  return undefined;
}
