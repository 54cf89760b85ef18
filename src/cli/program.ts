import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import type { Result } from "../commands/command";
import { commands } from "../commands/registry";
import { failureResult, runCommand } from "./run";

export async function runProgram([name = "--help", ...argv]: string[], cwd: string): Promise<Result> {
  if (name === "--version")
    return { output: `${JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version}\n` };
  if (["--help", "-h", "help"].includes(name)) {
    const all = await Promise.all(Object.values(commands).map((load) => load()));
    return { output: (await import("./help")).programHelp(all) };
  }
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!load) return failureResult(new Failure(`unknown command "${name}"; see ast-lens --help`));
  return runCommand(await load(), argv, cwd);
}
