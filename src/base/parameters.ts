import { Failure, messageOf } from "./errors";

/** An argument of a command or an op. The CLI, its help and the docs are made from these. */
export interface Parameter {
  /** camelCase. As an option it is spelled in kebab-case. */
  name: string;
  /** An option's one-letter form, without the dash. */
  short?: string;
  /** An option's other spellings on a command line, without their dashes. */
  aliases?: string[];
  help: string;
  /**
   * `text` by default. A `list` takes the positional arguments that no later parameter needs, or is an option
   * that may be repeated. An `input` is text that the CLI reads from stdin or `--body-file`.
   */
  type?: "text" | "count" | "flag" | "list" | "input";
  /** It must lie in an MCP client's roots. An op receives it relative to the project's root, with symlinks followed. */
  isPath?: boolean;
  /** The op removes this path, so a symlink is refused: following it would remove its target. */
  isRemoved?: boolean;
  /** Given by its place, not as `--name`. */
  positional?: boolean;
  /** The first positional parameter takes a word that starts with a dash, where that can be no option. */
  takesDash?: boolean;
  /** On the first parameter: options that only a command line takes, since people type them from habit. */
  habits?: Parameter[];
  /** Where this option is given, the first positional parameter is left out. */
  replacesFirst?: boolean;
  /** An option that may stand bare. The next word is its value only if it is one of these. */
  mayTake?: string[];
  /** A positional list whose first word ends the options, as a command line does. */
  takesRest?: boolean;
  /** A list of one is kept as a plain string, so that both spellings give one plan and one token. */
  keepsOneBare?: boolean;
  /** A positional parameter may be left out. */
  optional?: boolean;
  /** An option must be given. */
  required?: boolean;
  /** What stands for the value in help. */
  placeholder?: string;
  choices?: readonly string[];
}

export type Arguments = Record<string, string | number | boolean | string[] | undefined>;

export const TOKEN_PATTERN: RegExp = /^t[0-9a-f]{16}$/;

export function optionName({ name }: Parameter): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function placeholderOf(parameter: Parameter): string {
  return (
    parameter.placeholder ??
    parameter.choices?.join("|") ??
    (parameter.type === "count" ? "N" : parameter.name.toUpperCase())
  );
}

export function spelling(parameter: Parameter): string {
  if (parameter.type === "input") return `< ${placeholderOf(parameter)}`;
  if (!parameter.positional)
    return `--${optionName(parameter)}${parameter.type === "flag" ? "" : ` ${placeholderOf(parameter)}`}`;
  const word = placeholderOf(parameter) + (parameter.type === "list" ? "..." : "");
  return parameter.optional ? `[${word}]` : word;
}

export const BODY_FILE: Parameter = { name: "bodyFile", placeholder: "FILE", help: "" };

/** On a command line, an `input` comes from stdin or from `--body-file`. */
export function withBodyFile(parameters: Parameter[]): Parameter[] {
  return parameters.map((parameter) =>
    parameter.type === "input" ? { ...BODY_FILE, help: `${parameter.help} (default: stdin)` } : parameter,
  );
}

export function isRequired({ positional, optional, required, type }: Parameter): boolean {
  return positional || type === "input" ? !optional : required === true;
}

export function pathsIn(parameters: Parameter[], args: Arguments): string[] {
  return parameters.flatMap(({ name, isPath }) => (isPath ? (args[name] ?? []) : [])) as string[];
}

const isText = (value: unknown): boolean => typeof value === "string";
const TYPE_CHECKS: Record<string, [expected: string, (value: unknown) => boolean]> = {
  text: ["a string", isText],
  input: ["a string", isText],
  count: ["a whole number", (value) => Number.isInteger(value) && (value as number) >= 0],
  flag: ["true or false", (value) => typeof value === "boolean"],
  list: ["a list of strings", (value) => [value].flat().every(isText)],
};

/** Checks arguments that came as JSON. They come back in the parameters' order, without unset ones. */
export function checkArguments(owner: string, parameters: Parameter[], given: unknown): Arguments {
  if (typeof given !== "object" || !given || Array.isArray(given))
    throw new Failure(`${owner}: args must be an object`);
  const names = parameters.map(({ name }) => name);
  const unknown = Object.keys(given).find((key) => !names.includes(key));
  if (unknown) throw new Failure(`${owner}: unknown argument "${unknown}"; it takes ${names.join(", ")}`);
  const args: Arguments = {};
  for (const parameter of parameters) {
    const { name, type = "text", choices } = parameter;
    const value = (given as Arguments)[name] ?? undefined;
    if (value === undefined) {
      if (isRequired(parameter)) throw new Failure(`${owner}: missing argument "${name}"`);
      continue;
    }
    const [expected, isValid] = TYPE_CHECKS[type] as (typeof TYPE_CHECKS)[string];
    if (!isValid(value) || choices?.includes(value as string) === false)
      throw new Failure(`${owner}: "${name}" must be ${choices?.join(" or ") ?? expected}`);
    const items = [value].flat() as string[];
    if (type === "list") args[name] = parameter.keepsOneBare && items.length === 1 ? items[0] : items;
    else if (value !== false) args[name] = value;
  }
  return args;
}

export function regexOption(option: string, source: string, flags?: string): RegExp {
  // Without the linear engine to fall back on, `(\w+ ?)+$` can take years on one line.
  process
    .getBuiltinModule("node:v8")
    .setFlagsFromString("--enable-experimental-regexp-engine-on-excessive-backtracks");
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new Failure(`${option}: ${messageOf(error)}`);
  }
}
