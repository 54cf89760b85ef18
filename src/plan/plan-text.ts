// A plan as Markdown.
import { bullet, bullets, codeBlock } from "../base/markdown";
import { plural, printable } from "../base/text";
import { describeError, type GateError } from "../gate/errors";
import type { Level } from "../gate/gate";
import { testText } from "../gate/test-text";
import { diffsOf, type FileDiff } from "./diff";
import type { FromHere } from "./from-here";
import type { Plan } from "./transaction";

const MAX_DIFF_LINES = 80;
const MAX_DIFF_CHARACTERS = 6000;
const MAX_ITEMS = 20;
const SEE_ALL = "--full shows all";

const PROOFS: Record<Level, string> = {
  types: "the compiler finds no new error",
  syntax: "the language's parser finds no new error",
  command: "only your check covers some of the files",
  text: "there is nothing to compile",
};

function describeFile({ path, status, added, removed }: FileDiff, here: FromHere): string {
  return `${here.path(path)} (${status === "changed" ? "" : `${status}, `}+${added} −${removed})`;
}

/** Of a long diff, the start. */
function diffText(diffs: FileDiff[], isFull: boolean): string {
  const lines = diffs.flatMap(({ text }) => text.slice(0, -1).split("\n"));
  let size = 0;
  const firstCut = lines.findIndex((line, index) => {
    size += line.length;
    return index >= MAX_DIFF_LINES || size > MAX_DIFF_CHARACTERS;
  });
  if (isFull || firstCut < 0) return codeBlock(lines.join("\n"), "diff");
  const shown = Math.min(firstCut, MAX_DIFF_LINES / 2);
  return `${codeBlock(lines.slice(0, shown).join("\n"), "diff")}\n${plural(lines.length - shown, "more line")} (${SEE_ALL})`;
}

function errorList(errors: GateError[], limit: number, here: FromHere): string {
  const [first] = errors;
  if (first?.code === "check-failed") return codeBlock(first.message);
  return bullets(
    errors.map((error) =>
      describeError({ ...error, path: here.path(error.path) }).slice(0, limit === Infinity ? undefined : 400),
    ),
    limit,
    SEE_ALL,
  );
}

function verdictText({ verdict, workspace }: Plan, limit: number, here: FromHere): string {
  const { accepted, level, errors } = verdict;
  const isElsewhere = errors.some(({ path }) => !workspace.changed.includes(path));
  const parts = accepted
    ? [`Accepted at level ${level}: ${PROOFS[level]}.`]
    : [
        `Rejected at level ${level}: ${plural(errors.length, "new error")}. Nothing was written.`,
        errorList(errors, limit, here),
      ];
  const base = here.isRoot ? "" : " Its paths start at the project's root.";
  if (isElsewhere)
    parts.push(
      `\nWhere other files must change too, make one change of it with \`ast-lens op batch\`.${base}`,
    );
  return parts.join("\n");
}

function warningText(warnings: string[], limit: number): string[] {
  return warnings.length ? [`\nWarnings:\n${bullets(warnings, limit, SEE_ALL)}`] : [];
}

/** `command` executes the plan. The diff keeps its paths from the root, as git's does. */
export function planText(plan: Plan, command: string, isFull: boolean, here: FromHere): string {
  const limit = isFull ? Infinity : MAX_ITEMS;
  const diffs = diffsOf(plan.workspace);
  const target = here.render(plan.target);
  const warnings = warningText(plan.warnings.map(here.render), limit);
  const scope = bullets(
    diffs.map((diff) => describeFile(diff, here)),
    limit,
    SEE_ALL,
  );
  const tests = plan.tests ? [testText(plan.tests, isFull)] : [];
  if (plan.tests?.failed.length) return `It compiles, but nothing was written.\n${tests}\n`;
  if (plan.id) {
    const head = `Wrote ${plural(diffs.length, "file")}, checked at level ${plan.verdict.level}. Undo: ast-lens op undo! ${plan.id}`;
    return `${[head, scope, ...tests, ...warnings, ...(isFull ? [diffText(diffs, true)] : [])].join("\n")}\n`;
  }
  if (!diffs.length) return `${[`Nothing to change in ${printable(target)}.`, ...warnings].join("\n")}\n`;
  const sections = {
    Target: bullet(`${plan.op}: ${target}`),
    Scope: scope,
    // After an execute, the sender already knows the change.
    Diff: plan.id === null && !isFull ? `Not shown (${SEE_ALL}).` : diffText(diffs, isFull),
    Verdict: [verdictText(plan, limit, here), ...warnings].join("\n"),
    Token: plan.token ? `${plan.token}\n\n    ${command}` : "None.",
  };
  return `${Object.entries(sections)
    .map(([title, text]) => `## ${title}\n${text}`)
    .join("\n\n")}\n`;
}
