// ast-lens's two places in a city. Agents get no variable for a pack's folder, so the whole package is always at
// packs/ast-lens. Gas City watches all that it imports, so it imports a copy of the pack's own few files.
import { existsSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { type FolderEdit, filesUnder } from "../folder-edit";
import type { LinkEdit, Setup } from "../setup";
import { BINDING, readConfig, stringAt } from "./city";

export const PACKAGE_PATH = "packs/ast-lens";
export const PACK_PATH = "packs/ast-lens-pack";

const PACK_PARTS = ["assets", "commands", "doctor", "formulas", "overlay", "skills", "template-fragments"];
const HEADER = "# Written by ast-lens install, which replaces this whole folder.\n";
/** Ends the target of a link that we made, here or in assets/build.sh. A user's own link stays. */
const OURS = "/.";

const isOurLink = (path: string): boolean => attempt(() => readlinkSync(path).endsWith(OURS)) ?? false;
const isOurCopy = (path: string): boolean =>
  attempt(() => readConfig(join(path, "pack.toml")).text.startsWith(HEADER.trim())) ?? false;

/** `root` is the package that the city will use. */
export function linkToPackage(cityRoot: string): Pick<Setup, "links" | "notes"> & { root: string } {
  const path = join(cityRoot, PACKAGE_PATH);
  if (!existsSync(path) || isOurLink(path))
    return { root: packageRoot, links: [{ path, target: packageRoot + OURS }], notes: [] };
  if (realpathSync(path) === realpathSync(packageRoot)) return { root: packageRoot, links: [], notes: [] };
  if (attempt(() => stringAt(readConfig(join(path, "pack.toml")).data, "pack", "name")) !== BINDING)
    throw new Failure(`${path} exists and is not the ast-lens pack; move it away first`);
  const note = `the city uses the copy at ${path}, not this one; gc doctor checks it`;
  return { root: path, links: [], notes: [note] };
}

export function packCopy(cityRoot: string, root: string): FolderEdit {
  const path = join(cityRoot, PACK_PATH);
  if (existsSync(path) && !isOurCopy(path))
    throw new Failure(`${path} exists and was not written by ast-lens; move it away first`);
  const manifest = { text: HEADER + readConfig(join(root, "pack.toml")).text, isExecutable: false };
  return { path, files: { ...filesUnder(root, PACK_PARTS), "pack.toml": manifest } };
}

export function packCopyRemoval(cityRoot: string): FolderEdit[] {
  const path = join(cityRoot, PACK_PATH);
  return isOurCopy(path) ? [{ path }] : [];
}

export function linkRemoval(cityRoot: string): LinkEdit[] {
  const path = join(cityRoot, PACKAGE_PATH);
  return isOurLink(path) ? [{ path }] : [];
}

/** What the doctor's fixes keep: their logs, and the build of a git import. */
export function removeRuntimeFolder(cityRoot: string): void {
  rmSync(join(cityRoot, ".gc/runtime/packs", BINDING), { recursive: true, force: true });
}
