import { readFileSync } from "node:fs";
import { judgeTurn } from "../agents/judge-turn";
import { failureResult, type Result } from "../commands/command";

/** The record of the turn's start comes on stdin. */
export const run = (): Promise<Result> =>
  judgeTurn(JSON.parse(readFileSync(0, "utf8"))).then((output) => ({ output }), failureResult);
