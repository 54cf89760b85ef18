import { bareSpan } from "../base/lines";
import { codeBlock } from "../base/markdown";
import { isInRoots } from "../base/project";
import type { Answer, Step } from "../navigate/context";
import type { Unit } from "../navigate/context/catalogue";
import { inline } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { locateExisting, PATH } from "./scope";

const DEFAULT_BUDGET = 2000;
const MAX_LINE_LENGTH = 200;

type Shown = (path: string) => string;

function headingOf({ unit, link }: Step, previous: Step | undefined, shown: Shown): string {
  const file = unit.path === previous?.unit.path ? "" : shown(unit.path);
  const place = `== ${file}:${bareSpan(unit)}`;
  if (link?.kind === "value") return place;
  const handoff = link?.kind === "call" ? "" : ` (${link?.kind})`;
  return `${place} ${unit.name}${link ? ` ← ${link.from.ownName}:${link.statement.startLine}${handoff}` : ""}`;
}

function textOf({ steps, leftOut }: Answer, shown: Shown): string {
  if (!steps.length) return "No symbol has any of these words.\n";
  const lines = steps.flatMap((step, i) => [
    headingOf(step, steps[i - 1], shown),
    ...step.code.map(({ line, text, followsFold }) => {
      const cut = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
      return followsFold ? `…${line}${cut.replace(/^\S/, " $&")}` : cut;
    }),
    ...(step.endsInFold ? ["…"] : []),
  ]);
  const more = leftOut.length ? `Left out: ${leftOut.map(({ name }) => inline(name)).join(", ")}. ` : "";
  return `${codeBlock(lines.join("\n"))}\n${more}For more: ast-lens show NAME... [--focus REGEX]\n`;
}

function jsonOf({ steps, leftOut }: Answer, shown: Shown): object {
  const describe = ({ path, name, kind, startLine, endLine }: Unit): object => ({
    path: shown(path),
    name,
    kind,
    startLine,
    endLine,
  });
  const symbols = steps.map(({ unit, link, code }) => ({
    ...describe(unit),
    from: link && {
      path: shown(link.from.path),
      name: link.from.name,
      line: link.statement.startLine,
      by: link.kind,
    },
    lines: code.map(({ line, text }) => ({ line, text })),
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
