// How each path follows items that go to another module, and what the moved code then has to import.

import { Refusal } from "../../../base/errors";
import { holds, Lines } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import { ancestry, conditionsOf, isForTests, isWithin, type Module } from "./crates";
import {
  type Address,
  anchorLength,
  isPrivate,
  type Names,
  namespaceAt,
  type Reference,
  type Step,
} from "./names";
import { localOf, namesOf, type Segment, startOf, type Use } from "./paths";
import type { Rewrite, Transfer } from "./rewrite";
import type { Item } from "./source-file";
import { mayActUnnamed, offerTraits } from "./traits";

/** The names of the prelude that modules most often declare again. */
const PRELUDE: Record<string, string[]> = {
  Result: ["std", "result", "Result"],
  Option: ["std", "option", "Option"],
};

/** The `cfg` attributes around a path, within its module. */
function conditionsAround(reference: Reference): string[] {
  const { file, start } = reference.module;
  const around = file.root.at(startOf(reference)).path();
  return around.flatMap((node) => (node.start >= start ? file.conditionsAt(node.start) : []));
}

const conditionsOn = ({ module, use }: Reference): string[] => module.file.conditionsAt((use as Use).start);

export class ItemMove {
  readonly names: Names;
  readonly source: Module;
  readonly dest: Module;
  readonly items: Set<Item>;
  /** The imports that lose a user, and those that gain one. */
  readonly weakened = new Set<Reference>();
  private readonly needed = new Set<Reference | undefined>();
  /** How many segments of each path were replaced. */
  private readonly replaced = new Map<Reference, number>();
  private readonly reexported = new Set<string>();

  constructor(
    readonly rewrite: Rewrite,
    readonly transfer: Transfer,
    private readonly mayReexport: boolean,
  ) {
    this.names = rewrite.names;
    ({ source: this.source, dest: this.dest } = transfer);
    this.items = new Set(
      [...this.names.itemsOf(this.source).values()].flat().filter(({ start }) => this.leaves(start)),
    );
  }

  /** Gives the names that the source goes on exporting. */
  run(): string[] {
    const { names, source, items } = this;
    for (const item of items) this.makeRoom(item);
    const globs = source.crate.modules
      .flatMap((module) => (module.file.bare.includes("*") ? names.importsOf(module) : []))
      .filter(({ isGlob }) => isGlob);
    for (const item of items) this.passOn(item, globs);
    const moved = [...items].map(({ name }) => name);
    for (const module of names.crates.modules)
      if (
        module === source ||
        moved.some((name) => module.file.text.includes(name)) ||
        module.file.bare.includes("!")
      )
        for (const reference of names.referencesIn(module))
          if (this.moves(reference) || reference.segments.some(({ name }) => moved.includes(name)))
            this.follow(reference);
    offerTraits(this, globs);
    for (const leaf of this.weakened) this.dropIfUnused(leaf);
    return [...this.reexported];
  }

  private leaves = (offset: number): boolean => this.transfer.pieces.some((piece) => holds(piece, offset));

  private moves = (reference: Reference): boolean =>
    reference.module === this.source && this.leaves(startOf(reference));

  /** Those of an item that has no twin. */
  private conditionsOf({ item, owner }: Pick<Step, "item" | "owner">): string[] {
    return item && this.names.itemsOf(owner as Module).get(item.name)?.length === 1
      ? item.file.conditionsAt(item.start)
      : [];
  }

  /** Where an address leads after the move. */
  private updated(address: Address): Address {
    const isMoved =
      address.module === this.source && [...this.items].some(({ name }) => name === address.names[0]);
    return isMoved ? { ...address, module: this.dest } : address;
  }

  private clash(name: string): Refusal {
    return new Refusal(
      say`${name} already means something else in ${pathText(this.dest.file.path)}; rename one of them first`,
    );
  }

  /** Whether the move takes the items out of every build but the tests'. */
  private get hidesItems(): boolean {
    const { source, dest } = this;
    const isTestTarget = /(^|\/)(tests|benches)\//.test((source.crate.modules[0] as Module).file.path);
    return !isTestTarget && isForTests(conditionsOf(dest)) && !isForTests(conditionsOf(source));
  }

