import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MODULES } from "./paths";

/** The native binary itself: the package's launcher would add a start of Node to the peer's time. */
export function astGrepBinary(): string {
  const scope = join(MODULES, "@ast-grep");
  const binary = readdirSync(scope)
    .filter((name) => name.startsWith("cli-"))
    .map((name) => join(scope, name, "ast-grep"))
    .find(existsSync);
  if (!binary) throw new Error("@ast-grep/cli has no native binary for this platform");
  return binary;
}
