// Compiles every package that a change can break, under each of the settings that its code calls for.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt, Inconclusive } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import { identityOf } from "../../../checking/error-code";
import {
  type Build,
  cargoCheck,
  describeSettings,
  folderOf,
  type Members,
  membersAround,
  type Package,
  type Problem,
  type Request,
  type Seen,
} from "../project/cargo";
import type { Mirror } from "../project/mirror";
import { isFile } from "../project/mirror-entries";
import { withMirror } from "../project/mirrors";
import { Packages } from "../project/packages";
import { type Body, changedBodies } from "./bodies";
import { Clashes } from "./clashes";
import { isContained, keepsInterface } from "./containment";
import { halvesOf, mattersTo, type Source } from "./features";
import { type CompilerError, distinct } from "./messages";
import { type Inclusion, Modules } from "./modules";
import { gapIn, isRefusal } from "./obstacles";
import { checkPastErrors, checkWithNeededFiles } from "./past-errors";
import { plainBreak } from "./plain-break";
import { planBuilds } from "./plan";
import { flagAtomsAt, requestFor } from "./requests";
import { DEFAULT_SETTINGS, type Settings } from "./settings";

export interface Outcome {
  errors: CompilerError[];
  seen: Seen;
  /** What did not build, though the verdict may not depend on it. */
  warnings: string[];
  /** The default settings come first. */
  builds: Build[];
}

/** A build that had errors, in terms that hold for the unchanged code too. */
export interface Recipe {
  folder: string;
  names: string[];
  settings: Settings;
  isUsual?: boolean;
  /** Cargo itself did not fail. */
  wasCompiled?: boolean;
}

export interface Done {
  members: Members;
  settings: Settings;
  isUsual: boolean;
  build: Build;
  /** Set if cargo itself or a build script failed. */
  failure?: CompilerError;
}

/** Unstable features come and go, so the nightly compiler may take what this one does not. */
const UNSTABLE_ERROR = /^E0(557|635|658)$/;

export class ProjectBuild {
  readonly errors: CompilerError[] = [];
  readonly seen: Seen = new Map();
  readonly warnings: string[] = [];
  readonly done: Done[] = [];
  readonly recipes: Recipe[] = [];
  /** Manifests of dependent packages that cargo refuses. */
  readonly unbuildable: string[] = [];
  private readonly refusals = new Set<CompilerError>();
  /** The errors that an earlier build had. */
  private readonly known = new Set<string>();
  private readonly firstBuilds = new Map<string, Promise<Build>>();
  private readonly checked: Package[] = [];
  private readonly flags = new Map<string, string[]>();
  private holders = new Set<string>();
  private contained: Promise<boolean> | undefined;
  /** Set if the change lies within these alone. */
  bodies: Body[] | undefined;
  /** It ended at errors that are sure to be new. */
  isStopped: boolean = false;
  private mayStop = false;

  constructor(
    private readonly mirror: Mirror,
    readonly workspace: Workspace,
    readonly packages: Packages,
    private readonly changed: string[],
  ) {}

  /** Builds only what can have a new error. `hasAssets`: some changed files only stand for another that they read. */
  async runWithinReach(hasAssets: boolean): Promise<void> {
    const { workspace, packages, changed } = this;
    this.mayStop = true;
    if (hasAssets) this.contained = Promise.resolve(false);
    const isChanged = changed.every((path) => workspace.changed.includes(path));
    if (hasAssets || !isChanged || !(await keepsInterface(workspace, packages, changed))) return this.run();
    this.bodies = await changedBodies(workspace, changed);
    return this.run(packages.holding(changed));
  }

  /** `pending` are the folders of the packages to build. */
  async run(pending: Set<string> = this.packages.affectedBy(this.changed)): Promise<void> {
    const { mirror, packages, changed } = this;
    this.holders = packages.holding(changed);
    const near = new Set(packages.withFellows(this.holders));
    for (const folder of pending) {
      if (this.isStopped) return;
      // Another Cargo workspace shares no build output with this one.
      if (!near.has(folder) && this.workspace.renames.length && (await this.isContained())) continue;
      const members = await membersAround(mirror, folder);
      if ("problem" in members) {
        this.recipes.push({ folder, names: [], settings: DEFAULT_SETTINGS });
        await this.blockedBy([this.failed(folder, members.problem)], this.holders.has(folder));
        continue;
      }
      const affected = members.packages.filter((member) => pending.delete(folderOf(mirror, member)));
      if (affected.length) await this.checkMembers({ ...members, packages: affected });
    }
  }

