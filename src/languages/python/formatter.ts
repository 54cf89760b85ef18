// Formats with ruff or black, whichever the project has chosen.
import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { findTools, run } from "../../base/processes";
import type { Workspace } from "../../base/workspace";
import type { Formatter } from "../support";
import { nearest, pyprojectIn, tableAt, valueAt } from "./project/settings-files";
import { layoutSettings, matches, ruffConfigFor, withRuff } from "./ruff";

/** Ruff's settings alone may be for its linter, so they choose no formatter. */
function chosenFormatter(workspace: Workspace, path: string): "ruff" | "black" | undefined {
  const ruff = ruffConfigFor(workspace, path);
  return nearest(path, (folder) => {
    const hooks = workspace.read(posix.join(folder, ".pre-commit-config.yaml")) ?? "";
    if (/^[^#\n]*\bid:\s*["']?ruff-format\b/m.test(hooks)) return "ruff";
    if (ruff?.folder === folder && ruff.table.format) return "ruff";
    const hasBlack = tableAt(pyprojectIn(workspace, folder), "tool", "black");
    return hasBlack || /^[^#\n]*\bid:\s*["']?black\b/m.test(hooks) ? "black" : undefined;
  });
}

async function formatInProcess(
  workspace: Workspace,
  path: string,
  text: string,
): Promise<string | undefined> {
  const config = ruffConfigFor(workspace, path) ?? { folder: ".", table: {} };
  const { table } = config;
  const excluded = [table.exclude, table["extend-exclude"], valueAt(table, "format", "exclude")].flat();
  // The WebAssembly build would lay a stub out like a module.
  if (path.endsWith(".pyi") || matches(config, excluded, path)) return undefined;
  return withRuff(layoutSettings(workspace, path, table), (ruff) => attempt(() => ruff.format(text)));
}

export const format: Formatter = async ({ workspace }, path, text) => {
  const name = chosenFormatter(workspace, path);
  if (!name) return undefined;
  const [program] = findTools(name);
  if (!program) return name === "ruff" ? formatInProcess(workspace, path, text) : undefined;
  const flags = name === "ruff" ? ["format", "--no-cache", "--force-exclude"] : ["--quiet"];
  const { code, stdout } = await run(program, [...flags, "--stdin-filename", workspace.absolute(path), "-"], {
    cwd: workspace.root,
    input: text,
  });
  // Some versions print nothing for a file that is excluded.
  return code === 0 && stdout ? stdout : undefined;
};
