// What the call graph's commands share: from a file and a selector to a printed answer.
import { statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors";
import { settingsFor } from "../base/settings";
import { printable } from "../base/text";
import { Workspace } from "../base/workspace";
import * as answers from "../navigate/graph/answers";
import { Graph } from "../navigate/graph/graph";
import type { Definition } from "../navigate/graph/source";
import { indent } from "../navigate/graph/text";
import { type Diagram, mermaid } from "../navigate/mermaid";
import { flag } from "../outline/sanitise";
import { type Context, jsonResult, type Result } from "./command";
import { locateExisting } from "./scope";
import { withSession } from "./session";

export { answers };

export interface Asked {
  file: string;
  symbol: string;
  /** For each of these, 0 is no bound. */
  depth?: number;
  limit?: number;
  maxSymbols?: number;
}

type Select = (file: string, symbol: string) => Promise<Definition>;

const SHOWN_CALLS = 20;

async function withGraph<T>(
  file: string,
  context: Context,
  work: (
    tools: Pick<answers.Question, "graph" | "shown">,
    select: Select,
    print: (lines: string[]) => string,
    draw: (diagram: Diagram) => string,
  ) => Promise<T>,
): Promise<T> {
  const { root, shown } = locateExisting(file, context.cwd);
  const { sanitise } = await settingsFor(root);
  return withSession(context, (session) => {
    const graph = new Graph({ workspace: Workspace.open(root, session.roots), session });
    const select: Select = (path, symbol) => {
      const { root: own, inside } = locateExisting(path, context.cwd);
      if (own !== root)
        throw new Failure(`${path} is in another project than ${file}; name two files of one`);
      if (!statSync(join(root, inside)).isFile())
        throw new Failure(`${path} is not a file; name the file that declares ${symbol}`);
      return graph.sources.select(inside, symbol, path);
    };
    const print = (lines: string[]): string =>
      [...lines, ...graph.notes.map(printable)]
        .map((line) => `${line.replace(/\S.*/s, (text) => flag(text, sanitise))}\n`)
        .join("");
    return work({ graph, shown }, select, print, (diagram) => mermaid(diagram, sanitise));
  });
}

export function ask(
  { file, symbol, depth, limit, maxSymbols }: Asked,
  context: Context,
  answer: (question: answers.Question, select: Select) => Promise<answers.Answer>,
): Promise<Result> {
  return withGraph(file, context, async (tools, select, print, draw) => {
    const subject = await select(file, symbol);
    const bounds = { depth: depth || Infinity, limit: limit || Infinity, maxSymbols: maxSymbols || Infinity };
    const { json, lines, diagram } = await answer({ ...tools, ...bounds, subject }, select);
    if (context.format === "mermaid" && diagram)
      return { output: draw(diagram), messages: print(diagram.notes).split("\n").slice(0, -1) };
    if (context.format !== "json") return { output: print(lines) };
    const { isExact: exact, notes } = tools.graph;
    return { ...jsonResult({ symbol: subject.name, exact, ...json }), messages: notes.map(printable) };
  });
}

/** For `show --calls`: the callers and callees of each symbol, as JSON fields and as text. */
export function callsOf(
  file: string,
  symbols: string[],
  context: Context,
): Promise<{ json: object; text: string }[]> {
  return withGraph(file, context, async (tools, select, print) => {
    const results = [];
    for (const symbol of symbols) {
      const question = {
        ...tools,
        subject: await select(file, symbol),
        depth: 1,
        limit: SHOWN_CALLS,
        maxSymbols: 1,
      };
      const up = await answers.calls("callers", question);
      const down = await answers.calls("callees", question);
      const omitted = Number(up.json.omitted) + Number(down.json.omitted);
      results.push({
        json: { exact: tools.graph.isExact, ...up.json, ...down.json, omitted },
        text: print(["Callers:", ...indent(up.lines), "Callees:", ...indent(down.lines)]),
      });
    }
    return results;
  });
}
