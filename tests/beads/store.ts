import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import { quote } from "../../src/base/shell-words";
import { repository } from "../support/ops";
import { project } from "../support/project";

const storeFile = (scope) => join(process.env.FAKE_BD_STORE, `${scope}.json`);

/** Gives each test an empty store, with the fake first on PATH. */
export function useFakeBd() {
  beforeEach(() => {
    const dir = project();
    const script = `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(join(__dirname, "fake-bd.cjs"))} "$@"\n`;
    for (const name of ["bd", "gc"]) writeFileSync(join(dir, name), script, { mode: 0o755 });
    for (const name of Object.keys(process.env)) if (name.startsWith("GC_")) vi.stubEnv(name, undefined);
    vi.stubEnv("PATH", dir + delimiter + process.env.PATH);
    vi.stubEnv("FAKE_BD_STORE", dir);
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(dir, "gitconfig"));
    writeFileSync(join(dir, "gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  });
  afterEach(() => vi.unstubAllEnvs());
}

export function enterCity(rig) {
  vi.stubEnv("GC_BIN", join(process.env.FAKE_BD_STORE, "gc"));
  vi.stubEnv("GC_CITY", process.env.FAKE_BD_STORE);
  vi.stubEnv("GC_RIG", rig);
}

export const beads = (scope = "local") =>
  existsSync(storeFile(scope)) ? JSON.parse(readFileSync(storeFile(scope), "utf8")) : {};

export function alterBead({ metadata, ...fields }) {
  const bead = beads()["al-1"];
  const altered = { ...bead, ...fields, metadata: { ...bead.metadata, ...metadata } };
  writeFileSync(storeFile("local"), JSON.stringify({ "al-1": altered }));
}

export const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });

export function committed(files) {
  const dir = repository(files);
  git(dir, "switch", "--create", "trunk");
  git(dir, "add", ".");
  git(dir, "commit", "--message", "Start");
  return dir;
}

export function cloneOf(origin) {
  const dir = project();
  git(dir, "clone", origin, ".");
  return dir;
}
