import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeEach, vi } from "vitest";
import { project } from "../support/project";

/** With one cache, the programs that drive javac are compiled once, and a build is asked once. */
export function shareJavaCache() {
  beforeEach(() => void vi.stubEnv("AST_LENS_CACHE_DIR", join(process.env.TEST_SCRATCH, "java-cache")));
}

/** A jar of these sources and resources. */
export function jarOf(files) {
  const cwd = project(files);
  execFileSync("javac", ["-proc:none", ...Object.keys(files).filter((path) => path.endsWith(".java"))], {
    cwd,
  });
  execFileSync("jar", ["cf", "lib.jar", "."], { cwd });
  return join(cwd, "lib.jar");
}
