// The project's own Biome or Prettier, where it has a config for one.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { attempt } from "../../base/errors";
import { run } from "../../base/processes";
import { folderHolding, foldersAbove } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { Formatter } from "../support";

interface Tool {
  /** The package, and its command. */
  name: string;
  bin: string;
  isConfiguredIn(workspace: Workspace, folder: string): boolean;
  args(workspace: Workspace, path: string): string[];
}

const SCRIPT_ENDINGS = ["js", "cjs", "mjs", "ts", "cts", "mts"];
const PRETTIER_CONFIGS = [
  ".prettierrc",
  ...["json", "json5", "yaml", "yml", "toml", ...SCRIPT_ENDINGS].map((ending) => `.prettierrc.${ending}`),
  ...SCRIPT_ENDINGS.map((ending) => `prettier.config.${ending}`),
];

const TOOLS: Tool[] = [
  {
    name: "@biomejs/biome",
    bin: "biome",
    isConfiguredIn: (workspace, folder) =>
      ["biome.json", "biome.jsonc"].some((name) => {
        const config = workspace.read(join(folder, name));
        return config !== undefined && attempt(() => parse(config).formatter.enabled) !== false;
      }),
    args: (workspace, path) => ["format", `--stdin-file-path=${workspace.absolute(path)}`],
  },
  {
    name: "prettier",
    bin: "prettier",
    isConfiguredIn: (workspace, folder) =>
      PRETTIER_CONFIGS.some((name) => workspace.exists(join(folder, name))) ||
      Boolean(attempt(() => JSON.parse(workspace.text(join(folder, "package.json"))).prettier)),
    // By itself it reads the ignore files of its working directory only.
    args: (workspace, path) => [
      `--stdin-filepath=${workspace.absolute(path)}`,
      ...foldersAbove(path)
        .flatMap((folder) =>
          [".gitignore", ".prettierignore"].map((name) => workspace.absolute(join(folder, name))),
        )
        .filter((file) => existsSync(file))
        .map((file) => `--ignore-path=${file}`),
    ],
  },
];

function scriptOf({ name, bin }: Tool, file: string): string | undefined {
  const manifest = join("node_modules", name, "package.json");
  const folder = folderHolding(dirname(file), [manifest]);
  if (!folder) return undefined;
  const bins = JSON.parse(readFileSync(join(folder, manifest), "utf8")).bin;
  return join(folder, dirname(manifest), bins[bin] ?? bins);
}

export const format: Formatter = async ({ workspace }, path, text) => {
  for (const folder of foldersAbove(path))
    for (const tool of TOOLS) {
      const script = tool.isConfiguredIn(workspace, folder) && scriptOf(tool, workspace.absolute(path));
      if (!script) continue;
      const options = { cwd: workspace.absolute(folder), input: text };
      const { code, stdout } = await run(process.execPath, [script, ...tool.args(workspace, path)], options);
      return code === 0 && stdout ? stdout : undefined;
    }
  return undefined;
};
