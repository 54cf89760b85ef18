// The pinned OpenCode, with a scripted API as its only provider.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { serveMessagesApi } from "../../clients/driver/messages-api";
import { writeFile } from "../../support/project";
import { installed, openForThisTest } from "./pinned";

/** OpenCode installs a package into each config folder, unless it seems to be there. */
function preventPackageInstall(configFolder: string): void {
  mkdirSync(join(configFolder, "node_modules"), { recursive: true });
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  writeFile(join(configFolder, "package-lock.json"), JSON.stringify(lock));
}

/** `config` is added to the user's opencode.json. */
export const openOpenCode = (config: object = {}) =>
  openForThisTest({
    name: "opencode",
    // Installed without scripts, the binary is still in its platform package.
    command: [installed(`opencode-${process.platform}-${process.arch}/bin/opencode`)],
    headless: (prompt, flags) => ["run", "--title", "test", ...flags, prompt],
    serve: serveMessagesApi,
    configure({ project, home, apiUrl }) {
      const folder = join(home, ".config", "opencode");
      const scripted = {
        npm: "@ai-sdk/anthropic",
        options: { baseURL: `${apiUrl}/v1`, apiKey: "not-a-real-key" },
        models: { model: { limit: { context: 1_000_000, output: 8000 } } },
      };
      const off = { autoupdate: false, share: "disabled", snapshot: false, lsp: false, formatter: false };
      const provider = { provider: { scripted }, enabled_providers: ["scripted"], model: "scripted/model" };
      writeFile(join(folder, "opencode.json"), JSON.stringify({ ...provider, ...off, ...config }));
      for (const each of [folder, join(project, ".opencode")]) preventPackageInstall(each);
      return {
        // It would download ripgrep.
        PATH: dirname(rgPath),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        npm_config_offline: "true",
        npm_config_registry: apiUrl,
      };
    },
  });
