// Which declaration a name means, and where a variable is used and changed.

import { groupBy, remembered } from "../base/maps";
import type { SourceFile, Syntax } from "../syntax/tree";
import { fileOf, modelOf } from "./model";

const known = new WeakMap<SourceFile, Map<string, Map<Syntax, Syntax[]>>>();

/** Whether a node names a variable, where it is declared or used. */
export const isName = (node: Syntax): boolean =>
  node.is(modelOf(node).names) && !modelOf(node).isLabel?.(node);

const isOtherName = (node: Syntax): boolean => node.is(modelOf(node).otherNames ?? "");

/** Whether a name is declared here. */
export function isBinder(name: Syntax): boolean {
  const model = modelOf(name);
  if (!isOtherName(name) && !name.is(model.names)) return false;
  const pattern = name.through(model.patterns);
  // A label is told last, as that may itself need the binders.
  return (
    (model.binds?.(name, pattern) ?? pattern.standsIn(model.binders)) && (isOtherName(name) || isName(name))
  );
}

/** The scope of a declaration. */
export function scopeOf(name: Syntax): Syntax {
  const model = modelOf(name);
  const nearest = name.closest(model.scopes) ?? name.source.root;
  return model.scopeOf?.(name, nearest) ?? nearest;
}

/** The declarations of a name in a file, by their scope. */
export function bindersOf(source: SourceFile, text: string): Map<Syntax, Syntax[]> {
  const byName = remembered(known, source, () => new Map());
  return remembered(byName, text, () => groupBy((source.names.get(text) ?? []).filter(isBinder), scopeOf));
}

export const topLevelBinders = (sources: SourceFile[], text: string): Syntax[] =>
  sources.flatMap((source) => bindersOf(source, text).get(source.root) ?? []);

/** The declaration that `text` means at `at`, among those that `fits` accepts. Undefined if the file has none. */
export function lookUp(
  text: string,
  at: Syntax,
  fits: (binder: Syntax) => boolean = () => true,
): Syntax | undefined {
  const model = modelOf(at);
  const binders = bindersOf(at.source, text);
  for (let scope = binders.size ? at : undefined; scope; scope = scope.parent) {
    const around = scope;
    const isSeen = (each: Syntax): boolean => fits(each) && (model.isVisible?.(each, around, at) ?? true);
    const here = binders.get(scope);
    const found = model.redeclaring === "shadows" ? here?.findLast(isSeen) : here?.find(isSeen);
    if (found) return found;
  }
  return topLevelBinders(fileOf(at).siblings, text).find((each) => !isImported(each));
}

/**
 * The first declaration of the variable that `name` means, or would mean if it stood at `at` and `removed` were
 * gone. Undefined for a name that the file does not declare.
 */
export function declarationOf(name: Syntax, at: Syntax = name, removed?: Syntax): Syntax | undefined {
  const { redeclaring, typeBinders = "" } = modelOf(at);
  const fits = (each: Syntax): boolean =>
    each !== removed && (isOtherName(name) || !each.standsIn(typeBinders));
  if (at.text !== name.text || !fits(at) || !isBinder(at)) return lookUp(name.text, at, fits);
  return redeclaring === "shadows" ? at : bindersOf(at.source, name.text).get(scopeOf(at))?.find(fits);
}

export const isImported = (name: Syntax): boolean => name.closest(modelOf(name).imports) !== undefined;

/** Whether only the code of one function or block can name this declaration. */
export function isLocal(declaration: Syntax): boolean {
  const scope = scopeOf(declaration);
  return scope.parent !== undefined && !modelOf(scope).holdsMembers?.(scope) && !isImported(declaration);
}

/** The declaration of the local variable or the parameter that `name` means. */
export function localOf(name: Syntax): Syntax | undefined {
  const declaration = isName(name) || isOtherName(name) ? declarationOf(name) : undefined;
  return declaration && isLocal(declaration) ? declaration : undefined;
}

export function isParameter(declaration: Syntax): boolean {
  const pattern = declaration.through(modelOf(declaration).patterns);
  return /parameter|arrow/.test(pattern.parent?.type ?? "");
}

/** The name that starts at `offset`. */
export function nameAt({ root }: SourceFile, offset: number): Syntax | undefined {
  const node = root.at(offset);
  return node.start === offset && !node.children.length ? node : undefined;
}

/** By a file's siblings, which may be read later than it. Then by a name's text, and by its declaration. */
const meanings = new WeakMap<SourceFile[], Map<string, Map<Syntax | undefined, Syntax[]>>>();
const mentions = new WeakMap<Syntax, Syntax[]>();

/** All other places that name the same variable. */
export function mentionsOf(declaration: Syntax): Syntax[] {
  const { text } = declaration;
  const file = fileOf(declaration);
  const byDeclaration = remembered(
    remembered(meanings, file.siblings, () => new Map()),
    text,
    () => {
      const names = [file, ...file.siblings].flatMap((each) => each.names.get(text) ?? []);
      return groupBy(
        names.filter((name) => isName(name) || isOtherName(name)),
        (name) => declarationOf(name),
      );
    },
  );
  const canMeanIt = (name: Syntax): boolean =>
    isName(name) || isImported(declaration) || isOtherName(declaration);
  return remembered(mentions, declaration, () =>
    (byDeclaration.get(declaration) ?? []).filter((name) => name !== declaration && canMeanIt(name)),
  );
}

/** Whether a name, a member or an element is assigned to. */
export function isAssigned(node: Syntax): boolean {
  const model = modelOf(node);
  return node.through(model.patterns).standsIn(model.writes) && !model.isLabel?.(node);
}

/** Whether this mention gives the variable another value, or lets other code do so. */
export function changes(use: Syntax): boolean | "maybe" {
  const model = modelOf(use);
  if (isAssigned(use) || isBinder(use)) return true;
  return (model.copies && isAssigned(use.through(model.objects))) || (model.exposes?.(use) ?? false);
}

/** The names in a piece of code that it does not declare itself. */
export function freeNames(code: Syntax): Syntax[] {
  return code.all().filter((node) => {
    if (!isName(node) && !isOtherName(node)) return false;
    const declaration = declarationOf(node);
    return !declaration || !code.contains(declaration);
  });
}
