// Which declaration a name means, and where a variable is used and changed.

import { remembered } from "../../base/maps";
import type { Source, Syntax } from "./tree";

interface Binding {
  name: Syntax;
  scope: Syntax;
}

const TYPE_ONLY = "type_parameter type_alias_declaration interface_declaration";
const known = new WeakMap<Source, Map<string, Binding[]>>();

/** Whether a node names a variable, where it is declared or used. */
export const isName = (node: Syntax): boolean => node.is(node.dialect.names) && !node.dialect.isLabel?.(node);

export function isBinder(name: Syntax): boolean {
  const { dialect } = name;
  if (!isName(name) && !name.is("type_identifier shorthand_field_identifier")) return false;
  const pattern = name.through(dialect.patterns);
  return dialect.binds?.(name, pattern) ?? pattern.standsIn(dialect.binders);
}

export function scopeOf(name: Syntax): Syntax {
  const nearest = name.closest(name.dialect.scopes) ?? name.source.root;
  return name.dialect.scopeOf?.(name, nearest) ?? nearest;
}

function bindingsOf(source: Source, text: string): Binding[] {
  const byName = remembered(known, source, () => new Map());
  return remembered(byName, text, () =>
    (source.names.get(text) ?? []).filter(isBinder).map((name) => ({ name, scope: scopeOf(name) })),
  );
}

/** The declaration that `name` would mean if it stood at `at`. Undefined for a global. */
export function declarationOf(name: Syntax, at: Syntax = name, removed?: Syntax): Syntax | undefined {
  const { dialect, source } = at;
  const isType = name.is("type_identifier");
  const all = bindingsOf(source, name.text).filter(
    (each) => each.name !== removed && (isType || !each.name.standsIn(TYPE_ONLY)),
  );
  const own = all.find((each) => each.name === at);
  if (own) return dialect.shadows ? at : all.find(({ scope }) => scope === own.scope)?.name;
  for (const scope of at.path()) {
    const here = all.filter(
      (each) => each.scope === scope && (dialect.isVisible?.(each.name, scope, at) ?? true),
    );
    if (here.length) return here.at(dialect.shadows ? -1 : 0)?.name;
  }
  return source.siblings
    .flatMap((sibling) => bindingsOf(sibling, name.text))
    .find((each) => !each.scope.parent && !isImported(each.name))?.name;
}

/** Another declaration of the same item, which a different build takes. */
export function twinOf(name: Syntax): Syntax | undefined {
  const scope = scopeOf(name);
  if (!name.dialect.copies || scope.closest(name.dialect.functions)) return undefined;
  return [name.source, ...name.source.siblings]
    .flatMap((source) => bindingsOf(source, name.text))
    .find(
      (each) =>
        each.name !== name &&
        isBinder(name) &&
        each.name.parent?.type === name.parent?.type &&
        (each.scope === scope || (!scope.parent && !each.scope.parent)),
    )?.name;
}

export const isImported = (name: Syntax): boolean => name.closest(name.dialect.imports) !== undefined;

const mentions = new WeakMap<Syntax, Syntax[]>();
/** All other places that name the same variable. */
export function mentionsOf(declaration: Syntax): Syntax[] {
  const { source, text } = declaration;
  const found =
    mentions.get(declaration) ??
    [source, ...source.siblings]
      .flatMap(({ names }) => names.get(text) ?? [])
      .filter(
        (name) =>
          name !== declaration &&
          (isName(name) ||
            name.is("package_identifier") ||
            (name.is("type_identifier") && isImported(declaration))) &&
          declarationOf(name) === declaration,
      );
  mentions.set(declaration, found);
  return found;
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
