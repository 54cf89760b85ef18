// The changes that the benchmarks of the gate make to a large project.
import { readFileSync } from "node:fs";
import { opCommand } from "../lib/op";
import { AST_LENS } from "../lib/paths";
import type { Command } from "../lib/process";
import type { Scratch } from "../lib/scratch";

/** In any argument, `{n}` becomes a number that no earlier run has seen, so that no cache has the answer. */
export interface Case {
  name: string;
  /** An op, or a question such as `refs`. */
  op?: string;
  question?: string;
  args: Record<string, string | string[]>;
}

let drawn = 0;
const POSITIONAL = ["file", "symbol", "new", "parameters", "dest", "from", "to"];
export const fresh = ({ args }: Case): Case["args"] =>
  JSON.parse(JSON.stringify(args).replaceAll("{n}", String((Date.now() % 1e8) + drawn++)));

export function commandFor(place: Scratch, one: Case): Command {
  const isPositional = (name: string): boolean =>
    POSITIONAL.includes(name) && !(one.op === "edit" && name === "new");
  const words = Object.entries(fresh(one)).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => (isPositional(name) ? each : [`--${name}`, each])),
  );
  if (one.question) return { argv: [AST_LENS, one.question, ...words], cwd: place.dir, env: place.env };
  return opCommand(place, [`${one.op}!`, ...words, "--now", "--no-format"]);
}

/** The checker sees the op's own change. A failure of it is an old error. */
export const checkerIn = ({ dir, env }: Scratch, checker: string): Command => ({
  argv: ["sh", "-c", checker],
  cwd: dir,
  env,
});

export function readCases(file: string, only: string = ""): Case[] {
  const cases: Case[] = JSON.parse(readFileSync(file, "utf8"));
  return cases.filter(({ name }) => new RegExp(only).test(name));
}
