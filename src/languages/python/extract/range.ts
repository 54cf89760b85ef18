// The statements to extract from Python, and how control enters and leaves them.
import { Refusal } from "../../../base/errors";
import type { LineSpan, Range } from "../../../base/lines";
import type { Node } from "../../../syntax/outline-rules";
import { startsLine } from "../../../syntax/indentation";
import type { Layout } from "../../../syntax/layout";
import { ancestorsOf, enclosing } from "../../../syntax/nodes";
import type { ParsedFile } from "../../../syntax/read-symbols";
import { afterPrologue, refuseIfUnnestable, statementsAt } from "../../../refactor/statements";
import { ownNodes, SCOPES } from "./names";

/** The range is that of the statements with their comments. */
export interface Run extends Range {
  statements: Node[];
  first: Node;
  /** The function that they run in, or the module. */
  scope: Node;
  /** The first `return`. */
  exit?: Node;
  isAsync: boolean;
}

const READS_FRAME =
  /^((locals|vars|dir)\(\)|(eval|exec)\([^,]*$|[\w.]*\b(_getframe|currentframe)\(|inspect\.stack\(|[\w.]*warn\(.*\bstacklevel\s*=)/s;

const lineOf = (node: Node): string => `L${node.startPosition.row + 1}`;

/** After the comments that close it. */
export const endOf = (layout: Layout, node: Node): number =>
  layout.stretchOf({ start: node.startIndex, end: layout.codeBefore(node.endIndex) }).end;

/** An `async def` does not wait where it stands, and a generator expression only for its first iterable. */
function waits(keyword: Node): boolean {
  const around = enclosing(keyword, ["generator_expression"]);
  const source = around?.namedChildren
    .find(({ type }) => type === "for_in_clause")
    ?.childForFieldName("right");
  const isLazy = source && (keyword.startIndex < source.startIndex || keyword.startIndex >= source.endIndex);
  return keyword.parent?.type !== "function_definition" && !isLazy;
}

function refuseIfBoundToFrame(statements: Node[]): void {
  const refuse = (node: Node | undefined, why: string): void => {
    if (node) throw new Refusal(`${node.text.split("\n")[0]} at ${lineOf(node)} ${why}; change the range`);
  };
  const start = (statements[0] as Node).startIndex;
  const escapes = (jump: Node): boolean =>
    !ancestorsOf(jump).some(
      ({ type, parent }) =>
        type === "block" && parent && parent.startIndex >= start && /^(for|while)_/.test(parent.type),
    );
  refuse(ownNodes(statements, ["yield"])[0], "would make the new function a generator");
  refuse(ownNodes(statements, ["break_statement", "continue_statement"]).find(escapes), "leaves the range");
  refuse(ownNodes(statements, ["wildcard_import"])[0]?.parent ?? undefined, "must stay at the top level");
  refuse(
    ownNodes(statements, ["call"]).find(({ text }) => READS_FRAME.test(text)),
    "depends on the function that it runs in",
  );
}

/** Whether the function ends when this statement does. */
function isTail(node: Node): boolean {
  const block = node.parent as Node;
  const owner = block.parent as Node;
  if (block.namedChildren.findLast(({ type }) => type !== "comment")?.id !== node.id) return false;
  const statement = /^el(if|se)_clause$/.test(owner.type) ? (owner.parent as Node) : owner;
  return owner.type === "function_definition" || (/^(if|with)_/.test(statement.type) && isTail(statement));
}

/** `completes`: some path reaches the end of the range. */
export function refuseIfReturnIsLost({ statements, scope, exit }: Run, completes: boolean): void {
  if (!exit) return;
  if (completes && !isTail(statements.at(-1) as Node))
    throw new Refusal(
      `only some paths of the range return (${lineOf(exit)}); extend it to the end of the function`,
    );
  const isAsyncGenerator =
    scope.firstChild?.type === "async" && ownNodes(scope.namedChildren, ["yield"]).length > 0;
  if (isAsyncGenerator)
    throw new Refusal(`the return at ${lineOf(exit)} ends an async generator; change the range`);
}

export function runAt(file: ParsedFile, layout: Layout, span: LineSpan, path: string): Run {
  const given = statementsAt(file, layout, span, path);
  const opensScope = /^module$|_definition$/.test((given[0]?.parent?.parent ?? given[0]?.parent)?.type ?? "");
  const statements = given.filter(
    (one) => !opensScope || one.firstChild?.type !== "string" || afterPrologue([one], file).length,
  );
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) throw new Refusal("the range holds only a docstring; choose statements");
  refuseIfUnnestable(statements, file);
  refuseIfBoundToFrame(statements);
  const scope = enclosing(first, [...SCOPES, "module"]) as Node;
  if (scope.type === "class_definition")
    throw new Refusal("the range defines members of a class; choose statements of a function");
  if (!startsLine(layout.text, first.startIndex))
    throw new Refusal(`${lineOf(first)} holds several statements; put them on their own lines`);
  const comment = layout
    .docOf(first.startIndex)
    .find(({ start }) => start >= file.lines.startOf(span.startLine));
  return {
    statements,
    first,
    scope,
    start: comment?.start ?? first.startIndex,
    end: endOf(layout, last),
    exit: ownNodes(statements, ["return_statement"])[0],
    isAsync: ownNodes(statements, ["await", "async"]).some(waits),
  };
}
