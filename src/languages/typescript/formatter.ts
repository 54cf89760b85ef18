// The project's own Biome or Prettier, where it has a config for one.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { Context } from "../../base/context";
import { attempt } from "../../base/errors";
import { run } from "../../base/processes";
import { folderHolding, foldersAbove } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { Formatter } from "../support";
import { Prettier } from "./prettier";
import { withSuppressionsKept } from "./suppressions";

interface Job {
  /** The folders of the installed package and of its config. */
  home: string;
  cwd: string;
  path: string;
  text: string;
}

interface Tool {
  /** Its package. */
  name: string;
  isConfiguredIn(workspace: Workspace, folder: string): boolean;
  /** It gives "" if the tool fails. */
  format(context: Context, job: Job): Promise<string>;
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
    isConfiguredIn: (workspace, folder) =>
      ["biome.json", "biome.jsonc"].some((name) => {
        const config = workspace.read(join(folder, name));
        return config !== undefined && attempt(() => parse(config).formatter.enabled) !== false;
      }),
    async format({ workspace }, { home, cwd, path, text }) {
      const script = join(home, JSON.parse(readFileSync(join(home, "package.json"), "utf8")).bin.biome);
      const args = [script, "format", `--stdin-file-path=${workspace.absolute(path)}`];
      const { code, stdout } = await run(process.execPath, args, { cwd, input: text });
      return code === 0 ? stdout : "";
    },
  },
  {
    name: "prettier",
    isConfiguredIn: (workspace, folder) =>
      PRETTIER_CONFIGS.some((name) => workspace.exists(join(folder, name))) ||
      Boolean(attempt(() => JSON.parse(workspace.text(join(folder, "package.json"))).prettier)),
    async format({ workspace, session }, { home, cwd, path, text }) {
      // By itself it reads the ignore files of its working directory only.
      const ignoreFiles = foldersAbove(path)
        .flatMap((folder) =>
          [".gitignore", ".prettierignore"].map((name) => workspace.absolute(join(folder, name))),
        )
        .filter((file) => existsSync(file));
      const prettier = await session.resource(`prettier ${home} ${cwd}`, async () => new Prettier(home, cwd));
      return prettier.format({ filepath: workspace.absolute(path), ignoreFiles, text });
    },
  },
];

function homeOf({ name }: Tool, file: string): string | undefined {
  const folder = folderHolding(dirname(file), [join("node_modules", name, "package.json")]);
  return folder && join(folder, "node_modules", name);
}

export const format: Formatter = async (context, path, text) => {
  const { workspace } = context;
  for (const folder of foldersAbove(path))
    for (const tool of TOOLS) {
      const home = tool.isConfiguredIn(workspace, folder) && homeOf(tool, workspace.absolute(path));
      if (!home) continue;
      const result = await tool.format(context, { home, cwd: workspace.absolute(folder), path, text });
      return result ? withSuppressionsKept(context, path, text, result) : undefined;
    }
  return undefined;
};
