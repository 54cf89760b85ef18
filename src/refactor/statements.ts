// The whole statements that a span of lines holds, in a parsed file.

import { Failure, Refusal } from "../base/errors";
import { formatSpan, type LineSpan } from "../base/lines";
import { pathText, say } from "../base/message";
import type { Layout } from "../syntax/layout";
import { rangeOf } from "../syntax/nodes";
import type { Node } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";
import { itemsOf } from "./site";

const BLOCKS = ["program", "statement_block", "switch_case", "switch_default", "module", "block"];
const STATEMENT = /_(statement|declaration|definition|signature)$|^statement_block$/;

export function statementsAt(file: ParsedFile, layout: Layout, span: LineSpan, path: string): Node[] {
  const { lines } = file;
  if (span.startLine < 1 || span.startLine > span.endLine || span.endLine > lines.count)
    throw new Failure(say`${pathText(path)} has lines 1-${lines.count}; give START-END within them`);
  const start = layout.codeAfter(lines.startOf(span.startLine));
  const end = layout.codeBefore(lines.startOf(span.endLine + 1));
  const top = file.nodes.find((node) => node.endIndex > start);
  for (let node = top?.descendantForIndex(start); node?.startIndex === start; node = node.parent) {
    if (!node.parent || !BLOCKS.includes(node.parent.type) || !STATEMENT.test(node.type)) continue;
    const run = itemsOf(node.parent, file).filter(
      ({ startIndex }) => startIndex >= start && startIndex < end,
    );
    const last = run.at(-1);
    if (last && layout.codeBefore(layout.stretchOf(rangeOf(last)).code.end) === end) return run;
    if (last && layout.codeBefore(last.endIndex) === end) return run;
  }
  throw new Refusal(
    say`${pathText(path)} ${formatSpan(span)} is not whole statements of one block; change the range`,
  );
}

/** Without the docstring, the directives and a `super()` call, which mean something only in first place. */
export function afterPrologue(statements: Node[], file: ParsedFile): Node[] {
  const parent = statements[0]?.parent;
  const isPrologue = ({ type, namedChildren: [value] }: Node): boolean =>
    type === "hash_bang_line" ||
    (type === "expression_statement" &&
      (/string$/.test(value?.type ?? "") || value?.childForFieldName("function")?.type === "super") &&
      value?.type !== "template_string");
  const first = parent && itemsOf(parent, file).find((statement) => !isPrologue(statement));
  return first ? statements.filter(({ startIndex }) => startIndex >= first.startIndex) : [];
}

/** Refuses statements of the given types, which cannot stand in a block. */
export function refuseIfTopLevelOnly(statements: Node[], types: string[]): void {
  const fixed = statements.find(({ type }) => types.includes(type));
  if (fixed)
    throw new Refusal(
      `the statement at L${fixed.startPosition.row + 1} must stay at the top level; change the range`,
    );
}

export interface TryBlockRules {
  /** The node types whose body can be wrapped. */
  functions: string[];
  opening: string;
  /** The handler where none is given. */
  rethrow: string;
  /** The lines that end the block and run `handler`, which is indented already. */
  closing(handler: string, indent: string, bindsError: boolean): string;
  /** Refuses statements whose meaning the block would change. */
  refuse(statements: Node[], file: ParsedFile, bindsError: boolean): void;
}
