import { resolve } from "node:path";
import { decode, readUserFile } from "../../base/files";
import { parseJson } from "../../base/json";
import type { Parameter } from "../../base/parameters";
import { proposeOp } from "../../plan/proposal";
import { readSavedPlan } from "../../plan/saved-plan";
import type { Command } from "../command";
import { commandLine, GATE_OPTIONS, type GateFlags, runGated } from "./gated";

const parameters: Parameter[] = [
  { name: "plan", positional: true, help: "a plan that was saved with --format json, or - for stdin" },
  ...GATE_OPTIONS,
];

export const applyCommand = (writes: boolean): Command<GateFlags & { plan: string }> => ({
  name: `op apply${writes ? "!" : ""}`,
  summary: "Recompute a saved plan in this clone, compare its token, and gate it",
  example: "plan.json",
  parameters,
  run: (args, context) =>
    runGated(context, async (root) => {
      const source = args.plan === "-" ? "stdin" : args.plan;
      const bytes =
        args.plan === "-" ? await context.stdin() : readUserFile(resolve(context.cwd, source), source);
      const { invocation, token } = await readSavedPlan(parseJson(decode(bytes), source), source, root);
      return {
        writes,
        flags: { ...args, token },
        propose: proposeOp(invocation),
        command: () => commandLine("apply", parameters, { ...args, full: undefined }),
      };
    }),
});
