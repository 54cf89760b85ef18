// What a command is. The CLI, its help and the docs are all made from these definitions.
import { Exit, Failure, MissingPath, messageOf } from "../base/errors";
import type { Arguments, Parameter } from "../base/parameters";
import type { Session } from "../base/session";
import type { Outlet } from "../shell/run";

export interface Context {
  cwd: string;
  format: "md" | "json" | "mermaid";
  stdin(): Promise<Buffer>;
  /** One line from the person at the terminal. Undefined where there is none. */
  ask?(question: string): Promise<string | undefined>;
  /** Only on the command line: for output that cannot wait. */
  outlet?(): Promise<Outlet>;
  /** Only the symbol was given, so the caller does not know its file. */
  isFileInferred?: boolean;
  /** From a caller that keeps servers warm between commands. */
  session?: Session;
  /** The caller no longer wants the result. */
  signal?: AbortSignal;
  /** Ends a plan, in place of the command line that executes it. */
  howToExecute?: string;
}

export interface Result {
  output: string;
  /** One line each, for stderr. */
  messages?: string[];
  /** Those of `messages` that report a path which leads nowhere. */
  missing?: MissingPath[];
  /** An `ExitCode`, or that of a command that was run. */
  exitCode?: number;
  /** It ended a command that was run, and is to end this process too. */
  signal?: NodeJS.Signals;
}

export interface Command<A = Arguments> {
  name: string;
  summary: string;
  /** Arguments only. */
  example: string;
  parameters: Parameter[];
  /** It also takes `--format mermaid`. */
  draws?: boolean;
  run(args: A, context: Context): Promise<Result>;
}

/** Commands that share a first word. */
export interface Group {
  name: string;
  summary: string;
  /** For help, unless the command that lists them serves as that. */
  members?: Command<never>[];
  /** Without a word, the command that lists the others. */
  find(word: string | undefined, cwd: string): Promise<Command<never>>;
}

export function jsonResult(value: unknown): Result {
  return { output: `${JSON.stringify(value)}\n` };
}

export function failureResult(error: unknown): Result {
  return error instanceof Failure
    ? {
        output: "",
        messages: [error.message, ...error.details.map(String)],
        exitCode: error.exitCode,
        missing: error instanceof MissingPath ? [error] : undefined,
      }
    : { output: "", messages: [`unexpected error: ${messageOf(error)}`], exitCode: Exit.badInput };
}
