import { codeBlock } from "../base/markdown";
import { plural, printable } from "../base/text";
import { Workspace } from "../base/workspace";
import { LANG, PATTERN_HELP } from "../ops/patterns/rewrite";
import type { Match } from "../ops/patterns/search";
import { FromHere } from "../plan/from-here";
import { type Command, jsonResult } from "./command";
import { limitOption, locate, notShown } from "./scope";

const DEFAULT_LIMIT = 100;
const MAX_SHOWN_CHARACTERS = 200;

function lineOf({ path, line, column, endLine, text }: Match): string {
  const shown = text.slice(0, MAX_SHOWN_CHARACTERS).split(/\r?\n/, 1)[0] as string;
  const rest = shown === text ? "" : ` …${endLine > line ? ` (to L${endLine})` : ""}`;
  return printable(`${path}:${line}:${column}: ${shown}${rest}`);
}

export const match: Command<{ pattern: string; path?: string; lang?: string; limit?: number }> = {
  name: "match",
  summary: "Find code by its structure",
  example: "'console.log($$$ARGS)' src",
  parameters: [
    { name: "pattern", positional: true, help: PATTERN_HELP },
    {
      name: "path",
      positional: true,
      optional: true,
      isPath: true,
      help: "a file, a folder or a quoted glob (default: .)",
    },
    LANG,
    limitOption("matches", DEFAULT_LIMIT),
  ],
  async run({ pattern, path = ".", lang, limit = DEFAULT_LIMIT }, { cwd, format, session }) {
    const { root, inside, shown } = locate(path, cwd);
    const workspace = Workspace.open(root, session?.roots);
    // The files are listed while the engine loads. The search reports a failure.
    if (!workspace.exists(inside)) workspace.files().catch(() => {});
    const { search } = await import("../ops/patterns/search");
    const found = await search(workspace, { pattern, path: inside, lang, limit: limit || Infinity });
    const { total, files, warnings } = found;
    const messages = warnings.map(new FromHere(root, cwd).render);
    const matches = found.matches.map((one) => ({ ...one, path: shown(one.path) }));
    const omitted = total - matches.length;
    if (format === "json") return { ...jsonResult({ matches, total, omitted }), messages };
    if (!total) return { output: "No matches.\n", messages };
    const count = `${total} ${total === 1 ? "match" : "matches"} in ${plural(files, "file")}`;
    return {
      output: `${codeBlock(matches.map(lineOf).join("\n"))}\n${count}${notShown(omitted)}.\n`,
      messages,
    };
  },
};
