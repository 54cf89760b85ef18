// Makes sure that the compiler saw each place that a change touches, under other settings if need be.

import type { Gap } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { linesOf, pathAndLine, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { rangeOf } from "../../../syntax/nodes";
import type { Package } from "../project/cargo";
import { installedTargets } from "../project/platforms";
import { nodesAt, withTree } from "../tree";
import type { Done, ProjectBuild } from "./build";
import { all, type Condition, canBe, conditionsAt, describeCondition, featureOf } from "./conditions";
import type { Reader } from "./embedded";
import { enabledIn, isUnstable } from "./features";
import type { CompilerError } from "./messages";
import type { Modules } from "./modules";
import { missingTarget } from "./obstacles";
import { isRespelt, unrenamed } from "./renamed";
import { type Facts, featureAtoms, holdsIn, settingsFor } from "./settings";
import { changedPlaces, readerPlaces, usingPlaces, type Wanted } from "./wanted-places";

const MAX_EXTRA_BUILDS = 12;
/** These come last, when a function's names and types are settled, so they hide no other error. */
const BORROW_ERROR = /^E0(373|38[1-4]|499|50\d|51[05]|521|59[4-7]|71[36])$/;
const UNRESOLVED_IMPORT = "E0432";

export interface Coverage {
  gaps: Gap[];
  /** Changed places that the project itself compiles under no settings. */
  unused: Wanted[];
  /** How many unchanged files have code that no build took in. */
  skipped: number;
}

/** Such as `any()`, or a feature that neither the manifest declares nor a build script sets among `atoms`. */
function isNever(condition: Condition, owner: Package | undefined, atoms: string[] = []): boolean {
  return !canBe(true, condition, (atom) => {
    const feature = featureOf(atom);
    return owner && feature !== undefined && !(feature in owner.features) ? atoms.includes(atom) : undefined;
  });
}

/** Every spelling of a name gave way to one that the file did not have, so its code means what it did. */
function isOnlyRenamed(workspace: Workspace, path: string): boolean {
  const undo = (word: string): string => unrenamed(workspace, word);
  const [before = "", after = ""] = [workspace.original.read(path), workspace.read(path)];
  const shapeOf = (text: string): string => text.replace(/\p{XID_Continue}+/gu, undo).replace(/[\s,]/g, "");
  return (
    workspace.renames.length > 0 &&
    workspace.renames.every(
      ({ from, to }) => !wordOffsets(after, from).length && !wordOffsets(before, to).length,
    ) &&
    workspace.changed.every((each) => !workspace.writtenRanges(each).length) &&
    shapeOf(after) === shapeOf(before)
  );
}

/** A rename accounts for every spelling under any `cfg`, so one that it left is of another symbol. */
const isNamesake = (workspace: Workspace, { uses }: Wanted): boolean =>
  workspace.renames.some(({ from }) => from === uses) &&
  workspace.changed.every((path) => !path.endsWith(".rs") || isRespelt(workspace, path));

export class CoverageCheck {
  private readonly workspace: Workspace;
  private readonly modules: Modules;
  private readonly answers = new Map<Done, Map<string, Promise<boolean>>>();
  private readonly hidden = new Map<CompilerError, Promise<(place: Wanted) => boolean>>();
  private extraBuilds = 0;

  constructor(private readonly project: ProjectBuild) {
    this.workspace = project.workspace;
    this.modules = project.modules();
  }

  async run(named: string[], readers: Reader[]): Promise<Coverage> {
    const { workspace, modules } = this;
    // `check` names files that have not changed.
    const changed = named.filter((path) => workspace.changed.includes(path));
    const sources = changed.filter((path) => path.endsWith(".rs"));
    const places = sources
      .filter((path) => workspace.exists(path))
      .flatMap((path) => changedPlaces(workspace, modules, path));
    places.push(...readerPlaces(workspace, modules, readers));
    const coverage: Coverage = { gaps: [], unused: [], skipped: 0 };
    await this.cover(places, coverage);
    // Only a test module has names within its body that others use.
    if (coverage.gaps.length || this.project.bodies?.every(({ isFunction }) => isFunction)) return coverage;

    const hasConditions = [...modules.sources.keys()].some(
      (path) => modules.regionsOf(path).length || !this.project.seen.has(path),
    );
    const hadConditions = sources.some((path) => workspace.original.read(path)?.includes("cfg"));
    for (const path of hasConditions || hadConditions ? changed : []) {
      if (!/\.rs$|(^|\/)Cargo\.toml$/.test(path)) continue;
      const isUsual = async (conditions: Condition[]): Promise<boolean> => {
        const place = { path, offset: 0, conditions };
        for (const done of this.project.done)
          if (done.isUsual && (await this.takesIn(done, place))) return true;
        return !workspace.exists(path);
      };
      await this.cover(await usingPlaces(workspace, modules, path, isUsual), coverage);
    }
    for (const path of modules.sources.keys()) if (await this.hasSkippedCode(path)) coverage.skipped++;
    return coverage;
  }

  private async hasSkippedCode(path: string): Promise<boolean> {
    if (!this.project.seen.has(path)) return this.modules.inclusionOf(path) !== undefined;
    const regions = this.modules.regionsOf(path);
    for (const { start: offset, isGuard } of regions) {
      const conditions = conditionsAt(regions, offset);
      if (isGuard || isNever(all(...conditions), this.modules.sources.get(path))) continue;
      if (!(await this.buildsOf({ path, offset, conditions })).length) return true;
    }
    return false;
  }

  private factsOf({ build, settings }: Done, owner: Package | undefined, path: string): Facts {
    const features = owner ? (build.features.get(owner.id) ?? enabledIn(owner, settings)) : [];
    const atoms = [
      ...featureAtoms(features),
      ...(build.cfgs.get(owner?.id ?? "") ?? []),
      ...this.project.flagAtoms(path),
    ];
    return { settings, atoms, triple: build.seen.get(path) };
  }

  private async takesIn(done: Done, { path, conditions, given }: Wanted): Promise<boolean> {
    if (!done.build.seen.has(path)) return false;
    if (!conditions.length && !given) return true;
    const condition = all(...conditions, given ?? all());
    const known = remembered(this.answers, done, () => new Map());
    return remembered(known, JSON.stringify([path, condition]), () =>
      holdsIn(this.workspace, condition, this.factsOf(done, this.modules.sources.get(path), path)),
    );
  }

  private async buildsOf(place: Wanted): Promise<Done[]> {
    const found: Done[] = [];
    for (const done of this.project.done) if (await this.takesIn(done, place)) found.push(done);
    return found;
  }

  /** rustc checks no borrows in a function that has a type error, and says nothing of a name that it could not import. */
  private async placesHiddenBy(error: CompilerError): Promise<(place: Wanted) => boolean> {
    const { path, line, column, code, culprit, hidesErrors } = error;
    const { sources } = this.modules;
    if (hidesErrors) return (place) => !sources.has(path) || sources.get(place.path) === sources.get(path);
    if (!/^E\d/.test(code) || BORROW_ERROR.test(code) || !this.workspace.changed.includes(path))
      return () => false;
    const lines = linesOf(this.workspace, path);
    const isChanged = (place: Wanted): boolean => place.path === path && !place.uses;
    if (code === UNRESOLVED_IMPORT) {
      const name = /\w+$/.exec(culprit?.text ?? "")?.[0] ?? "*";
      return (place) =>
        isChanged(place) && wordOffsets(lines.slice(lines.lineAt(place.offset)), name).length > 0;
    }
    const owner = await withTree(lines.text, (root) => {
      const node = nodesAt(root, lines.offsetOf(line, column)).find(({ type }) => type === "function_item");
      return node && rangeOf(node);
    });
    return (place) => isChanged(place) && owner !== undefined && holds(owner, place.offset);
  }

  private async errorHiding({ build }: Done, place: Wanted): Promise<CompilerError | undefined> {
    for (const error of build.errors)
      if ((await remembered(this.hidden, error, () => this.placesHiddenBy(error)))(place)) return error;
    return undefined;
  }

  private async isProved(place: Wanted): Promise<boolean> {
    for (const done of await this.buildsOf(place)) if (!(await this.errorHiding(done, place))) return true;
    return false;
  }

  private async cover(places: Wanted[], coverage: Coverage): Promise<void> {
    const settled = new Set<string>();
    for (const place of places) {
      const key = JSON.stringify([place.path, place.conditions, place.given]);
      if (settled.has(key) || (await this.isProved(place))) continue;
      const result = await this.buildFor(place);
      if (result) settled.add(key);
      if (result === "unused" && !place.uses) coverage.unused.push(place);
      else if (typeof result === "object") coverage.gaps.push(result);
    }
  }

  /** Compiles a place that no build has proved so far. Gives the reason if that proves nothing either. */
  private async buildFor(place: Wanted): Promise<Gap | "unused" | undefined> {
    const { workspace, modules, project } = this;
    const { path, uses, given } = place;
    const nearest = modules.sources.get(path);
    const inclusion =
      modules.inclusionOf(path) ??
      (nearest && project.seen.has(path) ? { owner: nearest, condition: all() } : undefined);
    const usual = project.done.find(
      ({ isUsual, members }) => isUsual && members.packages.some(({ id }) => id === inclusion?.owner.id),
    );
    if (!inclusion || !usual) return project.seen.has(path) ? undefined : "unused";
    const { owner } = inclusion;
    const condition = all(inclusion.condition, ...place.conditions, given ?? all());
    const where = pathAndLine(workspace, place);
    const subject = uses ? say`${where}, which uses ${uses},` : where;
    const hidden = ({ path: file, line, code, message, gap }: CompilerError): Gap =>
      gap ?? {
        cause: say`an error that is not new could hide new ones at ${where}: ${pathText(file)}:${line} ${code}${workspace.mayQuote(file) && project.isOwn(file) ? ` ${message}` : ""}`,
        remedy: "fix it in the same change",
      };
    const obstacle = (await this.takesIn(usual, place)) && (await this.errorHiding(usual, place));
    if (obstacle) return hidden(obstacle);

    const facts = this.factsOf(usual, owner, path);
    const atoms = [...(usual.build.cfgs.get(owner.id) ?? []), ...project.flagAtoms(path)];
    if (isNever(condition, owner, atoms)) return "unused";
    const triple = facts.triple ?? [...usual.build.seen.values()].find(Boolean);
    const settings = await settingsFor(workspace, all(condition, modules.supportedBy(owner)), owner, {
      atoms,
      triple,
    });
    const needs = say`${subject} is only compiled with cfg(${describeCondition(condition)})`;
    const unmet = { cause: say`${needs}, which no build here has`, remedy: "build it where that holds" };
    if (!settings) return given ? "unused" : unmet;
    const { target } = settings;
    if (target && !(await installedTargets(workspace)).includes(target))
      return isOnlyRenamed(workspace, path) || isNamesake(workspace, place)
        ? undefined
        : missingTarget(target, say`${needs}, and no such target is installed`);
    if (++this.extraBuilds > MAX_EXTRA_BUILDS)
      return {
        cause: say`${needs}, and the change needs over ${MAX_EXTRA_BUILDS} such builds`,
        remedy: "make it in parts",
      };

    settings.isNightly ||= isUnstable(owner, settings, project.sourcesOf(owner));
    const done = await project.check({ ...usual.members, packages: [owner] }, settings);
    if (await this.isProved(place)) return undefined;
    const error =
      done.failure ??
      (await this.errorHiding(done, place)) ??
      done.build.errors.find(({ hidesErrors }) => hidesErrors);
    if (!error) return unmet;
    const { cause, remedy } = hidden(error);
    return { cause: say`${needs}, but ${cause}`, remedy };
  }
}
