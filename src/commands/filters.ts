import { Exit } from "../base/errors";
import { bullet, codeBlock } from "../base/markdown";
import { plural } from "../base/text";
import { outputFor } from "../shell/examples";
import { loadFilters } from "../shell/filters";
import { type Command, jsonResult } from "./command";

export const filters: Command = {
  name: "filters",
  summary: "List the output filters, the project's own among them, and test their examples",
  example: "",
  parameters: [],
  async run(_, { cwd, format }) {
    const { all, faults } = await loadFilters(cwd);
    const results = all.map(({ name, description = "", examples }) => {
      const outcomes = examples.map((example) => ({ ...example, actual: outputFor(all, example) }));
      const failed = outcomes.filter(({ output, actual }) => output.trimEnd() !== actual.trimEnd());
      return { name, description, passed: examples.length - failed.length, failed };
    });
    const exitCode = faults.length
      ? Exit.badInput
      : results.some(({ failed }) => failed.length)
        ? Exit.rejected
        : Exit.done;
    if (format === "json") return { ...jsonResult({ filters: results }), messages: faults, exitCode };
    const lines = results.flatMap(({ name, description, passed, failed }) => [
      bullet(`${name}: ${description} (${plural(passed, "example")} passed)`),
      ...failed.flatMap(({ command, actual }) => [
        bullet(`${name}: FAILED: ${command} gave`),
        codeBlock(actual),
      ]),
    ]);
    return { output: `${lines.join("\n")}\n`, messages: faults, exitCode };
  },
};
