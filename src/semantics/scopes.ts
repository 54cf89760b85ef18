// Which declaration a name means, and where a variable is used and changed.

import { groupBy, remembered } from "../base/maps";
import type { Source, Syntax } from "../syntax/tree";

const TYPE_ONLY = "type_parameter type_alias_declaration interface_declaration";
const known = new WeakMap<Source, Map<string, Map<Syntax, Syntax[]>>>();

/** Whether a node names a variable, where it is declared or used. */
export const isName = (node: Syntax): boolean => node.is(node.dialect.names) && !node.dialect.isLabel?.(node);

export function isBinder(name: Syntax): boolean {
  const { dialect } = name;
  const isOtherName = name.is("type_identifier shorthand_field_identifier");
  if (!isOtherName && !name.is(dialect.names)) return false;
  const pattern = name.through(dialect.patterns);
  // A label is told last, as that may itself need the binders.
  return (
    (dialect.binds?.(name, pattern) ?? pattern.standsIn(dialect.binders)) && (isOtherName || isName(name))
  );
}

export function scopeOf(name: Syntax): Syntax {
  const nearest = name.closest(name.dialect.scopes) ?? name.source.root;
  return name.dialect.scopeOf?.(name, nearest) ?? nearest;
}

/** The declarations of a name in a file, by their scope. */
function bindersOf(source: Source, text: string): Map<Syntax, Syntax[]> {
  const byName = remembered(known, source, () => new Map());
  return remembered(byName, text, () => groupBy((source.names.get(text) ?? []).filter(isBinder), scopeOf));
}

const topLevelBinders = (sources: Source[], text: string): Syntax[] =>
  sources.flatMap((source) => bindersOf(source, text).get(source.root) ?? []);

/** The declaration that `name` would mean if it stood at `at`. Undefined for a global. */
export function declarationOf(name: Syntax, at: Syntax = name, removed?: Syntax): Syntax | undefined {
  const { dialect, source, text } = at;
  const binders = bindersOf(source, name.text);
  const fits = (each: Syntax): boolean =>
    each !== removed && (name.is("type_identifier") || !each.standsIn(TYPE_ONLY));
  if (text === name.text && fits(at) && isBinder(at))
    return dialect.shadows ? at : binders.get(scopeOf(at))?.find(fits);
  for (const scope of at.path()) {
    const isSeen = (each: Syntax): boolean => fits(each) && (dialect.isVisible?.(each, scope, at) ?? true);
    const found = dialect.shadows ? binders.get(scope)?.findLast(isSeen) : binders.get(scope)?.find(isSeen);
    if (found) return found;
  }
  return topLevelBinders(source.siblings, name.text).find((each) => !isImported(each));
}

/** Another declaration of the same item, which a different build takes. */
export function twinOf(name: Syntax): Syntax | undefined {
  const { source, dialect, text } = name;
  const scope = scopeOf(name);
  if (!dialect.copies || !isBinder(name) || scope.closest(dialect.functions)) return undefined;
  const all = scope.parent
    ? bindersOf(source, text).get(scope)
    : topLevelBinders([source, ...source.siblings], text);
  return all?.find((each) => each !== name && each.parent?.type === name.parent?.type);
}

export const isImported = (name: Syntax): boolean => name.closest(name.dialect.imports) !== undefined;

const mentions = new WeakMap<Syntax, Syntax[]>();
/** All other places that name the same variable. */
export function mentionsOf(declaration: Syntax): Syntax[] {
  const { source, text } = declaration;
  const canMeanIt = (name: Syntax): boolean =>
    isName(name) || name.is("package_identifier") || (name.is("type_identifier") && isImported(declaration));
  return remembered(mentions, declaration, () =>
    [source, ...source.siblings]
      .flatMap(({ names }) => names.get(text) ?? [])
      .filter((name) => name !== declaration && canMeanIt(name) && declarationOf(name) === declaration),
  );
}

/** Whether a name, a member or an element is assigned to. */
export function isAssigned(node: Syntax): boolean {
  const { patterns, writes } = node.dialect;
  return node.through(patterns).standsIn(writes) && !node.dialect.isLabel?.(node);
}

/** Whether this mention gives the variable another value, or lets other code do so. */
export function changes(use: Syntax): boolean | "maybe" {
  const { copies, objects } = use.dialect;
  if (isAssigned(use) || isBinder(use)) return true;
  return (copies && isAssigned(use.through(objects))) || (use.dialect.lends?.(use) ?? false);
}

/** The names in an expression that it does not declare itself. */
export function freeNames(value: Syntax): Syntax[] {
  return value.all().filter((node) => {
    if (!isName(node) && !node.is("type_identifier package_identifier")) return false;
    const declaration = declarationOf(node);
    return !declaration || !value.contains(declaration);
  });
}
