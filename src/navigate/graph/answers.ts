// Each question's answer, as JSON and as lines of text.

import { plural } from "../../base/text";
import { inline } from "../../outline/sanitise";
import type { Diagram } from "../mermaid";
import { impactDiagram, traceDiagram } from "./diagrams";
import { flowOf } from "./flow";
import type { Edge, Graph, Reference } from "./graph";
import { impactOf } from "./impact";
import type { Definition } from "./source";
import {
  byFile,
  calleeRow,
  callerRow,
  detourLines,
  flowLines,
  implementationRow,
  indent,
  nameOf,
  pathLines,
  qualifiedName,
  referenceLines,
  treeLines,
} from "./text";
import { type Call, trace } from "./trace";
import { type Bounds, type Step, walk } from "./walk";

export interface Question extends Bounds {
  graph: Graph;
  subject: Definition;
  limit: number;
  shown(path: string): string;
}

export interface Answer {
  json: Record<string, unknown>;
  lines: string[];
  /** With notes on what it lacks. */
  diagram?: Diagram & { notes: string[] };
}

function cut<T>(
  all: T[],
  limit: number,
  what = "more",
  command = "",
): { kept: T[]; omitted: number; rest: string[] } {
  const kept = all.slice(0, limit);
  const omitted = all.length - kept.length;
  return { kept, omitted, rest: omitted ? [`… ${omitted} ${what}; ${command}--limit 0 lists all.`] : [] };
}

function symbolJson({ path, name, startLine, endLine }: Definition, { shown }: Question): object {
  return { path: shown(path), name, startLine, endLine };
}

function stepJson({ to, lines, depth, from }: Step, question: Question): object {
  return { ...symbolJson(to, question), lines, depth, via: from?.to.name };
}

function boundNote(
  stoppedAt: keyof Bounds | undefined,
  { depth, maxSymbols }: Bounds,
  search = "search",
): string[] {
  const bound = stoppedAt === "depth" ? `--depth ${depth}` : `--max-symbols ${maxSymbols}`;
  return stoppedAt ? [`The ${search} stopped at ${bound}; raise it to look further.`] : [];
}

/** The JSON fields and the lines that list implementations. */
function implementationsPart(
  all: Definition[],
  question: Question,
): Answer & { kept: Definition[]; rest: string[] } {
  const { kept, omitted, rest } = cut(all, question.limit, "more implementations");
  const implementations = kept.map((each) => ({ ...symbolJson(each, question), name: qualifiedName(each) }));
  const rows = byFile(kept.map(implementationRow), question.shown);
  return {
    json: { implementations, omittedImplementations: omitted },
    lines: kept.length ? ["Implementations:", ...indent(rows), ...rest] : [],
    kept,
    rest,
  };
}

/** Beyond depth 1 come the references to the symbols that hold one. */
export async function references(question: Question): Promise<Answer> {
  const { graph, subject, depth, limit, shown } = question;
  const asked: Definition[] = [];
  const dependents = (symbol: Definition): Promise<Edge[]> => {
    asked.push(symbol);
    return graph.dependents(symbol);
  };
  const walked = await walk(subject, dependents, question);
  const stoppedAt = walked.stoppedAt === "depth" ? undefined : walked.stoppedAt;
  const all: (Reference & { of: Definition })[] = [];
  for (const of of asked) for (const found of await graph.references(of)) all.push({ ...found, of });
  const { kept, omitted, rest } = cut(all, limit);
  const depths = new Map(walked.steps.map((step) => [step.to, step.depth + 1])).set(subject, 1);
  const listed = kept.map(({ of, ...found }) => ({
    ...found,
    path: shown(found.path),
    in: found.in.name,
    ...(depth > 1 && { depth: depths.get(of), via: of === subject ? undefined : of.name }),
  }));
  const below = (symbol: Definition): string[] => [
    ...referenceLines(
      kept.filter(({ of }) => of === symbol),
      shown,
    ),
    ...walked.steps
      .filter(
        ({ to, from }) =>
          (from?.to ?? subject) === symbol && to !== subject && kept.some(({ of }) => of === to),
      )
      .flatMap(({ to }) => [`References to ${nameOf(to)}:`, ...indent(below(to))]),
  ];
  const heirs = implementationsPart(await graph.implementations(subject), question);
  return {
    json: { references: listed, omitted, ...heirs.json, stoppedAt },
    lines: [
      ...(all.length ? [...below(subject), ...rest] : [`No references to ${nameOf(subject)}.`]),
      ...heirs.lines,
      ...boundNote(stoppedAt, question),
    ],
  };
}

export async function calls(direction: "callers" | "callees", question: Question): Promise<Answer> {
  const { graph, subject, limit, shown } = question;
  const walked = await walk(subject, (symbol) => graph[direction](symbol), question);
  // Here the depth is what was asked for, and no bound.
  const stoppedAt = walked.stoppedAt === "depth" ? undefined : walked.stoppedAt;
  const { kept, omitted, rest } = cut(walked.steps, limit, "more", `${direction} `);
  const isUp = direction === "callers";
  const uses = isUp ? (await graph.references(subject)).filter(({ role }) => role === "use").length : 0;
  const none = isUp ? `No calls of ${nameOf(subject)}.` : `${nameOf(subject)} calls nothing in this project.`;
  return {
    json: { [direction]: kept.map((step) => stepJson(step, question)), omitted, stoppedAt },
    lines: [
      ...(kept.length ? treeLines(kept, isUp ? callerRow : calleeRow, shown) : [none]),
      ...rest,
      ...boundNote(stoppedAt, question),
      ...(uses ? [`${plural(uses, "use")} without a call; see refs.`] : []),
    ],
  };
}

