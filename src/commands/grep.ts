import { bareSpan } from "../base/lines";
import { codeBlock } from "../base/markdown";
import { settingsFor } from "../base/settings";
import { plural } from "../base/text";
import { type Hit, type Query, grep as search } from "../navigate/grep";
import { clean, flag } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { limitOption, locateExisting, notShown, PATH } from "./scope";

const DEFAULT_LIMIT = 25;

/** Lines outside any symbol, and symbols of one line, need no heading. */
function linesOf(hits: Hit[]): string[] {
  let previous = "";
  return hits.flatMap(({ path, line, text, symbol }) => {
    const place = `${clean(path)}:${bareSpan(symbol ?? { startLine: line, endLine: line })}`;
    const heading = symbol ? `${place} ${clean(symbol.name)}` : place;
    if (!symbol || symbol.startLine === symbol.endLine) return `${heading}: ${text}`;
    const isNew = heading !== previous;
    previous = heading;
    return [...(isNew ? [heading] : []), `  ${line}: ${text}`];
  });
}

type Arguments = Omit<Query, "globs" | "limit"> & { path?: string; glob?: string[]; limit?: number };

export const grep: Command<Arguments> = {
  name: "grep",
  summary: "Find text: ripgrep's matches, grouped under their enclosing symbols",
  example: "'time_?out' src -i -g '*.py'",
  parameters: [
    { name: "regex", positional: true, takesDash: true, help: "in ripgrep's syntax" },
    PATH,
    {
      name: "glob",
      short: "g",
      type: "list",
      help: "only these files, or with ! not these; may be repeated",
    },
    { name: "ignoreCase", short: "i", type: "flag", help: "match either case" },
    { name: "fixedStrings", short: "F", type: "flag", help: "REGEX is plain text" },
    { name: "wordRegexp", short: "w", type: "flag", help: "match whole words only" },
    limitOption("lines", DEFAULT_LIMIT),
  ],
  async run({ path = ".", glob: globs = [], limit = DEFAULT_LIMIT, ...query }, { cwd, format }) {
    const scope = locateExisting(path, cwd);
    const { hits, total, files } = await search(scope, {
      ...query,
      globs,
      limit: limit || Number.MAX_SAFE_INTEGER,
    });
    const matches = hits.map((hit) => ({ ...hit, path: scope.shown(hit.path) }));
    const omitted = total - matches.length;
    if (format === "json") return jsonResult({ matches, total, files, omitted });
    if (!total) return { output: "No matches.\n" };
    const { sanitise } = await settingsFor(scope.root);
    const block = codeBlock(
      linesOf(matches)
        .map((line) => flag(line, sanitise))
        .join("\n"),
    );
    return {
      output: `${block}\n${plural(total, "line")} in ${plural(files, "file")}${notShown(omitted)}.\n`,
    };
  },
};
