// AST_LENS_TIMEOUT: how long any one piece of work may take.
import { errorCode, Failure } from "./errors";

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let sandbox: Record<string, unknown> | undefined;

export function timeLimitMs(): number {
  const seconds = Number(process.env.AST_LENS_TIMEOUT);
  return Math.min(Math.ceil(1000 * (seconds > 0 ? seconds : 600)), LONGEST_TIMER_MS);
}

export class TimedOut extends Failure {
  constructor(what: string, remedy?: string) {
    super(
      `${what} timed out after ${timeLimitMs() / 1000} s (AST_LENS_TIMEOUT)${remedy ? `; ${remedy}` : ""}`,
    );
  }
}

/** A glob is matched by a regex that backtracks, which no timer can interrupt but a script's timeout can. */
export function matchInTime<T>(match: () => T): T {
  const vm = process.getBuiltinModule("node:vm");
  sandbox ??= vm.createContext({});
  sandbox.match = match;
  try {
    return vm.runInContext("match()", sandbox, { timeout: timeLimitMs() });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new TimedOut("matching a glob", "write it with fewer wildcards");
  }
}

export const filterByGlob = <T>(items: readonly T[], matches: (item: T) => boolean): T[] =>
  matchInTime(() => items.filter((item) => matches(item)));
