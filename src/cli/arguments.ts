// argv to a command's named arguments. node:util splits it: commander takes longer to load than a cached
// outline may take in all.
import { parseArgs } from "node:util";
import { Failure } from "../base/errors";
import { type Arguments, optionName, type Parameter, placeholderOf, withBodyFile } from "../base/parameters";
import { parseCount } from "../base/settings";

export const COMMON_OPTIONS: Parameter[] = [
  { name: "format", choices: ["md", "json"], help: "the form of the output (default: md)" },
  { name: "help", type: "flag", help: "show this help" },
];

function checked(parameter: Parameter, text: string | undefined, spelled: string): Arguments[string] {
  if (parameter.type === "flag") {
    if (text !== undefined) throw new Failure(`${spelled} takes no value`);
    return true;
  }
  if (text === undefined) throw new Failure(`${spelled} needs a value`);
  if (parameter.choices && !parameter.choices.includes(text))
    throw new Failure(`${spelled} must be ${parameter.choices.join(" or ")}, not "${text}"`);
  return parameter.type === "count" ? parseCount(text, spelled) : text;
}

export function parseArguments(parameters: Parameter[], argv: string[]): Arguments {
  const options = [
    ...withBodyFile(parameters).filter((parameter) => !parameter.positional),
    ...COMMON_OPTIONS,
  ];
  const types = options.map((option) => [
    optionName(option),
    { type: option.type === "flag" ? "boolean" : "string" },
  ]);
  // Not strict, which would refuse a value that starts with a dash.
  const { tokens, positionals } = argv.some((word) => word.startsWith("-"))
    ? parseArgs({ args: argv, options: Object.fromEntries(types), strict: false, tokens: true })
    : { tokens: [], positionals: [...argv] };

  const args: Arguments = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const option = options.find(
      (known) => optionName(known) === (token.rawName === "-h" ? "help" : token.name),
    );
    if (!option) throw new Failure(`unknown option ${token.rawName}`);
    args[option.name] = checked(option, token.value, token.rawName);
  }
  if (args.help) return args;
  for (const parameter of parameters.filter(({ positional }) => positional)) {
    if (positionals.length)
      args[parameter.name] =
        parameter.type === "list"
          ? positionals.splice(0)
          : checked(parameter, positionals.shift(), placeholderOf(parameter));
    else if (!parameter.optional) throw new Failure(`missing ${placeholderOf(parameter)}`);
  }
  const missing = options.find(({ required, name }) => required && args[name] === undefined);
  if (missing) throw new Failure(`missing --${optionName(missing)}`);
  if (positionals.length) throw new Failure(`unexpected argument "${positionals[0]}"`);
  return args;
}
