// rustfmt is the convention of every Cargo project, so a manifest counts as configuring it.
import { existsSync } from "node:fs";
import { findTools, run } from "../../base/processes";
import { foldersAbove } from "../../base/project";
import type { Formatter } from "../support";
import { Packages } from "./project/packages";
import { OFFLINE } from "./tools";

export const formatter: Formatter = async ({ workspace }, path, text) => {
  const packages = await Packages.of(workspace);
  if (!packages.ownerOf(path)) return undefined;
  // From stdin, rustfmt looks for its settings from the working directory up.
  const cwd = foldersAbove(workspace.absolute(path)).find(existsSync) as string;
  const args = [`--edition=${packages.editionOf(path)}`];
  // The first on PATH may be rustup's shim for a component that it lacks.
  for (const rustfmt of findTools("rustfmt")) {
    const { code, stdout } = await run(rustfmt, args, { cwd, env: OFFLINE, input: text });
    // It prints nothing for a file that it is told to skip.
    if (code === 0) return stdout || undefined;
  }
  return undefined;
};
