// Compiles every package that a change can break, under each set of features that it needs.
import { dirname, join } from "node:path";
import { attempt, MissingTool } from "../../base/errors";
import { remembered } from "../../base/maps";
import type { Workspace } from "../../base/workspace";
import { identityOf } from "../error-code";
import { inParallel } from "../parallel";
import {
  type Build,
  cargoCheck,
  folderOf,
  type Members,
  membersAround,
  type Package,
  type Request,
  type Seen,
} from "./cargo";
import { type FeatureSet, flagsOf, otherFeatureSets, type Source, singly } from "./features";
import { type CompilerError, distinct } from "./messages";
import { type Mirror, withMirror } from "./mirror";
import { Packages } from "./packages";
import { checkPastErrors } from "./past-errors";

export interface Outcome {
  errors: CompilerError[];
  seen: Seen;
  warnings: string[];
  /** One for each set of features, the default set first. */
  builds: Build[];
}

const NOT_DOWNLOADED = /--offline|offline mode|failed to download/;

/** Whether a build of this set can reuse nothing of another's, and runs no script that may write to the mirror. */
function sharesNothing({ hasDefaults, added }: FeatureSet, [only, ...more]: Package[]): boolean {
  if (!only || more.length || only.targets.some(({ kind }) => kind.includes("custom-build"))) return false;
  return only.dependencies.every(
    ({ kind, optional }) => !hasDefaults && (kind === "dev" || (optional && !added.length)),
  );
}

function requestFor(set: FeatureSet, members: Members): Request {
  const current = members.packages.find(
    ({ manifest_path }) => dirname(manifest_path) === members.workspace_root,
  );
  // Tests are seldom meant to build without the default features.
  const flags = [...(set.hasDefaults ? ["--all-targets"] : []), ...flagsOf(set, current?.name)];
  return { members, flags, isApart: sharesNothing(set, members.packages) };
}

class ProjectBuild implements Outcome {
  readonly errors: CompilerError[] = [];
  readonly seen: Seen = new Map();
  readonly warnings: string[] = [];
  readonly builds: Build[] = [];
  /** The errors that an earlier set of features had. */
  private readonly known = new Set<string>();
  private readonly firstBuilds = new Map<Request, Promise<Build>>();

  constructor(
    private readonly mirror: Mirror,
    private readonly workspace: Workspace,
    private readonly packages: Packages,
    private readonly changed: Set<string>,
  ) {}

  async run(): Promise<void> {
    const holders = this.packages.holding([...this.changed]);
    const pending = this.packages.affectedBy([...this.changed]);
    for (const folder of pending) {
      const members = await membersAround(this.mirror, folder);
      if (typeof members === "string") {
        this.cargoFailed(folder, members, holders.has(folder));
        continue;
      }
      const packages = members.packages.filter((member) => pending.delete(folderOf(this.mirror, member)));
      const holdsChange = packages.some((member) => holders.has(folderOf(this.mirror, member)));
      if (packages.length) await this.checkMembers({ ...members, packages }, folder, holdsChange);
    }
  }

  /** A workspace that only uses the change, and that cargo cannot build here, does not stop every edit. */
  private cargoFailed(folder: string, problem: string, holdsChange: boolean): void {
    const path = join(folder, "Cargo.toml");
    const isMissing = NOT_DOWNLOADED.test(problem);
    if (isMissing && holdsChange && [...this.changed].every((file) => file.endsWith(".rs")))
      throw new MissingTool(`a crate that ${path} needs`, "run `cargo fetch` there");
    const message = isMissing ? `${problem} (\`cargo add\` and \`cargo fetch\` download crates)` : problem;
    this.errors.push({ path, line: 1, column: 1, code: "cargo", message, hidesErrors: holdsChange });
    if (!holdsChange) this.warnings.push(`${path} uses the change, but was not checked: ${message}`);
  }

  private async checkMembers(members: Members, folder: string, holdsChange: boolean): Promise<void> {
    const sourcesOf = (member: Package): Source[] =>
      this.packages.sourcesOf(folderOf(this.mirror, member)).map((path) => ({
        text: attempt(() => this.workspace.read(path)) ?? "",
        isChanged: this.changed.has(path),
      }));
    const others = otherFeatureSets(new Map(members.packages.map((member) => [member, sourcesOf(member)])));
    const requests = new Map(others.map((set) => [set, requestFor(set, members)]));
    const main: Request = { members, flags: ["--all-targets"] };
    // Getting past errors rewrites the mirror, so only the first builds run at once.
    const early = [main, ...[...requests.values()].filter(({ isApart }) => isApart)];
    await inParallel(early, (request) => this.firstBuild(request));
    const usual = await this.build(main);
    this.builds.push(usual);
    for (const error of usual.errors) {
      this.errors.push(error);
      this.known.add(identityOf(error));
    }
    for (const entry of usual.seen) this.seen.set(...entry);
    if (usual.problem) return this.cargoFailed(folder, usual.problem, holdsChange);
    if (usual.errors.some(({ hidesErrors }) => hidesErrors)) return;
    for (const [set, request] of requests) await this.checkWith(set, request);
  }

  private firstBuild(request: Request): Promise<Build> {
    return remembered(this.firstBuilds, request, () => cargoCheck(this.mirror, this.workspace, request));
  }

  private async build(request: Request): Promise<Build> {
    return checkPastErrors(this.mirror, this.workspace, request, await this.firstBuild(request));
  }

  /** Features may exclude each other or need what is not installed, so a set that cannot build is no bar. */
  private async checkWith(set: FeatureSet, request: Request): Promise<void> {
    const build = await this.build(request);
    this.builds.push(build);
    const label = request.flags.filter((flag) => flag !== "--all-targets").join(" ");
    for (const error of build.errors.filter((found) => !this.known.has(identityOf(found))))
      this.errors.push({ ...error, message: `${error.message} (with ${label})`, hidesErrors: false });
    for (const error of build.errors) this.known.add(identityOf(error));
    const obstacle = build.problem ?? build.errors.find(({ hidesErrors }) => hidesErrors)?.message;
    if (!obstacle) for (const entry of build.seen) this.seen.set(...entry);
    else if (singly(set).length)
      for (const single of singly(set)) await this.checkWith(single, requestFor(single, request.members));
    else this.warnings.push(`not fully checked with ${label}: ${obstacle}`);
  }
}

export async function buildAround(workspace: Workspace, changed: string[]): Promise<Outcome> {
  const packages = await Packages.of(workspace);
  return withMirror(workspace, async (mirror) => {
    const build = new ProjectBuild(mirror, workspace, packages, new Set(changed));
    await build.run();
    const { errors, seen, warnings, builds } = build;
    return { errors: distinct(errors), seen, warnings, builds };
  });
}
