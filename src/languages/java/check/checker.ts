// Checks Java with javac, under the build's settings where they can be had. What depends on a missing type is unproved.

import type { Gap } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import type { Checker, Diagnostic } from "../../../checking/checker";
import { identityOf } from "../../../checking/error-code";
import { cited } from "../../../checking/run-compiler";
import { findJdk } from "../jdk";
import { projectOf } from "../project";
import { Doubts } from "./doubts";
import { compile, type JavaError, type Report } from "./javac";
import { type Job, jobsFor } from "./jobs";
import { leftOutUser, newDependency } from "./modules";

function diagnosticsIn(workspace: Workspace): (error: JavaError) => Diagnostic {
  const texts = new Map<string, Lines>();
  return ({ path, offset, code, message }) => ({
    path,
    ...remembered(texts, path, () => new Lines(workspace.read(path) ?? "")).positionOf(offset),
    code: code.replace(/^compiler\.(err|warn)\./, ""),
    message: message
      .replace(/ symbol: +/, ": ")
      .replace(/ location: +/, ", in ")
      .slice(0, 400),
  });
}

const distinct = (errors: Diagnostic[]): Diagnostic[] => [
  ...new Map(errors.map((error) => [identityOf(error), error])).values(),
];

const errorsIn = ({ errors }: Report, job: Job | undefined): JavaError[] =>
  errors.filter(({ path }) => job?.owns(path) && job.reached?.has(path));

export function javaChecker(): Checker {
  /** The errors of the unchanged code, which come from the same run as those of the change. */
  let unchanged: Diagnostic[] | undefined;
  return {
    level: "types",
    async check({ workspace }, scope) {
      if (unchanged && !workspace.changed.length) return unchanged;
      const [project, jdk] = await Promise.all([projectOf(workspace), findJdk(workspace.root)]);
      const changed = project.files.filter(({ path }) => scope.changed.includes(path));
      const { jobs, unbuilt } = await jobsFor(project, jdk, changed, scope.unproved && scope.changed);
      const diagnosticOf = diagnosticsIn(workspace);
      if (!scope.unproved) {
        const reports = await compile(jdk, jobs, workspace);
        return distinct(reports.flatMap(({ after }, i) => errorsIn(after, jobs[i]).map(diagnosticOf)));
      }

      for (const path of scope.changed.filter((each) => !changed.some((file) => file.path === each)))
        scope.unproved({
          cause: say`${pathText(path)} can only be compiled by its own build`,
          remedy: "check it with that",
        });
      const reports = await compile(jdk, jobs, workspace, workspace.original);
      const errors: Diagnostic[] = [];
      const gaps: (Gap | undefined)[] = [];
      for (const [index, { after, before }] of reports.entries()) {
        const job = jobs[index] as Job;
        const level = job.olderLevel;
        const doubts = level ? undefined : new Doubts(project, jdk, job, after, before);

        for (const error of errorsIn(after, job)) {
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
        gaps.find(Boolean) ??
        leftOutUser(
          project,
          jobs.map(({ set }) => set),
          unbuilt,
        ) ??
        newDependency(project, unbuilt);
      if (gap) scope.unproved(gap);
      unchanged = distinct(
        reports.flatMap(({ before }) => before.errors.map(diagnosticsIn(workspace.original))),
      );
      // An error that the older level only repeats keeps its first verdict.
      return distinct(errors.reverse());
    },
  };
}
