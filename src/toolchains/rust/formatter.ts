// rustfmt is the convention of every Cargo project, so a manifest counts as configuring it.
import { existsSync } from "node:fs";
import { run, workingTool } from "../../base/processes";
import { foldersAbove } from "../../base/project";
import type { Formatter } from "../toolchain";
import { Packages } from "./packages";
import { OFFLINE } from "./tools";

export const formatter: Formatter = async ({ workspace }, path, text) => {
  const packages = await Packages.of(workspace);
  // From stdin, rustfmt looks for its settings from the working directory up.
  const cwd = foldersAbove(workspace.absolute(path)).find(existsSync) as string;
  const rustfmt = packages.ownerOf(path) && (await workingTool("rustfmt", { cwd }));
  if (!rustfmt) return undefined;
  const args = [`--edition=${packages.editionOf(path)}`];
  const { code, stdout } = await run(rustfmt, args, { cwd, env: OFFLINE, input: text });
  // It prints nothing for a file that it is told to skip.
  return code === 0 && stdout ? stdout : undefined;
};
