// Chooses the compiler runs that take in every changed line, by asking the preprocessor which branches it takes.

import { join } from "node:path";
import type { Gap } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { inParallel } from "../../../base/parallel";
import { run } from "../../../base/processes";
import { type ChangedCode, wordsIn } from "../../../checking/changed-code";
import { type Branch, branchesOf, changedBranches, withMarks } from "../../../checking/conditionals";
import { mirror } from "../../../checking/mirror";
import { ENV } from "../../../checking/run-compiler";
import { namesAnotherPlatform, type Project, unitsReaching } from "../project";
import { howToRecord, type Job, jobsIn } from "../project/settings";
import { HEADER } from "../tools";

/** How many units that no build here compiles are tried, for a line that no other unit takes in. */
const MAX_SPARE_UNITS = 4;

/** A branch of a changed file. */
interface Region {
  path: string;
  branch: Branch;
  /** What the preprocessor prints if it takes the branch. */
  mark: string;
  /** Its first changed line. Unset if its code is as it was. */
  line?: number;
}

export interface PlannedJob extends Job {
  /** The verdict rests on it, so an old error that hides others leaves the change unproved. */
  isNeeded: boolean;
}

export interface Coverage {
  jobs: PlannedJob[];
  /** Unchanged units that no build here compiles. */
  skipped: string[];
  gaps: Gap[];
}

interface Probed {
  job: Job;
  seen: Region[];
  /** The preprocessor failed, so it may not have come to every branch. */
  hasFailed: boolean;
}

function regionsOf({ workspace }: Project, changes: Map<string, ChangedCode>): Region[] {
  return [...changes]
    .filter(([path]) => workspace.exists(path))
    .flatMap(([path, code]) => {
      const branches = branchesOf(workspace.read(path) ?? "");
      const changed = changedBranches(branches, code);
      return branches
        .filter((branch) => !branch.startLine || changed.has(branch))
        .map((branch) => ({ path, branch, line: changed.get(branch) }));
    })
    .map((region, index) => ({ ...region, mark: `ast_lens_saw_${index}_` }));
}

function withFlags(job: Job, flags: string[]): Job {
  if (!flags.length) return job;
  // A warning, such as of an unused variable, may only come from the choice of defines.
  return { ...job, flags: [...job.flags, ...flags, "-Wno-error"], settings: "guessed" };
}

/** The same run with the macros on that a build file names and the unit tests. The build may well set them. */
function withBuildMacros(project: Project, named: Set<string>, job: Job): Job[] {
  const tested = branchesOf(project.workspace.read(job.unit) ?? "").flatMap(({ flags }) => [...flags.keys()]);
  const macros = [...new Set(tested)].filter((name) => named.has(name) || named.has(`D${name}`));
  return job.settings === "guessed" && macros.length
    ? [
        withFlags(
          job,
          macros.map((name) => `-D${name}=1`),
        ),
      ]
    : [];
}

