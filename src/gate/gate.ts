// Decides whether a pending change may be written.

import type { Context } from "../base/context";
import { Inconclusive } from "../base/errors";
import { distinct, pathText, say, type Wording } from "../base/message";
import type { Workspace } from "../base/workspace";
import type { Toolchain } from "../checking/checker";
import { toolchainOf, toolchainsFor } from "../languages/registry";
import { type GateError, nearestFirst, toGateError } from "./errors";
import { type Findings, findingsOf, type GateOptions } from "./findings";
import { hasNothingToCompile } from "./text-files";
import { runUserCheck } from "./user-check";

/** Strongest first. */
const LEVELS = ["types", "syntax", "command", "text"] as const;
export type Level = (typeof LEVELS)[number];

export interface Verdict {
  accepted: boolean;
  level: Level;
  errors: GateError[];
  warnings: Wording[];
}

const PASS_CHECK = "pass --check 'CMD' with a command that fails on broken code";

/** Two checkers may read one file, as TypeScript's and Vue's do. */
export const once = (errors: GateError[]): GateError[] => [
  ...new Map(errors.map((error) => [JSON.stringify(error), error])).values(),
];

/** What was shown of one file, and whether that is code. */
function coverageOf(
  path: string,
  workspace: Workspace,
  findings: Map<Toolchain, Findings>,
): { level?: Level; isCode: boolean } {
  const toolchain =
    toolchainOf(path, workspace) ?? [...findings.keys()].find(({ inputs }) => inputs?.test(path));
  const found = toolchain && findings.get(toolchain);
  if (found) return { level: found.gaps.length ? undefined : found.level, isCode: !toolchain.isData };
  return hasNothingToCompile(path, workspace) ? { level: "text", isCode: false } : { isCode: true };
}

/** An accepted or a rejected change. Where neither can be told, it throws `Inconclusive`. */
export async function gate(context: Context, options: GateOptions): Promise<Verdict> {
  const { workspace } = context;
  const { check, returnsTo } = options;
  const results = await Promise.all(
    (await toolchainsFor(workspace)).map(
      async (toolchain) => [toolchain, await findingsOf(toolchain, context, options)] as const,
    ),
  );
  const findings = new Map(results);
  const errors = results.flatMap(([, found]) => found.errors);
  const gaps = results.flatMap(([, found]) => found.gaps);
  const warnings = results.flatMap(([, found]) => found.warnings);
  const files = workspace.changed.map((path) => ({ path, ...coverageOf(path, workspace, findings) }));

  if (errors.length) {
    const checked: Level[] = results.flatMap(([, found]) => (found.errors.length ? (found.level ?? []) : []));
    const level = LEVELS.find((candidate) => checked.includes(candidate)) ?? "text";
    return {
      accepted: false,
      level,
      errors: nearestFirst(once(errors.map(toGateError)), workspace.changed),
      warnings,
    };
  }
  if (!check && !returnsTo) {
    const [gap] = gaps;
    if (gap) throw new Inconclusive({ cause: gap.cause, remedy: say`${gap.remedy}, or ${PASS_CHECK}` });
    const unchecked = files.find(({ level }) => !level);
    const cause = say`${pathText(unchecked?.path)}: there is no checker for this kind of file`;
    if (unchecked) throw new Inconclusive({ cause, remedy: PASS_CHECK });
  }
  warnings.push(...distinct(gaps.map(({ cause }) => say`not checked: ${cause}`)));

  const [first] = workspace.changed;
  if (check && first) {
    if (options.isExecuting) {
      const problem = await runUserCheck(workspace, check);
      if (problem) errors.push({ path: first, line: 1, column: 1, code: "check-failed", message: problem });
    } else warnings.push("the check command has not run: it runs when this is executed");
  }
  const fallback: Level = check ? "command" : "text";
  const ofCode = files.filter(({ isCode }) => isCode);
  const levels = (ofCode.length ? ofCode : files).map(({ level }) =>
    level && level !== "text" ? level : fallback,
  );
  if (gaps.length) levels.push(fallback);
  const level = LEVELS.findLast((candidate) => levels.includes(candidate)) ?? "text";
  return { accepted: !errors.length, level, errors, warnings };
}
