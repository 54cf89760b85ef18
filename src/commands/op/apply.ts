import { resolve } from "node:path";
import { Failure } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { parseJson } from "../../base/json";
import type { Parameter } from "../../base/parameters";
import { savedPlanOf } from "../../plan/bead-format";
import { recordFailure, recordVerdict } from "../../plan/bead-outcome";
import { BeadStore } from "../../plan/bead-store";
import { proposeOp } from "../../plan/proposal";
import { readSavedPlan } from "../../plan/saved-plan";
import type { Command, Context } from "../command";
import { commandLine, GATE_OPTIONS, type Gated, type GateFlags, runGated } from "./gated";

type ApplyArguments = GateFlags & { plan?: string; bead?: string };
type Source = { name: string; saved: unknown } & Pick<Gated, "done" | "failed">;

const parameters: Parameter[] = [
  {
    name: "plan",
    positional: true,
    optional: true,
    help: "a plan that was saved with --format json, or - for stdin",
  },
  { name: "bead", placeholder: "ID", help: "in place of a file: a plan that was filed with --bead" },
  ...GATE_OPTIONS,
];

export function applyCommandLine(args: ApplyArguments): string {
  return commandLine("apply", parameters, { ...args, full: undefined });
}

async function fromFile(path: string, { cwd, stdin }: Context): Promise<Source> {
  const name = path === "-" ? "stdin" : path;
  const bytes = path === "-" ? await stdin() : readUserFile(resolve(cwd, path), name);
  return { name, saved: parseJson(decode(bytes), name) };
}

async function fromBead(id: string, root: string, writes: boolean): Promise<Source> {
  const store = new BeadStore(root);
  const bead = await store.show(id);
  const source = { name: `bead ${bead.id}`, saved: savedPlanOf(bead) };
  if (!writes) return { ...source, done: async () => ({ fields: { bead: bead.id } }) };
  if (bead.status === "closed")
    throw new Failure(`bead ${bead.id} is closed; to apply it all the same, run bd reopen ${bead.id} first`);
  return {
    ...source,
    done: async (plan) => ({ fields: { bead: bead.id }, messages: await recordVerdict(store, bead, plan) }),
    failed: (error) => recordFailure(store, bead, error),
  };
}

export const applyCommand = (writes: boolean): Command<ApplyArguments> => ({
  name: `op apply${writes ? "!" : ""}`,
  summary: "Recompute a saved plan or a bead in this clone, compare its token, and gate it",
  example: "plan.json",
  parameters,
  run: (args, context) =>
    runGated(context, async (root) => {
      if ((args.plan === undefined) === (args.bead === undefined))
        throw new Failure("give either a plan's file or --bead ID; see ast-lens op apply --help");
      const { name, saved, ...handlers } = await (args.plan === undefined
        ? fromBead(args.bead as string, root, writes)
        : fromFile(args.plan, context));
      const { invocation, token } = await readSavedPlan(saved, name, root);
      return {
        writes,
        flags: { ...args, token },
        propose: proposeOp(invocation),
        command: () => applyCommandLine(args),
        ...handlers,
      };
    }),
});
