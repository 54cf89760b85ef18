// Starts a new target folder from what the user's own has built of the dependencies. Theirs is only read.
import { existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { run } from "../../../base/processes";

/** rustc replaces such a file and never writes into it, so both folders can share it. */
const FINISHED = /\.(rmeta|rlib|so|dylib)$/;
const HASH = /-([\da-f]{16})(\.\w+)?$/;

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** `lock` is the text of Cargo.lock. Cargo itself decides what is still fresh, so a failure here only costs time. */
export async function seedTarget(from: string, to: string, lock: string): Promise<void> {
  // The project's own crates lie at other paths in the mirror, and may have read ignored files.
  const [own, downloaded] = [new Set<string>(), new Set<string>()];
  for (const [, name = "", source] of lock.matchAll(/^name = "(.+)"\r?\nversion = .*\r?\n(source)?/gm))
    (source ? downloaded : own).add(name);
  const isDependency = (unit: string): boolean => {
    const name = unit.replace(HASH, "");
    return downloaded.has(name) && !own.has(name);
  };
  const [source, target] = [join(from, "debug"), join(to, "debug")];
  const units = namesIn(join(source, ".fingerprint")).filter(isDependency);
  const hashes = new Set(units.map((unit) => HASH.exec(unit)?.[1]));
  const isLinked = (name: string): boolean | undefined =>
    FINISHED.test(name) &&
    attempt(() => linkSync(join(source, "deps", name), join(target, "deps", name)) ?? true);
  const built = namesIn(join(source, "deps")).filter((each) => hashes.has(HASH.exec(each)?.[1]));
  // The fingerprints come last, since they say that the rest is there.
  for (const part of ["deps", "build", ".fingerprint"]) {
    mkdirSync(join(target, part), { recursive: true });
    const names =
      part === "deps"
        ? built.filter((name) => !isLinked(name))
        : units.filter((each) => existsSync(join(source, part, each)));
    if (!names.length) continue;
    // Cargo compares times to the nanosecond, and Node's own copy rounds them.
    const { code } = await run("cp", ["-pR", "--", ...names, join(target, part)], {
      cwd: join(source, part),
    });
    if (code !== 0) return;
  }
}
