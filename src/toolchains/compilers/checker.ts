// Runs a row's program on a temporary copy, and reads its errors.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { attempt, MissingTool } from "../../base/errors";
import { run, workingTool } from "../../base/processes";
import { relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { codeFrom } from "../error-code";
import { inParallel } from "../parallel";
import type { Checker, CheckScope, Diagnostic } from "../toolchain";
import type { Row, Run } from "./row";

/** English messages, and no start-up file that the user's environment names. */
const ENV = { LC_ALL: "C.UTF-8", LANGUAGE: "", BASH_ENV: undefined };

export async function programOf(row: Row, cwd: string): Promise<string> {
  for (const name of row.programs) {
    const path = await workingTool(name, { cwd }, row.versionArguments);
    if (path) return path;
  }
  throw new MissingTool(row.programs[0], row.howToInstall);
}

/** Without a BOM, which some of these programs cannot read. */
function copyFiles(workspace: Workspace, paths: string[], copy: string): void {
  for (const path of paths) {
    const text = attempt(() => workspace.read(path));
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (text !== undefined) writeFileSync(join(copy, path), text);
  }
}

async function errorsOf(row: Row, program: string, copy: string, given: Run): Promise<Diagnostic[]> {
  const { code, stdout, stderr } = await run(program, row.args(given), { cwd: copy, env: ENV });
  if (code === 0) return [];
  const output = `${stderr}\n${stdout}`.replaceAll(`${copy}/`, "");
  const target = (given.files[0] as string).slice(2);
  // A template fails at the same place for each of its uses.
  const hasTemplates = /required from here|requested here/.test(output);
  const errors = Array.from(output.matchAll(row.errors), ({ groups = {}, index }): Diagnostic => {
    const message = [groups.message, groups.detail]
      .filter(Boolean)
      .join(": ")
      .replace(/\bline \d+/g, "line N");
    const path = groups.path ? relativeWithin(copy, resolve(copy, groups.path)) : target;
    const hidesErrors = row.stopsAfter?.test(message) ?? true;
    const origin =
      hasTemplates || row.isWholeProgram ? `${target} ${index}` : `${groups.path}:${groups.line}`;
    // An error in a library's header, as from a template, belongs to the file that caused it.
    if (!path)
      return {
        path: target,
        line: 1,
        column: 1,
        code: message,
        message: `in ${groups.path}`,
        origin,
        hidesErrors,
      };
    return {
      path,
      line: Number(groups.line),
      column: Number(groups.column ?? 1),
      code: codeFrom("error", groups.message ?? ""),
      message,
      origin: groups.column && given.workspace.exists(path) && !hasTemplates ? undefined : origin,
      hidesErrors,
    };
  });
  if (code === null || !errors.length)
    throw new Error(`${row.programs[0]} exited with ${code}: ${output.trim().slice(0, 300)}`);
  return errors;
}

async function allowingForLibraries(
  errors: Diagnostic[],
  { libraries }: Row,
  workspace: Workspace,
  scope: CheckScope,
): Promise<Diagnostic[]> {
  if (!libraries || !(await workspace.files()).some((path) => libraries.manifest.test(path))) return errors;
  const lacking = new Set(
    errors.filter(({ message }) => libraries.missing.test(message)).map(({ path }) => path),
  );
  for (const path of scope.changed.filter((each) => lacking.has(each)))
    scope.warn?.(
      `${path} uses names that are not on CLASSPATH, so its types are unproven; --check can run the build`,
      "syntax",
    );
  return errors.map((error) => ({
    ...error,
    isUncertain: lacking.has(error.path) && libraries.doubtful.test(error.message),
  }));
}

export function checkerOf(row: Row): Checker {
  return {
    level: row.level,
    runsCode: row.runsCode,
    async check({ workspace }, scope) {
      const present = scope.changed.filter((path) => workspace.exists(path));
      const readable = row.reads ? (await workspace.files()).filter((path) => row.reads?.test(path)) : [];
      const copied = [...new Set([...readable, ...present])];
      const targets = (row.targets?.(workspace, scope.changed, copied) ?? present).map((path) => `./${path}`);
      if (!targets.length) return [];

      const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-gate-")));
      try {
        const [copy, output] = [join(scratch, "copy"), mkdtempSync(join(scratch, "output-"))];
        const program = await programOf(row, workspace.root);
        copyFiles(workspace, copied, copy);
        const common = { workspace, output, copied: copied.map((path) => `./${path}`) };
        const runs = row.isWholeProgram ? [targets] : targets.map((file) => [file]);
        const found = await inParallel(runs, (files) => errorsOf(row, program, copy, { ...common, files }));
        // Each file that includes a header repeats the header's errors.
        const errors = new Map(found.flat().map((error) => [JSON.stringify(error), error]));
        return await allowingForLibraries([...errors.values()], row, workspace, scope);
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  };
}
