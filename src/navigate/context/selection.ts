// Spends a budget of tokens: first on which symbols appear, then on the statements of each that bear on the question.
import { groupBy, remembered } from "../../base/maps";
import { estimateTokens } from "../../outline/tokens";
import { type Statement, withGuards } from "../../syntax/statements";
import { type Catalogue, isFunction, lineCount, type Unit } from "./catalogue";
import type { Link, Links } from "./links";
import type { Question } from "./question";
import { worthsOf } from "./worth";

export interface Selection {
  /** The likeliest first. */
  shown: Map<Unit, Set<Statement>>;
  /** Between the symbols that are shown. */
  links: Link[];
  /** The next best symbols. */
  leftOut: Unit[];
}

/** The part of the budget that may go on adding symbols. The rest deepens them. */
const BREADTH = 0.5;
/** How fast a symbol's share of the statements falls with its odds. */
const FALLOFF = 0.5;
/** A symbol or a statement with less, against the best symbol, is not worth its tokens. */
const LEAST_SYMBOL = 0.02;
const LEAST_STATEMENT = 0.06;
/** For a symbol that is in the same place, and has the same words of the question, as a likelier one. */
const REPEAT = 0.3;
const HEADING_TOKENS = 16;
const FOLD_TOKENS = 2;
/** Of the symbols that share a name in the question. */
const MAX_NAMESAKES = 3;
const MAX_WEIGHED = 60;
const MAX_CONSTANTS = 8;
const MAX_LEFT_OUT = 6;

const costOf = (statements: Statement[]): number =>
  statements.reduce(
    (sum, one) => sum + estimateTokens(one.text) + lineCount(one),
    statements.length && FOLD_TOKENS,
  );

class Selector {
  readonly shown = new Map<Unit, Set<Statement>>();
  private readonly worths = new Map<Unit, Map<Statement, number>>();
  private spent = 0;

  constructor(
    private readonly question: Question,
    private readonly catalogue: Catalogue,
  ) {}

  /** Adds a symbol with its declaration and its best statement, unless that would pass `limit`. */
  open(unit: Unit, limit: number): boolean {
    if (this.shown.has(unit)) return true;
    const code = [...this.worthsIn(unit)].filter(([{ isComment }]) => !isComment);
    const head = code.find(([{ parent, text }]) => !parent && text.includes(unit.ownName)) ?? code[0];
    const best = code.filter(([{ parent }]) => parent).sort((a, b) => b[1] - a[1])[0];
    const wanted = [head, best].flatMap((one) => one?.[0] ?? []);
    if (this.spent + HEADING_TOKENS + costOf(this.missing(unit, wanted)) > limit) return false;
    this.shown.set(unit, new Set());
    this.spent += HEADING_TOKENS;
    return this.add(unit, wanted, Infinity);
  }

  /** Adds statements with their guards, unless that would pass `limit`. */
  add(unit: Unit, statements: Statement[], limit: number): boolean {
    const missing = this.missing(unit, statements);
    if (missing.length && this.spent + costOf(missing) > limit) return false;
    this.spent += costOf(missing);
    for (const statement of missing) this.shown.get(unit)?.add(statement);
    return true;
  }

  worthsIn(unit: Unit): Map<Statement, number> {
    return remembered(this.worths, unit, () =>
      worthsOf(this.catalogue.statementsOf(unit), isFunction(unit), this.question),
    );
  }

  /** A condition comes with what it decides, where that is one statement. */
  private missing(unit: Unit, statements: Statement[]): Statement[] {
    const withOutcomes = statements.flatMap((statement) => {
      const code = statement.children.filter(({ isComment }) => !isComment);
      return code.length === 1 && !code[0]?.children.length ? code : statement;
    });
    return [...new Set(withOutcomes.flatMap(withGuards))].filter((one) => !this.shown.get(unit)?.has(one));
  }
}

/** The symbols that are worth showing, the likeliest first, each with its odds against that one. */
function weigh(odds: Map<Unit, number>, question: Question, catalogue: Catalogue): Map<Unit, number> {
  const [best = 1] = odds.values();
  const wordsIn = (text: string): string[] => question.termsIn(text).map(({ word }) => word);
  const likeness = (unit: Unit): string => {
    const body = catalogue.statementsOf(unit).flatMap(({ text }) => wordsIn(text));
    return JSON.stringify([unit.path, unit.owner, wordsIn(unit.ownName), [...new Set(body)].sort()]);
  };
  const likely = [...odds].filter(([, value]) => value / best >= LEAST_SYMBOL).slice(0, MAX_WEIGHED);
  const weights = [...groupBy(likely, ([unit]) => likeness(unit)).values()].flatMap((alike) =>
    alike.map(([unit, value], i): [Unit, number] => [unit, (value / best) * REPEAT ** i]),
  );
  return new Map(weights.filter(([, weight]) => weight >= LEAST_SYMBOL).sort((a, b) => b[1] - a[1]));
}

const readsNumber = ({ kind, certainty, to }: Link): boolean =>
  kind === "value" && certainty === 1 && lineCount(to) === 1 && /\b\d/.test(to.signature);

/** `odds` has the likeliest symbol first. */
export function select(
  question: Question,
  odds: Map<Unit, number>,
  budget: number,
  catalogue: Catalogue,
  graph: Links,
): Selection {
  const selector = new Selector(question, catalogue);
  const { shown } = selector;
  const weights = weigh(odds, question, catalogue);
  const namesakes = [...question.named.values()].map((units) =>
    units.toSorted((a, b) => (odds.get(b) ?? 0) - (odds.get(a) ?? 0)),
  );
  for (const [first] of namesakes as [Unit][]) {
    selector.open(first, Infinity);
    if (isFunction(first) || !weights.has(first)) weights.set(first, isFunction(first) ? 1 : REPEAT);
  }
  for (const unit of namesakes.flatMap((units) => units.slice(1, MAX_NAMESAKES)))
    selector.open(unit, BREADTH * budget);
  for (const unit of weights.keys()) if (!selector.open(unit, BREADTH * budget)) break;

  const outgoing = graph.from([...shown.keys()]);
  const links = outgoing.filter(({ from, to, statement }) => shown.has(to) && selector.add(from, [statement], budget));
  const offers = [...shown.keys()].flatMap((unit) => {
    const share = (weights.get(unit) ?? LEAST_SYMBOL) ** FALLOFF;
    return [...selector.worthsIn(unit)].map(([statement, worth]) => ({ unit, statement, value: worth * share }));
  });
  // A line that reads a limit or a default says little without its value.
  const constants = groupBy(outgoing.filter(readsNumber), ({ statement }) => statement);
  const room = shown.size + MAX_CONSTANTS;
  const addConstants = (statement: Statement): void => {
    for (const link of constants.get(statement) ?? [])
      if (shown.size < room && !shown.has(link.to) && selector.open(link.to, budget)) links.push(link);
  };
  for (const statement of [...shown.values()].flatMap((own) => [...own])) addConstants(statement);
  for (const { unit, statement, value } of offers.sort((a, b) => b.value - a.value))
    if (value >= LEAST_STATEMENT && selector.add(unit, [statement], budget)) addConstants(statement);

  const leftOut = [...new Set([...weights.keys(), ...namesakes.flat()])].filter((unit) => !shown.has(unit));
  return { shown, links, leftOut: leftOut.slice(0, MAX_LEFT_OUT) };
}
