// Which files a shell command plainly reads or overwrites. A command that takes a shell to understand is not plain.
import type { LineSpan } from "../base/lines";

export interface ShellRead {
  file: string;
  /** Undefined for the whole file. */
  span?: LineSpan;
  isNumbered: boolean;
}

/** A word with no expansion in it. */
const WORD = String.raw`(?:'[^']*'|"[^"$\x60\\]*"|\\.|[^\s'"\\$\x60;&|<>(){}*?[\]~#])+`;
const TOKEN = new RegExp(String.raw`[ \t]*(?:(${WORD})|(&&|[;|\n])|.)`, "gs");
const HEREDOC = `<<-? *${WORD}`;
const OVERWRITE = new RegExp(String.raw`^\s*(?:cat +(?:${HEREDOC} *)?> *|tee +(?![ -]))(${WORD})`);

const unquoted = (word: string): string =>
  word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, (_, single, double, escaped) => single ?? double ?? escaped);

/** Each pipeline is a list of commands, and each command a list of words. */
function pipelinesOf(line: string): string[][][] {
  const pipelines: string[][][] = [[[]]];
  for (const [, word, operator] of line.trim().matchAll(TOKEN)) {
    const pipeline = pipelines.at(-1) as string[][];
    if (word) pipeline.at(-1)?.push(unquoted(word));
    else if (operator === "|") pipeline.push([]);
    else if (operator) pipelines.push([[]]);
    else return [];
  }
  return pipelines;
}

/** The lines that a filter lets through. */
function spanOf(filter: string): LineSpan | undefined {
  const [, from, to] = /^sed -n (\d+)(?:,(\d+|\$))?p$/.exec(filter) ?? [];
  if (from) return { startLine: Number(from), endLine: to === "$" ? Infinity : Number(to ?? from) };
  const [, count] = /^head -(?:n ?)?(\d+)$/.exec(filter) ?? [];
  if (count) return { startLine: 1, endLine: Number(count) };
  const [, start] = /^tail -n ?\+(\d+)$/.exec(filter) ?? [];
  return start ? { startLine: Number(start), endLine: Infinity } : undefined;
}

function readBy([source = [], filter, ...rest]: string[][]): ShellRead | undefined {
  const file = source.at(-1);
  if (!file || file.startsWith("-") || rest.length) return undefined;
  const program = source.slice(0, -1).join(" ").replace(/ --$/, "");
  const isNumbered = /^(cat -n|nl -b ?a)$/.test(program);
  const isWhole = isNumbered || program === "cat";
  if (isWhole && !filter) return { file, isNumbered };
  const span = isWhole ? spanOf(filter?.join(" ") ?? "") : filter ? undefined : spanOf(program);
  return span && { file, span, isNumbered };
}

/** `isAlone` says that the command does nothing else, so that its whole output may be replaced. */
export function readsIn(command: string): { reads: ShellRead[]; isAlone: boolean } {
  const pipelines = pipelinesOf(command);
  return { reads: pipelines.flatMap((pipeline) => readBy(pipeline) ?? []), isAlone: pipelines.length === 1 };
}

/** Adding a file replaces one that exists. */
export function addedByPatch(patch: string): string[] {
  return (patch.match(/(?<=^\*\*\* Add File:).+/gm) ?? []).map((path) => path.trim());
}

/** By a leading `cat >` or `tee`, or by a patch. */
export function overwritesIn(command: string): string[] {
  const redirected = OVERWRITE.exec(command)?.[1];
  if (redirected) return [unquoted(redirected)];
  return /^\s*(apply_patch\b|\*\*\* Begin Patch)/.test(command) ? addedByPatch(command) : [];
}
