import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "../../src/base/lock";
import { BENCH, MODULES, PACKAGES, ROOT } from "./paths";
import { run } from "./process";

/** Installs the peers and corpora when they are missing or the lock has changed. */
export async function prepare(): Promise<void> {
  if (!existsSync(join(ROOT, "dist"))) throw new Error("nothing to measure; run `npm run build` first");
  // `npm ci` starts by emptying node_modules, under any other run that is installing.
  await withLock(join(PACKAGES, "install.lock"), async () => installIfStale());
}

function installIfStale(): void {
  const lock = readFileSync(join(BENCH, "package-lock.json"), "utf8");
  const installed = join(MODULES, ".installed-lock");
  if (existsSync(installed) && readFileSync(installed, "utf8") === lock) return;
  console.error("Installing the benchmarks' dependencies...");
  run({ argv: ["npm", "ci", "--no-audit", "--no-fund"], cwd: BENCH });
  writeFileSync(installed, lock);
}
