// Checks Java with javac, without the build's own class path. What depends on that is left unproved.

import type { Gap } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import type { Checker, Diagnostic } from "../../../checking/checker";
import { identityOf } from "../../../checking/error-code";
import { cited } from "../../../checking/run-compiler";
import { Doubts } from "./doubts";
import { compile, findJdk, type JavaError, type Jdk, type Request } from "./javac";
import { leftOutUser, newDependency } from "./modules";
import {
  type JavaFile,
  type Level,
  levelOf,
  type Project,
  projectOf,
  type SourceSet,
  sourceSetOf,
} from "./project";

import { reachedBy } from "./reach";

/** Later JDKs take nothing older. */
const OLDEST_LEVEL = 8;

function diagnosticsIn(workspace: Workspace): (error: JavaError) => Diagnostic {
  const texts = new Map<string, Lines>();
  return ({ path, offset, code, message }) => ({
    path,
    ...remembered(texts, path, () => new Lines(workspace.read(path) ?? "")).positionOf(offset),
    code: code.replace(/^compiler\.err\./, ""),
    message: message
      .replace(/ symbol: +/, ": ")
      .replace(/ location: +/, ", in ")
      .slice(0, 400),
  });
}

const distinct = (errors: Diagnostic[]): Diagnostic[] => [
  ...new Map(errors.map((error) => [identityOf(error), error])).values(),
];

/** One for each choice among classes of the same name that a changed file calls for. Most projects have one. */
function sourceSetsFor(project: Project, changed: JavaFile[]): SourceSet[] {
  const sets: SourceSet[] = [];
  for (const file of changed)
    if (!sets.some(({ files }) => files.includes(file))) sets.push(sourceSetOf(project, file.root));
  return sets;
}

/** Runs that check the changed files at the project's own level, where that is older than the JDK's. */
function olderLevels(
  project: Project,
  jdk: Jdk,
  changed: JavaFile[],
  sets: SourceSet[],
): (Request & { level: Level })[] {
  return [...groupBy(changed, ({ root }) => root).values()].flatMap((files) => {
    const [first] = files as [JavaFile];
    const level = levelOf(project, first.path);
    if (!level || level.version >= jdk.version) return [];
    const all = sets.find((set) => set.files.includes(first))?.files ?? [];
    const options = [
      level.isRelease ? "--release" : "-source",
      String(Math.max(level.version, OLDEST_LEVEL)),
    ];
    return {
      files: all.map(({ path }) => path),
      reached: new Set(files.map(({ path }) => path)),
      options,
      level,
    };
  });
}

export function javaChecker(): Checker {
  /** The errors of the unchanged code, which come from the same run as those of the change. */
  let unchanged: Diagnostic[] | undefined;
  return {
    level: "types",
    async check({ workspace }, scope) {
      if (unchanged && !workspace.changed.length) return unchanged;
      const [project, jdk] = await Promise.all([projectOf(workspace), findJdk(workspace.root)]);
      const changed = project.files.filter(({ path }) => scope.changed.includes(path));
      const sets = sourceSetsFor(project, changed);
      const whole = sets.map(({ files }) => ({ files: files.map(({ path }) => path), options: [] }));
      const diagnosticOf = diagnosticsIn(workspace);
      if (!scope.unproved) {
        const reports = await compile(jdk, whole, workspace);
        return distinct(reports.flatMap(({ after }) => after.errors.map(diagnosticOf)));
      }

      for (const path of scope.changed.filter((each) => !changed.some((file) => file.path === each)))
        scope.unproved({
          cause: say`${pathText(path)} can only be compiled by its own build`,
          remedy: "check it with that",
        });
      const older = olderLevels(project, jdk, changed, sets);
      const narrowed = whole.map((each) => ({
        ...each,
        reached: reachedBy(workspace, scope.changed, each.files),
      }));
      const requests = [...narrowed, ...older];
      const reports = await compile(jdk, requests, workspace, workspace.original);
      const errors: Diagnostic[] = [];
      const gaps: (Gap | undefined)[] = [];
      for (const [index, { after, before }] of reports.entries()) {
        const [set, level] = [sets[index], older[index - sets.length]?.level];
        const doubts = set && new Doubts(project, jdk, set, after, before);

        for (const error of after.errors.filter(({ path }) => requests[index]?.reached?.has(path))) {
          const diagnostic = diagnosticOf(error);
          const gap = doubts?.gapOf(error, diagnostic);
          const olderGap = level && {
            cause: say`${pathText(level.manifest)} seems to ask for Java ${level.version}, which fails at ${cited(diagnostic, workspace, project.ownFiles)}`,
            remedy: "write it for that version",
          };
          errors.push({
            ...diagnostic,
            gap: olderGap ?? gap,
            hidesErrors: doubts?.hidesErrors(error, scope.changed),
          });
        }
        gaps.push(doubts?.unproved(scope.changed, errors));
      }
      const gap =
        gaps.find(Boolean) ?? leftOutUser(project, sets, changed) ?? newDependency(project, changed);
      if (gap) scope.unproved(gap);
      unchanged = distinct(
        reports.flatMap(({ before }) => before.errors.map(diagnosticsIn(workspace.original))),
      );
      // An error that the older level only repeats keeps its first verdict.
      return distinct(errors.reverse());
    },
  };
}
