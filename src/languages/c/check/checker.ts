// Checks C and C++ with the compiler, on each translation unit that a change reaches.

import { join } from "node:path";
import type { Gap } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import { pathText, say, someOf } from "../../../base/message";
import { inParallel } from "../../../base/parallel";
import { withScratchFolder } from "../../../base/scratch";
import { plural } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { changedCode } from "../../../checking/changed-code";
import type { Checker, CheckScope, Diagnostic } from "../../../checking/checker";
import { USUAL_ERRORS } from "../../../checking/compiler";
import { identityOf } from "../../../checking/error-code";
import { mirror } from "../../../checking/mirror";
import { cited, errorsOf } from "../../../checking/run-compiler";
import { namesAnotherPlatform, type Project, projectOf, unitsReaching } from "../project";
import type { Command } from "../project/database";
import { howToRecord, type Job, jobsIn } from "../project/settings";
import { BUILD_SCRIPTS } from "../tools";
import { coverageOf, type PlannedJob } from "./coverage";
import { Doubts } from "./doubts";
import { linkErrors, type Suspects, suspectsIn } from "./linking";

const OTHER_STANDARDS = { c: ["gnu2x"], cpp: ["gnu++2b", "gnu++14"] };

type Compile = (job: Job) => Promise<Diagnostic[]>;

function compilerIn({ workspace, sources }: Project, scratch: string): Compile {
  const copy = join(scratch, "copy");
  mirror(workspace, sources, copy);
  return ({ program, flags, unit }) => {
    const args = ["-fsyntax-only", ...flags, `./${unit}`];
    return errorsOf({ program, args, copy, workspace, target: unit, errors: USUAL_ERRORS });
  };
}

/** Each unit that includes a header repeats its errors. One that is certain in any unit is certain. */
function merged(errors: Diagnostic[]): Diagnostic[] {
  return [...groupBy(errors, identityOf).values()].map((same) => {
    const hiding = same.find(({ hidesErrors }) => hidesErrors);
    const chosen = same.find(({ gap }) => !gap) ?? hiding ?? (same[0] as Diagnostic);
    return { ...chosen, hidesErrors: hiding !== undefined };
  });
}

function remedyFor(unit: string, project: Project): string {
  if (namesAnotherPlatform(unit)) return "make the change on the platform that the file is for";
  const isUnlisted = project.database?.has(unit) === false;
  return `${isUnlisted ? `add ${unit} to the build and ` : ""}${howToRecord(project)}`;
}

/** What could be missing here, so that the errors of this run say nothing of the change. */
async function gapOf(
  job: Job,
  errors: Diagnostic[],
  { project, doubts, compile }: { project: Project; doubts: Doubts; compile: Compile },
): Promise<Gap | undefined> {
  const cite = (error: Diagnostic): string => cited(error, project.workspace, project.ownFiles);
  const remedy = remedyFor(job.unit, project);
  const header = errors.find((error) => doubts.lacksHeader(error));
  if (header)
    return {
      cause: `a header is missing at ${cite(header)}`,
      remedy:
        job.settings === "guessed"
          ? `install it, or ${remedy}`
          : "install it, or run the build that makes it",
    };
  const [first] = errors;
  if (job.settings === "recorded" || !first) return undefined;
  const doubtful = job.settings === "guessed" && errors.find((error) => doubts.dependsOnSettings(error));
  if (doubtful)
    return {
      cause: `the build's flags for ${job.unit} are not known, and they could explain the error at ${cite(doubtful)}`,
      remedy,
    };
  for (const standard of OTHER_STANDARDS[job.language])
    if (!(await compile({ ...job, flags: [...job.flags, `-std=${standard}`] })).length)
      return {
        cause: `the error at ${cite(first)} depends on the language standard: ${standard} allows it`,
        remedy,
      };
  return undefined;
}

