// Packing rebuilds dist/, which other tests are running from, so the package tests work on a copy.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "../..");

/** Copies what a clone would hold if the working tree were committed. */
export function copyCheckout(destination: string): void {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const name of execFileSync("git", args, { cwd: CHECKOUT, encoding: "utf8" }).split("\0")) {
    // Git still lists a deleted file until the deletion is staged.
    if (name && existsSync(join(CHECKOUT, name))) cpSync(join(CHECKOUT, name), join(destination, name));
  }
}