  /** Finds the errors that these builds have in this workspace. */
  async repeat(recipes: Recipe[]): Promise<void> {
    for (const { folder, names, settings, isUsual, wasCompiled } of recipes) {
      if (!existsSync(join(this.mirror.root, folder, "Cargo.toml"))) continue;
      const members = await membersAround(this.mirror, folder);
      if ("problem" in members) {
        this.failed(folder, members.problem);
        continue;
      }
      const packages = members.packages.filter(({ name }) => names.includes(name));
      const features = packages.flatMap(({ name, features }) =>
        Object.keys(features).map((feature) => `${name}/${feature}`),
      );
      const added = settings.added.filter((entry) => features.includes(entry));
      if (!packages.length) continue;
      const { failure } = await this.check({ ...members, packages }, { ...settings, added }, isUsual);
      // The errors of the changed code may be old ones.
      if (wasCompiled && failure?.gap) throw new Inconclusive(failure.gap);
    }
  }

  /** By default, of the packages that were built. */
  modules(members: Package[] = this.checked): Modules {
    const { mirror, packages } = this;
    const sources = members.flatMap((member) =>
      packages.sourcesOf(folderOf(mirror, member)).map((path) => [path, member] as const),
    );
    // A file of no package may still be a module of one.
    const strays = members
      .slice(0, 1)
      .flatMap((member) =>
        this.changed.filter((path) => path.endsWith(".rs")).map((path) => [path, member] as const),
      );
    return new Modules(this.workspace, new Map([...strays, ...sources]), (path) =>
      mirror.pathOf(resolve(mirror.root, path)),
    );
  }

  sourcesOf(member: Package): Source[] {
    return this.packages.sourcesOf(folderOf(this.mirror, member)).map((path) => ({
      text: attempt(() => this.workspace.read(path)) ?? "",
      isChanged: this.changed.includes(path),
    }));
  }

  /** False for an ignored file, whose text is not to be quoted. */
  isOwn(path: string): boolean {
    const entry = this.mirror.listing.entries.get(this.workspace.absolute(path));
    return this.changed.includes(path) || (isFile(entry) && !entry.isBorrowed);
  }

  flagAtoms(path: string): string[] {
    const owner = this.packages.ownerOf(path) ?? ".";
    return remembered(this.flags, owner, () => flagAtomsAt(this.workspace, path));
  }

  private isContained(): Promise<boolean> {
    const compiled = [...this.holders, ...this.checked.map((member) => folderOf(this.mirror, member))];
    this.contained ??= isContained(this.workspace, this.packages, this.changed, new Set(compiled));
    return this.contained;
  }

  /** These errors kept code from being compiled. That matters unless the change cannot reach that code. */
  private async blockedBy(errors: CompilerError[], holdsChange: boolean): Promise<boolean> {
    if (!errors.length) return false;
    // Cargo refuses such a manifest on every machine, so there is no build of it for the change to break.
    if (!holdsChange && errors.every((error) => this.refusals.has(error))) {
      this.unbuildable.push(...errors.map(({ path }) => path));
      return false;
    }
    const matters = holdsChange || !(await this.isContained());
    for (const error of errors) error.hidesErrors = matters;
    return matters;
  }

  private failed(folder: string, { message, output }: Problem): CompilerError {
    const path = join(folder, "Cargo.toml");
    const gap = gapIn(output, path);
    // A manifest that is not written yet means nothing to `cargo fetch`.
    if (gap?.isDownload && this.changed.some((file) => /Cargo\.(toml|lock)$/.test(file)))
      gap.remedy = say`${gap.remedy}, or \`cargo add\` for a crate or version that this change adds`;
    const error = { path, line: 1, column: 1, code: gap ? "not-installed" : "cargo", message, gap };
    if (isRefusal(output)) this.refusals.add(error);
    this.errors.push(error);
    return error;
  }

  private async checkMembers(members: Members): Promise<void> {
    const { mirror } = this;
    const sources = new Map(members.packages.map((member) => [member, this.sourcesOf(member)]));
    const plan = await planBuilds(
      this.workspace,
      this.changed,
      sources,
      this.modules(members.packages),
      this.bodies,
    );
    // Getting past errors rewrites the mirror, so only the first builds run at once.
    const others: Settings[] = [];
    const usual = requestFor(mirror, members, plan.usual);
    const started = [this.firstBuild(usual)];
    try {
      for await (const settings of plan.others()) {
        const request = requestFor(mirror, members, settings);
        if (request.isApart) started.push(this.firstBuild(request));
        others.push(settings);
      }
    } finally {
      await Promise.allSettled(started);
    }

    const first = await this.firstBuild(usual);
    const broken = this.mayStop
      ? await plainBreak(mirror, this.workspace, usual, first, [...sources.values()].flat())
      : [];
    this.errors.push(...broken);
    this.isStopped = broken.length > 0;
    if (this.isStopped) return;

    const count = this.errors.length;
    const { failure } = await this.check(members, plan.usual, true);
    const own = members.packages.filter((member) => this.holders.has(folderOf(mirror, member)));
    const blockers = this.errors.slice(count).filter(({ hidesErrors }) => hidesErrors);
    const isInHolder = ({ path }: CompilerError): boolean =>
      this.holders.has(this.packages.ownerOf(path) ?? "");
    if (await this.blockedBy(blockers, blockers.some(isInHolder))) return;
    if (failure) {
      if (await this.blockedBy([failure], own.length === members.packages.length)) return;
      this.done.pop();
      return own.length ? this.checkMembers({ ...members, packages: own }) : undefined;
    }
    this.checked.push(...members.packages);
    for (const settings of others)
      if (settings.hasDefaults && !settings.added.length) await this.check(members, settings);
      else await this.checkFeatures(members, settings, plan.reached);
  }

