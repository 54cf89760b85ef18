import { spelling, withBodyFile } from "../base/parameters";
import type { Command } from "../commands/command";
import { commonOptions } from "./arguments";

/** Each title stands before the command that starts its group, in the registry's order. */
const GROUPS: Record<string, string> = {
  outline: "Read",
  search: "Find",
  refs: "Follow calls",
  diff: "Review",
  op: "Change",
  run: "Run commands",
  install: "Set up",
};

function table(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`);
}

export function usageOf({ name, parameters }: Command<never>, ...before: string[]): string {
  const positionals = parameters.filter(({ positional }) => positional).map(spelling);
  const required = parameters.filter(({ required }) => required).map(spelling);
  return ["ast-lens", name, ...before, ...positionals, ...required].join(" ");
}

export function commandHelp(command: Command<never>): string {
  const { name, summary, parameters, example } = command;
  const rows = [...withBodyFile(parameters), ...commonOptions(command.draws)].map(
    (parameter): [string, string] => [
      (parameter.short ? `-${parameter.short}, ` : "") + spelling(parameter),
      parameter.help,
    ],
  );
  const shown = example && `\nExample:\n  ast-lens ${name} ${example}\n`;
  return `Usage: ${usageOf(command, "[options]")}\n\n${summary}.\n\n${table(rows).join("")}${shown}`;
}

export function groupHelp(summary: string, members: Command<never>[]): string {
  const rows = table(members.map((member) => [usageOf(member), member.summary]));
  return `${summary}.\n\n${rows.join("")}\nEach has --help.\n`;
}

export function programHelp(commands: { name: string; summary: string }[]): string {
  const rows = table(commands.map(({ name, summary }) => [name, summary]));
  const groups = commands.map(({ name }, at) => (GROUPS[name] ? `\n${GROUPS[name]}:\n` : "") + rows[at]);
  return `Usage: ast-lens COMMAND [options]
${groups.join("")}
Examples:
  ast-lens outline src/
  ast-lens show src/ledger.ts Ledger.post
  ast-lens op rename-symbol! src/ledger.ts Ledger.post record --now

Every command has --help, and ast-lens op --help lists the ops.
`;
}
