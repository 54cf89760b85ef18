// What a path means, segment by segment, and through which imports.

import { holds, type Range } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { isBinder, isLocal, lookUp } from "../../../semantics/scopes";
import { endOfGroup } from "../lexical";
import { type Crate, type Crates, isWithin, type Module } from "./crates";
import { localOf, namesOf, type Path, type Segment, startOf } from "./paths";
import { type Item, TYPES } from "./source-file";

export interface Reference extends Path {
  module: Module;
  /** For the leaf of a `use` in a function or a macro's definition: where it applies. */
  block?: Range;
}

/** What one segment means. With neither a module nor an item, it is an import from outside the project. */
export interface Step {
  module?: Module;
  item?: Item;
  /** The module that declares it. */
  owner?: Module;
  /** The first import by name that leads to it, and the globs that lead to that. */
  leaf?: Reference;
  globs: Reference[];
}

/** A path from a module of the project, or without one, from the name of a crate. */
export interface Address {
  module?: Module;
  names: string[];
}

/** A `prefix` is what `::` may follow: a module or a type. An `item` is anything but a module or a macro. */
export type Namespace = "prefix" | "item" | "macro";

interface Scope {
  references: Reference[];
  imports: Map<string, Reference[]>;
}

export const isPrivate = (visibility: string | undefined): boolean =>
  !visibility || visibility === "pub(self)";

/** How many of the first segments are `self`, `super` or `crate`. */
export const anchorLength = (path: Path): number =>
  [...namesOf(path), ""].findIndex((name) => !/^(self|super|\$?crate)$/.test(name));

export const namespaceAt = (path: Path, index: number, last: Namespace = "item"): Namespace =>
  index < path.segments.length - 1 || path.isGlob || path.isSelf ? "prefix" : path.isMacro ? "macro" : last;

/** Whether `offset` is in the module's own code, and not in that of a child. */
export const owns = (module: Module, offset: number): boolean =>
  holds(module, offset) && !module.children.some((child) => child.isInline && holds(child, offset));

export class Names {
  private readonly scopes = new Map<Module, Scope>();
  private readonly items = new Map<Module, Map<string, Item[]>>();
  private readonly macros = new Map<Crate, Map<string, Path[]>>();
  private readonly globTargets = new Map<Reference, Module | undefined>();
  /** The imports that are being followed. One may lead back to itself. */
  private readonly active = new Set<Reference>();

  constructor(readonly crates: Crates) {}

  private scopeOf(module: Module): Scope {
    return remembered(this.scopes, module, () => {
      const { file } = module;
      const references = file.paths
        .filter((path) => owns(module, startOf(path)))
        .map((path): Reference => {
          const isIndented =
            path.use && !path.isDoc && path.use.start > 0 && file.text[path.use.start - 1] !== "\n";
          const block = isIndented
            ? file.root.at(startOf(path)).closest("block macro_definition")
            : undefined;
          return { ...path, module, block: block && block.start >= module.start ? block : undefined };
        });
      const imports = groupBy(
        references.filter(({ use, isDoc }) => use && !isDoc),
        localOf,
      );
      return { references: references.flatMap((each) => [each, ...this.impliedBy(each)]), imports };
    });
  }

  /** A name in a macro's body is looked up where the macro is called. */
  private impliedBy(call: Reference): Reference[] {
    if (!call.isMacro || call.isDoc) return [];
    const { crate } = call.module;
    const macros = remembered(this.macros, crate, () => {
      const files = new Set(crate.modules.map(({ file }) => file));
      return new Map(
        [...files].flatMap((file) =>
          Array.from(file.bare.matchAll(/\bmacro_rules!\s*(\w+)/g), ({ 0: head, 1: name = "", index }) => {
            const body = { start: index + head.length, end: endOfGroup(file.bare, index) };
            return [
              name,
              file.paths.filter(
                (path) => holds(body, startOf(path)) && !path.isDoc && !path.use && !anchorLength(path),
              ),
            ];
          }),
        ),
      );
    });
    const paths = new Set(macros.get(localOf(call)));
    for (const path of paths)
      if (path.isMacro) for (const inner of macros.get(localOf(path)) ?? []) paths.add(inner);
    const at = startOf(call);
    return [...paths].map((path) => ({
      ...path,
      segments: path.segments.map(({ name }) => ({ name, start: at, end: at })),
      module: call.module,
      isImplied: true,
    }));
  }

