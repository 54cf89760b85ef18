import { Failure } from "../base/errors";
import { parseSpan } from "../base/lines";
import { regexOption } from "../base/parameters";
import { existingLog, linesOf } from "../shell/read-log";
import { visible } from "../shell/visible";
import { type Command, jsonResult } from "./command";
import { limitOption, notShown } from "./scope";

const DEFAULT_MATCHES = 100;

export const log: Command<{ id: string; lines?: string; grep?: string; limit?: number }> = {
  name: "log",
  summary: "Print the output that run shortened: all of it, a range, or the lines that match",
  example: "k3f9x2 120-180",
  parameters: [
    { name: "id", positional: true, help: "from the last line of the shortened output" },
    {
      name: "lines",
      positional: true,
      optional: true,
      placeholder: "START-END",
      help: "as in [cut 120-180]",
    },
    { name: "grep", placeholder: "REGEX", help: "only these lines, with their numbers" },
    limitOption("matches", DEFAULT_MATCHES),
  ],
  async run({ id, lines: range, grep, limit = DEFAULT_MATCHES }, { format }) {
    const span = range === undefined ? { startLine: 1, endLine: Infinity } : parseSpan(range);
    if (!span || span.startLine > span.endLine)
      throw new Failure(`"${range}" is not a range; give START-END`);
    const regex = grep === undefined ? undefined : regexOption("--grep", grep);
    const lines: { line: number; text: string }[] = [];
    let omitted = 0;
    for await (const [line, raw] of linesOf(existingLog(id), span)) {
      const text = visible(raw);
      if (regex?.test(text) === false) continue;
      if (regex && limit && lines.length === limit) omitted++;
      else lines.push({ line, text });
    }
    if (format === "json") return jsonResult({ lines, omitted });
    const output = lines.map(({ line, text }) => (regex ? `${line}: ${text}\n` : `${text}\n`)).join("");
    return {
      output: omitted ? `${output}${limit} matches${notShown(omitted)}.\n` : output,
      messages: output ? [] : ["no such lines"],
    };
  },
};
