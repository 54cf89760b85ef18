import { Failure } from "../base/errors";
import { settingsFor } from "../base/settings";
import { renderReport } from "../navigate/inspect/markdown";
import { SECTIONS, type Section } from "../navigate/inspect/sections";
import { flag } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { limitOption, locateExisting, PATH } from "./scope";

const DEFAULT_LIMIT = 3;
const DEFAULT_LIMIT_OF_ONE = 20;

export const inspect: Command<{ path?: string; limit?: number; only?: Section }> = {
  name: "inspect",
  summary: "Report sizes, complexity, TODOs, dead code, import cycles and duplicates",
  example: "src --only dead",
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
  async run({ path = ".", only, limit = only ? DEFAULT_LIMIT_OF_ONE : DEFAULT_LIMIT }, { cwd, format }) {
    const scope = locateExisting(path, cwd);
    const { sanitise } = await settingsFor(scope.root);
    const request = { ...scope, sections: only ? [only] : SECTIONS, limit: limit || Infinity };
    const { report, problems: messages } = await (await import("../navigate/inspect")).inspect(request);
    if (!report)
      throw new Failure(messages[0] ?? `${path}: no source code in a known language; check the path`);
    if (format !== "json") return { output: renderReport(report, sanitise), messages };
    for (const todo of report.todos?.items ?? []) todo.text = flag(todo.text, sanitise);
    return { ...jsonResult(report), messages };
  },
};
