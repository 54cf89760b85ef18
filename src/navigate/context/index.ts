// `context`: the code that answers a question, from the entry point to the effect.
import { Failure } from "../../base/errors";
import type { Lines } from "../../base/lines";
import { groupBy } from "../../base/maps";
import { preferring } from "../../syntax/selector";
import type { Statement } from "../../syntax/statements";
import { Detail } from "../detail";
import { Listing } from "../listing";
import { queryWords } from "../search/rank";
import { withIndex } from "../tree-index";
import { Catalogue, isFunction, type Unit } from "./catalogue";
import { type Link, Links } from "./links";
import { Question } from "./question";
import { relevance } from "./relevance";
import { type Selection, select } from "./selection";
import { settingsFor } from "./settings";
import { shortened } from "./shorten";
import { isTelling } from "./worth";

export interface Query {
  text: string;
  /** Where to start: a root-relative file or folder, or `.`. The chain may leave it. */
  inside: string;
  budget: number;
  mayQuote(path: string): boolean;
}

export interface Step {
  unit: Unit;
  /** How an earlier step leads here. */
  link?: Link;
  decorators: string[];
  /** A statement that `followsFold` has code left out above it. `text` is its short form. */
  code: { statement: Statement; text: string; followsFold: boolean }[];
  /** Its file. */
  lines: Lines;
  /** Code is left out after the last line. */
  endsInFold: boolean;
}

export interface Answer {
  steps: Step[];
  leftOut: Unit[];
}

/** Each symbol after its caller, and callees in the order of their calls. The chain with the best symbol is first. */
function inCallOrder({ shown, links }: Selection): [Unit, Link?][] {
  const [callers, callees] = [groupBy(links, ({ to }) => to), groupBy(links, ({ from }) => from)];
  const ordered = new Map<Unit, Link | undefined>();
  const descend = (unit: Unit, link?: Link): void => {
    if (ordered.has(unit)) return;
    ordered.set(unit, link);
    const calls = callees.get(unit)?.toSorted((a, b) => a.statement.startLine - b.statement.startLine);
    for (const next of calls ?? []) descend(next.to, next);
  };
  for (const unit of shown.keys())
    while (!ordered.has(unit)) {
      const climbed = new Set<Unit>();
      let entry = unit;
      for (let next: Unit | undefined = unit; next; ) {
        entry = next;
        climbed.add(entry);
        const above: Link[] = callers.get(entry)?.filter(({ from }) => !climbed.has(from)) ?? [];
        next = preferring(above, ({ kind }) => kind === "call")[0]?.from;
      }
      descend(entry);
    }
  return [...ordered];
}

function stepOf(
  unit: Unit,
  link: Link | undefined,
  { shown }: Selection,
  question: Question,
  catalogue: Catalogue,
): Step {
  const [lines, kept] = [catalogue.linesOf(unit.path), shown.get(unit)];
  const code: Step["code"] = [];
  let isFolded = false;
  for (const statement of catalogue.statementsOf(unit)) {
    if (kept?.has(statement)) {
      code.push({ statement, text: shortened(statement.text, question), followsFold: isFolded });
      isFolded = false;
    } else isFolded ||= isTelling(statement);
  }
  const decorators = isFunction(unit) ? catalogue.decoratorsOf(unit) : [];
  return { unit, link, decorators, code, lines, endsInFold: isFolded };
}

export function contextFor(root: string, { text, inside, budget, mayQuote }: Query): Promise<Answer> {
  if (!queryWords(text).length)
    throw new Failure("the question has no words; to find punctuation, use ast-lens grep");
  return withIndex(new Listing(root), Detail.passages, ({ files, others }, store) => {
    const dataFiles = [...files.flatMap(({ path, isData }) => (isData ? path : [])), ...others];
    const catalogue = new Catalogue(store, root, mayQuote, dataFiles);
    const links = new Links(catalogue);
    const question = new Question(text, inside, catalogue);
    const odds = relevance(question, inside, catalogue, links);
    const settings = settingsFor(question, inside, catalogue);
    const selection = select({ question, odds, settings }, budget, catalogue, links);
    const steps = inCallOrder(selection).map(([unit, link]) =>
      stepOf(unit, link, selection, question, catalogue),
    );
    return { steps, leftOut: selection.leftOut };
  });
}
