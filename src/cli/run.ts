import { Failure } from "../base/errors";
import { type Command, type Context, failureResult, type Result } from "../commands/command";
import { parseOptions, withPositionals } from "./arguments";

const readStdin = async (): Promise<Buffer> => (await import("./stdin")).readStdin();
const ask: Context["ask"] = async (question) => (await import("./question")).askPerson(question);

const outlet: Context["outlet"] = async () => (await import("./outlet")).openOutlet();

async function parsing<T>(command: Command<never>, parse: () => T): Promise<T> {
  try {
    return parse();
  } catch (error) {
    throw new Failure((await import("./hints")).badUsage(error, command));
  }
}

export async function runCommand(
  command: Command<never>,
  argv: string[],
  cwd: string,
  stdin: Context["stdin"] = readStdin,
): Promise<Result> {
  const { name, parameters } = command;
  let words: string[] = [];
  const run = async (): Promise<Result> => {
    const given = await parsing(command, () => parseOptions(parameters, argv, command.draws));
    if (given.args.help) return { output: (await import("./help")).commandHelp(command) };
    words = given.words;
    if (parameters[0]?.name === "file" || name === "trace")
      words = await (await import("./subject")).spellOut(command, words, cwd);
    const { format, bodyFile, ...args } = await parsing(command, () =>
      withPositionals(parameters, given.args, words),
    );
    const context: Context = { cwd, stdin, ask, outlet, format: (format ?? "md") as Context["format"] };
    context.isFileInferred = words.length > given.words.length && words[1] === given.words[0];
    const input = parameters.find(({ type }) => type === "input");
    if (input)
      args[input.name] = await (await import("./stdin")).readInput(bodyFile as string | undefined, context);
    return command.run(args as never, context);
  };
  const result = await run().catch(failureResult);
  // One hint is enough, and each may list the project.
  const [missing] = result.missing ?? [];
  const hint =
    missing && (await (await import("./hints")).forMissingPath(String(missing.path), command, words, cwd));
  if (!hint) return result;
  const messages = result.messages?.map((message) =>
    message === missing.message ? `${missing.problem}; ${hint}` : message,
  );
  return { ...result, messages };
}
