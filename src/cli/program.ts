import { Failure } from "../base/errors";
import { packageVersion } from "../base/folders";
import { type Context, failureResult, type Result } from "../commands/command";
import { commands as shared } from "../commands/registry";
import { runCommand } from "./run";

const commands: typeof shared = { ...shared, mcp: async () => (await import("../mcp/command")).mcp };

export async function runProgram(
  [name = "--help", ...argv]: string[],
  cwd: string,
  stdin?: Context["stdin"],
): Promise<Result> {
  if (name === "help" && argv[0] && !argv[0].startsWith("-"))
    return runProgram(
      [...argv.slice(0, argv[0] === "op" || argv[0] === "task" ? 2 : 1), "--help"],
      cwd,
      stdin,
    );
  if (["--version", "-v", "-V", "version"].includes(name)) return { output: `${packageVersion()}\n` };
  if (["--help", "-h", "help"].includes(name)) {
    const all = await Promise.all(Object.values(commands).map((load) => load()));
    return { output: (await import("./help")).programHelp(all) };
  }
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!load)
    return failureResult(
      new Failure(await (await import("./hints")).unknownCommand(name, Object.keys(commands), cwd)),
    );
  const command = await load();
  if ("run" in command) return runCommand(command, argv, cwd, stdin);
  const word = argv[0]?.startsWith("-") ? undefined : argv[0];
  const rest = word === undefined ? argv.filter((flag) => flag !== "--help" && flag !== "-h") : argv.slice(1);
  if (word === undefined && rest.length < argv.length && command.members)
    return { output: (await import("./help")).groupHelp(command.summary, command.members) };
  return command.find(word, cwd).then((member) => runCommand(member, rest, cwd, stdin), failureResult);
}