  /** Features may exclude each other or need what is not installed, so a set that cannot build is no bar. */
  private async checkFeatures(members: Members, settings: Settings, reached?: Inclusion[]): Promise<void> {
    const clashes = new Clashes(this.mirror, this.workspace);
    const halves = halvesOf(settings);
    if (!clashes.has(members, settings)) {
      const { build, failure } = await this.check(members, settings);
      const obstacle = failure ?? build.errors.find(({ hidesErrors }) => hidesErrors);
      if (!obstacle) return;
      if (halves.length) clashes.learn(members, settings, build);
      else this.warnings.push(`not fully checked with ${describeSettings(settings)}: ${obstacle.message}`);
    }
    for (const set of halves.filter((half) => !reached || mattersTo(half, reached)))
      await this.checkFeatures(members, { ...settings, ...set }, reached);
  }

  private firstBuild(request: Request): Promise<Build> {
    const key = JSON.stringify([request.members.packages.map(({ id }) => id), request.settings]);
    const build = remembered(this.firstBuilds, key, () => cargoCheck(this.mirror, this.workspace, request));
    // It may fail before it is awaited.
    build.catch(() => {});
    return build;
  }

  async check(members: Members, settings: Settings, isUsual: boolean = false): Promise<Done> {
    const { mirror, workspace } = this;
    const request = requestFor(mirror, members, settings);
    const supplied = await checkWithNeededFiles(mirror, workspace, request, await this.firstBuild(request));
    const build = await checkPastErrors(mirror, workspace, request, supplied);
    const [first] = members.packages as [Package];
    const folder = folderOf(this.mirror, first);
    const label = describeSettings(settings);
    for (const error of build.errors.filter((found) => !this.known.has(identityOf(found)))) {
      if (isUsual) this.errors.push({ ...error });
      // The project says so itself if it does not support these settings.
      else if (!error.culprit?.text.includes("compile_error!")) {
        const message = label ? `${error.message} (with ${label})` : error.message;
        // A build script may set a `cfg` only where more is true than the flag says.
        const isForced =
          (settings.isNightly && UNSTABLE_ERROR.test(error.code)) ||
          settings.atoms?.some((atom) => this.scriptSets(first, atom));
        const cause = say`${pathText(error.path)}:${error.line} fails with ${label}, which this machine may not suit`;
        const gap =
          error.gap ?? (isForced ? { cause, remedy: "build it where those settings hold" } : undefined);
        this.errors.push({ ...error, message, gap, hidesErrors: false });
      }
    }
    for (const error of build.errors) this.known.add(identityOf(error));
    for (const [path, triple] of build.seen)
      if (!settings.target && (isUsual || !this.seen.has(path))) this.seen.set(path, triple);
    const failure = build.problem && this.failed(folder, build.problem);
    if (failure || build.errors.length)
      this.recipes.push({
        folder,
        names: members.packages.map(({ name }) => name),
        settings,
        isUsual,
        wasCompiled: !failure,
      });
    const done = { members, settings, isUsual, build, failure };
    this.done.push(done);
    return done;
  }

  private scriptSets({ targets }: Package, atom: string): boolean {
    const script = targets.find(({ kind }) => kind.includes("custom-build"))?.src_path;
    const path = script && this.mirror.pathOf(script);
    return !!path && this.workspace.read(path)?.includes(atom.replace(/=.*/, "")) === true;
  }
}

/** `work` runs with the mirror. */
export function withBuild<T>(
  workspace: Workspace,
  changed: string[],
  work: (build: ProjectBuild) => Promise<T>,
): Promise<T> {
  return withMirror(workspace, async (mirror) =>
    work(new ProjectBuild(mirror, workspace, await Packages.of(workspace, mirror.listing), changed)),
  );
}

/** For work that cannot go on if something that the changed packages need is missing. */
export function buildAround(workspace: Workspace, changed: string[]): Promise<Outcome> {
  return withBuild(workspace, changed, async (project) => {
    await project.run();
    const { errors, seen, warnings, done } = project;
    const gap = errors.find((error) => error.gap && error.hidesErrors)?.gap;
    if (gap) throw new Inconclusive(gap);
    const found = distinct(errors.filter((error) => !error.gap));
    return { errors: found, seen, warnings, builds: done.map(({ build }) => build) };
  });
}
