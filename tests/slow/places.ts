// Other places than the checkout where a client has to find ast-lens.
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkout, writeFile } from "../support/project";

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

/** Installs the pack in a city that uses this client, and gives the sandbox the variables of a session there. */
export async function enterCity(box, client) {
  const city = join(box.home, "my city");
  writeFile(join(city, "city.toml"), `[workspace]\nprovider = "${client}"\n`);
  await box.astLens("install", "--town", "--city", city);
  addOverlay(box, client);
  Object.assign(box.env, { GC_CITY: city, GC_DIR: box.project });
  return city;
}
