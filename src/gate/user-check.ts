// The user's own check command, run in a copy of the project.
import { readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { attempt, Inconclusive } from "../base/errors";
import { run } from "../base/processes";
import { relativeWithin } from "../base/project";
import { withScratchFolder } from "../base/scratch";
import { TimedOut } from "../base/time-limit";
import type { Workspace } from "../base/workspace";
import { ProjectCopy } from "./project-copy";

const OUTPUT_LINES = 30;
const OUTPUT_CHARACTERS = 4000;
/** The shell's exit codes for a program that it cannot find or run. */
const NOT_RUN = [126, 127];
/** Each names the sources that its folder builds. */
const BUILD_RECORDS = ["CMakeCache.txt", "config.status", "meson-info/meson-info.json"];

interface Failed {
  message: string;
  /** The copy itself may be why. */
  isDoubtful: boolean;
}

/** A build folder outside the project is not copied, and so would go on building the unchanged files. */
function refuseOutsideBuild(command: string, root: string, copy: ProjectCopy): void {
  for (const [, , quoted, bare] of command.matchAll(
    /(["'])(.*?)\1|(?:-[A-Za-z](?=\/))?([^\s;&|()<>="']+)/g,
  )) {
    const word = (quoted ?? bare ?? "")
      .replace(/^~(?=\/)/, homedir)
      .replace(/\$\{?(\w+)\}?/g, (_, name) => process.env[name] ?? "");
    const folder = attempt(() => realpathSync.native(resolve(root, word)));
    if (!folder || relativeWithin(root, folder)) continue;
    const records = BUILD_RECORDS.map(
      (name) => attempt(() => readFileSync(join(folder, name), "utf8")) ?? "",
    );
    if (records.some((text) => copy.relocated(text) !== text))
      throw new Inconclusive({
        cause: `the check cannot test a copy, because ${folder} lies outside the project and builds the original`,
        remedy: "let the command make its own build folder, as in cmake -B build && cmake --build build",
      });
  }
}

function failureIn(workspace: Workspace, command: string): Promise<Failed | undefined> {
  return withScratchFolder("check", async (scratch) => {
    const copy = new ProjectCopy(workspace, scratch);
    refuseOutsideBuild(command, workspace.root, copy);
    await copy.fill();
    const env = await copy.environment();
    const { code, stdout, stderr } = await run("/bin/sh", ["-c", copy.relocated(command)], {
      cwd: copy.root,
      env,
    }).catch((error) => {
      if (!(error instanceof TimedOut)) throw error;
      const cause = new TimedOut("the check").message;
      throw new Inconclusive({ cause, remedy: "raise that limit, or pass a quicker check" });
    });
    if (code === 0) return undefined;
    const lines = copy
      .withRealPaths(stdout + stderr)
      .trim()
      .split("\n");
    const tail = lines.slice(-OUTPUT_LINES).join("\n").slice(-OUTPUT_CHARACTERS);
    return {
      message: `the check exited with ${code ?? "a signal"}\n${tail}`.trim(),
      isDoubtful: copy.isAltered || NOT_RUN.includes(code ?? 0),
    };
  });
}

/** Why the command failed, or undefined if it passed. It throws `Inconclusive` if it cannot test a copy. */
export async function runUserCheck(workspace: Workspace, command: string): Promise<string | undefined> {
  const failed = await failureIn(workspace, command);
  const unchanged = failed?.isDoubtful ? await failureIn(workspace.original, command) : undefined;
  if (!unchanged) return failed?.message;
  throw new Inconclusive({
    cause: `the check fails in a copy of the project even without the change, so it says nothing of it (${failed?.message.slice(-1000)})`,
    remedy: "pass a check that passes in a fresh copy",
  });
}
