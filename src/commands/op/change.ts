// An op as a command.
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../../base/errors";
import { evictSometimes, makePrivateFolder, stateFolder } from "../../base/folders";
import { type Arguments, BODY_FILE } from "../../base/parameters";
import { invocationOf, type OpDefinition } from "../../ops/invoke";
import { proposeOp } from "../../plan/proposal";
import type { Command } from "../command";
import { commandLine, GATE_OPTIONS, type GateFlags, requireToken, runGated, TOKEN_PARAMETERS } from "./gated";

const MAX_INPUTS_BYTES = 32 * 1024 * 1024;

/** Keeps a plan's stdin, so that executing it does not take the text a second time. */
function keepInput(text: string, token: string): string | undefined {
  return attempt(() => {
    const folder = makePrivateFolder(join(stateFolder(), "inputs"));
    evictSometimes(folder, MAX_INPUTS_BYTES);
    writeFileSync(join(folder, token), text, { mode: 0o600 });
    return join(folder, token);
  });
}

export function opCommand(op: OpDefinition, writes: boolean): Command<never> {
  const parameters = [...op.parameters, ...(writes ? TOKEN_PARAMETERS : []), ...GATE_OPTIONS];
  const list = op.parameters.find(({ type, positional }) => type === "list" && positional);
  const input = op.parameters.find(({ type }) => type === "input");
  const command: Command<Arguments & GateFlags> = {
    name: `op ${op.name}${writes ? "!" : ""}`,
    summary: op.summary,
    example: op.example,
    parameters,
    run: ({ check, full, noFormat, now, token, ...given }, context) =>
      runGated(context, (root) => {
        const flags = { check, full, noFormat, now, token };
        // A list takes every word that is left, the token too.
        const words = list && (given[list.name] as string[] | undefined);
        if (
          writes &&
          !now &&
          !token &&
          words &&
          words.length > 1 &&
          !existsSync(resolve(context.cwd, words.at(-1) as string))
        )
          flags.token = words.pop();
        if (writes) requireToken(flags);
        return {
          writes,
          flags,
          propose: proposeOp(invocationOf(op, given, root, context.cwd)),
          command: (planned) => {
            const text = input && (given[input.name] as string | undefined);
            const bodyFile = text === undefined ? undefined : keepInput(text, planned);
            const spelled = [
              ...op.parameters.filter((parameter) => parameter !== input),
              ...TOKEN_PARAMETERS,
              BODY_FILE,
              ...GATE_OPTIONS,
            ];
            return commandLine(op.name, spelled, { ...given, token: planned, bodyFile, check, noFormat });
          },
        };
      }),
  };
  return command as Command<never>;
}
