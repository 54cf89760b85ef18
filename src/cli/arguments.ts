// argv to a command's named arguments. node:util splits it: commander takes longer to load than a cached
// outline may take in all.
import { parseArgs } from "node:util";
import { Failure } from "../base/errors";
import {
  type Arguments,
  optionName,
  type Parameter,
  placeholderOf,
  spelling,
  TOKEN_PATTERN,
  withBodyFile,
} from "../base/parameters";
import { parseCount } from "../base/settings";

export const commonOptions = (draws: boolean = false): Parameter[] => [
  {
    name: "format",
    choices: ["md", "json", ...(draws ? ["mermaid"] : [])],
    help: "the form of the output (default: md)",
  },
  { name: "help", short: "h", type: "flag", help: "show this help" },
];

export class UnknownOption extends Failure {
  constructor(
    readonly option: string,
    spelled: string,
  ) {
    super(`unknown option ${spelled}`);
  }
}

export function optionsOf(parameters: Parameter[], draws?: boolean): Parameter[] {
  const own = withBodyFile(parameters).filter((parameter) => !parameter.positional);
  return [...own, ...(parameters[0]?.habits ?? []), ...commonOptions(draws)];
}

function checked(parameter: Parameter, text: string | undefined, spelled: string): Arguments[string] {
  if (parameter.type === "flag") {
    if (text !== undefined) throw new Failure(`${spelled} takes no value`);
    return true;
  }
  if (text === undefined) throw new Failure(`${spelled} needs a value`);
  const { choices } = parameter;
  if (choices && !choices.includes(text))
    throw new Failure(
      `${spelled} must be ${choices.join(", ").replace(/, (?=[^,]*$)/, " or ")}, not "${text}"`,
    );
  return parameter.type === "count" ? parseCount(text, spelled) : text;
}

interface Words {
  given: { name: string; rawName: string; index: number; value?: string }[];
  positionals: string[];
}

function split(options: Parameter[], argv: string[]): Words {
  if (!argv.some((word) => word.startsWith("-"))) return { given: [], positionals: [...argv] };
  const types = options.flatMap((option) => {
    const type = option.type === "flag" ? "boolean" : "string";
    return [
      [optionName(option), { type, ...(option.short && { short: option.short }) }],
      ...(option.aliases ?? []).map((alias) => [alias, { type }]),
    ];
  });
  // Not strict, which would refuse a value that starts with a dash.
  const { tokens, positionals } = parseArgs({
    args: argv,
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });
  return { given: tokens.filter((token) => token.kind === "option"), positionals };
}

const optionCalled = (options: Parameter[], name: string): Parameter | undefined =>
  options.find((known) => optionName(known) === name || known.aliases?.includes(name));

/** `->x` is no option. `-n` may be a mistaken one, so it is an argument only where there is no other. */
function splitTakingDash(options: Parameter[], argv: string[]): Words {
  const words = split(options, argv);
  const stray = words.given.find(({ name }) => !optionCalled(options, name));
  if (!stray) return words;
  const word = argv[stray.index] as string;
  const { given, positionals } = split(options, argv.toSpliced(stray.index, 1));
  const hasFirst = positionals.length || given.some(({ name }) => optionCalled(options, name)?.replacesFirst);
  if (hasFirst && /^--?[a-z][\w-]*(=|$)/i.test(word))
    throw new Failure(`unknown option ${word} (if it is an argument, put -- before it)`);
  return { given, positionals: [word, ...positionals] };
}

function splitAtFirstWord(options: Parameter[], argv: string[]): Words {
  const at = argv.findIndex(
    (word, i) => word === "--" || !(word.startsWith("-") || argv[i - 1] === "--format"),
  );
  if (at < 0) return split(options, argv);
  return {
    given: split(options, argv.slice(0, at)).given,
    positionals: argv.slice(argv[at] === "--" ? at + 1 : at),
  };
}

/** `--color x` becomes `--color= x`, so that it does not take the next word. */
function withBareOptionsClosed(options: Parameter[], argv: string[]): string[] {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  return argv.map((word, at) => {
    const values = at < end && word.startsWith("--") && optionCalled(options, word.slice(2))?.mayTake;
    return values && argv[at - 1] !== "-e" && !values.includes(argv[at + 1] as string) ? `${word}=` : word;
  });
}

/** `words` are the positional arguments, for `withPositionals`. */
export function parseOptions(
  parameters: Parameter[],
  argv: string[],
  draws?: boolean,
): { args: Arguments; words: string[] } {
  // Among other words, a command may give -h a meaning of its own.
  if (argv.length === 1 && argv[0] === "-h") return { args: { help: true }, words: [] };
  const options = optionsOf(parameters, draws);
  const [first] = parameters;
  const splitter = first?.takesRest ? splitAtFirstWord : first?.takesDash ? splitTakingDash : split;
  const { given, positionals } = splitter(options, withBareOptionsClosed(options, argv));

  const args: Arguments = {};
  for (const token of given) {
    const option = optionCalled(options, token.name);
    if (!option) throw new UnknownOption(token.name, token.rawName);
    const value = checked(option, token.value, token.rawName);
    args[option.name] =
      option.type === "list" ? [...((args[option.name] as string[]) ?? []), value as string] : value;
  }
  const isFirstReplaced = options.some(({ name, replacesFirst }) => replacesFirst && args[name]);
  return { args, words: isFirstReplaced ? ["", ...positionals] : positionals };
}

/** How many words a list takes. It leaves one for each required parameter after it, and a token after those. */
function listLength(words: string[], later: Parameter[]): number {
  const needed = later.filter(({ optional }) => !optional).length;
  const hasToken = needed > 0 && later.length > needed && TOKEN_PATTERN.test(words.at(-1) as string);
  return Math.max(1, words.length - needed - Number(hasToken));
}

export function withPositionals(parameters: Parameter[], options: Arguments, words: string[]): Arguments {
  const [args, positionals] = [{ ...options }, [...words]];
  const expected = parameters.filter(({ positional }) => positional);
  for (const [i, parameter] of expected.entries()) {
    const needed = expected.slice(i + 1).filter(({ optional }) => !optional).length;
    if (parameter.optional && positionals.length <= needed) continue;
    if (positionals.length)
      args[parameter.name] =
        parameter.type === "list"
          ? positionals.splice(0, listLength(positionals, expected.slice(i + 1)))
          : checked(parameter, positionals.shift(), placeholderOf(parameter));
    else if (!parameter.optional)
      throw new Failure(`missing ${placeholderOf(parameter)} (${parameter.help})`);
  }
  const missing = parameters.find(({ required, name }) => required && args[name] === undefined);
  if (missing) throw new Failure(`missing --${optionName(missing)} (${missing.help})`);
  if (!positionals.length) return args;
  const owner = parameters.find(
    ({ positional, choices }) => !positional && choices?.includes(positionals[0] as string),
  );
  if (owner)
    throw new Failure(`unexpected argument "${positionals[0]}": put --${optionName(owner)} before it`);
  const takes = expected.length
    ? `${expected.map(spelling).join(" ")}, and one with spaces needs quotes`
    : "none";
  throw new Failure(`unexpected argument "${positionals[0]}": it takes ${takes}`);
}