/** Its result has the runs that failed, which are the only ones to repeat on the unchanged code. */
async function checkChange(
  project: Project,
  changed: string[],
  scope: CheckScope,
  scratch: string,
): Promise<{ errors: Diagnostic[]; failed: Job[] }> {
  const changes = new Map(changed.map((path) => [path, changedCode(project.workspace, path)]));
  const { jobs, gaps, skipped } = await coverageOf(project, changes, scratch);
  const tools = { project, doubts: new Doubts(project, changes), compile: compilerIn(project, scratch) };
  const failed: Job[] = [];
  const judge = async (job: PlannedJob): Promise<Diagnostic[]> => {
    const errors = await tools.compile(job);
    if (!errors.length) return [];
    const gap = await gapOf(job, errors, tools);
    if (gap && !job.isNeeded && !changes.has(job.unit) && job.settings !== "recorded") {
      const isForeign = namesAnotherPlatform(job.unit);
      if (isForeign || errors.some((error) => tools.doubts.lacksHeader(error))) skipped.push(job.unit);
      if (isForeign) return [];
    }
    failed.push(job);
    return errors.map((error) => ({
      ...error,
      gap,
      hidesErrors: job.isNeeded && tools.doubts.hidesErrors(error),
    }));
  };
  const errors = (await inParallel(jobs, judge)).flat();
  // A missing header says more than the lines that it kept from the compiler.
  if (!errors.some(({ gap, hidesErrors }) => gap && hidesErrors))
    for (const gap of gaps) scope.unproved?.(gap);
  const names = [...new Set(skipped)].sort();
  if (names.length)
    scope.warn?.(
      say`skipped ${plural(names.length, "unchanged file")} that no build here compiles: ${someOf(names, 3)}`,
    );
  return { errors, failed };
}

/** The runs for files as they are: each unit that they reach, and each header that reaches none. */
function plainJobs(project: Project, paths: string[]): Promise<Job[]> {
  const units = [...unitsReaching(project, paths)].flatMap(([path, found]) => (found.length ? found : path));
  return inParallel([...new Set(units)], jobsIn(project));
}

/** The units that a changed build compiles anew, or with other flags. */
async function reconfigured(project: Project, changed: string[]): Promise<string[]> {
  const { database } = await projectOf(project.workspace.original, changed);
  // The generated headers of the two lie in different folders.
  const flagsOf = (command: Command | undefined): string | undefined =>
    command && JSON.stringify(command).replace(/\/configured\/[^/]+/g, "");
  return [...(project.database ?? [])].flatMap(([unit, command]) =>
    project.workspace.exists(unit) && flagsOf(command()) !== flagsOf(database?.get(unit)?.()) ? unit : [],
  );
}

export function cChecker(): Checker {
  /** The gate asks about the change first, and then about earlier states. Those must get the same flags. */
  let change: { workspace: Workspace; failed: Job[]; rebuilt: string[]; suspects?: Suspects } | undefined;
  return {
    level: "types",
    async check({ workspace }, scope) {
      const project = await projectOf(workspace, scope.changed);
      const script = scope.changed.find((path) => BUILD_SCRIPTS.test(path));
      const sources = scope.changed.filter((path) => !project.belongsToGo(path) && !BUILD_SCRIPTS.test(path));
      if (script && !project.buildErrors)
        scope.unproved?.({
          cause: say`${pathText(script)} is not part of a CMake or Meson build that can be run here`,
          remedy: "install that program",
        });
      const buildErrors = script
        ? (project.buildErrors ?? []).map((error) => ({ ...error, hidesErrors: true }))
        : [];
      if (buildErrors.length) return buildErrors;
      return withScratchFolder("gate", async (scratch) => {
        if (scope.unproved) {
          const rebuilt = script ? await reconfigured(project, scope.changed) : [];
          const changed = [...new Set([...sources, ...rebuilt])];
          if (!changed.length) return [];
          const { errors, failed } = await checkChange(project, changed, scope, scratch);
          const suspects = await suspectsIn(workspace, sources);
          const unlinked = await linkErrors(project, suspects, scratch);
          change = {
            workspace,
            failed: failed.filter(({ unit }) => !rebuilt.includes(unit)),
            suspects: unlinked.length ? suspects : undefined,
            rebuilt,
          };
          return merged([...errors, ...unlinked]);
        }
        // A file that was moved takes its errors along, so those of its old place are needed too.
        const others = sources.filter((path) => workspace.exists(path) && !change?.workspace.exists(path));
        const again = [...others, ...(change?.rebuilt.filter((unit) => project.database?.has(unit)) ?? [])];
        const jobs = [...(change?.failed ?? []), ...(again.length ? await plainJobs(project, again) : [])];
        const present = jobs.filter(({ unit }) => workspace.exists(unit));
        const unlinked = change?.suspects ? await linkErrors(project, change.suspects, scratch) : [];
        return merged([...(await inParallel(present, compilerIn(project, scratch))).flat(), ...unlinked]);
      });
    },
  };
}
