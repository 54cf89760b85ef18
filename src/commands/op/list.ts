import { bullets } from "../../base/markdown";
import { isRequired, spelling } from "../../base/parameters";
import { allOps } from "../../ops/invoke";
import { type Command, jsonResult } from "../command";
import { GATE_OPTIONS, inProject } from "./gated";

const HOW =
  "An op prints a plan and writes nothing. `OP! … TOKEN` executes that plan, and `OP! … --now` does both in one call.\n" +
  "Each has --help.\n\nExample:\n  ast-lens op rename-symbol src/ledger.ts Ledger.post record";

/** `others` are the commands of the group that are not ops. */
export const listCommand = (others: Command<never>[]): Command<never> => ({
  name: "op list",
  summary: "List the ops",
  example: "--format json",
  parameters: [],
  run: (_args, context) =>
    inProject(context, async (root) => {
      const entries = [...(await allOps(root)), ...others].map(({ name, summary, parameters }) => ({
        name: name.replace(/^op /, ""),
        summary,
        parameters: parameters.filter((parameter) => !GATE_OPTIONS.includes(parameter)),
      }));
      if (context.format === "json") return jsonResult({ ops: entries });
      const lines = entries.map(({ name, summary, parameters }) => {
        const words = parameters.map((parameter) =>
          parameter.positional || isRequired(parameter) ? spelling(parameter) : `[${spelling(parameter)}]`,
        );
        return `${[name, ...words].join(" ")}: ${summary}`;
      });
      const [intentsAt, othersAt] = [entries.findIndex(({ name }) => name === "batch") + 1, -others.length];
      const groups = [
        `Ops:\n${bullets(lines.slice(0, intentsAt))}`,
        `Pattern intents:\n${bullets(lines.slice(intentsAt, othersAt))}`,
        `History and tools:\n${bullets(lines.slice(othersAt))}`,
      ];
      return { output: `Usage: ast-lens op OP[!] [arguments]\n\n${groups.join("\n\n")}\n\n${HOW}\n` };
    }),
});
