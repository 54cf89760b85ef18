// For clients that load code from a folder: one small file there, which points at the package's plugin.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Failure } from "../base/errors";
import { literal } from "../base/shell-words";
import type { AgentRequest, HookProbe } from "./agents";
import { pathFrom, SHELL_FLAG } from "./client-parts";
import { type ConfigEdit, installEdit, uninstallEdit } from "./setup";

const MARKER = "// Written by ast-lens";

const isOurPlugin = (text: string): boolean => text.startsWith(MARKER);

function pluginText(client: string, target: string, request: AgentRequest): string {
  const { mode, compressOutput, turnCheck } = request;
  const values = [
    mode === "prepend" && mode,
    compressOutput && SHELL_FLAG,
    turnCheck !== "safe" && turnCheck,
  ];
  const options = values
    .slice(0, values.findLastIndex(Boolean) + 1)
    .map((value) => (value ? `, "${value}"` : ", undefined"))
    .join("");
  return `${MARKER} install --agent ${client}. It does nothing where the package is missing.
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export default async function astLens(client) {
  try {
    const path = resolve(dirname(fileURLToPath(import.meta.url)), ${JSON.stringify(target)});
    return (await import(pathToFileURL(path).href)).default(client${options});
  } catch {
    return {};
  }
}
`;
}

export function pluginInstall(path: string, client: string, request: AgentRequest): ConfigEdit {
  const target = pathFrom(dirname(path), `hooks/${client}.mjs`, request);
  return installEdit(path, client, (text) => {
    if (existsSync(path) && !isOurPlugin(text))
      throw new Failure(`${path} exists and was not written by ast-lens; move it away first`);
    return pluginText(client, target, request);
  });
}

export const pluginRemoval = (path: string, client: string): ConfigEdit =>
  uninstallEdit(path, client, (text) => (isOurPlugin(text) ? undefined : text));

/**
 * Runs the file's own text where it lies, with `standIn` playing the client: JavaScript that calls `astLens`
 * with `event`, and prints the result. It goes in as text because Node may take a .js file for CommonJS.
 */
export const pluginCommands =
  (standIn: string): HookProbe["commandsIn"] =>
  (text, path) => {
    const script = `${text}\nconst event = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));\n${standIn}`;
    return isOurPlugin(text)
      ? [`cd ${literal(dirname(path))} && node --input-type=module -e ${literal(script)}`]
      : [];
  };