  private refuseIfHidden(item: Item, user: Wording): void {
    if (this.hidesItems && !isForTests(item.file.conditionsAt(item.start)))
      throw new Refusal(
        say`only tests compile ${pathText(this.dest.file.path)}, and ${user} ${item.name}; choose a file that is always built`,
      );
  }

  private makeRoom(item: Item): void {
    const { names, dest } = this;
    const rival = names.lookUp(dest, item.name, "item");
    if (rival?.item && this.items.has(rival.item)) return;
    if ((rival && !rival.globs.length) || names.usesUnbound(dest, item.name, "item"))
      throw this.clash(item.name);
  }

  /** Whether other crates can name a module. */
  private isPublic(module: Module): boolean {
    const { parent, declaration, crate } = module;
    if (!parent) return crate.name !== undefined;
    const passesOn = (leaf: Reference): boolean =>
      leaf.use?.visibility === "pub" && !leaf.isGlob && this.names.follow(leaf, "prefix")?.module === module;
    return (
      declaration?.visibility === "pub" &&
      (this.isPublic(parent) || crate.modules.some((each) => this.names.importsOf(each).some(passesOn)))
    );
  }

  /** Keeps an item where `pub use source::*` offered it, and where other crates can see it. */
  private passOn(item: Item, globs: Reference[]): void {
    const { rewrite, names, source, dest } = this;
    const { name } = item;
    const want = {
      address: { module: dest, names: [name] },
      local: name,
      conditions: this.conditionsOf({ item, owner: source }),
    };
    if (item.visibility === "pub" && this.isPublic(source)) {
      if (!this.mayReexport) rewrite.expose(dest, undefined);
      else {
        this.refuseIfHidden(item, "other crates can use");
        this.reexported.add(name);
        rewrite.want(source, { ...want, visibility: "pub" });
        return;
      }
    }
    for (const glob of globs.filter((each) => this.offers(each, item) && names.targetOf(each) === source)) {
      const { module, use } = glob;
      const hasDest = globs.some(
        (each) =>
          each.module === module && each.use?.visibility === use?.visibility && names.targetOf(each) === dest,
      );
      if (module === dest || hasDest || names.lookUp(module, name, "item")?.globs[0] !== glob) continue;
      const visibility = item.visibility === "pub" ? use?.visibility : "pub(crate)";
      rewrite.access.require(item, rewrite.pathOf(dest), []);
      rewrite.want(module, {
        ...want,
        conditions: [...want.conditions, ...conditionsOn(glob)],
        visibility,
        like: glob,
        isDoubtful: visibility !== "pub",
      });
    }
  }

  offers = (glob: Reference, item: Item): boolean =>
    !isPrivate(glob.use?.visibility) && !isPrivate(item.visibility);

  private replace(reference: Reference, count: number, names: string[]): void {
    this.replaced.set(reference, count);
    this.rewrite.respell(reference, [...names, ...namesOf(reference).slice(count)]);
  }

