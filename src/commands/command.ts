// What a command is. The CLI, its help and the docs are all made from these definitions.
import type { ExitCode } from "../base/errors";

export interface Parameter {
  /** camelCase. As an option it is spelled in kebab-case. */
  name: string;
  help: string;
  /** `text` by default. A `list` takes all the remaining positional arguments. */
  type?: "text" | "count" | "flag" | "list";
  /** Given by its place, not as `--name`. */
  positional?: boolean;
  /** Positional parameters are required unless this is set. */
  optional?: boolean;
  /** What stands for the value in help. */
  placeholder?: string;
  choices?: readonly string[];
}

export type Arguments = Record<string, string | number | boolean | string[] | undefined>;

export interface Context {
  cwd: string;
  format: "md" | "json";
}

export interface Result {
  output: string;
  /** One line each, for stderr. */
  messages?: string[];
  exitCode?: ExitCode;
}

export interface Command<A = Arguments> {
  name: string;
  summary: string;
  /** Arguments only. */
  example: string;
  parameters: Parameter[];
  run(args: A, context: Context): Promise<Result>;
}
