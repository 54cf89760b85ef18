import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { project } from "./project";

/** Gives this test a HOME of its own, and a PATH that is only its `bin`, so that no real client is seen. */
export function enterEmptyHome() {
  const home = project({ "bin/.keep": "" });
  symlinkSync(process.execPath, join(home, "bin/node"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("CLAUDE_CONFIG_DIR", undefined);
  vi.stubEnv("PATH", join(home, "bin"));
  return home;
}

/** It passes for a repository's root, and needs no git on PATH. */
export const gitProject = (files = {}) => project({ ".git/HEAD": "", ...files });
