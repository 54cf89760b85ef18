// What all commands that plan or execute a change share.

import { Exit, Failure } from "../../base/errors";
import { type Arguments, optionName, type Parameter } from "../../base/parameters";
import { projectRoot } from "../../base/project";
import { quote } from "../../base/shell-words";
import { printable } from "../../base/text";
import { FromHere } from "../../plan/from-here";
import { planText } from "../../plan/plan-text";
import type { Propose } from "../../plan/proposal";
import { planToJson } from "../../plan/saved-plan";
import { execute, type Plan, plan, repairIfNeeded } from "../../plan/transaction";
import { type Context, failureResult, jsonResult, type Result } from "../command";
import { withSession } from "../session";

export interface GateFlags {
  check?: string;
  full?: boolean;
  noFormat?: boolean;
  now?: boolean;
  test?: boolean;
  token?: string;
}

export const GATE_OPTIONS: Parameter[] = [
  {
    name: "check",
    placeholder: "CMD",
    help: "also run this command in a copy of the project, when executing",
  },
  {
    name: "test",
    type: "flag",
    help: "also run the tests that it can reach, and write only if none newly fails",
  },
  { name: "full", type: "flag", help: "show the whole diff and every error" },
  { name: "noFormat", type: "flag", help: "do not run the project's formatter" },
];
export const TOKEN_PARAMETERS: Parameter[] = [
  { name: "token", positional: true, optional: true, help: "from the plan" },
  { name: "now", type: "flag", help: "in place of the token: plan, gate and write in one call" },
];

export function requireToken({ token, now }: GateFlags): void {
  if (token === undefined && !now)
    throw new Failure("a write needs the plan's token, or --now; leave out the ! to see the plan");
}

/** Every op starts here, so each repairs a write that was cut short. */
export async function inProject(
  { cwd }: Context,
  work: (root: string, report: (message: string) => void) => Promise<Result>,
): Promise<Result> {
  const messages: string[] = [];
  const report = (message: string): void => void messages.push(message);
  const root = projectRoot(cwd);
  await repairIfNeeded({ root, report });
  const result = await work(root, report).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    return failureResult(error);
  });
  return { ...result, messages: [...messages, ...(result.messages ?? [])] };
}

export function commandLine(
  name: string,
  parameters: Parameter[],
  args: Arguments,
  writes: boolean = true,
): string {
  const given = parameters.filter((parameter) => args[parameter.name] !== undefined);
  const options = given.flatMap((parameter) => {
    if (parameter.positional) return [];
    const option = `--${optionName(parameter)}`;
    return parameter.type === "flag"
      ? option
      : [args[parameter.name]].flat().flatMap((value) => [option, String(value)]);
  });
  const words = given.flatMap((parameter) =>
    parameter.positional ? [args[parameter.name]].flat().map(String) : [],
  );
  const all = words.some((word) => /^-./.test(word)) ? [...options, "--", ...words] : [...words, ...options];
  return ["ast-lens", "op", writes ? `${name}!` : name, ...all].map(quote).join(" ");
}

/** What a command adds to the plan that is shown. */
interface Additions {
  /** For JSON. */
  fields?: object;
  /** For Markdown: a line above the plan, and a command in place of the usual one. */
  heading?: string;
  command?: string;
  messages?: string[];
}

export interface Gated {
  writes: boolean;
  flags: GateFlags;
  propose: Propose;
  /** The command that executes an accepted plan. */
  command(token: string): string;
  /** Sees the plan before it is shown. */
  done?(plan: Plan): Promise<Additions>;
  /** Sees the error if there is no plan to show. */
  failed?(error: unknown): Promise<void>;
}

export function runGated(
  context: Context,
  prepare: (root: string) => Gated | Promise<Gated>,
): Promise<Result> {
  return inProject(context, async (root, report) => {
    const { writes, flags, propose, command, done, failed } = await prepare(root);
    const here = new FromHere(root, context.cwd);
    const result = await withSession(context, (session) => {
      const request = {
        root,
        session,
        report,
        signal: context.signal,
        token: flags.token,
        test: flags.test,
        check: flags.check || process.env.AST_LENS_CHECK,
      };
      return writes ? execute(propose, request, !flags.noFormat) : plan(propose, request);
    }).catch(async (error) => {
      await failed?.(error);
      if (error instanceof Failure) error.spell(here.path);
      throw error;
    });
    const { fields, heading, messages, command: instead } = (await done?.(result)) ?? {};
    const exitCode = result.verdict.accepted ? Exit.done : Exit.rejected;
    if (context.format === "json")
      return { ...jsonResult({ ...planToJson(result), tests: result.tests, ...fields }), messages, exitCode };
    const next = result.token && !writes ? (instead ?? context.howToExecute ?? command(result.token)) : "";
    const text = planText(result, next, flags.full === true, here);
    // Whoever named no file has not seen which symbol was found.
    const found =
      context.isFileInferred && result.id ? `Target: ${printable(here.render(result.target))}.\n` : "";
    return { output: heading ? `${heading}\n\n${text}` : found + text, messages, exitCode };
  });
}
