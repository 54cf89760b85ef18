// Finds the newer Go that a module asks for, among those already on this machine.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, Inconclusive } from "../../../base/errors";
import { findTools, run } from "../../../base/processes";
import { inModule } from "../check/missing";
import type { Settings } from "./command";
import type { Module } from "./modules";

/** In Go's order: 1.21 < 1.21rc1 < 1.21.0. */
function rank(version: string): number {
  const [, minor, patch, stage, number] = /1\.(\d+)(?:\.(\d+)|(beta|rc)(\d+))?/.exec(version) ?? [];
  const step = patch ? 300 + Number(patch) : stage ? (stage === "rc" ? 200 : 100) + Number(number) : 0;
  return 1000 * Number(minor) + step;
}

/** A version that cannot be read is left for Go to judge. */
export const isAtLeast = (version: string, wanted: string): boolean => !(rank(version) < rank(wanted));

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

async function installed(
  settings: Settings,
  env: Record<string, string>,
): Promise<{ version: string; root: string }[]> {
  const cache = join(settings.GOMODCACHE, "golang.org");
  const suffix = `.${settings.GOHOSTOS}-${settings.GOHOSTARCH}`;
  const found = namesIn(cache)
    .filter((name) => name.startsWith("toolchain@") && name.endsWith(suffix))
    .map((name) => ({ version: name.replace(/.*?-go/, ""), root: join(cache, name) }))
    .filter(({ root }) => existsSync(join(root, "bin", "go")));
  const versioned = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      namesIn(folder).flatMap((name) => (/^go1\.\d[\w.]*$/.test(name) ? join(folder, name) : [])),
    );
  // A wrapper from golang.org/dl fails until its toolchain is downloaded.
  for (const path of [...versioned, ...findTools("go").slice(1)]) {
    const { code, stdout } = await run(path, ["env", "GOVERSION", "GOROOT"], {
      cwd: "/",
      env: { ...env, GOROOT: undefined },
    });
    const [version, root] = stdout.split("\n");
    if (code === 0 && version && root) found.push({ version, root });
  }
  return found.sort((a, b) => rank(a.version) - rank(b.version));
}

/** Its GOROOT. Undefined if only the `toolchain` line, which is a preference, goes unmet. */
export async function newerToolchain(
  settings: Settings,
  module: Module,
  env: Record<string, string>,
): Promise<string | undefined> {
  const { version = "1.0", toolchain = version } = module;
  const fitting = (await installed(settings, env)).filter((each) => isAtLeast(each.version, version));
  const preferred = fitting.find((each) => isAtLeast(each.version, toolchain));
  if (preferred || isAtLeast(settings.GOVERSION, version)) return preferred?.root;
  if (fitting[0]) return fitting[0].root;
  throw new Inconclusive({
    cause: `${module.work ?? module.manifest} needs Go ${version}, and this is ${settings.GOVERSION}`,
    remedy: `run \`GOTOOLCHAIN=auto ${inModule(module, "version")}\` to download it`,
  });
}
