// Other ways to type FILE SYMBOL: as FILE:SYMBOL, as a place that a command printed, or as the symbol alone.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, Failure, MissingPath } from "../base/errors";
import { isRequired, TOKEN_PATTERN } from "../base/parameters";
import type { Command } from "../commands/command";
import { isFileName, parseLines, type Subject, splitAtColon } from "../commands/subject";

const MAX_CHOICES = 8;

const load = (): Promise<typeof import("../commands/find-symbol")> => import("../commands/find-symbol");
const isFile = (word: string, cwd: string): boolean => !!attempt(() => statSync(resolve(cwd, word)).isFile());

/** `op` is the command that will write it, if any. To a rename, a prototype and its definition are one. */
async function declarationOf(symbol: string, cwd: string, op?: string): Promise<Subject> {
  const isForWrite = op !== undefined;
  const { filesDeclaring, withoutPrototypes } = await load();
  const declaring = await filesDeclaring(symbol, cwd, isForWrite);
  const files =
    op && !op.includes("rename-symbol") ? declaring : await withoutPrototypes(declaring, symbol, cwd);
  if (files.length === 1) return [files[0] as string, symbol];
  if (!files.length) {
    const ways = `find it with ast-lens search${isForWrite ? ", or for a local, name its file before it" : ""}`;
    if (isFileName(symbol)) throw new MissingPath(symbol, "file or symbol");
    throw new Failure(`${symbol}: no such file or symbol; ${ways}`);
  }
  const more = files.length > MAX_CHOICES ? `, and ${files.length - MAX_CHOICES} more` : "";
  throw new Failure(
    `${symbol} is declared in ${files.length} files; name one before it: ${files.slice(0, MAX_CHOICES).join(", ")}${more}`,
  );
}

async function withLinesNamed([file, symbol]: Subject, cwd: string): Promise<Subject> {
  const span = parseLines(symbol);
  return [file, span ? await (await load()).symbolAround(file, span, cwd) : symbol];
}

/** `trace` takes each of its two ends as one word. */
async function endsOf(words: string[], cwd: string): Promise<string[]> {
  if (words.length === 4) return [words.slice(0, 2).join(":"), words.slice(2).join(":")];
  const ends: string[] = [];
  for (const word of words) {
    const subject = splitAtColon(word, cwd);
    if (subject) ends.push((await withLinesNamed(subject, cwd)).join(":"));
    else ends.push(isFile(word, cwd) ? word : (await declarationOf(word, cwd)).join(":"));
  }
  return ends;
}

/** The positional arguments, as the command defines them. */
export async function spellOut(command: Command<never>, words: string[], cwd: string): Promise<string[]> {
  if (command.name === "trace") return endsOf(words, cwd);
  const [first, ...rest] = words;
  const positionals = command.parameters.filter((parameter) => parameter.positional && isRequired(parameter));
  // A colon may also stand in a question to `ask`, or in the name of a file that `op write` creates.
  if (!first || !positionals[0]?.isPath || positionals.length < 2) return words;
  const isOp = command.name.startsWith("op ");
  // A folder often has the name of what it declares.
  if (isOp || rest.length ? existsSync(resolve(cwd, first)) : isFile(first, cwd)) return words;
  const takesSymbol = /^symbols?$/.test(positionals[1]?.name ?? "");
  const subject = splitAtColon(first, cwd);
  if (subject) return [...(takesSymbol && !isOp ? await withLinesNamed(subject, cwd) : subject), ...rest];
  const hasToken = command.name.endsWith("!") && TOKEN_PATTERN.test(rest.at(-1) ?? "");
  const count = words.length - Number(hasToken);
  const lacksFile =
    count === positionals.length - 1 ||
    (isOp && (count < positionals.length || positionals[1]?.type === "list"));
  if (!takesSymbol || !lacksFile || (isOp && isFileName(first))) return words;
  // A mistyped name must not lead a write to some heading or key that has it.
  return [...(await declarationOf(first, cwd, isOp ? command.name : undefined)), ...rest];
}
