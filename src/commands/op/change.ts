// An op as a command.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure, NeedsArguments } from "../../base/errors";
import { evictSometimes, makePrivateFolder, stateFolder } from "../../base/folders";
import { type Arguments, BODY_FILE, type Parameter, TOKEN_PATTERN } from "../../base/parameters";
import { invocationOf, type OpDefinition } from "../../ops/invoke";
import { planToBead } from "../../plan/bead-format";
import { BeadStore } from "../../plan/bead-store";
import { FromHere } from "../../plan/from-here";
import { proposeOp } from "../../plan/proposal";
import type { Command } from "../command";
import { applyCommandLine } from "./apply";
import {
  commandLine,
  GATE_OPTIONS,
  type Gated,
  type GateFlags,
  requireToken,
  runGated,
  TOKEN_PARAMETERS,
} from "./gated";

const MAX_INPUTS_BYTES = 32 * 1024 * 1024;
const BEAD: Parameter = { name: "bead", type: "flag", help: "file the plan as a bead (only without the !)" };

/** Keeps a plan's stdin, so that executing it does not take the text a second time. */
function keepInput(text: string, token: string): string | undefined {
  return attempt(() => {
    const folder = makePrivateFolder(join(stateFolder(), "inputs"));
    evictSometimes(folder, MAX_INPUTS_BYTES);
    writeFileSync(join(folder, token), text, { mode: 0o600 });
    return join(folder, token);
  });
}

function fileAsBead(store: BeadStore, { check, test, noFormat }: GateFlags): Gated["done"] {
  return async (plan) => {
    if (!plan.token || !plan.workspace.changed.length)
      return { fields: { bead: null }, messages: ["no bead was filed"] };
    const { id } = await store.create(planToBead(plan, plan.token));
    const command = applyCommandLine({ bead: id, check, test, noFormat });
    return { fields: { bead: id }, heading: `Filed as bead ${id}.`, command };
  };
}

export function opCommand(op: OpDefinition, writes: boolean): Command<never> {
  const parameters = [...op.parameters, ...(writes ? TOKEN_PARAMETERS : []), ...GATE_OPTIONS, BEAD];
  const list = op.parameters.find(({ type, positional }) => type === "list" && positional);
  const input = op.parameters.find(({ type }) => type === "input");
  const command: Command<Arguments & GateFlags> = {
    name: `op ${op.name}${writes ? "!" : ""}`,
    summary: op.summary,
    example: op.example,
    parameters,
    run: ({ check, test, full, noFormat, now, token, bead, ...given }, context) =>
      runGated(context, (root) => {
        if (bead && writes)
          throw new Failure("--bead files a plan and writes nothing; leave out either it or the !");
        const flags = { check, test, full, noFormat, now, token };
        // A list takes every word that is left, the token too.
        const words = list && (given[list.name] as string[] | undefined);
        if (list && words && writes && !now && !token && TOKEN_PATTERN.test(words.at(-1) ?? "")) {
          flags.token = words.pop();
          if (!words.length) delete given[list.name];
        }
        if (writes) requireToken(flags);
        const invocation = invocationOf(op, given, root, context.cwd);
        return {
          writes,
          flags,
          propose: proposeOp(invocation),
          async failed(error) {
            if (!(error instanceof NeedsArguments)) return;
            const here = new FromHere(root, context.cwd);
            const suggested = Object.entries(error.suggested).map(([key, value]) => ({
              key,
              value,
              parameter: op.parameters.find(({ name }) => name === key),
            }));
            const choices = Object.fromEntries(
              suggested.map(({ key, value, parameter }) => [
                key,
                parameter?.isPath ? value.map(here.path) : value,
              ]),
            );
            const again = { ...given, ...choices, now: writes || undefined, check, test, noFormat, bead };
            // A batch has them in one of its steps, and an MCP client has no command line.
            error.details.push(
              suggested.every(({ parameter }) => parameter) && !context.session
                ? `${error.advice} run: ${commandLine(op.name, parameters, again, writes)}`
                : `${error.advice} add to the op's args: ${JSON.stringify(error.suggested)}`,
            );
          },
          done: bead ? fileAsBead(new BeadStore(root), flags) : undefined,
          command: (planned) => {
            const text = input && (given[input.name] as string | undefined);
            const bodyFile = text === undefined ? undefined : keepInput(text, planned);
            const spelled = [
              ...op.parameters.filter((parameter) => parameter !== input),
              ...TOKEN_PARAMETERS,
              BODY_FILE,
              ...GATE_OPTIONS,
            ];
            return commandLine(op.name, spelled, {
              ...given,
              token: planned,
              bodyFile,
              check,
              test,
              noFormat,
            });
          },
        };
      }),
  };
  return command as Command<never>;
}
