import { bareSpan } from "../base/lines";
import { codeBlock } from "../base/markdown";
import { isInRoots } from "../base/project";
import { withLf } from "../base/text";
import type { Answer, Step } from "../navigate/context";
import { isFunction, type Unit } from "../navigate/context/catalogue";
import { inline } from "../outline/sanitise";
import type { Statement } from "../syntax/statements";
import { type Command, jsonResult } from "./command";
import { locateExisting, PATH } from "./scope";

const DEFAULT_BUDGET = 2500;

type Shown = (path: string) => string;

function depthOf({ parent }: Statement): number {
  return parent ? depthOf(parent) + 1 : 0;
}

/** A statement takes one line, and a level of nesting one space, which costs the fewest tokens. */
function linesOf({ unit, link, decorators, code, endsInFold }: Step, file: string): string[] {
  const statements = code.map(
    ({ statement, text, followsFold }) =>
      " ".repeat(depthOf(statement)) + (followsFold ? `…${statement.startLine} ` : "") + text,
  );
  const place = `== ${file}:${bareSpan(unit)}`;
  if (unit.startLine === unit.endLine && !isFunction(unit)) return [`${place} ${statements.join("")}`];
  const parameters = isFunction(unit) ? `(${unit.parameters.join(", ")})` : "";
  const handoff = link?.kind === "call" || link?.kind === "value" ? "" : ` (${link?.kind})`;
  const from = link ? ` ← ${link.from.ownName}:${link.statement.startLine}${handoff}` : "";
  return [
    [place, ...decorators, unit.name + parameters + from].join(" "),
    ...statements,
    ...(endsInFold ? ["…"] : []),
  ];
}

function textOf({ steps, leftOut }: Answer, shown: Shown): string {
  if (!steps.length) return "No symbol has any of these words.\n";
  const lines = steps.flatMap((step, i) =>
    linesOf(step, step.unit.path === steps[i - 1]?.unit.path ? "" : shown(step.unit.path)),
  );
  const names = [...new Set(leftOut.map(({ name }) => inline(name)))];
  return `${codeBlock(lines.join("\n"))}\n${names.length ? `Less likely, for show: ${names.join(" ")}\n` : ""}`;
}

function jsonOf({ steps, leftOut }: Answer, shown: Shown): object {
  const describe = ({ path, name, kind, startLine, endLine }: Unit): object => ({
    path: shown(path),
    name,
    kind,
    startLine,
    endLine,
  });
  const symbols = steps.map(({ unit, link, code, lines }) => ({
    ...describe(unit),
    from: link && {
      path: shown(link.from.path),
      name: link.from.name,
      line: link.statement.startLine,
      by: link.kind,
    },
    statements: code.map(({ statement: { startLine, endLine } }) => ({
      startLine,
      endLine,
      source: withLf(lines.slice(startLine, endLine)).trimEnd(),
    })),
  }));
  return { symbols, leftOut: leftOut.map(describe) };
}

export const context: Command<{ question: string; path?: string; budget?: number }> = {
  name: "context",
  summary: "Answer a question about the code with its call chain and the deciding lines",
  example: "'when is a request retried?'",
  parameters: [
    { name: "question", positional: true, help: "a question, or names of symbols" },
    PATH,
    { name: "budget", type: "count", help: `tokens, or 0 for no limit (default: ${DEFAULT_BUDGET})` },
  ],
  async run({ question, path = ".", budget = DEFAULT_BUDGET }, { cwd, format, session }) {
    const { root, inside, shown } = locateExisting(path, cwd);
    const { contextFor } = await import("../navigate/context");
    const answer = await contextFor(root, {
      text: question,
      inside,
      budget: budget || Infinity,
      mayQuote: (file) => isInRoots(session?.roots, file, root),
    });
    return format === "json" ? jsonResult(jsonOf(answer, shown)) : { output: textOf(answer, shown) };
  },
};
