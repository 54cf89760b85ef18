// Sorts the imports of the files that a move changed, where the project checks their order and loading allows it.

import { posix } from "node:path";
import { lineEndingOf } from "../../../base/edits";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { isSource, modulePath } from "../file-names";
import { tidyImports } from "../imports/tidy-imports";
import { tableAt } from "../project/settings-files";
import { ruffConfigFor } from "../ruff";
import { firstEffect } from "./effects";
import { loadFault, modulesLoadedBy } from "./load-order";
import { isStar, itemsOf, type Module } from "./module";
import type { Project } from "./project";

const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", ".isort.cfg", ".pre-commit-config.yaml"];

function checksOrder(workspace: Workspace, path: string): boolean {
  const table = ruffConfigFor(workspace, path)?.table;
  const lint = { ...table, ...tableAt(table, "lint") };
  if ([lint.select, lint["extend-select"]].flat().some((rule) => /^(ALL|I(0(01?)?)?)$/.test(String(rule))))
    return true;
  return foldersAbove(path).some((folder) =>
    SETTINGS.some((name) =>
      /^\[(tool[.:])?isort\]|^\[settings\]|\bid:\s*["']?isort\b/m.test(
        workspace.read(posix.join(folder, name)) ?? "",
      ),
    ),
  );
}

/** A last line that uses every import keeps them all. */
async function sorted({ workspace }: Project, module: Module): Promise<string> {
  const names = itemsOf(module).flatMap((item) => (isStar(item) ? [] : item.local));
  const uses = `${lineEndingOf(module.text)}[${names.join()}]`;
  return (await tidyImports(workspace, module.path, module.text + uses)).text.slice(0, -uses.length);
}

/** The modules that do something on import, in the order in which loading a file starts them. */
async function effectsOf(project: Project, path: string, acts: Map<Module, boolean>): Promise<string> {
  const paths: string[] = [];
  for (const module of await modulesLoadedBy(project, modulePath(path))) {
    if (!acts.has(module)) acts.set(module, Boolean(await firstEffect(project, module, module.statements)));
    if (acts.get(module)) paths.push(module.path);
  }
  return String(paths);
}

/** Whether a name comes from two imports, so that the later one wins. */
async function dependsOnOrder(project: Project, module: Module): Promise<boolean> {
  const items = itemsOf(module).filter(({ statement }) => statement.isGlobal);
  for (const { local } of items.some(isStar) ? items : [])
    if (await project.starGiving(module, local)) return true;
  return items.filter(isStar).length > 1;
}

/** A file is sorted only if it was in order before. `origins` has the file that a new or moved one comes from. */
export async function sortImports(
  before: Project,
  after: Project,
  origins: ReadonlyMap<string, string>,
): Promise<void> {
  const acts = new Map<Module, boolean>();
  for (const path of after.changesSince(before).keys()) {
    if (!isSource(path) || !after.workspace.exists(path) || !checksOrder(after.workspace, path)) continue;
    const [old, module] = [await before.read(origins.get(path) ?? path), await after.read(path)];
    const text = await sorted(after, module);
    if (
      text === module.text ||
      (await sorted(before, old)) !== old.text ||
      (await dependsOnOrder(after, module))
    )
      continue;
    const draft = after.draft();
    draft.write(path, text);
    const keepsNames =
      new Set(itemsOf(await draft.read(path)).map(({ local }) => local)).size ===
      new Set(itemsOf(module).map(({ local }) => local)).size;
    const keepsEffects = (await effectsOf(draft, path, acts)) === (await effectsOf(after, path, acts));
    if (keepsNames && keepsEffects && !(await loadFault(after, draft, modulePath(path), modulePath(path))))
      after.write(path, text);
  }
}
