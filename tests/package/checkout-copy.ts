// Packing rebuilds dist/, which other tests are running from, so the package tests work on a copy.

import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../support/git";
import { checkout } from "../support/project";

/** Copies what a clone would hold if the working tree were committed. */
export function copyCheckout(destination: string): void {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const name of git(checkout, ...args).split("\0")) {
    // Git still lists a deleted file until the deletion is staged.
    if (name && existsSync(join(checkout, name))) cpSync(join(checkout, name), join(destination, name));
  }
}