  private follow(reference: Reference): void {
    const { rewrite, names, dest } = this;
    const steps = names.resolve(reference);
    const moves = this.moves(reference);
    const at = steps.findIndex(
      ({ item, leaf, globs }) =>
        item && this.items.has(item) && !leaf && !globs.some((glob) => this.offers(glob, item)),
    );
    const step = steps[at];
    if (!step?.item) {
      if (moves) this.carry(reference, steps);
      return;
    }
    const { name } = step.item;
    const { use, isDoc, block, alias, isGlob, segments } = reference;
    const home = moves ? dest : reference.module;
    if ((isDoc || home.crate !== dest.crate) && this.reexported.has(name)) return;
    if (this.hidesItems && !isDoc && !moves) {
      const { file } = home;
      const where = say`${pathText(file.path)}:${new Lines(file.text).lineAt(startOf(reference))}`;
      if (home.crate !== dest.crate || !isForTests([...conditionsOf(home), ...conditionsAround(reference)]))
        this.refuseIfHidden(step.item, say`${where}, which is built without them, uses`);
    }
    const address = { module: dest, names: [name] };
    const [{ leaf, globs }] = steps as [Step];
    for (const each of isDoc ? [] : [leaf ?? [], globs.slice(0, 1)].flat()) this.weakened.add(each);
    if (!at && !use) {
      const conditions = [...this.conditionsOf(step), ...conditionsAround(reference)];
      const isDoubtful =
        reference.isImplied ||
        Boolean(reference.module.file.root.at(startOf(reference)).closest("macro_definition"));
      if (home !== dest && !isDoc) rewrite.want(home, { address, local: name, conditions, isDoubtful });
    } else if (home !== dest || isDoc || segments[0]?.name === "$crate")
      this.replace(reference, at + 1, rewrite.spell(home, address, reference));
    else if (use && !block && !alias && !isGlob && at === segments.length - 1)
      rewrite.respell(reference, undefined);
    else {
      // A local of that name would capture the bare one.
      const bare = {
        ...reference,
        segments: [{ ...(segments[0] as Segment), name }, ...segments.slice(at + 1)],
      };
      this.replace(reference, at + 1, !use && names.isFree(bare) ? [name] : ["self", name]);
    }
  }

  /** Makes a path of the moved code mean in the destination what it means now. */
  private carry(reference: Reference, steps: Step[]): void {
    const { rewrite, dest } = this;
    const length = anchorLength(reference);
    if (reference.isDoc && !length) return;
    for (const { module, leaf } of steps)
      if (module?.crate === dest.crate && !leaf && !reference.isDoc) rewrite.expose(module, dest);
    const hidden = steps.findLastIndex(
      ({ leaf }, i) => i > 0 && leaf && isPrivate(leaf.use?.visibility) && !isWithin(leaf.module, dest),
    );
    const count =
      hidden >= 0 ? hidden + 1 : /^(self|super)$/.test(reference.segments[0]?.name ?? "") ? length : 0;
    const step = steps[count - 1];
    if (step)
      this.replace(
        reference,
        count,
        rewrite.spell(dest, this.updated(this.names.addressOf(step)), reference),
      );
    else if (!length && !reference.isGlobal && !(reference.use && dest.crate.edition === "2015"))
      this.supply(reference, steps[0]);
  }

  private keyOf(step: Step): unknown {
    return step.item ?? step.module ?? String(this.names.addressOf(step).names);
  }

  /** Gives the destination the first name of a path, or if that means something else there, spells the path out. */
  private supply(reference: Reference, step: Step | undefined): void {
    const { rewrite, names, dest } = this;
    const { name } = reference.segments[0] as Segment;
    const namespace = namespaceAt(reference, 0, reference.mayBeModule && !step ? "prefix" : "item");
    const theirs = names.lookUp(dest, name, namespace);
    const ours =
      step ??
      (namespace === "prefix" && names.isFree(reference)
        ? names.lookUp(this.source, name, namespace)
        : undefined);
    if ((ours?.leaf ?? ours?.globs[0])?.block) return;
    for (const each of [ours?.leaf ?? [], ours?.globs.slice(0, 1) ?? []].flat()) this.weakened.add(each);
    if (ours && theirs && this.keyOf(ours) === this.keyOf(theirs)) {
      this.needed.add(theirs.leaf);
      return;
    }
    const isBound = ours && (ours.owner || ours.leaf) && !(ours.leaf?.use?.isExternCrate && !ours.leaf.alias);
    if (!isBound) {
      if (!theirs || ours?.leaf || namespace === "macro" || !names.isFree(reference)) return;
      if (
        reference.isImplied ||
        (!PRELUDE[name] && namespace !== "prefix") ||
        (!PRELUDE[name] && /^\p{Lu}/u.test(name))
      )
        throw this.clash(name);
      this.replace(reference, 1, PRELUDE[name] ?? ["", name]);
      return;
    }
    if (ours.item?.node.is("macro_definition") && !ours.leaf) {
      this.supplyMacro(ours.item, ours.owner as Module, reference);
      return;
    }
    if (!theirs && !names.usesUnbound(dest, name, namespace)) {
      this.import(dest, name, ours, reference, reference.isImplied);
      return;
    }
    if (reference.isImplied) throw this.clash(name);
    this.replace(reference, 1, rewrite.spell(dest, this.updated(names.addressOf(ours)), ours.leaf));
  }

