import { spelling, withBodyFile } from "../base/parameters";
import type { Command } from "../commands/command";
import { COMMON_OPTIONS } from "./arguments";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

export function commandHelp({ name, summary, parameters, example }: Command<never>): string {
  const usage = [
    "ast-lens",
    name,
    "[options]",
    ...parameters.filter(({ positional }) => positional).map(spelling),
  ];
  const rows = [...withBodyFile(parameters), ...COMMON_OPTIONS].map((parameter): [string, string] => [
    (parameter.short ? `-${parameter.short}, ` : "") + spelling(parameter),
    parameter.help,
  ]);
  return `Usage: ${usage.join(" ")}\n\n${summary}.\n\n${table(rows)}\nExample:\n  ast-lens ${name} ${example}\n`;
}

export function programHelp(commands: { name: string; summary: string }[]): string {
  const rows = commands.map(({ name, summary }): [string, string] => [name, summary]);
  return `Usage: ast-lens COMMAND [options]\n\n${table(rows)}\nExample:\n  ast-lens outline src/ledger.ts\n\nEvery command has --help.\n`;
}
