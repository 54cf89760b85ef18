// The gate for Rust: `cargo check`, and rustc's parser for files that no target includes.
import { attempt } from "../../base/errors";
import { requireTool, run } from "../../base/processes";
import type { Workspace } from "../../base/workspace";
import type { Checker, Diagnostic } from "../toolchain";
import { blindSpots } from "./blind-spots";
import { buildAround } from "./build";
import { type CompilerMessage, errorOf } from "./messages";
import { Packages } from "./packages";
import { INSTALL_RUST, OFFLINE, requireToolchain } from "./tools";

/** rustc parses the whole file, then drops all of it. */
const PARSE_ONLY = "#![cfg(any())]\n";

async function syntaxErrors(workspace: Workspace, path: string, edition: string): Promise<Diagnostic[]> {
  const args = ["-", "--crate-type=lib", "--emit=dep-info=-", "--error-format=json", `--edition=${edition}`];
  const { code, stderr } = await run(requireTool("rustc", INSTALL_RUST), args, {
    cwd: workspace.root,
    env: OFFLINE,
    input: PARSE_ONLY + workspace.read(path)?.replace(/^#!(?!\s*\[).*/, ""),
  });
  requireToolchain(stderr);
  const errors = stderr
    .split("\n")
    .flatMap((line): CompilerMessage[] => attempt(() => [JSON.parse(line)]) ?? [])
    .filter(({ level }) => level.startsWith("error"))
    .flatMap((message) => errorOf(message, path, { workspace, pathOf: () => path }));
  if (code !== 0 && !errors.length) throw new Error(`rustc failed: ${stderr.trim().slice(-300)}`);
  return errors.map((error) => ({ ...error, line: Math.max(1, error.line - 1) }));
}

export const checker: Checker = {
  level: "types",
  async check({ workspace }, { changed, warn }) {
    requireTool("cargo", INSTALL_RUST);
    const { errors, seen, warnings } = await buildAround(workspace, changed);
    for (const warning of warnings) warn?.(warning);
    const found: Diagnostic[] = errors.map(({ culprit, ...error }) => error);
    if (found.some(({ hidesErrors }) => hidesErrors)) return found;

    const packages = await Packages.of(workspace);
    for (const path of changed.filter((file) => file.endsWith(".rs") && workspace.exists(file))) {
      if (seen.has(path)) {
        if (warn)
          for (const { message, level } of await blindSpots(workspace, path, seen.get(path)))
            warn(message, level);
        continue;
      }
      warn?.(`${path} is in no target that builds here, so only its syntax was checked`, "syntax");
      if (!errors.some((error) => error.path === path && error.code.includes("-")))
        found.push(...(await syntaxErrors(workspace, path, packages.editionOf(path))));
    }
    return found;
  },
};
