// Deleting Python.

import type { Context } from "../../base/context";
import { editsBetween } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { holds, Lines } from "../../base/lines";
import { pathText, say } from "../../base/message";
import type { Workspace } from "../../base/workspace";
import { withEdits } from "../../refactor/capture";
import type { DeletionRules } from "../../refactor/deleting";
import { replaced, withoutItems, withoutStatement } from "../../refactor/import-edits";
import type { ModelledFile } from "../../semantics/model";
import { declarationOf, isImported } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { computedLookups } from "./computed-names";
import { isPackageInit } from "./file-names";
import { withoutListed } from "./imports/export-list";
import { haveEffect, loadsOf, projectOf } from "./imports/loads";
import { isMarkedAsKept, neededAmong, unusedItems } from "./imports/needed";
import { inlining } from "./inline";
import { libraryBaseWith } from "./library-hooks";
import { IMPORTS, readPython } from "./model";
import { isMainGuard } from "./move/effects";
import { type Item, itemsOf } from "./move/module";

const PLAIN_DECORATOR =
  /^@(staticmethod|classmethod|(\w+\.)?(cache|lru_cache|(async)?contextmanager|overload))\b/;
const EMPTY_GUARD = /^if (\w+\.)?TYPE_CHECKING:\s+pass$/;

async function withoutOrphanedImports(context: Context, path: string, before: Workspace): Promise<string> {
  const { workspace } = context;
  if (isPackageInit(path) || /(^|\/)conftest\.py$/.test(path)) return workspace.text(path);
  const project = await projectOf(workspace);
  const [old, module] = [await (await projectOf(before)).read(path), await project.read(path)];
  const wasUsed = (item: Item): boolean =>
    old.uses.some(({ name, items }) => name === item.local && items.length);
  // An import in a `try` tests whether a module is there.
  const orphans = unusedItems(module).filter(
    (item) =>
      item.statement.isGlobal &&
      item.statement.topLevel.type !== "try_statement" &&
      wasUsed(item) &&
      !isMarkedAsKept(module, item),
  );
  if (!orphans.length) return module.text;
  const { byName, forEffect } = await neededAmong(project, module, orphans, await loadsOf(project, module));
  let { text } = module;
  const isGone = (item: Item): boolean => orphans.includes(item) && !byName.has(item) && !forEffect.has(item);
  const { root } = await readPython(path, text);
  const left = new Map<Syntax, number>();
  for (const statement of module.imports.toReversed()) {
    const node = root.at(statement.start).closest(IMPORTS) as Syntax;
    const [only, second] = statement.items.filter((item) => !isGone(item));
    // A private name may itself have gone from its module.
    const isBare = only && !second && forEffect.has(only) && only.name.startsWith("_") && statement.from;
    const bare = isBare && inlining.bareImport?.(node, isBare.text);
    if (bare) text = replaced(text, statement, bare);
    else if (only) text = withoutItems(text, statement.items, isGone);
    else {
      const block = node.parent as Syntax;
      left.set(block, (left.get(block) ?? block.children.length) - 1);
      text =
        block.parent && !left.get(block)
          ? replaced(text, statement, "pass")
          : withoutStatement(text, statement);
    }
  }
  const guard = (await readPython(path, text)).root.children.find((each) => EMPTY_GUARD.test(each.text));
  if (!guard) return text;
  const edits = editsBetween(module.text, withoutStatement(text, guard));
  return withoutOrphanedImports(
    { ...context, workspace: withEdits(workspace, new Map([[path, edits]])) },
    path,
    before,
  );
}

/** A base from another file may call a method by a name that it only knows. */
function mayBeHook(name: Syntax): boolean {
  const bases = name.closest("class_definition")?.get("superclasses")?.children ?? [];
  return bases.some((base) => {
    const declaration = declarationOf(base.find("identifier")[0] ?? base);
    return declaration && isImported(declaration) && !/\b(ABC|Generic|Protocol)\b/.test(base.text);
  });
}

/** Each name that a method has, by `Class.method`. */
function methodsOf({ root }: ModelledFile): Map<string, Syntax> {
  return new Map(
    root.find("function_definition").flatMap((method): [string, Syntax][] => {
      const [name, owner] = [
        method.get("name"),
        method.parent?.closest("class_definition function_definition"),
      ];
      return name && owner?.is("class_definition") ? [[`${owner.get("name")?.text}.${name.text}`, name]] : [];
    }),
  );
}

export const deletion: DeletionRules = {
  async refuseIfReached(context, old, file, members) {
    const { path } = file;
    const kept = methodsOf(file);
    for (const [key, name] of methodsOf(old)) {
      if (kept.has(key) || !members.includes(name.text) || name.text.endsWith("__") || !mayBeHook(name))
        continue;
      const base = await libraryBaseWith(
        context,
        name.closest("class_definition")?.get("name") as Syntax,
        name.text,
      );
      if (base) throw new Refusal(`a library may call ${key} through ${base}; to delete it anyway, use edit`);
    }
    for (const name of members)
      for (const { offset } of computedLookups(file.text, name))
        throw new Refusal(
          say`${pathText(path)}:${new Lines(file.text).lineAt(offset)} finds ${name} by a computed name; to delete it anyway, use edit`,
        );
  },
  withoutOrphanedImports,
  withoutExports: ({ text }, isGone) => withoutListed(text, isGone),
  async homesOf(workspace, { path }) {
    const project = await projectOf(workspace);
    const keys = itemsOf(await project.read(path)).flatMap(
      (item) => project.moduleBoundBy(path, item) ?? project.origin(path, item) ?? [],
    );
    return (await Promise.all(keys.map((key) => project.module(key)))).flatMap(
      (module) => module?.path ?? [],
    );
  },
  isVisibleIn: () => true,
  async mustStay({ workspace }, helper) {
    const { file, name, isMethod } = helper;
    // As in `getattr(self, f"_on_{event}")`.
    const prefixes = file.text.match(/(?<=["'])_\w+_(?=["'{%])/g) ?? [];
    if (
      prefixes.some((prefix) => name.text.startsWith(prefix)) ||
      /\b(globals\(\)|(?<!\.)eval\()/.test(file.text)
    )
      return true;
    if (isMethod) {
      const decorators = name.parent?.parent?.children.filter((each) => each.is("decorator")) ?? [];
      return mayBeHook(name) || !decorators.every(({ text }) => PLAIN_DECORATOR.test(text));
    }
    const project = await projectOf(workspace);
    const module = await project.read(file.path);
    const statements = module.statements.filter((each) => holds(each, name.start));
    // Under `if __name__ == "__main__"`, a value is part of the program's work.
    return statements.some((each) => isMainGuard(module, each)) || haveEffect(project, module, statements);
  },
};