  referencesIn(module: Module): Reference[] {
    return this.scopeOf(module).references;
  }

  /** The leaves of the module's own `use` declarations. */
  importsOf(module: Module): Reference[] {
    return [...this.scopeOf(module).imports.values()].flat().filter(({ block }) => !block);
  }

  itemsOf(module: Module): Map<string, Item[]> {
    return remembered(this.items, module, () =>
      groupBy(
        module.file.items.filter(({ owner, start }) => !owner && owns(module, start)),
        ({ name }) => name,
      ),
    );
  }

  /** Whether the first segment is looked up in the module, unlike a local, a field or a name that is being declared. */
  isFree(reference: Reference): boolean {
    const { module, segments, use, isDoc, isImplied } = reference;
    const { name, start, end } = segments[0] as Segment;
    if (use || isDoc || anchorLength(reference)) return true;
    const node = module.file.root.at(start);
    const isLabel =
      node.is("field_identifier shorthand_field_identifier") ||
      (node.field === "name" &&
        /_(item|variant|definition|parameter)$|^type_binding$/.test(node.parent?.type ?? "")) ||
      /^:(?!:)/.test(module.file.bare.slice(end, end + 2));
    if ((isLabel || isBinder(node)) && !isImplied) return false;
    const isPrefix = segments.length > 1;
    const declaration = reference.isMacro
      ? undefined
      : lookUp(name, node, (each) => !isPrefix || each.is("type_identifier"));
    return !declaration || !isLocal(declaration);
  }

  /** Whether the module's code takes this name from the prelude, a glob or another crate. */
  usesUnbound(module: Module, name: string, namespace: Namespace): boolean {
    return this.referencesIn(module).some(
      (each) =>
        each.segments[0]?.name === name &&
        !each.isDoc &&
        (namespaceAt(each, 0) === namespace || /^\p{Lu}/u.test(name)) &&
        this.isFree(each) &&
        !this.resolve(each)[0]?.leaf?.block,
    );
  }

  targetOf(glob: Reference): Module | undefined {
    if (this.active.has(glob)) return undefined;
    return remembered(this.globTargets, glob, () => this.follow(glob, "prefix")?.module);
  }

  /** What a leaf imports, if that is the project's. */
  follow(leaf: Reference, namespace: Namespace): Step | undefined {
    this.active.add(leaf);
    const step = this.resolve(leaf, namespace)[leaf.segments.length - 1];
    this.active.delete(leaf);
    return step;
  }

  private imported(
    module: Module,
    name: string,
    namespace: Namespace,
    fits: (leaf: Reference) => boolean,
    seen: Set<Module>,
  ): Step | undefined {
    const { imports } = this.scopeOf(module);
    const usable = (local: string): Reference[] =>
      (imports.get(local) ?? []).filter((leaf) => fits(leaf) && !this.active.has(leaf));
    for (const leaf of usable(name).filter(
      ({ isSelf }) => !isSelf || namespace === "prefix" || /^\p{Lu}/u.test(name),
    )) {
      const step = this.follow(leaf, namespace);
      const isOther = !step && (["prefix", "item"] as const).some((other) => this.follow(leaf, other));
      if (!isOther) return { ...step, leaf, globs: [] };
    }
    for (const glob of usable("*")) {
      const target = this.targetOf(glob);
      const step = target && !seen.has(target) && this.lookUp(target, name, namespace, seen, module);
      if (!step) continue;
      const { visibility } = (step.globs[0] ?? step.leaf)?.use ?? step.item ?? step.module?.declaration ?? {};
      if (!isPrivate(visibility) || isWithin(target, module))
        return { ...step, globs: [glob, ...step.globs] };
    }
    return undefined;
  }

