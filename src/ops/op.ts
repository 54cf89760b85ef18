import type { ChangeSet } from "../base/change-set";
import type { Context } from "../base/context";
import type { Arguments, Parameter } from "../base/parameters";

/** An op decides what to change. Plans, tokens, the gate, the write and undo come with that. */
export interface Op<A = Arguments> {
  name: string;
  summary: string;
  /** Arguments only. */
  example: string;
  parameters: Parameter[];
  /** It throws a `Refusal` for a change that is unsafe, and a `Failure` for bad arguments. */
  plan(args: A, context: Context): Promise<ChangeSet>;
}

export const FILE: Parameter = { name: "file", positional: true, isPath: true, help: "the file" };
export const SYMBOL: Parameter = {
  name: "symbol",
  positional: true,
  help: "name, Class.method or name@LINE",
};
export const BODY: Parameter = { name: "body", type: "input", help: "the new text" };
