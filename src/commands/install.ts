import { resolve } from "node:path";
import { Failure } from "../base/errors";
import { TURN_CHECKS, type TurnCheck } from "../base/hook-modes";
import type { Parameter } from "../base/parameters";
import { type AgentInstaller, type AgentRequest, agentInstallers, uninstallAgent } from "../install/agents";
import { chooseClients } from "../install/choose-clients";
import { chooseTurnCheck } from "../install/choose-turn-check";
import { type CityRequest, installInCity, uninstallFromCity } from "../install/gas-city";
import { applySetup, type Setup, setupText } from "../install/setup";
import { clearCache, clearState } from "../install/storage";
import { type Command, type Context, jsonResult, type Result } from "./command";

interface Where {
  rig?: string;
  town?: boolean;
  city?: string;
  agent?: string;
  user?: boolean;
  mode?: "replace" | "prepend";
  compressOutput?: boolean;
  turnCheck?: TurnCheck;
  sandboxWrites?: boolean;
  dryRun?: boolean;
  noReload?: boolean;
  purge?: boolean;
}

const WHERE: Parameter[] = [
  { name: "rig", placeholder: "NAME", help: "one rig of a Gas City" },
  { name: "town", type: "flag", help: "every agent of a Gas City" },
  {
    name: "city",
    placeholder: "PATH",
    help: "the city (default: the one around the working directory or the pack)",
  },
  { name: "noReload", type: "flag", help: "do not tell a running city to reload" },
  { name: "agent", choices: Object.keys(agentInstallers), help: "a coding client, in this project" },
  { name: "user", type: "flag", help: "with --agent: for all your projects" },
  { name: "dryRun", type: "flag", help: "show the changes as a diff, and make none" },
];

const agentRequest = (
  { user, mode, compressOutput, turnCheck, sandboxWrites }: Where,
  cwd: string,
): AgentRequest => ({
  cwd,
  isForUser: user === true,
  mode: mode ?? "replace",
  compressOutput,
  turnCheck,
  sandboxWrites,
});

const SANDBOX_QUESTION =
  "Let ops and run write their lock, undo history and logs from within Codex's sandbox? (y/N) ";

async function agentSetup(name: string, request: AgentRequest, ask: Context["ask"]): Promise<Setup> {
  const sandboxWrites =
    name === "codex" && (request.sandboxWrites ?? /^y/i.test((await ask?.(SANDBOX_QUESTION)) ?? ""));
  const installer = agentInstallers[name] as AgentInstaller;
  // One answer serves all the clients that share this request.
  if (installer.probe && !installer.lacksEndOfTurn) request.turnCheck ??= await chooseTurnCheck(request, ask);
  return installer.install({ ...request, sandboxWrites });
}

/** One setup for them all, so that one bad config changes nothing. */
async function chosenSetup(args: Where, { cwd, ask }: Context): Promise<Setup> {
  const request = agentRequest(args, cwd);
  const setups: Setup[] = [];
  for (const name of await chooseClients(request.isForUser, ask))
    setups.push(await agentSetup(name, request, ask));
  return {
    edits: setups.flatMap(({ edits }) => edits),
    links: setups.flatMap(({ links }) => links),
    notes: setups.flatMap(({ notes }) => notes),
    finish: async () => (await Promise.all(setups.map(({ finish }) => finish?.() ?? []))).flat(),
  };
}

function requestOf(args: Where, cwd: string): { agent: AgentRequest; name: string } | { city: CityRequest } {
  const { rig, town, agent, city, user, mode, noReload } = args;
  if ([rig !== undefined, town, agent].filter(Boolean).length !== 1)
    throw new Failure("say where, with one of --agent NAME, --rig NAME and --town");
  if (agent ? city !== undefined : user || mode)
    throw new Failure(agent ? "--city goes with --rig or --town" : "--user and --mode go with --agent");
  if (!agent && args.compressOutput) throw new Failure("--compress-output goes with --agent");
  if (!agent && args.turnCheck) throw new Failure("--turn-check goes with --agent");
  if (agent !== "codex" && args.sandboxWrites) throw new Failure("--sandbox-writes goes with --agent codex");
  if (agent) return { name: agent, agent: agentRequest(args, cwd) };
  return {
    city: { rig, city: city === undefined ? undefined : resolve(cwd, city), cwd, reload: !noReload },
  };
}

async function carryOut(
  setup: Setup,
  { dryRun = false, purge }: Where,
  { format }: Context,
): Promise<Result> {
  const report = await applySetup(setup, dryRun);
  if (purge) {
    if (!dryRun) for (const clear of [clearCache, clearState]) clear();
    report.notes = report.notes.filter((note) => !note.includes(" is backed up as "));
    report.notes.push(
      `${dryRun ? "would delete" : "deleted"} the cache, the hook's log, the backups and the undo history`,
    );
  }
  return format === "json" ? jsonResult(report) : { output: setupText(report, dryRun) };
}

export const install: Command<Where> = {
  name: "install",
  summary: "Add the hook and the skills to a coding client, a rig or a town; with no flags, it asks",
  example: "--agent claude --dry-run",
  parameters: [
    ...WHERE,
    {
      name: "mode",
      choices: ["replace", "prepend"],
      help: "with --agent: how the hook delivers an outline (default: replace)",
    },
    {
      name: "compressOutput",
      type: "flag",
      help: "with --agent: also shorten the results of its shell commands, as run does",
    },
    {
      name: "turnCheck",
      choices: TURN_CHECKS,
      help: "with --agent: the checkers that judge each turn's edits (default: safe, which run no project code)",
    },
    {
      name: "sandboxWrites",
      type: "flag",
      help: "with --agent codex: let ops and run write their few folders from within its sandbox",
    },
  ],
  async run(args, context) {
    if ((args.agent ?? args.rig ?? args.town ?? args.city) === undefined)
      return carryOut(await chosenSetup(args, context), args, context);
    const request = requestOf(args, context.cwd);
    const setup =
      "city" in request ? installInCity(request.city) : agentSetup(request.name, request.agent, context.ask);
    return carryOut(await setup, args, context);
  },
};

export const uninstall: Command<Where> = {
  name: "uninstall",
  summary: "Take out what install added",
  example: "--agent claude",
  parameters: [
    ...WHERE,
    {
      name: "purge",
      type: "flag",
      help: "also delete the cache, the hook's log, the backups and the undo history",
    },
  ],
  async run(args, context) {
    const request = requestOf(args, context.cwd);
    const setup =
      "city" in request ? uninstallFromCity(request.city) : uninstallAgent(request.name, request.agent);
    return carryOut((await setup) as Setup, args, context);
  },
};
