// One call of a tool, as a command.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, Failure, messageOf } from "../base/errors";
import { type Arguments, checkArguments, pathsIn } from "../base/parameters";
import { refuseIfOutside } from "../base/project";
import type { Command, Context, Group, Result } from "../commands/command";
import { commandNamed, OFFERS, type Offer, offered, signatureOf } from "./tools";

type Input = Record<string, unknown>;

/** These take or change what lies outside the arguments' files. */
const UNOFFERED_OPS = /^(apply|checkpoint|restore|test-patterns)$|!/;

async function commandFor(
  { name, commands, writes }: Offer,
  input: Input,
  cwd: string,
): Promise<Command<never>> {
  if (commands?.length === 1) return commandNamed(name);
  if (commands) {
    if (!commands.includes(input.command as string))
      throw new Failure(`command must be one of ${commands.join(", ")}`);
    return commandNamed(input.command as string);
  }
  if (typeof input.op !== "string" || UNOFFERED_OPS.test(input.op))
    throw new Failure(
      "op must name an op, without a !; apply, checkpoint, restore and test-patterns are for the command line",
    );
  return (await commandNamed<Group>("op")).find(input.op + (writes ? "!" : ""), cwd);
}

function argumentsFor(
  offer: Offer,
  { name, parameters }: Command<never>,
  input: Input,
  context: Context,
): Arguments {
  const given = offer.commands?.length === 1 ? input : (input.args ?? {});
  let args: Arguments;
  try {
    args = checkArguments(name, offered(parameters), given);
  } catch (error) {
    throw new Failure(`${messageOf(error)}; use ${signatureOf(name.replace(/^op |!$/g, ""), parameters)}`);
  }
  for (const path of pathsIn(parameters, args)) refuseIfOutside(context.session?.roots, path, context.cwd);
  if (!offer.writes || !parameters.some((parameter) => parameter.name === "now")) return args;
  return input.token ? { ...args, token: String(input.token) } : { ...args, now: true };
}

/** With several roots, an op must be told which project it is for. */
function inFolder(context: Context, folder: unknown): Context {
  if (folder === undefined || folder === null) return context;
  const cwd = resolve(context.cwd, String(folder));
  refuseIfOutside(context.session?.roots, String(folder), context.cwd);
  if (!attempt(() => statSync(cwd).isDirectory()))
    throw new Failure(`cwd ${folder} is not a folder; check the path`);
  return { ...context, cwd };
}

export async function callTool(name: string, { cwd, ...input }: Input, given: Context): Promise<Result> {
  const offer = OFFERS.find((one) => one.name === name);
  if (!offer)
    throw new Failure(`unknown tool "${name}"; there are ${OFFERS.map((one) => one.name).join(", ")}`);
  const context = inFolder(given, cwd);
  const keys = [offer.commands ? "command" : "op", "args", ...(offer.writes ? ["token"] : [])];
  const stray =
    offer.commands?.length === 1 ? undefined : Object.keys(input).find((key) => !keys.includes(key));
  if (stray) throw new Failure(`${name} takes ${keys.join(", ")} and cwd; "${stray}" may belong in args`);
  const command = await commandFor(offer, input, context.cwd);
  return command.run(argumentsFor(offer, command, input, context) as never, context);
}
