// Runs an op by name, from arguments that may have come as JSON.

import { readlinkSync } from "node:fs";
import { resolve } from "node:path";
import type { Context } from "../base/context";
import { attempt, Failure, Refusal } from "../base/errors";
import { parseJson } from "../base/json";
import type { Wording } from "../base/message";
import { joined, say } from "../base/message";
import { nearestName } from "../base/nearest";
import { type Arguments, checkArguments, pathsIn } from "../base/parameters";
import { projectPath, refuseIfOutside } from "../base/project";
import type { Workspace } from "../base/workspace";
import { BODY, type Op } from "./op";
import { ops } from "./registry";

export type OpDefinition = Omit<Op<never>, "plan"> & Partial<Pick<Op<never>, "plan">>;

/** An op with checked arguments, whose paths are root-relative. */
export interface Invocation {
  op: OpDefinition;
  args: Arguments;
}

export interface Outcome {
  target: Wording;
  /** With the change pending. */
  workspace: Workspace;
  warnings: Wording[];
}

const batch: OpDefinition = {
  name: "batch",
  summary: "Run a list of ops, each seeing the one before, and gate and write them as one change",
  example: `<<< '[{"op": "edit", "args": {"file": "src/a.ts", "old": "f(a, b)", "new": "f(a)"}}]'`,
  parameters: [
    { ...BODY, help: 'a JSON list of {"op", "args"}, with paths relative to the project\'s root' },
  ],
};

export async function allOps(root: string): Promise<OpDefinition[]> {
  return [...ops, batch, ...(await import("./patterns/intents")).allIntents(root)];
}

/** `otherNames` are suggested too, if there is no such op. */
export async function findOp(name: string, root: string, otherNames: string[] = []): Promise<OpDefinition> {
  // A built-in op loads no pattern.
  const op =
    [...ops, batch].find((candidate) => candidate.name === name) ??
    (await import("./patterns/intents")).findIntent(name, root);
  if (op) return op;
  const known = (await allOps(root)).map((candidate) => candidate.name);
  const nearest = nearestName(name, [...known, ...otherNames]);
  throw new Failure(
    `unknown op "${name}"; ${nearest ? `did you mean ${nearest}? See` : "see"} ast-lens op list`,
  );
}

function refuseIfLink(path: string, base: string): void {
  const target = attempt(() => readlinkSync(resolve(base, path)));
  if (target)
    throw new Refusal(`${path} is a symlink to ${target}; move or remove the link itself with mv or rm`);
}

/** Relative paths start at `base`. */
export function invocationOf(
  op: OpDefinition,
  given: unknown,
  root: string,
  base: string = root,
): Invocation {
  const args = checkArguments(op.name, op.parameters, given);
  for (const { name, isRemoved } of op.parameters.filter(({ isPath }) => isPath)) {
    const inProject = (path: string): string => {
      if (isRemoved) refuseIfLink(path, base);
      return projectPath(root, path, base);
    };
    const value = args[name];
    if (value !== undefined)
      args[name] = Array.isArray(value) ? value.map(inProject) : inProject(value as string);
  }
  return { op, args };
}

export async function invoke({ op, args }: Invocation, context: Context): Promise<Outcome> {
  if (!op.plan) return invokeInTurn(parseJson(args.body as string, "batch"), context);
  const change = await op.plan(args as never, context);
  return {
    target: change.target,
    workspace: context.workspace.with(change),
    warnings: change.warnings ?? [],
  };
}

async function invokeInTurn(steps: unknown, { workspace, session }: Context): Promise<Outcome> {
  if (!Array.isArray(steps) || steps.some((step) => typeof step?.op !== "string"))
    throw new Failure('batch: expected a JSON list of {"op", "args"}');
  // Only the latest workspace is kept: each holds a whole copy of the file that its step changed.
  let current = workspace;
  const outcomes: Omit<Outcome, "workspace">[] = [];
  for (const [index, step] of steps.entries()) {
    try {
      const invocation = invocationOf(await findOp(step.op, workspace.root), step.args, workspace.root);
      for (const path of pathsIn(invocation.op.parameters, invocation.args))
        refuseIfOutside(session.roots, path, workspace.root);
      const outcome = await invoke(invocation, { workspace: current, session });
      current = outcome.workspace;
      outcomes.push({ target: say`${step.op} ${outcome.target}`, warnings: outcome.warnings });
    } catch (error) {
      throw error instanceof Failure ? error.within(`step ${index + 1} of the batch`) : error;
    }
  }
  return {
    target: outcomes.length
      ? joined(
          outcomes.map(({ target }) => target),
          "; ",
        )
      : "an empty batch",
    workspace: current,
    warnings: outcomes.flatMap(({ warnings }) => warnings),
  };
}