export async function impact(question: Question): Promise<Answer> {
  const { graph, subject, limit, shown } = question;
  const { implementations, dependents, tests, stoppedAt } = await impactOf(graph, subject, question);
  const heirs = implementationsPart(implementations, question);
  const code = cut(dependents, limit);
  const cases = cut(
    tests.flatMap((file) => file.tests).sort((a, b) => a.depth - b.depth),
    limit,
    "more tests",
  );
  const files = cut(tests, limit, "more test files");
  const isKept = new Set(cases.kept);
  const listed = files.kept.map(({ path, tests: all }) => ({
    path,
    count: all.length,
    tests: all.filter((step) => isKept.has(step)).sort((a, b) => a.to.start - b.to.start),
  }));
  const section = (title: string, steps: Step[]): string[] =>
    steps.length ? [title, ...indent(byFile(steps.map(callerRow), shown))] : [];
  const testLines = listed.flatMap(({ path, count, tests: own }) =>
    own.length
      ? byFile(
          own.map(({ to }) => ({ path, text: `:${to.startLine} ${nameOf(to)}` })),
          shown,
        )
      : inline(shown(path)) + (count ? ` (${plural(count, "test")})` : ""),
  );
  return {
    json: {
      dependents: code.kept.map((step) => stepJson(step, question)),
      tests: listed.map(({ path, tests: own }) => ({
        path: shown(path),
        names: own.map(({ to }) => to.name),
      })),
      omitted: code.omitted,
      omittedTests: cases.omitted,
      omittedTestFiles: files.omitted,
      ...heirs.json,
      stoppedAt,
    },
    lines: [
      ...heirs.lines,
      ...(dependents.length ? [] : [`No code outside tests uses ${nameOf(subject)}.`]),
      ...section(
        "Direct:",
        code.kept.filter(({ depth }) => depth === 1),
      ),
      ...section(
        "Indirect:",
        code.kept.filter(({ depth }) => depth > 1),
      ),
      ...code.rest,
      ...(tests.length ? ["Tests:", ...indent(testLines)] : ["No test was found that reaches it by name."]),
      ...cases.rest,
      ...files.rest,
      ...boundNote(stoppedAt, question),
    ],
    diagram: {
      ...impactDiagram(subject, heirs.kept, [...code.kept, ...cases.kept], shown),
      notes: [...heirs.rest, ...code.rest, ...cases.rest, ...boundNote(stoppedAt, question)],
    },
  };
}

function hopsJson(calls: Call[], question: Question): object[] {
  const symbols = [...calls.slice(0, 1).map(({ from }) => from), ...calls.map(({ to }) => to)];
  return symbols.map((symbol, at) => ({
    ...symbolJson(symbol, question),
    lines: calls[at]?.lines ?? [],
    through: calls[at - 1]?.through?.name,
  }));
}

export async function path(question: Question, goal: Definition): Promise<Answer> {
  const { graph, subject, limit, shown } = question;
  const { paths, stoppedAt } = await trace(graph, subject, goal, question);
  const { kept, omitted, rest } = cut(paths, limit, "more paths");
  const [shortest, ...others] = kept;
  const ends = `from ${nameOf(subject)} to ${nameOf(goal)}`;
  const notes =
    shortest || stoppedAt
      ? [...rest, ...boundNote(stoppedAt, question, shortest && "search for more paths")]
      : [`No call path ${ends}. A function that is passed as a value is not followed; impact does that.`];
  return {
    json: {
      to: goal.name,
      path: hopsJson(shortest ?? [], question),
      alternatives: others.map((calls) => hopsJson(calls, question)),
      omitted,
      [shortest ? "alternativesStoppedAt" : "stoppedAt"]: stoppedAt,
    },
    lines: [
      ...(shortest ? pathLines(shortest, shown) : []),
      ...(others.length ? ["Other paths:", ...indent(detourLines(kept, shown))] : []),
      ...notes,
    ],
    diagram: { ...traceDiagram([subject, goal], kept, shown), notes },
  };
}

export async function flow(
  { graph, subject, depth, limit, shown }: Question,
  parameter: string,
): Promise<Answer> {
  const moves = await flowOf(graph, subject, parameter, depth);
  const { kept, omitted, rest } = cut(moves, limit);
  const stoppedAt = moves.some(({ unfollowed }) => unfollowed === "depth") ? "depth" : undefined;
  const listed = kept.map(({ from: _from, ...move }) => ({
    ...move,
    path: shown(move.path),
    in: move.in.name,
  }));
  return {
    json: { parameter, flows: listed, omitted, stoppedAt },
    lines: moves.length
      ? [...flowLines(kept, shown), ...rest, ...boundNote(stoppedAt, { depth, maxSymbols: 0 })]
      : [`${nameOf(subject)} does not pass on, return or store ${inline(parameter)} itself.`],
  };
}
