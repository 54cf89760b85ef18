import { Failure } from "../base/errors";
import { settingsFor } from "../base/settings";
import { renderReport } from "../navigate/inspect/markdown";
import { type Place, type Report, SECTIONS, type Section } from "../navigate/inspect/sections";
import { mermaid } from "../navigate/mermaid";
import { flag } from "../outline/sanitise";
import { type Command, jsonResult, type Result } from "./command";
import { limitOption, locateExisting, PATH } from "./scope";

const DEFAULT_LIMIT = 3;
const DEFAULT_LIMIT_OF_ONE = 20;

function drawCycles({ cycles }: Report, phrases: readonly string[], problems: string[]): Result {
  const { items, total } = cycles as NonNullable<Report["cycles"]>;
  const arrows = items.flatMap(({ steps }) =>
    steps.map(({ path, line }, at) => ({
      from: { path },
      to: { path: (steps[(at + 1) % steps.length] as Place).path },
      label: `line ${line}`,
    })),
  );
  const rest = total > items.length ? [`… ${total - items.length} more; --limit 0 draws all.`] : [];
  const notes = total ? rest : ["No import cycles."];
  return { output: mermaid({ boxes: [], arrows }, phrases), messages: [...problems, ...notes] };
}

export const inspect: Command<{ path?: string; limit?: number; only?: Section }> = {
  name: "inspect",
  summary: "Report sizes, complexity, TODOs, dead code, import cycles and duplicates",
  example: "src --only dead",
  draws: true,
  parameters: [
    PATH,
    limitOption("items of each section", DEFAULT_LIMIT),
    {
      name: "only",
      choices: SECTIONS,
      placeholder: "SECTION",
      help: `print one section, and ${DEFAULT_LIMIT_OF_ONE} of its items: ${SECTIONS.join(", ")}`,
    },
  ],
  async run({ path = ".", ...args }, { cwd, format }) {
    const { only = format === "mermaid" ? "cycles" : undefined } = args;
    const { limit = only ? DEFAULT_LIMIT_OF_ONE : DEFAULT_LIMIT } = args;
    if (format === "mermaid" && only !== "cycles")
      throw new Failure(`--format mermaid draws only import cycles; leave out --only ${only}`);
    const scope = locateExisting(path, cwd);
    const { sanitise } = await settingsFor(scope.root);
    const request = { ...scope, sections: only ? [only] : SECTIONS, limit: limit || Infinity };
    const { report, problems: messages } = await (await import("../navigate/inspect")).inspect(request);
    if (!report)
      throw new Failure(messages[0] ?? `${path}: no source code in a known language; check the path`);
    if (format === "mermaid") return drawCycles(report, sanitise, messages);
    if (format !== "json") return { output: renderReport(report, sanitise), messages };
    for (const todo of report.todos?.items ?? []) todo.text = flag(todo.text, sanitise);
    return { ...jsonResult(report), messages };
  },
};