export async function coverageOf(
  project: Project,
  changes: Map<string, ChangedCode>,
  scratch: string,
): Promise<Coverage> {
  const { workspace, database } = project;
  const jobFor = jobsIn(project);
  const regions = regionsOf(project, changes);
  const copy = join(scratch, "marked");
  const marked = [...groupBy(regions, ({ path }) => path)].map(
    ([path, marks]) => [path, withMarks(workspace.read(path) ?? "", marks)] as const,
  );
  mirror(workspace, project.sources, copy, new Map(marked));
  let outputs = 0;
  const probe = async (job: Job): Promise<Probed> => {
    const flags = job.flags.filter((flag) => !/^-([Ww]|pedantic)/.test(flag));
    const args = ["-E", "-P", "-o", join(scratch, `${outputs++}.i`), ...flags, `./${job.unit}`];
    const { code, stderr } = await run(job.program, args, { cwd: copy, env: ENV });
    return { job, seen: regions.filter(({ mark }) => stderr.includes(mark)), hasFailed: code !== 0 };
  };

  const reaching = unitsReaching(project, [...changes.keys()]);
  const reached = [...new Set([...reaching.values()].flat())];
  const isListed = (unit: string): boolean => changes.has(unit) || (database?.has(unit) ?? true);
  const probed = await inParallel(reached.filter(isListed), async (unit) => probe(await jobFor(unit)));
  const hasNewCode = (path: string): boolean =>
    !workspace.exists(path) || regions.some((region) => region.path === path && region.line);
  const changedFor = ({ job, seen, hasFailed }: Probed): string[] =>
    [...reaching].flatMap(([path, units]) => {
      const mayBeUnseen = hasFailed || !workspace.exists(path) || job.settings === "guessed";
      return seen.some((region) => region.path === path) || (mayBeUnseen && units.includes(job.unit))
        ? path
        : [];
    });
  const isForeign = ({ job: { unit } }: Probed): boolean =>
    !database && !changes.has(unit) && namesAnotherPlatform(unit);

  const chosen = new Map<Probed, boolean>();
  for (const each of probed) {
    const paths = changedFor(each);
    if (paths.length) chosen.set(each, !isForeign(each) && paths.some(hasNewCode));
  }

  /** Runs that take `region` in: all the units that include its file, or else one that no build lists. */
  async function witnessesOf(region: Region): Promise<Probed[]> {
    const flags = [...region.branch.flags.values()];
    const units = reaching.get(region.path) ?? [];
    const sees = (each: Probed): boolean => each.seen.includes(region) && !each.hasFailed;
    const listed = probed.filter((each) => units.includes(each.job.unit) && !isForeign(each));
    const forced = flags.length ? await inParallel(listed, ({ job }) => probe(withFlags(job, flags))) : [];
    if (forced.some(sees)) return forced.filter(sees);
    const spare = await inParallel(units.filter((unit) => !isListed(unit)).slice(0, MAX_SPARE_UNITS), jobFor);
    // A header need not compile alone, so that comes last.
    if (HEADER.test(region.path)) {
      const alone = await jobFor(region.path);
      spare.push(units.length ? { ...alone, settings: "guessed" } : alone);
      spare.push({
        ...alone,
        flags: [...alone.flags.filter((flag) => !/^-(std|W)/.test(flag)), "-xc++"],
        settings: "guessed",
      });
    }
    for (const job of spare) {
      const tried = await probe(withFlags(job, region.branch.startLine ? flags : []));
      if (sees(tried)) return [tried];
    }
    return [];
  }

  const gaps: Gap[] = [];
  for (const region of regions) {
    const needed = [...chosen].filter(([, isNeeded]) => isNeeded).map(([each]) => each);
    if (!region.line || needed.some(({ seen }) => seen.includes(region))) continue;
    const witnesses = await witnessesOf(region);
    for (const witness of witnesses) chosen.set(witness, true);
    if (witnesses.length) continue;
    const { path, line, branch } = region;
    const why = branch.startLine
      ? `no compiler run here takes in the branch that starts at line ${branch.startLine}`
      : "no file that includes it can be preprocessed here";
    const isOfPlatform = database || (branch.startLine && !branch.flags.size);
    const remedy = isOfPlatform ? "make the change where a build compiles that line" : howToRecord(project);
    gaps.push({ cause: say`${pathText(path)}:${line} was not compiled: ${why}`, remedy });
    break;
  }

  const named = new Set(project.buildFiles.flatMap((path) => wordsIn(workspace.read(path) ?? "")));
  const jobs = [...chosen].flatMap(([{ job }, isNeeded]) => [
    { ...job, isNeeded },
    ...(isNeeded ? withBuildMacros(project, named, job) : []).map((variant) => ({
      ...variant,
      isNeeded: false,
    })),
  ]);
  const compiled = new Set(jobs.map(({ unit }) => unit));
  return { jobs, gaps, skipped: reached.filter((unit) => !isListed(unit) && !compiled.has(unit)) };
}
