// Other places than the checkout where a client has to find ast-lens.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../support/project";

/** Gives the command of a copy in the project's node_modules. */
export function addPackage({ project }) {
  const copy = join(project, "node_modules/ast-lens");
  for (const part of ["package.json", "bin", "dist", "hooks", "skills"])
    cpSync(join(checkout, part), join(copy, part), { recursive: true, verbatimSymlinks: true });
  symlinkSync(join(checkout, "node_modules"), join(copy, "node_modules"));
  return join(copy, "bin/ast-lens");
}

export function addOverlay({ project }, client) {
  cpSync(join(checkout, "overlay/per-provider", client), project, { recursive: true });
}

/** As Gas City does for a pack that is imported as `lens`. */
export function linkSkill({ project }, folder) {
  mkdirSync(join(project, folder), { recursive: true });
  symlinkSync(join(checkout, "skills/read-with-outline"), join(project, folder, "lens.read-with-outline"));
}
