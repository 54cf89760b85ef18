// How each path follows a module that gets another name or another parent.

import { remembered } from "../../../base/maps";
import { ancestry, conditionsOf, isWithin, type Module, type ModuleDeclaration } from "./crates";
import { keepAccess } from "./keep-access";
import { anchorLength, isPrivate, type Names, type Reference, type Step } from "./names";
import { namesOf } from "./paths";
import type { Rewrite } from "./rewrite";
import { cutting } from "./use-edits";

export class ModuleMove {
  private readonly names: Names;
  /** It has several declarations if each is for another `cfg`. */
  private readonly twins: Module[];
  private readonly changesParent: boolean;
  private readonly clashes = new Map<Module, boolean>();

  constructor(
    private readonly rewrite: Rewrite,
    private readonly module: Module,
    private readonly parent: Module,
    private readonly name: string,
  ) {
    this.names = rewrite.names;
    this.twins = (module.parent as Module).children.filter((each) => each.name === module.name);
    this.changesParent = parent !== module.parent;
  }

  run(): void {
    const { rewrite, names, module, parent, name, twins } = this;
    if (!this.isIt(names.lookUp(parent, name, "prefix"))) rewrite.refuseIfTaken(parent, name);
    for (const twin of twins) rewrite.places.set(twin, { parent, name });
    for (const twin of new Map(twins.map((each) => [each.declaration, each])).values()) this.redeclare(twin);
    for (const each of names.crates.modules) {
      const isInside = this.changesParent && this.holds(each);
      if (!isInside && !each.file.text.includes(module.name)) continue;
      for (const reference of names.referencesIn(each))
        if (isInside || namesOf(reference).includes(module.name)) this.follow(reference, isInside);
    }
    if (!this.changesParent) return;
    if (
      module.declaration?.visibility === "pub" &&
      ancestry(module).every(({ declaration }) => !declaration || declaration.visibility === "pub") &&
      module.crate.name
    )
      rewrite.expose(parent, undefined);
    keepAccess(rewrite, module.crate);
  }

  private isIt = (step: Step | undefined): boolean => this.twins.includes(step?.module as Module);

  private holds = (module: Module): boolean => this.twins.some((twin) => isWithin(twin, module));

  private redeclare(twin: Module): void {
    const declaration = twin.declaration as ModuleDeclaration;
    const { file, start, nameStart } = declaration;
    if (!this.changesParent) {
      this.rewrite.edit(file, {
        start: nameStart,
        end: nameStart + twin.name.length,
        text: this.name,
      });
      return;
    }
    const extent = file.extentOf(declaration);
    const given = conditionsOf(this.parent);
    const lost = conditionsOf(twin.parent as Module).filter((each) => !given.includes(each));
    const above = file.text.slice(extent.start, start).replace(/^[ \t]+/gm, "");
    const comment = file.text.slice(declaration.end, extent.end).trim();
    this.rewrite.edit(file, cutting(file, extent));
    this.rewrite.declare(
      twin,
      [...(comment ? [comment] : []), ...lost].map((each) => `${each}\n`).join("") + above,
    );
  }

  private isClashIn(module: Module): boolean {
    return remembered(
      this.clashes,
      module,
      () =>
        this.name !== this.module.name && module !== this.parent && this.rewrite.isTaken(module, this.name),
    );
  }

  /** A function may have the name of its module, and one `use` imports both. */
  private importsItem = (leaf: Reference): boolean =>
    !leaf.isGlob && this.names.follow(leaf, "item")?.item !== undefined;

  /** Whether a step's segment gets the new name. One that comes from an alias does not. */
  private isRenamed(step: Step | undefined): boolean {
    const leaf = step?.leaf;
    if (!leaf || !this.isIt(step)) return this.isIt(step);
    return !leaf.alias && !this.isClashIn(leaf.module) && this.isRenamed(this.names.follow(leaf, "prefix"));
  }

  private follow(reference: Reference, isInside: boolean): void {
    const { rewrite, names, module, changesParent } = this;
    const { use, alias, isGlob, block, isDoc, module: home } = reference;
    const isLeaf = use && !isGlob;
    const steps = names.resolve(
      reference,
      reference.mayBeModule && !(isLeaf && this.importsItem(reference)) ? "prefix" : "item",
    );
    const old = namesOf(reference);
    const isAt = (i: number): boolean => old[i] === module.name && this.isIt(steps[i]);
    let spelled = old.map((name, i) => (isAt(i) && this.isRenamed(steps[i]) ? this.name : name));
    const isLost = ({ leaf, globs }: Step, i: number): boolean =>
      isAt(i) &&
      (leaf ? this.importsItem(leaf) : changesParent || (globs.length > 0 && !i && this.isClashIn(home)));
    const at = steps.findLastIndex(isLost);
    const bindsIt = isLeaf && !alias && isAt(old.length - 1);
    if (bindsIt && changesParent && home === this.parent && !block && !isDoc) {
      rewrite.respell(reference, undefined);
      return;
    }

    const isHidden = ({ leaf }: Step): boolean =>
      isInside &&
      leaf !== undefined &&
      isPrivate(leaf.use?.visibility) &&
      !this.holds(leaf.module) &&
      !isWithin(leaf.module, this.parent);
    const length = anchorLength(reference);
    const anchor = steps[length - 1]?.module;
    const hidden = steps.findLastIndex(isHidden);
    if (at >= 0)
      spelled = [...rewrite.spell(home, { module, names: [] }, reference), ...spelled.slice(at + 1)];
    else if (hidden === 0 && !use) {
      const step = steps[0] as Step;
      if (!isDoc)
        rewrite.want(home, {
          address: names.addressOf(step),
          local: old[0] as string,
          conditions: [],
          like: step.leaf,
        });
    } else if (hidden >= 0)
      spelled = [
        ...rewrite.spell(home, names.addressOf(steps[hidden] as Step), reference),
        ...spelled.slice(hidden + 1),
      ];
    else if (isInside && anchor && old.includes("super") && !this.holds(anchor))
      spelled = [...rewrite.spell(home, { module: anchor, names: [] }, reference), ...spelled.slice(length)];
    if (changesParent && !isDoc)
      for (const step of steps)
        if (step.module?.crate === home.crate && !step.leaf && step.owner) rewrite.expose(step.module, home);
    const last = old.at(-1);
    const keepsName =
      isLeaf && !alias && spelled.at(-1) !== last && (!bindsIt || isDoc || this.isClashIn(home));
    rewrite.respell(reference, spelled, keepsName ? last : alias);
  }
}
