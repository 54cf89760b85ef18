import { Failure, messageOf } from "../base/errors";
import type { Arguments } from "../base/parameters";
import { type Command, type Context, failureResult, type Result } from "../commands/command";
import { parseArguments } from "./arguments";

const readStdin = async (): Promise<Buffer> => (await import("./stdin")).readStdin();
const ask: Context["ask"] = async (question) => (await import("./question")).askPerson(question);

const outlet: Context["outlet"] = async () => (await import("./outlet")).openOutlet();

export async function runCommand(
  command: Command<never>,
  argv: string[],
  cwd: string,
  stdin: Context["stdin"] = readStdin,
): Promise<Result> {
  let parsed: Arguments;
  try {
    parsed = parseArguments(command.parameters, argv);
  } catch (error) {
    return failureResult(new Failure(`${messageOf(error)}; see ast-lens ${command.name} --help`));
  }
  const { help, format, bodyFile, ...args } = parsed;
  if (help) return { output: (await import("./help")).commandHelp(command) };
  const context: Context = { cwd, stdin, ask, outlet, format: format === "json" ? "json" : "md" };
  try {
    const input = command.parameters.find(({ type }) => type === "input");
    if (input)
      args[input.name] = await (await import("./stdin")).readInput(bodyFile as string | undefined, context);
    return await command.run(args as never, context);
  } catch (error) {
    return failureResult(error);
  }
}
