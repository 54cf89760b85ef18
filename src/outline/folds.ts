// Which lines of an excerpt `show` leaves out.
import { type LineSpan, type Lines, mergeSpans } from "../base/lines";
import { blockOf, type Statement, statementsIn, withGuards } from "../syntax/statements";

/** A symbol this short is cheaper whole than in pieces. */
const SHORT_SYMBOL = 25;
/** A fold's mark costs as much as a line of code. */
const LEAST_FOLD = 2;
const DOC_LINES = 3;
const SHORT_BLOCK = 12;

/** The spans of `whole` that are outside `kept`, but for those too short to fold. */
function gapsIn(whole: LineSpan, kept: LineSpan[], lines: Lines): LineSpan[] {
  const after = { startLine: whole.endLine + 1, endLine: whole.endLine + 1 };
  const gaps: LineSpan[] = [];
  let startLine = whole.startLine;
  for (const next of mergeSpans([...kept, after])) {
    const endLine = next.startLine - 1;
    const filled = endLine < startLine ? [] : lines.slice(startLine, endLine).match(/^.*\S/gm);
    if ((filled?.length ?? 0) >= LEAST_FOLD) gaps.push({ startLine, endLine });
    startLine = next.endLine + 1;
  }
  return gaps;
}

const CLOSES_DOC = /(\*\/|"""|''')$/;
const endOfBlock = (head: Statement): number => (blockOf(head).at(-1) ?? head).endLine;

const OPENS_DOC = /^(\/\*\*|\/\/\/|[ru]?"""|''')/;

/** The lines of each doc comment and docstring. A comment among statements is neither. */
function docsAmong(statements: Statement[]): Statement[][] {
  const docs: Statement[][] = [];
  let doc: Statement[] = [];
  for (const statement of statements) {
    const { isComment, parent, text } = statement;
    if (!isComment || !(doc.length || !parent || OPENS_DOC.test(text))) doc = [];
    else if (doc.push(statement) === 1) docs.push(doc);
    if (doc.length > 1 && CLOSES_DOC.test(text)) doc = [];
  }
  return docs;
}

/** All but the first lines of each long doc. */
export function docFolds(lines: Lines, span: LineSpan): LineSpan[] {
  const docs = docsAmong(statementsIn(lines, span));
  return docs.flatMap((own) => {
    const [first, last] = [own[DOC_LINES], own.at(-1) as Statement];
    // The closing mark stays, so that the code below does not read as prose.
    const endLine = last.endLine - Number(CLOSES_DOC.test(last.text));
    return first ? gapsIn({ startLine: first.startLine, endLine }, [], lines) : [];
  });
}

/**
 * All but the declaration and the statements that `isWanted` picks, each with its neighbours, the conditions around it
 * and a short block under it. Undefined where the symbol is short, or nothing in it is wanted.
 */
export function foldsAround(
  lines: Lines,
  span: LineSpan,
  isWanted: (statement: Statement) => boolean,
): LineSpan[] | undefined {
  const statements = statementsIn(lines, span);
  const code = statements.filter(({ isComment }) => !isComment);
  if (code.length < SHORT_SYMBOL) return undefined;
  const docs = new Set(docsAmong(statements).flat());
  const kept = statements.flatMap((statement, i): LineSpan[] => {
    if (!isWanted(statement) || docs.has(statement)) return [];
    const near = statements.slice(Math.max(0, i - 1), i + 2).filter(({ isComment }) => !isComment);
    const blocks = near.slice(Number(near[0] !== statement && near.length > 1)).map((one) => ({
      startLine: one.startLine,
      endLine: endOfBlock(one) - one.endLine <= SHORT_BLOCK ? endOfBlock(one) : one.endLine,
    }));
    return [...[statement, ...near].flatMap(withGuards), ...blocks];
  });
  const declaration = code.filter(({ parent }) => !parent);
  return kept.length ? gapsIn(span, [...declaration, ...kept], lines) : undefined;
}
