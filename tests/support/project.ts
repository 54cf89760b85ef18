import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProgram } from "../../src/cli/program";

export const checkout = join(__dirname, "..", "..");

export function writeFile(path, content, mode = 0o666) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) writeFile(join(dir, name), content);
}

/** A scratch folder that holds `files`. Its path has a space in it. */
export function project(files = {}) {
  const dir = mkdtempSync(join(process.env.TEST_SCRATCH, "my project-"));
  writeFiles(dir, files);
  return dir;
}

/** Puts a program for each of the shell `scripts` in `dir`. */
export function programs(scripts, dir = project()) {
  for (const [name, script] of Object.entries(scripts))
    writeFile(join(dir, name), `#!/bin/sh\n${script}\n`, 0o755);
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