  /** `from` is the module whose glob leads here. */
  lookUp(
    module: Module,
    name: string,
    namespace: Namespace,
    seen: Set<Module> = new Set(),
    from: Module = module,
  ): Step | undefined {
    const child = namespace === "prefix" && module.children.find((each) => each.name === name);
    if (child) return { module: child, owner: module, globs: [] };
    const item = (module.file.bare.includes(name) ? this.itemsOf(module).get(name) : undefined)?.find(
      ({ node }) =>
        namespace === "prefix" ? node.is(TYPES) : node.is("macro_definition") === (namespace === "macro"),
    );
    if (item) return { item, owner: module, globs: [] };
    // Siblings import each other's names through their parent's globs, so following those would take for ever.
    const isSeen = ({ block, use }: Reference): boolean =>
      !block && (!isPrivate(use?.visibility) || isWithin(module, from));
    return this.imported(module, name, namespace, isSeen, seen.add(module));
  }

  private first(reference: Reference, namespace: Namespace): Step | undefined {
    const { module, isGlobal, isDoc, use } = reference;
    const { crate } = module;
    const { name, start } = reference.segments[0] as Segment;
    const [root] = crate.modules as [Module];
    if (/^(self|\$?crate)$/.test(name)) return { module: name === "self" ? module : root, globs: [] };
    const library = this.crates.all.find((each) => each.name === (crate.aliases.get(name) ?? name));
    const external =
      namespace === "prefix" && library ? { module: library.modules[0], globs: [] } : undefined;
    if (isDoc && (external || use)) return external;
    if (crate.edition === "2015" && (use || isGlobal) && !use?.isExternCrate)
      return this.lookUp(root, name, namespace) ?? external;
    if (isGlobal) return external;
    const isNear = ({ block }: Reference): boolean => block !== undefined && holds(block, start);
    const step =
      this.imported(module, name, namespace, isNear, new Set()) ?? this.lookUp(module, name, namespace);
    return step ? (this.isFree(reference) ? step : undefined) : external;
  }

  /** A step for each segment, as far as the project's modules lead. */
  resolve(reference: Reference, last: Namespace = "item"): Step[] {
    const steps: Step[] = [];
    for (const [i, { name }] of reference.segments.entries()) {
      const [module, namespace] = [
        i ? steps[i - 1]?.module : reference.module,
        namespaceAt(reference, i, last),
      ];
      if (!module) break;
      const above = name === "super" && module.parent && { module: module.parent, globs: [] };
      const step = above || (i ? this.lookUp(module, name, namespace) : this.first(reference, namespace));
      if (!step) break;
      steps.push(step);
    }
    return steps;
  }

  /** A way to what a step means that needs none of the private imports on its way. */
  addressOf({ leaf, module, owner, item }: Step): Address {
    if (!leaf) return item ? { module: owner, names: [item.name] } : { module, names: [] };
    this.active.add(leaf);
    const [asItem, asPrefix] = [this.resolve(leaf), this.resolve(leaf, "prefix")];
    const steps = asItem.length < asPrefix.length ? asPrefix : asItem;
    const isForeign = (step: Step): boolean =>
      (step.owner ?? step.module ?? leaf.module).crate !== leaf.module.crate;
    const stop = steps.findIndex((step, i) =>
      step.leaf ? i > 0 && !isPrivate(step.leaf.use?.visibility) : isForeign(step),
    );
    const known = stop < 0 ? steps : steps.slice(0, stop);
    const last = known.at(-1);
    const base = last ? this.addressOf(last) : { names: [] };
    this.active.delete(leaf);
    return { ...base, names: [...base.names, ...namesOf(leaf).slice(known.length)] };
  }
}
