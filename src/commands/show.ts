import { dirname, resolve } from "node:path";
import { Exit, Failure, ParserGaveUp } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { formatSpan, Lines } from "../base/lines";
import { codeBlock } from "../base/markdown";
import { settingsFor } from "../base/settings";
import { looksBinary } from "../base/text";
import { fileTypeOf } from "../languages/registry";
import { type Excerpt, excerptsOf } from "../outline/excerpt";
import { inline } from "../outline/sanitise";
import { skipWasmOptimiser } from "../syntax/parser";
import type { Command } from "./command";

const SMALL_FILE_BYTES = 1_000_000;

function markdownOf(excerpt: Excerpt, place: string): string {
  const { name, kind, source, sourceLine, outline } = excerpt;
  const title = `## ${kind} ${inline(name)} (${place}${formatSpan(excerpt)})`;
  if (source === undefined)
    return `${title}\nIt is large, so this is its outline. Name a member, or add --full.\n${outline}`;
  const numbered = source.split("\n").map((line, index) => `${sourceLine + index}\t${line}`);
  return `${title}\n${codeBlock(numbered.join("\n"))}\n`;
}

export const show: Command<{ file: string; symbols: string[]; full?: boolean; calls?: boolean }> = {
  name: "show",
  summary: "Print the source of symbols, with their doc comments and line numbers",
  example: "src/ledger.ts Ledger.post openLedger",
  parameters: [
    { name: "file", positional: true, isPath: true, help: "the file" },
    {
      name: "symbols",
      type: "list",
      positional: true,
      placeholder: "SYMBOL",
      help: "name, Class.method, name@LINE, a heading or a key path",
    },
    { name: "full", type: "flag", help: "the source even of a very large class" },
    { name: "calls", type: "flag", help: "also list each symbol's callers and callees" },
  ],
  async run({ file, symbols, full, calls }, context) {
    const { cwd, format, session } = context;
    const absolute = resolve(cwd, file);
    const lines = new Lines(decode(readUserFile(absolute, file)));
    const language = fileTypeOf(file, () => lines.text);
    if (!language || looksBinary(lines.text))
      throw new Failure(`${file}: symbols cannot be read from this kind of file; read it as it is`);
    if (!session && lines.text.length < SMALL_FILE_BYTES) skipWasmOptimiser();
    const request = {
      path: file,
      selectors: symbols,
      isFull: full === true,
      phrases: (await settingsFor(dirname(absolute))).sanitise,
    };
    const results = await excerptsOf(lines, language, request).catch((error) => {
      throw error instanceof ParserGaveUp
        ? new Failure(`${file}: ${error.message}; read it in ranges`)
        : error;
    });
    const excerpts = results.filter((result): result is Excerpt => !(result instanceof Failure));
    const messages = results.flatMap((result) => (result instanceof Failure ? result.message : []));
    const found = symbols.filter((_, index) => !(results[index] instanceof Failure));
    const added = calls ? await (await import("./graph-question")).callsOf(file, found, context) : [];
    const place = context.isFileInferred ? `${inline(file)} ` : "";
    const output =
      format === "json"
        ? excerpts
            .map((excerpt, index) => `${JSON.stringify({ path: file, ...excerpt, ...added[index]?.json })}\n`)
            .join("")
        : excerpts
            .map((excerpt, index) => markdownOf(excerpt, place) + (added[index]?.text ?? ""))
            .join("\n");
    return { output, messages, exitCode: messages.length ? Exit.badInput : Exit.done };
  },
};
