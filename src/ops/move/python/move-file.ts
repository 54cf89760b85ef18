import { posix } from "node:path";
import { applyEdits, lineEndingOf, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { isPackageInit, isSource, modulePath, standardModules } from "../../../toolchains/python/layout";
import type { Mover } from "../mover";
import {
  carried,
  insertedBefore,
  isRelative,
  lineFor,
  moduleAs,
  redirected,
  type Wanted,
} from "./import-text";
import { loadFault } from "./load-order";
import { dottedPattern, mentionsOf, mentionWarning, pathPattern, refuseIfModuleIsCompared } from "./mentions";
import { type Item, itemsOf, type Module } from "./module";
import { Project, placeOf } from "./project";
import { stringsNaming } from "./strings";

const { basename, dirname } = posix;

interface Move {
  before: Project;
  after: Project;
  /** The keys of the module. */
  old: string;
  key: string;
  modules: Module[];
}

/** A new module must not take a name that already means something else. `own` is a name that it may take. */
export async function refuseIfNameIsTaken(
  project: Project,
  to: string,
  isOwn: (item?: Item) => boolean,
): Promise<void> {
  const key = modulePath(to);
  const name = basename(key);
  if (await project.module(key)) throw new Refusal(`the module ${key} already exists; choose another name`);
  const parent = await project.module(dirname(key));
  if (!parent && standardModules.has(name) && project.has(dirname(key)))
    throw new Refusal(`${to} would hide the standard module ${name}; choose another name`);
  const star = parent && (await project.starGiving(parent, name));
  if (
    parent &&
    (star || parent.bindings.has(name)) &&
    !isOwn(itemsOf(parent).find(({ local }) => local === name) ?? star)
  )
    throw new Refusal(`importing ${to} would replace ${name} in ${parent.path}; choose another name`);
}

/** The edits to one file, which will be at `path`. */
function following({ before, after, old, key, modules }: Move, module: Module, path: string): TextEdit[] {
  const edits: TextEdit[] = [];
  const name = basename(key);
  const uses = module.uses.filter((use) => before.stepsTo(module, use, old) >= 0);
  const isReimported = (local: string): boolean =>
    modules.some(({ uses }) =>
      uses.some(({ name, attributes }) =>
        attributes.some(
          (each, i) =>
            each.name === local && (attributes[i - 1]?.name ?? name) === basename(modulePath(module.path)),
        ),
      ),
    ) ||
    modules.some((other) =>
      itemsOf(other).some(
        (item) =>
          [local, "*"].includes(item.name) && before.origin(other.path, item) === modulePath(module.path),
      ),
    );
  const canRename = ({ local }: Item): boolean =>
    !module.words.has(name) &&
    !isPackageInit(path) &&
    !module.all?.includes(local) &&
    !isReimported(local) &&
    (module.bindings.get(local)?.length ?? 0) < 2 &&
    module.uses.every((use) => use.name !== local || use.items.length < 2);
  const renamed = new Set<Item>();
  const plain = new Set<Item>();

  const wantedFor = (item: Item): Wanted | undefined => {
    const { statement, alias, local } = item;
    const origin = before.origin(module.path, item);
    const specifier = (): string => after.spell(path, key, isRelative(statement));
    if (origin === old && statement.from) return { from: specifier(), name: item.name, alias };
    if (origin === old && alias) return { name: specifier(), alias };
    if (origin === old && item.name.includes(".")) {
      plain.add(item);
      return { name: specifier() };
    }
    if (before.moduleBoundBy(module.path, item) !== old || shadowed.has(item))
      return path === module.path ? undefined : carried(before, after, item, module.path, path);
    if (!alias && canRename(item)) renamed.add(item);
    return moduleAs(specifier(), renamed.has(item) ? name : local);
  };
  const shadowed = new Set(
    itemsOf(module).filter(
      (item) =>
        item.statement.from &&
        item.name === basename(old) &&
        hidesModule(before, modules, old) &&
        before.origin(module.path, item) !== old,
    ),
  );
  for (const statement of module.imports) edits.push(...redirected(module, statement, wantedFor));

  const added = new Map<string, TextEdit>();
  const add = (start: number, wanted: Wanted): unknown =>
    added.set(`${start} ${lineFor(wanted)}`, insertedBefore(module.text, start, [lineFor(wanted)]));
  for (const use of uses) {
    const steps = before.stepsTo(module, use, old);
    const [item] = use.items;
    if (use.items.some((each) => renamed.has(each)))
      edits.push({ start: use.start, end: use.end, text: name });
    if (!steps || !item || hidesModule(before, modules, old)) continue;
    const text = after.spell(path, key, false);
    const [top = ""] = text.split(".");
    const isImported = itemsOf(module).some((each) => each.local === top && !each.statement.from);
    // A local of that name would hide the package.
    const isLocal =
      module.words.has(top) &&
      new RegExp(`(?<![.\\p{ID_Continue}])${top}\\s*([,):=]|in\\b)`, "u").test(module.text);
    if ((module.bindings.has(top) && !isImported) || (isLocal && top !== use.name))
      throw new Refusal(`${top} means something else in ${module.path}; rename that first`);
    edits.push({ start: use.start, end: use.attributes[steps - 1]?.end as number, text });
    if (!use.items.some((each) => plain.has(each))) add(item.statement.start, { name: text });
  }
  // `import a.b` also gave the file `a`.
  for (const item of plain)
    if (
      !after.spell(path, key, false).startsWith(`${item.local}.`) &&
      module.uses.some((use) => use.items.includes(item) && !uses.includes(use))
    )
      add(item.statement.start, { name: item.local });
  // A package has its submodules as names without importing them by name.
  const implied = uses.find(({ items, when }) => !items.length && when !== "doctest")?.top;
  const isListed =
    modulePath(module.path) === dirname(old) &&
    module.all?.includes(basename(old)) &&
    !module.bindings.has(basename(old));
  const user = implied ?? (isListed ? module.tops.at(-1) : undefined);
  if (user) add(user.start, moduleAs(after.spell(path, key, true), basename(old)));
  return [...added.values(), ...edits];
}

/** After `from .m import m` in a package, `pkg.m` is no longer the module. */
function hidesModule(project: Project, modules: Module[], key: string): boolean {
  const parent = modules.find(({ path }) => modulePath(path) === dirname(key));
  return Boolean(
    parent &&
      itemsOf(parent).some(
        (item) =>
          item.local === basename(key) && item.statement.from && project.origin(parent.path, item) === key,
      ),
  );
}

/** An import hook may serve `alias.sub.m` from `pkg.sub.m`, by a name that it computes. */
function refuseIfMirrored(project: Project, modules: Module[], old: string): void {
  for (const module of modules)
    for (const item of itemsOf(module)) {
      const specifier = item.statement.from?.text ?? item.name;
      const origin = project.origin(module.path, item);
      const tail = /^[^.]+(\..+)/.exec(specifier)?.[1]?.replaceAll(".", "/");
      if (origin && tail && !project.has(origin) && old.endsWith(tail))
        throw new Refusal(
          `${placeOf(module, item)} imports ${specifier}, which has no file and may be made from ${old} by name; import that directly first`,
        );
    }
}

export const moveFile: Mover["moveFile"] = async ({ workspace }, from, to) => {
  if (isPackageInit(from) || (isPackageInit(to) && modulePath(to) !== modulePath(from)))
    throw new Refusal(`an __init__ file stands for its whole package; use move-symbol for what is in it`);
  if (posix.extname(from) !== posix.extname(to))
    throw new Refusal(`${to} must keep the extension of ${from}`);
  const before = await Project.open(workspace);
  const [old, key] = [modulePath(from), modulePath(to)];
  const source = await before.read(from);
  const modules = [...new Set([source, ...(await before.mentioning(basename(old)))])];
  before.learnRoot(modules, old);
  refuseIfMirrored(before, modules, old);
  if (old !== key) await refuseIfModuleIsCompared(before, from);
  if (old !== key)
    await refuseIfNameIsTaken(before, to, (item) =>
      Boolean(item && before.origin(posix.join(dirname(key), "__init__.py"), item) === old),
    );
  const located = source.uses.find(({ name }) => /^__(file|package|spec)__$/.test(name));
  if (located && dirname(from) !== dirname(to))
    throw new Refusal(
      `${placeOf(source, located)} uses ${located.name}, which changes with the folder; make it independent of that first`,
    );

  const strings =
    old === key ? [] : (await stringsNaming(before, from, modules)).filter(({ isOnObject }) => !isOnObject);
  const unsure = strings.find(({ kind }) => kind === "unknown");
  if (unsure)
    throw new Refusal(`${unsure.place} may find ${from} by its name as a string; change that first`);

  const relative = /\bimport_module\(\s*f?(["'])\.[^"']*\1(?!,\s*(package=)?["'])/.exec(source.text);
  if (relative && dirname(from) !== dirname(to))
    throw new Refusal(
      `${placeOf(source, { start: relative.index })} imports by a relative name in a string; make it absolute first`,
    );

  const paths = new Map([[from, to]]);
  const twin = (path: string): string => (path.endsWith("i") ? path.slice(0, -1) : `${path}i`);
  if (workspace.exists(twin(from))) paths.set(twin(from), twin(to));
  const after = before.draft(to);
  after.addPackages(before, from, to);
  for (const [each, target] of paths) {
    after.change(target, { create: workspace.text(each) });
    after.change(each, { remove: true });
  }
  const stringEdits = (path: string): TextEdit[] =>
    strings
      .filter((each) => each.path === path)
      .map(({ start, end }) => ({ start, end, text: after.spell(paths.get(path) ?? path, key, false) }));
  for (const path of new Set(strings.map((each) => each.path)))
    if (!isSource(path)) after.change(path, { edits: stringEdits(path) });
  for (const module of new Set([
    ...modules,
    ...(await Promise.all([...paths.keys()].map((path) => before.read(path)))),
  ])) {
    const path = paths.get(module.path) ?? module.path;
    const edits = [
      ...following({ before, after, old, key, modules }, module, path),
      ...stringEdits(module.path),
    ];
    const ending = lineEndingOf(module.text);
    after.write(
      path,
      applyEdits(
        module.text,
        edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n/g, ending) })),
      ),
    );
  }
  const fault = await loadFault(before, after, old, key);
  if (fault) throw new Refusal(`the move makes an import cycle: ${fault}; choose another package`);

  const files = after.changesSince(before);
  for (const [movedFrom, target] of paths)
    files.set(target, { create: after.workspace.text(target), movedFrom });
  const dotted = dottedPattern(before, from);
  const named = dotted.includes("[.]") ? dotted : `(?<=["'=] ?|import |from |-m )${dotted}`;
  const warnings =
    old === key
      ? []
      : mentionWarning(from, await mentionsOf(after, basename(old), `${named}|${pathPattern(from)}`));
  const logged = source.uses.find(
    ({ name, end }) => name === "__name__" && !/^\s*[=!]=/.test(source.text.slice(end, end + 9)),
  );
  if (logged && old !== key)
    warnings.push(`${placeOf(source, logged)} uses __name__, which changes with the move`);
  return { files, warnings };
};
