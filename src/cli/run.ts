import { Exit, Failure, messageOf } from "../base/errors";
import type { Arguments, Command, Result } from "../commands/command";
import { parseArguments } from "./arguments";

export function failureResult(error: unknown): Result {
  return error instanceof Failure
    ? { output: "", messages: [error.message], exitCode: error.exitCode }
    : { output: "", messages: [`unexpected error: ${messageOf(error)}`], exitCode: Exit.badInput };
}

export async function runCommand(command: Command<never>, argv: string[], cwd: string): Promise<Result> {
  let parsed: Arguments;
  try {
    parsed = parseArguments(command.parameters, argv);
  } catch (error) {
    return failureResult(new Failure(`${messageOf(error)}; see ast-lens ${command.name} --help`));
  }
  const { help, format, ...args } = parsed;
  if (help) return { output: (await import("./help")).commandHelp(command) };
  return command.run(args as never, { cwd, format: format === "json" ? "json" : "md" }).catch(failureResult);
}
