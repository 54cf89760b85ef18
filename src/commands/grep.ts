import { Exit, MissingPath } from "../base/errors";
import { codeBlock } from "../base/markdown";
import { settingsFor } from "../base/settings";
import { plural, printable } from "../base/text";
import type { Place } from "../navigate/files";
import { addLabels, fetchRows, findFiles, type MatchingFile } from "../navigate/grep";
import { filesToSearch } from "../navigate/grep-files";
import { listing, shownCount } from "../navigate/grep-listing";
import { HABITS, type Habits } from "../navigate/grep-options";
import { flag } from "../outline/sanitise";
import { type Command, type Context, jsonResult, type Result } from "./command";
import { limitOption, locateExisting, notShown, PATH } from "./scope";

const DEFAULT_LIMIT = 40;

interface Arguments extends Habits {
  regex: string;
  path?: string[];
  context?: number;
  filesWithMatches?: boolean;
  limit?: number;
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function locateAll(paths: string[], cwd: string): { places: Place[]; missing: MissingPath[] } {
  const missing: MissingPath[] = [];
  const places = paths.flatMap((path) => {
    try {
      return locateExisting(path, cwd);
    } catch (error) {
      if (!(error instanceof MissingPath)) throw error;
      missing.push(error);
      return [];
    }
  });
  return { places, missing };
}

function jsonOf(files: MatchingFile[], hasContext: boolean): Result {
  const rows = files.flatMap(({ shown, rows }) => rows.map((row) => ({ path: shown, ...row })));
  const matches = rows.flatMap(({ path, line, match }) =>
    match ? { path, line, column: match.column, text: match.text, symbol: match.label?.symbol } : [],
  );
  const context = rows.flatMap(({ path, line, match, whole }) => (match ? [] : { path, line, text: whole }));
  const total = sum(files.map(({ count }) => count));
  return jsonResult({
    matches,
    total,
    files: files.length,
    omitted: Math.max(0, total - matches.length),
    counts: files.map(({ shown, count }) => ({ path: shown, count })),
    ...(hasContext && { context }),
  });
}

/** Undefined unless the arguments ask for a list with one item a line, as a pipe needs it. */
function plainList(files: MatchingFile[], args: Arguments, isOneFile: boolean): string[] | undefined {
  if (args.filesWithMatches || args.filesWithoutMatch || args.files) return files.map(({ shown }) => shown);
  if (!args.count && !args.countMatches) return undefined;
  return isOneFile ? [`${files[0]?.count ?? 0}`] : files.map(({ shown, count }) => `${shown}:${count}`);
}

async function search(places: Place[], args: Arguments, format: Context["format"]): Promise<Result> {
  const { context = 0, beforeContext: before = context, afterContext: after = context } = args;
  const candidates = await filesToSearch(places, args);
  const isOneFile = places.length === 1 && candidates[0]?.isNamed === true;
  const given = args.regexp ?? [args.regex];
  const found = await findFiles(args.files ? [] : candidates, given, args);
  const messages = found.regexes === given ? [] : [`searched for ${found.regexes.join(" and ")}`];
  if (args.noIgnore) messages.push("an ignored file or folder is searched only if you name it");
  let { files } = found;
  if (args.files || args.filesWithoutMatch) {
    const matching = new Set(files.map(({ shown }) => shown));
    files = candidates.flatMap((file) => (matching.has(file.shown) ? [] : { ...file, count: 0, rows: [] }));
  }
  if (args.quiet) return { output: "", exitCode: files.length ? Exit.done : Exit.rejected };

  let list = plainList(files, args, isOneFile);
  const isBare = args.onlyMatching && args.noFilename;
  const limit = (args.limit ?? (list || isBare ? 0 : DEFAULT_LIMIT)) || Number.MAX_SAFE_INTEGER;
  const hasContext = before + after > 0;
  if (!list) {
    await fetchRows(found, args, { limit, before, after });
    if (isBare) list = files.flatMap(({ rows }) => rows.flatMap(({ match }) => match?.text ?? []));
    else await addLabels(files);
  }
  if (format === "json") return { ...jsonOf(files, hasContext), messages };
  const { sanitise } = await settingsFor((places[0] as Place).root);
  if (list) {
    if (list.length > limit) messages.push(`${plural(list.length, "file")}${notShown(list.length - limit)}`);
    // On stdout, a pipe would take these words for a file's name.
    if (!list.length) messages.push("no matches");
    const lines = list.slice(0, limit).map((line) => `${flag(printable(line), sanitise)}\n`);
    return { output: lines.join(""), messages };
  }
  if (!files.length) return { output: "No matches.\n", messages };
  const lines = listing(files, hasContext, isOneFile).map((line) => flag(line, sanitise));
  const total = sum(files.map(({ count }) => count));
  const omitted = total - sum(files.map(shownCount));
  const counts = `${plural(total, "line")} in ${plural(files.length, "file")}${notShown(omitted)}.\n`;
  return { output: `${codeBlock(lines.join("\n"))}\n${omitted > 0 ? counts : ""}`, messages };
}

export const grep: Command<Arguments> = {
  name: "grep",
  summary: "Find text: ripgrep's matches, grouped under their enclosing symbols",
  example: "'time_?out' src lib -i -A3 -t py",
  parameters: [
    {
      name: "regex",
      positional: true,
      takesDash: true,
      habits: HABITS,
      help: "in ripgrep's syntax; its -e, -A, -B, -c, -t, -T, -S, -m, -o, -v and -U work too",
    },
    { ...PATH, type: "list", help: "files or folders (default: .)" },
    {
      name: "glob",
      short: "g",
      aliases: ["include"],
      type: "list",
      help: "only these files, or with ! not these; may be repeated",
    },
    { name: "ignoreCase", short: "i", type: "flag", help: "match either case" },
    { name: "fixedStrings", short: "F", type: "flag", help: "REGEX is plain text" },
    { name: "wordRegexp", short: "w", type: "flag", help: "match whole words only" },
    { name: "context", short: "C", type: "count", help: "lines to show around each match" },
    { name: "filesWithMatches", short: "l", type: "flag", help: "only name the files" },
    limitOption("matching lines", DEFAULT_LIMIT),
  ],
  async run(args, { cwd, format }) {
    const { places, missing } = locateAll(args.path?.length ? args.path : ["."], cwd);
    const result = places.length ? await search(places, args, format) : { output: "" };
    if (!missing.length) return result;
    const messages = [...(result.messages ?? []), ...missing.map(({ message }) => message)];
    return { ...result, messages, missing, exitCode: Exit.badInput };
  },
};
