// What a mistaken command line may have meant. This is loaded only once a command has failed.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../base/errors";
import { nearestName } from "../base/nearest";
import { optionName } from "../base/parameters";
import { quote } from "../base/shell-words";
import type { Command } from "../commands/command";
import { namesakesOf } from "../commands/find-symbol";
import { locate } from "../commands/scope";
import { optionsOf, UnknownOption } from "./arguments";
import { usageOf } from "./help";

const MAX_PATHS = 3;

export async function unknownCommand(word: string, names: string[], cwd: string): Promise<string> {
  const ops = await (await import("../commands/op")).opNames(locate(".", cwd).root);
  const name = word.replace(/!$/, "");
  const [command, op] = [nearestName(name, names), nearestName(name, ops)];
  let meant = op && (op === name || !command) ? `op ${op}${word.slice(name.length)}` : command;
  if (!meant && word && existsSync(resolve(cwd, word))) meant = `outline ${quote(word)}`;
  return `unknown command "${word}"; ${meant ? `did you mean ast-lens ${meant}? See` : "see"} ast-lens --help`;
}

export function badUsage(error: unknown, { name, parameters }: Command<never>): string {
  const help = `ast-lens ${name} --help`;
  if (!(error instanceof UnknownOption)) return `${messageOf(error)}; see ${help}`;
  if (error.option === "now" && name.endsWith("!"))
    return `unknown option --now: ast-lens ${name} needs no token, so leave it out`;
  if (error.option === "now" && parameters.some((parameter) => parameter.name === "noFormat"))
    return `unknown option --now: only the form with a ! writes, so use ast-lens ${name}!`;
  const meant =
    error.option === "json"
      ? "format json"
      : error.option.length > 1 && nearestName(error.option, optionsOf(parameters).map(optionName));
  return `${error.message}; ${meant ? `did you mean --${meant}? See` : "see"} ${help}`;
}

/** A better next step than "check the path", if there is one. `words` are the positional arguments. */
export async function forMissingPath(
  path: string,
  command: Command<never>,
  words: string[],
  cwd: string,
): Promise<string | undefined> {
  const { root, shown } = locate(".", cwd);
  const namesakes = await namesakesOf(path, root);
  const startsAtRoot = /^op (batch|apply-patch)!?$/.test(command.name);
  const meant =
    namesakes.length && namesakes.length <= MAX_PATHS
      ? `did you mean ${(startsAtRoot ? namesakes : namesakes.map(shown)).join(" or ")}?`
      : undefined;
  if (startsAtRoot) return `paths in it start at the project's root${meant ? `; ${meant}` : ""}`;
  if (meant) return meant;
  const positionals = command.parameters.filter(({ positional }) => positional);
  const isPathAt = (at: number): boolean => (positionals[at] ?? positionals.at(-1))?.isPath === true;
  if (words.some((word, at) => word && !isPathAt(at) && existsSync(resolve(cwd, word))))
    return `the order is ${usageOf(command)}`;
  const [, file] = /^(.+?):/.exec(path) ?? [];
  if (file && existsSync(resolve(cwd, file))) return `give ${file} alone; ast-lens show takes FILE:SYMBOL`;
  if (words.indexOf(path) > 0 && !isPathAt(0) && !/[./]/.test(path))
    return "check the path, or put several words in quotes";
  if (path === words[0] && /^symbols?$/.test(positionals[1]?.name ?? "") && !/[./]/.test(path))
    return `if that is a symbol, name its file first: ${usageOf(command)}`;
  return undefined;
}
