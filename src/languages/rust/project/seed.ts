// Starts a new target folder from what the user's own has built of the dependencies. Theirs is only read.
import { constants, cpSync, existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../base/errors";

/** rustc replaces such a file and never writes into it, so both folders can share it. */
const FINISHED = /\.(rmeta|rlib|so|dylib)$/;
const HASH = /-([\da-f]{16})(\.\w+)?$/;
const COPY = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** `lock` is the text of Cargo.lock. Cargo itself decides what is still fresh, so a failure here only costs time. */
export function seedTarget(from: string, to: string, lock: string): void {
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
  attempt(() => {
    for (const name of namesIn(join(source, "deps")).filter((each) => hashes.has(HASH.exec(each)?.[1]))) {
      const [old, made] = [join(source, "deps", name), join(target, "deps", name)];
      mkdirSync(join(target, "deps"), { recursive: true });
      if (!FINISHED.test(name) || !attempt(() => linkSync(old, made) ?? true)) cpSync(old, made, COPY);
    }
    // The fingerprints come last, since they say that the rest is there.
    for (const part of ["build", ".fingerprint"])
      for (const unit of units.filter((each) => existsSync(join(source, part, each))))
        cpSync(join(source, part, unit), join(target, part, unit), COPY);
  });
}
