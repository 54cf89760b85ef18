// A version manager's shim takes five times as long to start as Python does. This puts the real one first on PATH.
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { project } from "../support/project";

const { stdout } = spawnSync("python3", ["-Sc", "import sys; print(sys.executable)"], { encoding: "utf8" });
export const lacksPython = !stdout;

if (stdout) {
  const folder = project();
  symlinkSync(stdout.trim(), join(folder, "python3"));
  process.env.PATH = [folder, process.env.PATH].join(delimiter);
}
