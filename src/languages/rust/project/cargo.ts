// Runs cargo in a mirror, and reads what it says.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { attempt } from "../../../base/errors";
import { readJson } from "../../../base/json";
import { type Finished, requireTool, run } from "../../../base/processes";
import type { Workspace } from "../../../base/workspace";
import { flagsOf } from "../check/features";
import { type CompilerError, type CompilerMessage, errorOf } from "../check/messages";
import { rustcFlagsOf, type Settings } from "../check/settings";
import { INSTALL_RUST, OFFLINE, requireToolchain } from "../tools";
import type { Mirror } from "./mirror";
import { seedTarget } from "./seed";

interface Target {
  kind: string[];
  src_path: string;
  "required-features"?: string[];
}

export interface Package {
  id: string;
  name: string;
  manifest_path: string;
  features: Record<string, string[]>;
  dependencies: { name: string; kind: "dev" | "build" | null; optional: boolean }[];
  targets: Target[];
}

/** The members of one Cargo workspace. Paths are absolute, in the mirror. */
export interface Members {
  workspace_root: string;
  packages: Package[];
}

/** The root-relative files that rustc read, each with the target triple that cargo was told to build it for, if any. */
export type Seen = Map<string, string | undefined>;

export interface Build {
  errors: CompilerError[];
  /** All that rustc said, warnings too, each with the file that it is about. */
  messages: { path?: string; message: CompilerMessage }[];
  seen: Seen;
  /** The root files of the crates that failed. */
  failed: Set<string>;
  /** A crate failed that others need, so that those were not compiled. */
  isCutShort: boolean;
  /** By package: the features that were on, and what its build script set. */
  features: Map<string, string[]>;
  cfgs: Map<string, string[]>;
  problem?: Problem;
}

/** Why cargo itself, or a build script, failed. */
export interface Problem {
  /** On one line. */
  message: string;
  /** All of it, with the mirror's paths. */
  output: string;
}

interface Event {
  reason: string;
  package_id: string;
  target: Target;
  message: CompilerMessage;
  profile: { test: boolean };
  filenames: string[];
  features: string[];
  cfgs: string[];
}

export function folderOf(mirror: Mirror, { manifest_path }: Package): string {
  return mirror.pathOf(dirname(manifest_path)) ?? "";
}

async function cargo(args: string[], cwd: string, target: string, more: object = {}): Promise<Finished> {
  // A git hook sets these, and a build script that runs git would work on the user's repository.
  const git = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const folders = { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
  const env = { ...OFFLINE, ...git, ...folders, RUST_BACKTRACE: "0", ...more };
  const finished = await run(requireTool("cargo", INSTALL_RUST), [...args, "--color=never"], { cwd, env });
  requireToolchain(finished.stderr);
  return finished;
}

/** Cargo's first error that is not about rustc's. */
function problemIn(stderr: string, mirror: Mirror): Problem | undefined {
  const errors = stderr.split(/^error: /m).slice(1);
  const problem = errors.find((error) => !/^could not compile .* due to /.test(error));
  if (!problem) return undefined;
  // What a script printed for cargo is long, and may hold what it read from an ignored file.
  const told = mirror.withRealPaths(problem).replace(/^ *cargo::?(?!error).*/gm, "");
  return { message: told.replace(/\s+/g, " ").trim().slice(0, 600), output: problem };
}

/** The workspace that the manifest in `folder` belongs to, or why cargo cannot load it. It is kept in the mirror. */
export async function membersAround(mirror: Mirror, folder: string): Promise<Members | { problem: Problem }> {
  const target = mirror.targetFolder(folder);
  const [file, shape] = [`${target}.json`, mirror.shape()];
  const known = readJson<{ shape: string; members: Members }>(file);
  if (known?.shape === shape) return known.members;
  const args = ["metadata", "--offline", "--no-deps", "--format-version=1"];
  const { code, stdout, stderr } = await cargo(args, join(mirror.root, folder), target);
  if (code !== 0)
    return { problem: problemIn(stderr, mirror) ?? { message: "cargo metadata failed", output: stderr } };
  const members: Members = JSON.parse(stdout);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ shape, members }));
  return members;
}

