import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProgram } from "../../src/cli/program";

export const checkout = join(__dirname, "..", "..");

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

/** A scratch folder that holds `files`. Its path has a space in it. */
export function project(files = {}) {
  const dir = mkdtempSync(join(process.env.TEST_SCRATCH, "my project-"));
  writeFiles(dir, files);
  return dir;
}

/** Runs `ast-lens ...argv` in this process, where coverage sees it. */
export async function astLens(dir, ...argv) {
  const { output, messages = [], exitCode = 0 } = await runProgram(argv, dir);
  return { stdout: output, stderr: messages.join("\n"), code: exitCode };
}

/** Runs a built executable of the checkout. */
export function spawnBuilt(executable, argv, options = {}) {
  const { stdout, stderr, status } = spawnSync(join(checkout, executable), argv, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  return { stdout, stderr, code: status };
}
