// The clients that ../package.json pins.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Driver, openSandbox, type Sandbox } from "../../clients/driver/sandbox";

export function installed(path: string): string {
  const full = join(import.meta.dirname, "..", "node_modules", path);
  if (!existsSync(full)) throw new Error(`${path} is not installed: run ./setup.sh --slow-tests`);
  return full;
}

export async function openForThisTest(driver: Driver): Promise<Sandbox> {
  const box = await openSandbox(driver);
  onTestFinished(box.close);
  return box;
}
