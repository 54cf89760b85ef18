import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, vi } from "vitest";
import { quote } from "../../src/base/shell-words";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { programs, project } from "../support/project";

const storeFile = (scope) => join(process.env.FAKE_BD_STORE, `${scope}.json`);

/** Gives each test an empty store, with the fake first on PATH. */
export function useFakeBd() {
  beforeEach(() => {
    const script = `exec ${quote(process.execPath)} ${quote(join(__dirname, "fake-bd.cjs"))} "$@"`;
    const dir = programs({ bd: script, gc: script });
    vi.stubEnv("PATH", dir + delimiter + process.env.PATH);
    vi.stubEnv("FAKE_BD_STORE", dir);
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(dir, "gitconfig"));
    writeFileSync(join(dir, "gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  });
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

export function committed(files) {
  const dir = repository(files);
  git(dir, "switch", "--create", "trunk");
  return commit(dir);
}

export function cloneOf(origin) {
  const dir = project();
  git(dir, "clone", origin, ".");
  return dir;
}
