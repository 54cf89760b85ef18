// What rustc says of the platforms that it compiles for.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { run } from "../../../base/processes";
import type { Workspace } from "../../../base/workspace";
import { atomsOf, type Condition, PLATFORM_ATOM } from "../check/conditions";
import { OFFLINE } from "../tools";

export const PLATFORM_CFG: RegExp = /\bcfg\s*\([^\]]*\b(windows|unix|target_\w+)\b/;
/** The ones to suggest first. rustup has them all. */
const COMMON_TARGETS = [
  "x86_64-pc-windows-msvc",
  "aarch64-apple-darwin",
  "x86_64-unknown-linux-gnu",
  "wasm32-unknown-unknown",
  "wasm32-wasip1",
  "x86_64-unknown-linux-musl",
  "aarch64-unknown-linux-gnu",
  "i686-unknown-linux-gnu",
  "aarch64-pc-windows-msvc",
  "x86_64-unknown-freebsd",
  "aarch64-linux-android",
  "aarch64-apple-ios",
  "thumbv7em-none-eabihf",
  "thumbv6m-none-eabi",
  "powerpc64-unknown-linux-gnu",
];

const answers = new WeakMap<Workspace, Map<string, Promise<string[]>>>();

function print(workspace: Workspace, args: string[]): Promise<string[]> {
  const known = remembered(answers, workspace, () => new Map());
  return remembered(known, args.join(), async () =>
    (await run("rustc", args, { cwd: workspace.root, env: OFFLINE })).stdout.split("\n").filter(Boolean),
  );
}

/** The lines of `rustc --print=cfg`, such as `unix` and `target_os="linux"`. By default the host's. */
export async function platformOf(
  workspace: Workspace,
  triple: string | undefined,
  flags: string[] = [],
): Promise<Set<string>> {
  return new Set(
    await print(workspace, ["--print=cfg", ...(triple ? [`--target=${triple}`] : []), ...flags]),
  );
}

/** Those whose standard library is there. */
export async function installedTargets(workspace: Workspace): Promise<string[]> {
  const folder = join((await print(workspace, ["--print=sysroot"]))[0] ?? "", "lib/rustlib");
  return (attempt(() => readdirSync(folder)) ?? []).filter((name) => existsSync(join(folder, name, "lib")));
}

/** The targets that may satisfy a condition: the installed ones, the common ones, then those that it names. */
export async function* targetsFor(workspace: Workspace, condition: Condition): AsyncGenerator<string> {
  const atoms = atomsOf(condition).filter((atom) => PLATFORM_ATOM.test(atom));
  if (!atoms.length) return;
  yield* new Set([...(await installedTargets(workspace)), ...COMMON_TARGETS]);
  const words = atoms.flatMap((atom) => /"(.+)"/.exec(atom)?.[1] ?? []);
  const score = (triple: string): number => words.filter((word) => triple.includes(word)).length;
  const named = words.length ? (await print(workspace, ["--print=target-list"])).filter(score) : [];
  const rank = (triple: string): number => 2 * score(triple) + Number(triple.startsWith("x86_64"));
  yield* named.sort((a, b) => rank(b) - rank(a)).slice(0, 40);
}
