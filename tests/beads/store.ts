// A bead store for each test: the real bd's if AST_LENS_TEST_BD names it, and else the fake's.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, vi } from "vitest";
import { quote } from "../../src/base/shell-words";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { programs, project } from "../support/project";

const FAKE = `${quote(process.execPath)} ${quote(join(__dirname, "fake-bd.cjs"))}`;
const REAL = process.env.AST_LENS_TEST_BD;

/** BD_FAIL names a command that is to fail. FAKE_BD_SHAPE asks for the answers of other versions. */
export const BD_SCRIPT = `[ "$1" = "$BD_FAIL" ] && { printf 'Error: database is locked\\nHint: try again\\n' >&2; exit 1; }
[ -z "$FAKE_BD_SHAPE" ] || exec ${FAKE} "$@"
exec ${REAL ? quote(REAL) : FAKE} "$@"`;

/** As `gc bd`, it has a store for each rig. Other commands are only logged. */
const GC_SCRIPT = `here=$(dirname "$0")
[ "$1" = bd ] || { echo "$*" >>"$here/gc.log"; exit 0; }
shift
scope=city
case $1 in --rig=*) scope=\${1#--rig=}; shift ;; esac
BEADS_DIR=$here/$scope/.beads exec "$here/bd" "$@"`;

let emptyStore: string;

/** Its beads are al-1, al-2 and so on. */
export function createStore(folder) {
  if (!emptyStore) {
    const dir = mkdtempSync(join(process.env.TEST_SCRATCH, "store-"));
    emptyStore = join(dir, ".beads");
    mkdirSync(emptyStore);
    const env = { PATH: process.env.PATH, HOME: dir, DO_NOT_TRACK: "1", BD_NON_INTERACTIVE: "1" };
    if (REAL)
      for (const args of ["init --prefix al --skip-hooks --skip-agents", "config set issue_id_mode counter"])
        execFileSync(REAL, args.split(" "), { cwd: dir, env, stdio: "pipe" });
  }
  cpSync(emptyStore, join(folder, ".beads"), { recursive: true });
}

let stores: string;

export function useBeadStore() {
  beforeEach(() => {
    stores = programs({ bd: BD_SCRIPT, gc: GC_SCRIPT });
    for (const scope of ["local", "city", "shop"]) createStore(join(stores, scope));
    vi.stubEnv("PATH", stores + delimiter + process.env.PATH);
    vi.stubEnv("HOME", stores);
    vi.stubEnv("DO_NOT_TRACK", "1");
    vi.stubEnv("BEADS_DIR", join(stores, "local/.beads"));
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(stores, "gitconfig"));
    writeFileSync(join(stores, "gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  });
}

export function enterCity(rig) {
  vi.stubEnv("GC_BIN", join(stores, "gc"));
  vi.stubEnv("GC_CITY", stores);
  vi.stubEnv("GC_RIG", rig);
  return stores;
}

/** Beads by id, as bd printed them. Only the fake can be given them back. */
export function loadBeads(json) {
  vi.stubEnv("FAKE_BD_SHAPE", "plain");
  writeFileSync(join(stores, "local/.beads/fake.json"), json);
}

function bd(scope, ...args) {
  const env = { ...process.env, BEADS_DIR: join(stores, scope, ".beads"), BD_JSON_ENVELOPE: "" };
  return JSON.parse(
    execFileSync(join(stores, "bd"), [...args, "--json"], { cwd: stores, env, stdio: "pipe" }),
  );
}

export const beads = (scope = "local") =>
  Object.fromEntries(bd(scope, "list", "--all").map((bead) => [bead.id, bead]));

export function alterBead({ metadata = {}, status = "open" }) {
  const changes = Object.entries(metadata).map(([key, value]) =>
    value === undefined ? `--unset-metadata=${key}` : `--set-metadata=${key}=${value}`,
  );
  bd("local", "update", "al-1", `--status=${status}`, ...changes);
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
