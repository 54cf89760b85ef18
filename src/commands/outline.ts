import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { attempt, Exit, type ExitCode, Failure, MissingPath, ParserGaveUp } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { type Settings, settingsFor } from "../base/settings";
import { fileTypeNamed, fileTypeOf, fileTypes } from "../languages/registry";
import type { FileType } from "../languages/support";
import { type Answer, jsonOf, markdownOf, outlineOf } from "../outline/outline";
import type { Command, Context, Result } from "./command";

const STDIN = "-";

interface Call extends Context {
  flags: Partial<Settings>;
  language?: FileType;
  /** How many files the call outlines, unless it names a directory. */
  files?: number;
}

export const outline: Command<{ paths: string[]; budget?: number; threshold?: number; lang?: string }> = {
  name: "outline",
  summary: "Print a map of each file or directory: its declarations, and where they are",
  example: "--budget 500 src/ledger.ts",
  parameters: [
    {
      name: "paths",
      type: "list",
      positional: true,
      isPath: true,
      placeholder: "PATH",
      help: "files, directories, or - for stdin",
    },
    {
      name: "budget",
      type: "count",
      help: "tokens for each outline; 0 is no limit (default: 300, or 5% of the file; 2000 for a directory)",
    },
    { name: "threshold", type: "count", help: "skip named files with fewer lines (default: 200)" },
    { name: "lang", help: "the language of stdin and of the named files (default: by name or shebang)" },
  ],
  async run({ paths, lang, ...flags }, context) {
    const language =
      lang === undefined ? undefined : (fileTypeNamed(lang) ?? needLanguage(`unknown language "${lang}"`));
    if (paths.indexOf(STDIN) !== paths.lastIndexOf(STDIN))
      throw new Failure("stdin can be read only once; give one -");
    const directories = new Set(
      paths.filter(
        (path) => path && path !== STDIN && attempt(() => statSync(resolve(context.cwd, path)).isDirectory()),
      ),
    );
    const call: Call = { ...context, flags, language, files: directories.size ? undefined : paths.length };
    const outputs: string[] = [];
    const messages = new Set<string>();
    const missing: MissingPath[] = [];
    let exitCode: ExitCode = Exit.done;
    for (const path of paths) {
      try {
        const result = await (directories.has(path) ? ofDirectory : ofFile)(path, call);
        if (result.output) outputs.push(result.output);
        for (const message of result.messages ?? []) messages.add(message);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        messages.add(error.message);
        if (error instanceof MissingPath) missing.push(error);
        exitCode = error.exitCode;
      }
    }
    return {
      output: outputs.join(context.format === "json" ? "" : "\n"),
      messages: [...messages],
      missing,
      exitCode,
    };
  },
};

async function ofFile(path: string, call: Call): Promise<Result> {
  const isStdin = path === STDIN;
  const absolute = resolve(call.cwd, path);
  const bytes = isStdin ? await call.stdin() : readUserFile(absolute, path);
  let { language } = call;
  if (isStdin)
    language ??= fileTypeOf(path, () => decode(bytes)) ?? needLanguage("the language of stdin is not known");
  const settings = await settingsFor(dirname(absolute), call.flags);
  const form = call.format === "json" ? "json" : "markdown";
  const answer = await outlineOf(path, bytes, { form, settings, language, filesInProcess: call.files }).catch(
    skipIfParserGaveUp,
  );
  if (form === "json") return { output: jsonOf(path, answer) };
  const name = isStdin ? "stdin" : path;
  if ("skipped" in answer) {
    const way = answer.skipped.includes("under the threshold") ? ", or pass --threshold 0" : "";
    return { output: "", messages: [`${name}: no outline: ${answer.skipped}${way}`] };
  }
  return { output: markdownOf(call.files === 1 ? basename(name) : name, answer, settings) };
}

async function ofDirectory(path: string, { cwd, flags, format }: Call): Promise<Result> {
  const folder = resolve(cwd, path);
  const settings = await settingsFor(folder, flags);
  const listing = new (await import("../navigate/listing")).Listing(folder);
  const compute = async (): Promise<Result> =>
    (await import("../navigate/directory")).outlineDirectory(listing, path, format === "json", settings);
  // The JSON is too large to keep a second time.
  return format === "json" ? compute() : listing.remember(["map", path, settings], compute);
}

function needLanguage(cause: string): never {
  throw new Failure(`${cause}; pass --lang with one of ${fileTypes.map(({ name }) => name).join(", ")}`);
}

function skipIfParserGaveUp(error: unknown): Answer {
  if (error instanceof ParserGaveUp) return { skipped: error.message };
  throw error;
}