function dependencyLists(folder: string, isDeep: boolean): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return entry.name.endsWith(".d") ? [path] : [];
    return isDeep && !/^(incremental|\.fingerprint)$/.test(entry.name) ? dependencyLists(path, true) : [];
  });
}

function dependencyListsOf({ target, filenames: [file = ""] }: Event): string[] {
  if (target.kind.includes("custom-build")) return dependencyLists(dirname(file), false);
  return [join(dirname(file), `${basename(file).replace(/^lib|\.\w+$/g, "")}.d`)];
}

function seenIn(lists: string[], targetFolder: string, pathOf: (file: string) => string | undefined): Seen {
  const seen: Seen = new Map();
  for (const list of lists) {
    const triple = /^([^/]+)\/(debug|release)\//.exec(relative(targetFolder, list))?.[1];
    // rustc lists each file that it read as a Makefile rule without prerequisites.
    const rules = (attempt(() => readFileSync(list, "utf8")) ?? "").match(/^[^#\n].*(?=:$)/gm) ?? [];
    for (const path of rules.flatMap((rule) => pathOf(rule.replaceAll("\\ ", " ")) ?? []))
      seen.set(path, triple);
  }
  return seen;
}

/** Whether the crate that failed kept another from being compiled. */
function blocksOthers({ target, package_id }: Event, built: Event[], packages: Package[]): boolean {
  if (/^(bin|test|bench|example)$/.test(target.kind.join())) return false;
  if (built.some((event) => event.target.src_path === target.src_path && !event.profile.test)) return false;
  const owner = packages.find(({ id }) => id === package_id);
  return (
    !owner ||
    owner.targets.some(
      ({ src_path, kind }) => src_path !== target.src_path && !kind.includes("custom-build"),
    ) ||
    packages.some(({ dependencies }) => dependencies.some(({ name }) => name === owner.name))
  );
}

export interface Request {
  members: Members;
  settings: Settings;
  /** It gets a target folder of its own, since cargo lets only one build into each. */
  isApart?: boolean;
}

/** Tools set these for the user's own crates alone. Any other `--cfg` is meant for the dependencies too. */
const OWN_ATOM =
  /^(docsrs|doc|doctest|miri|clippy|coverage\w*|tarpaulin\w*|nightly|panic=.*|target_feature=.*)$/;

function flagsFor(settings: Settings, current?: string): string[] {
  const { isRelease, target } = settings;
  return [
    ...flagsOf(settings, current),
    ...(isRelease ? ["--release"] : []),
    ...(target ? [`--target=${target}`] : []),
  ];
}

/** Empty for the default settings. */
export function describeSettings(settings: Settings): string {
  return [...flagsFor(settings), ...rustcFlagsOf(settings.atoms ?? [])].join(" ");
}

/** A script that adds to rustc's flags. RUSTFLAGS would replace those that the project configures. */
function wrapperFor(mirror: Mirror, atoms: string[], isForAll: boolean): string {
  const flags = rustcFlagsOf(atoms).map((flag) => `'${flag.replaceAll("'", "'\\''")}'`);
  const nightly = `${isForAll ? '[ -z "$CARGO_PRIMARY_PACKAGE" ] || ' : ""}export RUSTC_BOOTSTRAP=1`;
  const script = `#!/bin/sh\n${nightly}\nexec "$@" ${flags.join(" ")}\n`;
  const path = `${mirror.targetFolder(script)}.sh`;
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) writeFileSync(path, script, { mode: 0o700 });
  return path;
}

/** `cwd` is a Cargo workspace's root in the mirror. A new worktree has built nothing, but the main one may have. */
export function usersTargetOf(mirror: Mirror, cwd: string): string | undefined {
  const inside = relative(mirror.root, cwd);
  return [mirror.projectRoot, mirror.sharedRoot]
    .map((root) => resolve(root, inside, process.env.CARGO_TARGET_DIR ?? "target"))
    .find((folder) => existsSync(join(folder, "debug", ".fingerprint")));
}

async function seedFromUser(mirror: Mirror, cwd: string, targetFolder: string): Promise<void> {
  const built = usersTargetOf(mirror, cwd);
  const lock = attempt(() => readFileSync(join(cwd, "Cargo.lock"), "utf8"));
  if (built && lock) await seedTarget(built, targetFolder, lock).catch(() => {});
}

/** `workspace` is what the mirror shows. */
export async function cargoCheck(
  mirror: Mirror,
  workspace: Workspace,
  { members: { workspace_root: cwd, packages }, settings, isApart }: Request,
): Promise<Build> {
  const { atoms = [], hasTests, isRelease, isNightly } = settings;
  const current = packages.find(({ manifest_path }) => dirname(manifest_path) === cwd);
  const flags = [...(hasTests ? ["--all-targets"] : []), ...flagsFor(settings, current?.name)];
  const isForAll = atoms.some((atom) => !OWN_ATOM.test(atom));
  const wrapper = isForAll ? "RUSTC_WRAPPER" : "RUSTC_WORKSPACE_WRAPPER";
  const env = {
    ...(isNightly && { [wrapper]: wrapperFor(mirror, atoms, isForAll) }),
    ...(isRelease && { CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS: "false" }),
  };
  // Cargo does not take another RUSTC_WRAPPER for a reason to build again.
  const folderKey = `${cwd}${isApart ? ` ${packages[0]?.id} ${flags}` : ""}${isForAll ? ` ${atoms}` : ""}`;
  const targetFolder = mirror.targetFolder(folderKey);
  if (!existsSync(targetFolder)) await seedFromUser(mirror, cwd, targetFolder);
  const startedAt = mirror.markUse();
  const args = ["check", "--offline", "--keep-going", "--message-format=json", ...flags];
  const selection = packages.map(({ id }) => `--package=${id}`);
  const { code, stdout, stderr } = await cargo([...args, ...selection], cwd, targetFolder, env);
  mirror.markUse();
  const events: Event[] = stdout
    .split("\n")
    .flatMap((line) => (line.startsWith('{"reason"') && attempt(() => JSON.parse(line))) || []);
  const built = events.filter(({ reason }) => reason === "compiler-artifact");
  const said = events.filter(({ reason }) => reason === "compiler-message");
  const failures = said.filter(({ message }) => message.level.startsWith("error"));
  const problem = code === 0 ? undefined : problemIn(stderr, mirror);
  const isFinished = events.at(-1)?.reason === "build-finished";
  if (!problem && (!isFinished || (code !== 0 && !failures.length)))
    throw new Error(`cargo check stopped early: ${mirror.withRealPaths(stderr.trim().slice(-300))}`);

  const pathOf = (file: string): string | undefined => mirror.pathOf(resolve(cwd, file));
  const lists = built.filter(({ target }) => pathOf(target.src_path)).flatMap(dependencyListsOf);
  // A crate that failed names no output, but it has just been compiled.
  const recent = failures.length
    ? dependencyLists(targetFolder, true).filter((list) => statSync(list).mtimeMs >= startedAt)
    : [];
  const manifest = pathOf(packages[0]?.manifest_path ?? "") ?? "Cargo.toml";
  return {
    errors: failures.flatMap(({ message, target }) =>
      errorOf(message, pathOf(target.src_path) ?? manifest, { workspace, pathOf, mirror }),
    ),
    messages: said.map(({ message }) => ({
      message,
      path: pathOf(message.spans.find(({ is_primary }) => is_primary)?.file_name ?? ""),
    })),
    seen: seenIn([...lists, ...recent], targetFolder, pathOf),
    failed: new Set(failures.flatMap(({ target }) => pathOf(target.src_path) ?? [])),
    isCutShort: failures.some((failure) => blocksOthers(failure, built, packages)),
    features: new Map(built.map(({ package_id, features }) => [package_id, features])),
    cfgs: new Map(events.flatMap(({ package_id, cfgs }) => (cfgs ? [[package_id, cfgs] as const] : []))),
    problem,
  };
}