  /** A macro is in scope below its text. A `use` gives it a path. */
  private supplyMacro({ name, node, file }: Item, owner: Module, reference: Reference): void {
    const { rewrite, dest } = this;
    const below = ancestry(dest).find(({ parent }) => parent === owner)?.declaration;
    if (below && (!below.end || below.start > node.start)) return;
    const isExported = file.attributesAt(node.start).some((each) => each.includes("macro_export"));
    const module = isExported ? (owner.crate.modules[0] as Module) : owner;
    if (!isExported && !this.names.importsOf(owner).some((leaf) => localOf(leaf) === name))
      rewrite.edit(file, { start: node.end, end: node.end, text: `\npub(crate) use ${name};` });
    if (module !== dest)
      rewrite.want(dest, {
        address: { module, names: [name] },
        local: name,
        conditions: conditionsAround(reference),
      });
  }

  /** Gives `module` what `local` means by `step`, with its twins under other `cfg`s. */
  import(module: Module, local: string, step: Step, user: Reference | undefined, isDoubtful?: boolean): void {
    const { rewrite, names } = this;
    const around = user ? conditionsAround(user) : [];
    const twins =
      step.leaf &&
      (local === "*" || local === "_"
        ? [step.leaf]
        : names.importsOf(step.leaf.module).filter((each) => localOf(each) === local));
    for (const like of twins ?? [undefined]) {
      const address = this.updated(names.addressOf({ ...step, leaf: like }));
      const own = like ? conditionsOn(like) : this.conditionsOf(step);
      if (step.item && step.owner?.crate === module.crate && !this.items.has(step.item))
        rewrite.access.require(step.item, rewrite.pathOf(step.owner), rewrite.pathOf(module));
      rewrite.want(module, { address, local, conditions: [...own, ...around], isDoubtful, like });
    }
  }

  /** An import that only tests or other conditional code still need goes to that code. */
  private dropIfUnused(leaf: Reference): void {
    const { rewrite, names } = this;
    if (
      !isPrivate(leaf.use?.visibility) ||
      leaf.use?.isExternCrate ||
      this.needed.has(leaf) ||
      this.moves(leaf)
    )
      return;
    if (leaf.isGlob) {
      rewrite.doubt(leaf);
      return;
    }
    const local = localOf(leaf);
    const isUser = (each: Reference): boolean =>
      each !== leaf &&
      !each.isDoc &&
      !this.moves(each) &&
      namesOf(each).includes(local) &&
      [
        ...names.resolve(each).entries(),
        ...(each.mayBeModule ? names.resolve(each, "prefix").entries() : []),
      ].some(
        ([i, step]) =>
          step.leaf &&
          step.leaf.module === leaf.module &&
          step.leaf.block === leaf.block &&
          localOf(step.leaf) === local &&
          i >= (this.replaced.get(each) ?? 0),
      );
    const users = leaf.module.crate.modules
      .filter((module) => isWithin(leaf.module, module))
      .flatMap((module) => names.referencesIn(module).filter(isUser));
    const isOwn = ({ module }: Reference): boolean => module === leaf.module;
    const isConditional = (user: Reference): boolean =>
      user.segments[0]?.name === local &&
      (isOwn(user)
        ? conditionsAround(user).length > conditionsOn(leaf).length
        : user.module.isInline === true);
    const mayAct = mayActUnnamed(leaf, names);
    if (!users.every(isConditional) || ((leaf.block || mayAct) && users.some(isOwn))) return;
    const step = { leaf, globs: [] };
    for (const user of users) this.import(user.module, local, step, user);
    if (mayAct) rewrite.doubt(leaf);
    else
      for (const twin of leaf.block
        ? [leaf]
        : names.importsOf(leaf.module).filter((each) => localOf(each) === local))
        rewrite.respell(twin, undefined);
  }
}
