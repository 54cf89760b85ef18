// Importing this makes Python and its checker start sooner.
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach } from "vitest";
import { cacheFolder } from "../../src/base/folders";
import { project } from "../support/project";

const { stdout } = spawnSync("python3", ["-Sc", "import sys; print(sys.executable)"], { encoding: "utf8" });
export const lacksPython = !stdout;

// A version manager's shim takes five times as long to start as Python does.
if (stdout) {
  const folder = project();
  symlinkSync(stdout.trim(), join(folder, "python3"));
  process.env.PATH = [folder, process.env.PATH].join(delimiter);
}

// One copy of V8's code for the server, though each test has its own cache.
const code = project();
beforeEach(() => {
  mkdirSync(join(cacheFolder(), "python"), { recursive: true });
  symlinkSync(code, join(cacheFolder(), "python", "code"));
});
