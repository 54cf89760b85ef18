// The call graph's commands. Their work is loaded on demand, so that help does not pay for it.
import { Failure } from "../base/errors";
import type { Parameter } from "../base/parameters";
import { refuseIfOutside } from "../base/project";
import type { Command } from "./command";
import type { Asked } from "./graph-question";
import { limitOption } from "./scope";

const DEFAULTS = { limit: 50, maxSymbols: 200 };
const FLOW_DEPTH = 3;
const IMPACT_LIMIT = 20;
const TRACE_LIMIT = 5;

const SUBJECT: Parameter[] = [
  { name: "file", positional: true, isPath: true, help: "the file that declares the symbol" },
  { name: "symbol", positional: true, help: "name, Class.method or name@LINE" },
];
const MAX_SYMBOLS: Parameter = {
  name: "maxSymbols",
  type: "count",
  help: `the most symbols to search from, or 0 for all (default: ${DEFAULTS.maxSymbols})`,
};

function depthOption(byDefault: number): Parameter {
  return {
    name: "depth",
    type: "count",
    help: `the most steps to follow, or 0 for all (default: ${byDefault})`,
  };
}

const load = (): Promise<typeof import("./graph-question")> => import("./graph-question");

export const refs: Command<Asked> = {
  name: "refs",
  summary: "List every use of a symbol, and what implements or overrides it",
  example: "src/ledger.ts Ledger.post",
  parameters: [...SUBJECT, depthOption(1), limitOption("references", DEFAULTS.limit), MAX_SYMBOLS],
  async run(args, context) {
    const { ask, answers } = await load();
    return ask({ ...DEFAULTS, depth: 1, ...args }, context, answers.references);
  },
};

function callsCommand(name: "callers" | "callees", summary: string): Command<Asked> {
  return {
    name,
    summary,
    example: "src/ledger.ts Ledger.post --depth 2",
    parameters: [...SUBJECT, depthOption(1), limitOption(name, DEFAULTS.limit), MAX_SYMBOLS],
    async run(args, context) {
      const { ask, answers } = await load();
      return ask({ ...DEFAULTS, depth: 1, ...args }, context, (question) => answers.calls(name, question));
    },
  };
}

export const callers = callsCommand("callers", "List the functions that call a symbol");
export const callees = callsCommand("callees", "List the project's functions that a symbol calls");

export const impact: Command<Asked> = {
  name: "impact",
  summary: "List all that depends on a symbol, and the tests that reach it",
  example: "src/ledger.ts Entry",
  draws: true,
  parameters: [
    ...SUBJECT,
    depthOption(0),
    limitOption("symbols, tests and test files", IMPACT_LIMIT),
    MAX_SYMBOLS,
  ],
  async run(args, context) {
    const { ask, answers } = await load();
    return ask({ ...DEFAULTS, limit: IMPACT_LIMIT, ...args }, context, answers.impact);
  },
};

/** A symbol may hold colons, as in `Type::method` and `name@3:7`, so the first one ends the file. */
function endOf(text: string): Pick<Asked, "file" | "symbol"> {
  const [, file, symbol] = /^(.+?\.\w+):(.+)$/s.exec(text) ?? /^([^:]+):(.+)$/s.exec(text) ?? [];
  if (!file || !symbol) throw new Failure(`${text}: give each end as FILE:SYMBOL, such as src/main.ts:main`);
  return { file, symbol };
}

export const trace: Command<{
  from: string;
  to: string;
  depth?: number;
  limit?: number;
  maxSymbols?: number;
}> = {
  name: "trace",
  summary: "Find the call paths from one symbol to another, the shortest first",
  draws: true,
  example: "src/main.ts:main src/ledger.ts:Ledger.post",
  parameters: [
    { name: "from", positional: true, help: "FILE:SYMBOL" },
    { name: "to", positional: true, help: "FILE:SYMBOL" },
    depthOption(0),
    limitOption("paths", TRACE_LIMIT),
    MAX_SYMBOLS,
  ],
  async run({ from, to, ...bounds }, context) {
    const [start, goal] = [endOf(from), endOf(to)];
    for (const { file } of [start, goal]) refuseIfOutside(context.session?.roots, file, context.cwd);
    const { ask, answers } = await load();
    return ask({ ...DEFAULTS, limit: TRACE_LIMIT, ...bounds, ...start }, context, async (question, select) =>
      answers.path(question, await select(goal.file, goal.symbol)),
    );
  },
};

export const flow: Command<Asked & { param: string }> = {
  name: "flow",
  summary: "Follow a parameter's value: where it is passed on, returned or stored",
  example: "src/ledger.ts Ledger.post entry",
  parameters: [
    ...SUBJECT,
    { name: "param", positional: true, help: "the parameter's name" },
    depthOption(FLOW_DEPTH),
    limitOption("steps", DEFAULTS.limit),
  ],
  async run(args, context) {
    const { ask, answers } = await load();
    return ask({ ...DEFAULTS, depth: FLOW_DEPTH, ...args }, context, (question) =>
      answers.flow(question, args.param),
    );
  },
};
