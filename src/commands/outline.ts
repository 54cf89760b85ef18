import { basename, dirname, resolve } from "node:path";
import { Exit, type ExitCode, Failure, ParserGaveUp } from "../base/errors";
import { readUserFile } from "../base/files";
import { settingsFor } from "../base/settings";
import { type Answer, jsonOf, markdownOf, outlineOf } from "../outline/outline";
import type { Command } from "./command";

export const outline: Command<{ paths: string[]; budget?: number; threshold?: number }> = {
  name: "outline",
  summary: "Print a map of each file: its declarations, with their first and last lines",
  example: "--budget 500 src/ledger.ts",
  parameters: [
    { name: "paths", type: "list", positional: true, placeholder: "PATH", help: "the files" },
    {
      name: "budget",
      type: "count",
      help: "tokens for each outline; 0 is no limit (default: 300, or 5% of the file)",
    },
    { name: "threshold", type: "count", help: "skip files with fewer lines (default: 200)" },
  ],
  async run({ paths, ...flags }, { cwd, format }) {
    const form = format === "json" ? "json" : "markdown";
    const outputs: string[] = [];
    const messages = new Set<string>();
    let exitCode: ExitCode = Exit.done;
    for (const path of paths) {
      try {
        const absolute = resolve(cwd, path);
        const bytes = readUserFile(absolute, path);
        const settings = await settingsFor(dirname(absolute), flags);
        const answer = await outlineOf(path, bytes, { form, settings, filesInProcess: paths.length }).catch(
          skipIfParserGaveUp,
        );
        if (format === "json") outputs.push(jsonOf(path, answer));
        else if ("skipped" in answer) messages.add(`${path}: no outline: ${answer.skipped}`);
        else outputs.push(markdownOf(paths.length === 1 ? basename(path) : path, answer, settings));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        messages.add(error.message);
        exitCode = error.exitCode;
      }
    }
    return { output: outputs.join(format === "json" ? "" : "\n"), messages: [...messages], exitCode };
  },
};

function skipIfParserGaveUp(error: unknown): Answer {
  if (error instanceof ParserGaveUp) return { skipped: error.message };
  throw error;
}
