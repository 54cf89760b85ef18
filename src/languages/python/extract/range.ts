// The statements to extract from Python, and how control enters and leaves them.

import { Refusal } from "../../../base/errors";
import type { LineSpan, Range } from "../../../base/lines";
import { afterPrologue, refuseIfTopLevelOnly, statementsAt } from "../../../refactor/statements";
import { modelledFrom } from "../../../semantics/model";
import { startsLine } from "../../../syntax/indentation";
import type { Layout } from "../../../syntax/layout";
import type { ParsedFile } from "../../../syntax/read-symbols";
import type { Syntax } from "../../../syntax/tree";
import { model, scopeAround } from "../model";
import { ownNodes } from "./accesses";

/** The range is that of the statements with their comments. */
export interface Run extends Range {
  statements: Syntax[];
  first: Syntax;
  /** The function that they run in, or the module. */
  scope: Syntax;
  /** The first `return`. */
  exit?: Syntax;
  isAsync: boolean;
}

const READS_FRAME =
  /^((locals|vars|dir)\(\)|(eval|exec)\([^,]*$|[\w.]*\b(_getframe|currentframe)\(|inspect\.stack\(|[\w.]*warn\(.*\bstacklevel\s*=)/s;

const lineOf = (node: Syntax): string => `L${node.line}`;

/** After the comments that close it. */
export const endOf = (layout: Layout, node: Syntax): number =>
  layout.stretchOf({ start: node.start, end: layout.codeBefore(node.end) }).end;

/** An `async def` does not wait where it stands, and a generator expression only for its first iterable. */
function waits(keyword: Syntax): boolean {
  const around = keyword.parent?.closest("generator_expression");
  const source = around?.children.find(({ type }) => type === "for_in_clause")?.get("right");
  const isLazy = source && (keyword.start < source.start || keyword.start >= source.end);
  return keyword.parent?.type !== "function_definition" && !isLazy;
}

function refuseIfBoundToFrame(statements: Syntax[]): void {
  const refuse = (node: Syntax | undefined, why: string): void => {
    if (node) throw new Refusal(`${node.text.split("\n")[0]} at ${lineOf(node)} ${why}; change the range`);
  };
  const start = (statements[0] as Syntax).start;
  const escapes = (jump: Syntax): boolean =>
    !jump
      .path()
      .slice(1)
      .some(
        ({ type, parent }) =>
          type === "block" && parent && parent.start >= start && /^(for|while)_/.test(parent.type),
      );
  refuse(ownNodes(statements, "yield")[0], "would make the new function a generator");
  refuse(ownNodes(statements, "break_statement continue_statement").find(escapes), "leaves the range");
  refuse(ownNodes(statements, "wildcard_import")[0]?.parent ?? undefined, "must stay at the top level");
  refuse(
    ownNodes(statements, "call").find(({ text }) => READS_FRAME.test(text)),
    "depends on the function that it runs in",
  );
}

/** Whether the function ends when this statement does. */
function isTail(node: Syntax): boolean {
  const block = node.parent as Syntax;
  const owner = block.parent as Syntax;
  if (block.children.at(-1) !== node) return false;
  const statement = /^el(if|se)_clause$/.test(owner.type) ? (owner.parent as Syntax) : owner;
  return owner.type === "function_definition" || (/^(if|with)_/.test(statement.type) && isTail(statement));
}

/** `completes`: some path reaches the end of the range. */
export function refuseIfReturnIsLost({ statements, scope, exit }: Run, completes: boolean): void {
  if (!exit) return;
  if (completes && !isTail(statements.at(-1) as Syntax))
    throw new Refusal(
      `only some paths of the range return (${lineOf(exit)}); extend it to the end of the function`,
    );
  const isAsyncGenerator = scope.parts[0]?.type === "async" && ownNodes(scope.children, "yield").length > 0;
  if (isAsyncGenerator)
    throw new Refusal(`the return at ${lineOf(exit)} ends an async generator; change the range`);
}

export function runAt(file: ParsedFile, layout: Layout, span: LineSpan, path: string): Run {
  const given = statementsAt(file, layout, span, path);
  refuseIfTopLevelOnly(given, ["future_import_statement"]);
  const opensScope = /^module$|_definition$/.test((given[0]?.parent?.parent ?? given[0]?.parent)?.type ?? "");
  const { root } = modelledFrom(file, path, model);
  const statements = given
    .filter((one) => !opensScope || one.firstChild?.type !== "string" || afterPrologue([one], file).length)
    .map(
      ({ startIndex }) =>
        root
          .at(startIndex)
          .path()
          .find((node) => node.standsIn("block module")) as Syntax,
    );
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) throw new Refusal("the range holds only a docstring; choose statements");
  refuseIfBoundToFrame(statements);
  const scope = scopeAround(first);
  if (scope.type === "class_definition")
    throw new Refusal("the range defines members of a class; choose statements of a function");
  if (!startsLine(layout.text, first.start))
    throw new Refusal(`${lineOf(first)} holds several statements; put them on their own lines`);
  const comment = layout.docOf(first.start).find(({ start }) => start >= file.lines.startOf(span.startLine));
  return {
    statements,
    first,
    scope,
    start: comment?.start ?? first.start,
    end: endOf(layout, last),
    exit: ownNodes(statements, "return_statement")[0],
    isAsync: ownNodes(statements, "await async").some(waits),
  };
}
