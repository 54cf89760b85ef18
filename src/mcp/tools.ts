// The tools, made from the command table. Their definitions are sent in every conversation, so related
// commands share a tool, and each is described by little more than its parameters' names.

import type { Tool } from "@modelcontextprotocol/server";
import { isRequired, type Parameter } from "../base/parameters";
import type { Command, Group } from "../commands/command";
import { commands } from "../commands/registry";
import { ops } from "../ops/registry";
import { UNSURE_PARAMETERS } from "../refactor/unsure";

export interface Offer {
  name: string;
  /** By default, the summary of the only command. */
  description?: string;
  /** Unset for the ops. */
  commands?: string[];
  writes?: boolean;
}

export const OFFERS: Offer[] = [
  { name: "context", commands: ["context"] },
  { name: "outline", commands: ["outline"] },
  { name: "show", commands: ["show"] },
  {
    name: "find",
    description: "Find code: search ranks symbols by words, match takes an ast-grep pattern.",
    commands: ["search", "grep", "files", "match"],
  },
  {
    name: "graph",
    description: "Uses and calls of a symbol, from the compiler. trace's ends are FILE:SYMBOL.",
    commands: ["refs", "callers", "callees", "impact", "trace", "flow"],
  },
  {
    name: "report",
    description: "Code health, the declarations changed since a git revision, or compile errors.",
    commands: ["inspect", "diff", "check"],
  },
  {
    name: "plan",
    description:
      "Preview an edit and check it with the compiler; writes nothing. A symbol is name, Class.method or name@LINE.",
  },
  {
    name: "execute",
    description:
      "Make an edit, with plan's op and args. Writes all or nothing, and only if it compiles. The token is optional.",
    writes: true,
  },
];

/** The commands' hints are worded for the command line. */
export const INSTRUCTIONS: string =
  "Hints in results use CLI spelling: `--max-symbols 9` is the argument maxSymbols: 9, `--full` is full: true, " +
  "`ast-lens op X` is plan with op X, and `op X!` is execute. Only the user can set --check, as AST_LENS_CHECK. " +
  "Paths start at cwd (default: the project), but at the repository's root in a batch or patch.";

/** A shell command, or a bead, is for the user to ask for. */
const WITHHELD = ["check", "bead", "token", "now"];
const TYPES: Record<string, object> = {
  count: { type: "integer" },
  flag: { type: "boolean" },
  list: { type: "array", items: { type: "string" } },
};

export function offered(parameters: Parameter[]): Parameter[] {
  return parameters.filter(({ name }) => !WITHHELD.includes(name));
}

export async function commandNamed<T extends Command<never> | Group = Command<never>>(
  name: string,
): Promise<T> {
  return (await commands[name]?.()) as T;
}

export function signatureOf(name: string, parameters: Parameter[]): string {
  const names = offered(parameters).map(
    (one) => one.name + (one.type === "list" ? "[]" : "") + (isRequired(one) ? "" : "?"),
  );
  return `${name}(${names.join(",")})`;
}

async function describe(offer: Offer): Promise<Pick<Tool, "description" | "inputSchema">> {
  const members = await Promise.all(offer.commands?.map((name) => commandNamed(name)) ?? []);
  const [only] = members;
  if (only && members.length === 1) {
    const parameters = offered(only.parameters);
    const properties = parameters.map(({ name, type = "text", help }) => [
      name,
      { ...(TYPES[type] ?? { type: "string" }), description: help },
    ]);
    const required = parameters.filter(isRequired).map(({ name }) => name);
    return {
      description: only.summary,
      inputSchema: { type: "object", properties: Object.fromEntries(properties), required },
    };
  }
  const key = only ? "command" : "op";
  // A refusal names the arguments that settle unsure uses, so they need no room in every conversation.
  const signatures = (only ? members : ops).map(({ name, parameters }) =>
    signatureOf(
      name,
      parameters.filter((one) => !UNSURE_PARAMETERS.includes(one)),
    ),
  );
  if (!only)
    signatures.push(
      "batch(body: JSON list of {op,args}) undo(id) history() list(). Any edit also takes test? full? noFormat?",
    );
  const properties = {
    [key]: { type: "string", ...(only && { enum: offer.commands }) },
    args: { type: "object" },
    cwd: { type: "string" },
    ...(offer.writes && { token: { type: "string" } }),
  };
  return {
    description: offer.writes ? offer.description : `${offer.description} ${signatures.join(" ")}`,
    inputSchema: { type: "object", properties, required: [key] },
  };
}

export function listTools(): Promise<Tool[]> {
  return Promise.all(
    OFFERS.map(async (offer) => ({
      name: offer.name,
      ...(await describe(offer)),
      annotations: { readOnlyHint: !offer.writes, openWorldHint: false },
    })),
  );
}
