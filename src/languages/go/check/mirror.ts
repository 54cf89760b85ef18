// The C compiler and the assembler find an included file on disk, past Go's overlay. So they get a copy.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Inconclusive } from "../../../base/errors";
import { relativeWithin } from "../../../base/project";
import type { Layout } from "../project/layout";
import type { Module } from "../project/modules";

/** A larger file is a program or data, of which only the name matters. */
const MAX_SOURCE_BYTES = 32 * 1024 * 1024;

/** Copies the project to its own absolute path below `prefix`, with `overlay` in place. */
export async function mirror(
  { workspace }: Layout,
  module: Module,
  overlay: Record<string, string>,
  prefix: string,
): Promise<void> {
  const place = (path: string): string => {
    mkdirSync(dirname(prefix + path), { recursive: true });
    return prefix + path;
  };
  const { root } = workspace;
  const outside = module.sources
    .map(([, folder]) => workspace.absolute(folder))
    .filter((folder) => !relativeWithin(root, folder));
  if (outside.some((folder) => relativeWithin(folder, root)))
    throw new Inconclusive({
      cause: "the Go module reaches beyond the project, so its headers cannot be checked in a copy",
      remedy: "run from the module's root",
    });
  const paths = [
    await workspace.original.files(),
    ...Object.values(await workspace.original.buildFiles()),
  ].flat();
  for (const path of paths.map((each) => workspace.absolute(each))) {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) > MAX_SOURCE_BYTES)
      writeFileSync(place(path), "");
    else copyFileSync(path, place(path), constants.COPYFILE_FICLONE);
  }
  for (const [path, copy] of Object.entries(overlay)) {
    rmSync(prefix + path, { force: true });
    if (copy) copyFileSync(copy, place(path));
  }
  // Nothing is written after this, since it would go through the links.
  const vendor = workspace.absolute(join(module.work ? dirname(module.work) : module.folder, "vendor"));
  for (const folder of [...outside.sort(), vendor])
    if (existsSync(folder) && !existsSync(prefix + folder)) symlinkSync(folder, place(folder));
}
