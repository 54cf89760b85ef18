import { basename, extname, resolve } from "node:path";
import { Exit, Failure } from "../../base/errors";
import { bullet, codeBlock } from "../../base/markdown";
import { inParallel } from "../../base/parallel";
import { projectRoot } from "../../base/project";
import { plural, printable } from "../../base/text";
import type { Report } from "../../ops/patterns/examples";
import type { IntentFile } from "../../ops/patterns/intents";
import { type Command, jsonResult } from "../command";

function markdownOf({ name, passed, failures, error }: Report): string {
  if (error) return bullet(`${name}: cannot be used`);
  const counts = `${passed} passed${failures.length ? `, ${failures.length} failed` : ""}`;
  const details = failures.map(
    ({ place, language, expected, actual }) =>
      `\n\n${printable(place)} (${language}) expected:\n${codeBlock(expected)}\nbut got:\n${codeBlock(actual)}\n`,
  );
  return bullet(`${name}: ${passed + failures.length ? counts : "no examples"}`) + details.join("");
}

function chosen(word: string, known: IntentFile[], cwd: string): IntentFile[] {
  if (/\.ya?ml$/i.test(word))
    return [{ name: basename(word, extname(word)), path: resolve(cwd, word), shownAs: word }];
  const named = known.filter(({ name }) => name === word);
  if (!named.length)
    throw new Failure(`no pattern intent "${word}"; see ast-lens op list, or name a .yml file`);
  return named;
}

export const testPatterns: Command<{ names?: string[] }> = {
  name: "op test-patterns",
  summary: "Check the pattern intents, and run their examples",
  example: "no-var",
  parameters: [
    {
      name: "names",
      type: "list",
      positional: true,
      optional: true,
      placeholder: "NAME|FILE",
      help: "intents or rule files (default: all)",
    },
  ],
  async run({ names }, { cwd, format }) {
    const { intentFiles } = await import("../../ops/patterns/intents");
    const { runExamples } = await import("../../ops/patterns/examples");
    const known = intentFiles(projectRoot(cwd));
    const files = names?.length ? names.flatMap((word) => chosen(word, known, cwd)) : known;
    const reports = await inParallel(files, runExamples);
    const errors = reports.flatMap(({ error }) => error ?? []);
    const passed = reports.reduce((sum, report) => sum + report.passed, 0);
    const failed = reports.flatMap(({ failures }) => failures).length;
    const patterns = reports.map((report) => ({ ...report, error: report.error?.message }));
    const { output } =
      format === "json"
        ? jsonResult({ patterns, passed, failed })
        : {
            output: `${reports.map(markdownOf).join("\n")}\n\n${plural(passed, "example")} passed, ${failed} failed.\n`,
          };
    const exitCode = errors[0]?.exitCode ?? (failed ? Exit.rejected : Exit.done);
    return { output, messages: errors.map(({ message }) => message), exitCode };
  },
};
