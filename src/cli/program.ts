import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import type { Context, Result } from "../commands/command";
import { commands } from "../commands/registry";
import { failureResult, runCommand } from "./run";

export async function runProgram(
  [name = "--help", ...argv]: string[],
  cwd: string,
  stdin?: Context["stdin"],
): Promise<Result> {
  if (name === "--version")
    return { output: `${JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version}\n` };
  if (["--help", "-h", "help"].includes(name)) {
    const all = await Promise.all(Object.values(commands).map((load) => load()));
    return { output: (await import("./help")).programHelp(all) };
  }
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!load) return failureResult(new Failure(`unknown command "${name}"; see ast-lens --help`));
  const command = await load();
  if ("run" in command) return runCommand(command, argv, cwd, stdin);
  const word = argv[0]?.startsWith("-") ? undefined : argv[0];
  const rest = word === undefined ? argv.filter((flag) => flag !== "--help" && flag !== "-h") : argv.slice(1);
  return command.find(word, cwd).then((member) => runCommand(member, rest, cwd, stdin), failureResult);
}
