// Records what the server reads from the disk, so that its answers can be kept until any of that changes.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { attempt } from "../../../../base/errors";
import type { DiskRead } from "../../../../base/read-set";
import { nameOf } from "../../../../base/read-set";
import { wrap } from "./overlay";

/** Gives a function that takes the reads since its last call. Those under `skipped` are left out. */
export function recordReads(skipped: string): () => DiskRead[] {
  const { readFileSync, readdirSync, existsSync } = fs;
  const unsent = new Map<string, DiskRead>();
  const temporary = `/pyright-${process.pid}-`;
  const exists = (path: string): DiskRead => ["exists", path, existsSync(path)];

  // Each look comes before the server's own, so that a change between the two is noticed later.
  const record = (name: keyof typeof fs, look: (path: string) => DiskRead): void =>
    wrap(name, (real) => (path, ...rest) => {
      if (
        typeof path === "string" &&
        path.startsWith("/") &&
        !path.startsWith(skipped) &&
        !path.includes(temporary)
      ) {
        const read = attempt(() => look(path)) ?? exists(path);
        unsent.set(JSON.stringify(read), read);
      }
      return real(path, ...rest);
    });
  record("readFileSync", (path) => [
    "bytes",
    path,
    createHash("sha1").update(readFileSync(path)).digest("hex"),
  ]);
  record("readdirSync", (path) => ["names", path, readdirSync(path, { withFileTypes: true }).map(nameOf)]);
  record("existsSync", exists);
  record("statSync", exists);

  return () => {
    const reads = [...unsent.values()];
    unsent.clear();
    return reads;
  };
}
