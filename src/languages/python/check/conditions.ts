// basedpyright skips code for other versions and platforms, and code that hides from type checkers.
// This finds those of such lines that a change bears on.
import type * as Lsp from "vscode-languageserver-protocol";
import type { Range } from "../../../base/lines";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { ancestorsOf, codeIn, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import type { Environment } from "../project/environment";
import { tableAt } from "../project/settings-files";
import { UNREACHABLE } from "../server/reports";
import { changedLines, overlaps, touchedNames } from "./changes";
import { wordsOf } from "./spelling";

const PLATFORM = /\bsys\.platform\b|\bos\.name\b/;

export interface InactiveLine {
  path: string;
  line: number;
  /** Otherwise it only spells a name that has changed. */
  isChanged: boolean;
  /** The versions that may take it in, the likeliest first. */
  minors: number[];
  isHidden: boolean;
}

/** The conditions of the `if` statements around the node, and of those before it that may leave the block. */
function conditionsOf(node: Node): string {
  const tests = (statement: Node): Node[] =>
    statement.type === "assert_statement"
      ? [statement]
      : statement.type === "if_statement"
        ? [statement, ...codeIn(statement)].flatMap((clause) => clause.childForFieldName("condition") ?? [])
        : [];
  const around = [node, ...ancestorsOf(node)];
  const before = around.find(({ parent }) => parent?.type === "block" || parent?.type === "module");
  return [
    ...around,
    ...codeIn(before?.parent)
      .filter(({ endIndex }) => endIndex <= node.startIndex)
      .slice(-1),
  ]
    .flatMap(tests)
    .map(({ text }) => text)
    .join("\n");
}

/** The blocks that run only when `TYPE_CHECKING` is false. */
function hiddenBlocks(root: Node): Node[] {
  return root.descendantsOfType("if_statement").flatMap((statement) => {
    const [isAbout, isNegated] =
      /^(not\s+)?(\w+\.)?TYPE_CHECKING$/.exec(statement.childForFieldName("condition")?.text ?? "") ?? [];
    return isAbout ? statement.childrenForFieldName(isNegated ? "consequence" : "alternative") : [];
  });
}

/** Empty if no other setting could make a difference. */
function minorsFor(conditions: string, { minor, config }: Environment): number[] {
  const limits = conditions.includes("version_info") ? conditions.matchAll(/\(\s*3\s*,\s*(\d+)/g) : [];
  const others = Array.from(limits, ([, limit]) => Number(limit)).flatMap((limit) =>
    minor < limit ? [limit, limit + 1] : [limit - 1, limit + 1, limit],
  );
  const constants = Object.keys(tableAt(config, "defineConstant") ?? {});
  const isPinned =
    ((config.pythonPlatform ?? "All") !== "All" && PLATFORM.test(conditions)) ||
    wordsOf(conditions).some((word) => constants.includes(word));
  const minors = [...new Set([...(isPinned ? [minor] : []), ...others.filter((other) => other !== minor)])];
  // A test for Python 2 or 4 has no version that takes it in, and the attempt shows that.
  return minors.length || !conditions.includes("version_info") ? minors : [minor];
}

/** The lines of a file that were not checked, and that have changed or spell a name that has. */
export async function inactiveLines(
  workspace: Workspace,
  environment: Environment,
  path: string,
  report: Lsp.Diagnostic[],
): Promise<InactiveLine[]> {
  const lines = linesOf(workspace, path);
  const unreachable = report.filter(({ code }) => code === UNREACHABLE);
  const changed = changedLines(workspace, path);
  if (
    !unreachable.length &&
    !(changed.length && /TYPE_CHECKING|version_info|sys\.platform|os\.name/.test(lines.text))
  )
    return [];
  const blocks = await withParser("python", (parse) => {
    const root = parse(lines.text);
    const block = (range: Range, minors: number[], isHidden: boolean = false) => ({
      ...range,
      minors,
      isHidden,
    });
    const expressions = root
      .descendantsOfType(["conditional_expression", "boolean_operator"])
      .filter((node) => overlaps(changed, rangeOf(node)) && node.descendantsOfType("call").length);
    return [
      ...hiddenBlocks(root).map((node) => block(rangeOf(node), [environment.minor], true)),
      ...unreachable.map(({ range: { start, end } }) => {
        const range = {
          start: lines.offsetOf(start.line + 1, start.character + 1),
          end: lines.offsetOf(end.line + 1, end.character + 1),
        };
        return block(
          range,
          minorsFor(conditionsOf(root.descendantForIndex(range.start) as Node), environment),
        );
      }),
      ...expressions.map((node) => block(rangeOf(node), minorsFor(node.text, environment).slice(0, 1))),
    ].filter(({ minors }) => minors.length);
  });
  const names = blocks.length ? await touchedNames(workspace) : new Set();
  return blocks.flatMap(({ start, end, minors, isHidden }) => {
    const [first, last] = [lines.lineAt(start), lines.lineAt(end - 1)];
    return Array.from({ length: last - first + 1 }, (_, i) => first + i).flatMap((line) => {
      const words = wordsOf(lines.slice(line).replace(/^\s*#.*/, ""));
      const isChanged =
        words.length > 0 && overlaps(changed, { start: lines.startOf(line), end: lines.startOf(line + 1) });
      return isChanged || words.some((word) => names.has(word))
        ? { path, line, isChanged, minors, isHidden }
        : [];
    });
  });
}
