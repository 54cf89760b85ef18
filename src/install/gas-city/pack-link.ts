// Agents get no variable for a pack's folder, so this pack is always reachable as packs/ast-lens.
import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import type { LinkEdit, Setup } from "../setup";
import { BINDING, readConfig, stringAt } from "./city";

export const PACK_PATH = "packs/ast-lens";
/** Ends the target of a link that we made, here or in doctor/built/fix.sh. A user's own link stays. */
const OURS = "/.";

const isOurLink = (path: string): boolean => attempt(() => readlinkSync(path).endsWith(OURS)) ?? false;

export function linkToPack(cityRoot: string): Pick<Setup, "links" | "notes"> {
  const path = join(cityRoot, PACK_PATH);
  if (!existsSync(path) || isOurLink(path))
    return { links: [{ path, target: packageRoot + OURS }], notes: [] };
  if (realpathSync(path) === realpathSync(packageRoot)) return { links: [], notes: [] };
  if (attempt(() => stringAt(readConfig(join(path, "pack.toml")).data, "pack", "name")) !== BINDING)
    throw new Failure(`${path} exists and is not the ast-lens pack; move it away first`);
  return { links: [], notes: [`the city uses the copy at ${path}, not this one; gc doctor checks it`] };
}

export function linkRemoval(cityRoot: string): LinkEdit[] {
  const path = join(cityRoot, PACK_PATH);
  return isOurLink(path) ? [{ path }] : [];
}
