// The runs of javac that a change calls for: one for each source set that it reaches.
import type { Gap } from "../../../base/errors";
import { append, groupBy } from "../../../base/maps";
import { type Build, type BuildSet, Builds, dependenciesOf, owns } from "../build/source-sets";
import { type Compilation, isLombok, levelIn, levelOptions, librariesOf, optionsOf } from "../compilation";
import type { Jdk } from "../jdk";
import { type JavaFile, type Level, levelOf, type Project, type SourceSet, sourceSetOf } from "../project";
import { reachedBy } from "./reach";

export interface Job extends Compilation {
  set: SourceSet;
  /** Whether the file is of the set itself, and not of one that it depends on. */
  owns(path: string): boolean;
  /** The version of Java that the project asks for in a file. */
  levelOf(path: string): Level | undefined;
  /** What to say if a type that it needs is missing. */
  lack: Gap;
  /** The build gave all of its libraries. */
  hasLibraries?: boolean;
  /** It only repeats another job, at the older level that a build file seems to name. */
  olderLevel?: Level;
}

const NO_BUILD: Gap = {
  cause: "a library or generated code that is not on CLASSPATH",
  remedy: "put the project's libraries on CLASSPATH",
};

const pathsOf = (files: JavaFile[]): string[] => files.map(({ path }) => path);

/** `changed` is unset to check all of `asked`, and nothing else. */
function builtJobs(project: Project, jdk: Jdk, build: Build, asked: string[], changed?: string[]): Job[] {
  const filesBySet = new Map(
    build.sets.map((set) => [set, project.files.filter(({ path }) => owns(set, path))]),
  );
  const filesOf = (set: BuildSet): JavaFile[] => filesBySet.get(set) ?? [];
  const reached = changed
    ? reachedBy(project.workspace, changed, pathsOf(build.sets.flatMap(filesOf)))
    : new Set(asked);
  return build.sets.flatMap((set): Job | [] => {
    const own = new Set(pathsOf(filesOf(set)).filter((path) => reached.has(path)));
    const others = dependenciesOf(build, set);
    const sees = (path: string): boolean => [set, ...others].some((each) => owns(each, path));
    if (!own.size || !asked.some(sees)) return [];
    // A set's own class hides another of that name.
    const visible = groupBy([set, ...others].flatMap(filesOf), ({ className }) => className);
    const files = [...visible.values()].flatMap((all) =>
      all.slice(0, all.findIndex(({ path }) => project.workspace.exists(path)) + 1 || undefined),
    );
    // Lombok alters the other sets' classes too.
    const lombok = others.flatMap(({ processor }) => processor).filter(isLombok);
    const [missing] = set.missing;
    return {
      files: [...new Set(pathsOf(files))],
      reached: new Set([...own, ...asked]),
      options: optionsOf(build, set, jdk),
      libraries: librariesOf(build, [...set.library, ...lombok]),
      processors: librariesOf(build, [...set.processor, ...lombok]),
      set: { files, leftOut: [], duplicates: new Set() },
      owns: (path) => owns(set, path),
      levelOf: () => levelIn(build, set),
      lack: {
        cause: missing ? `a library that is not downloaded (${missing})` : "code that the build generates",
        remedy: `run ${build.tool.prepare}`,
      },
      hasLibraries: !missing,
    };
  });
}

/** Without a build, all roots are compiled together, in one job for each choice among classes of one name. */
function guessedJobs(project: Project, jdk: Jdk, files: JavaFile[], lack: Gap, changed?: string[]): Job[] {
  const jobs: Job[] = [];
  const level = (path: string): Level | undefined => levelOf(project, path);
  for (const [root, own] of groupBy(files, (file) => file.root)) {
    const [first] = own as [JavaFile];
    let job = jobs.find(({ set }) => set.files.includes(first));
    if (!job) {
      const set = sourceSetOf(project, root);
      const paths = pathsOf(set.files);
      const reached = changed ? reachedBy(project.workspace, changed, paths) : new Set(paths);
      job = { files: paths, reached, options: [], set, owns: () => true, levelOf: level, lack };
      jobs.push(job);
    }
    const olderLevel = level(first.path);
    if (!changed || !olderLevel || olderLevel.version >= jdk.version) continue;
    const reached = new Set(pathsOf(own));
    jobs.push({ ...job, reached, options: levelOptions(olderLevel, jdk), olderLevel });
  }
  return jobs;
}

export interface Jobs {
  jobs: Job[];
  /** The asked files that no build compiles, or whose build cannot be asked. */
  unbuilt: JavaFile[];
}

/** `changed` is unset where the files are checked as they are. */
export async function jobsFor(
  project: Project,
  jdk: Jdk,
  asked: JavaFile[],
  changed?: string[],
): Promise<Jobs> {
  const builds = new Builds(project.workspace);
  const built = new Map<Build, string[]>();
  const unbuilt: JavaFile[] = [];
  let lack = NO_BUILD;
  for (const file of asked) {
    const build = await builds.of(file.path);
    if (build && "sets" in build) append(built, build, file.path);
    else unbuilt.push(file);
    if (build && "cause" in build) lack = { ...build, cause: `a missing library (${build.cause})` };
  }
  const jobs = [...built].flatMap(([build, paths]) => builtJobs(project, jdk, build, paths, changed));
  return { jobs: [...jobs, ...guessedJobs(project, jdk, unbuilt, lack, changed)], unbuilt };
}
