// Spends a budget of tokens: first on which symbols appear, then on the statements of each that bear on the question.
import { groupBy, remembered } from "../../base/maps";
import { estimateTokens } from "../../outline/tokens";
import { blockOf, type Statement, withGuards } from "../../syntax/statements";
import { type Catalogue, isFunction, lineCount, type Unit } from "./catalogue";
import type { Link, Links } from "./links";
import { LOOKS_LIKE_CODE, type Question } from "./question";
import { numbersFor, type Setting } from "./settings";
import { decides, isTelling, worthsOf } from "./worth";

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
const LEAST_STATEMENT = 0.1;
/** For a symbol that is in the same place, and has the same words of the question, as a likelier one. */
const REPEAT = 0.3;
const HEADING_TOKENS = 22;
/** A statement of more tokens must be worth more. */
const USUAL_TOKENS = 20;
const FOLD_TOKENS = 2;
/** Of the symbols that share a name in the question. */
const MAX_NAMESAKES = 3;
const MAX_WEIGHED = 60;
const MAX_NUMBERS = 10;
/** A helper of this many lines is shown whole, where a line that matters rests on its result. */
const SHORT_HELPER = 20;
const SHORT_BLOCK = 7;
const HELPER_SHARE = 0.6;
const MAX_LEFT_OUT = 6;

const costOf = (statements: Statement[]): number =>
  statements.reduce((sum, one) => sum + estimateTokens(one.text) + 1, statements.length && FOLD_TOKENS);

class Selector {
  readonly shown = new Map<Unit, Set<Statement>>();
  private readonly worths = new Map<Unit, Map<Statement, number>>();
  private spent = 0;

  constructor(
    private readonly question: Question,
    private readonly catalogue: Catalogue,
  ) {}

  /** Adds a symbol with its best statement, or `only` another, unless that would pass `limit`. */
  open(unit: Unit, limit: number, only?: Statement): boolean {
    if (this.shown.has(unit)) return this.add(unit, only ? [only] : [], limit);
    const code = [...this.worthsIn(unit)].filter(([{ isComment }]) => !isComment);
    const head = isFunction(unit) ? undefined : code.find(([{ text }]) => text.includes(unit.ownName));
    const wanted = only
      ? [only]
      : [head, code.sort((a, b) => b[1] - a[1])[0]].flatMap((one) => one?.[0] ?? []);
    const heading = this.catalogue.isNumber(unit) ? FOLD_TOKENS : HEADING_TOKENS;
    if (this.spent + heading + costOf(this.missing(unit, wanted)) > limit) return false;
    this.shown.set(unit, new Set());
    this.spent += heading;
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
      worthsOf(unit, this.catalogue.statementsOf(unit), this.question),
    );
  }

  /** A condition comes with what it decides: a short block, or else the way out of a long one. */
  private missing(unit: Unit, statements: Statement[]): Statement[] {
    const withOutcomes = statements.flatMap((statement) => {
      const block = blockOf(statement).filter(isTelling);
      const last = statement.children.findLast(isTelling);
      if (block.length <= SHORT_BLOCK && isFunction(unit)) return [statement, ...block];
      return last && !last.children.length && decides(last) ? last : statement;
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
  // The more a question names, the less is left to guess.
  const least = LEAST_SYMBOL * Math.min(3, Math.max(1, question.named.size));
  const likely = [...odds].filter(([, value]) => value / best >= least).slice(0, MAX_WEIGHED);
  const weights = [...groupBy(likely, ([unit]) => likeness(unit)).values()].flatMap((alike) =>
    alike.map(([unit, value], i): [Unit, number] => [unit, (value / best) * REPEAT ** i]),
  );
  return new Map(weights.filter(([, weight]) => weight >= least).sort((a, b) => b[1] - a[1]));
}

/** Opens the likeliest meaning of each name whatever it costs, and gives the others, the likeliest first. */
function openNamed(
  selector: Selector,
  question: Question,
  odds: Map<Unit, number>,
  weights: Map<Unit, number>,
): Unit[] {
  const oddsOf = (unit: Unit): number => odds.get(unit) ?? 0;
  return [...question.named].flatMap(([name, units]) => {
    const [first, ...others] = units.toSorted((a, b) => oddsOf(b) - oddsOf(a)) as [Unit, ...Unit[]];
    selector.open(first, Infinity);
    // Among many words, a plain one may only happen to be a name.
    if (!LOOKS_LIKE_CODE.test(name) && question.typed.size > MAX_NAMESAKES) return [];
    weights.set(first, isFunction(first) ? 1 : (weights.get(first) ?? REPEAT));
    const close = others
      .filter((unit) => oddsOf(unit) > LEAST_STATEMENT * oddsOf(first))
      .slice(0, MAX_NAMESAKES - 1);
    for (const unit of close) weights.set(unit, Math.max(weights.get(unit) ?? 0, REPEAT));
    return others;
  });
}

/** The calls through which one of `units` reaches another that none of them calls. */
function connectors(units: Unit[], graph: Links): Link[] {
  const calls = (callers: Unit[]): Link[] =>
    graph.from(callers).filter(({ to, certainty }) => certainty > 0.5 && isFunction(to));
  const first = calls(units);
  const unreached = new Set(units.filter((unit) => !first.some(({ to }) => to === unit)));
  const outward = first.filter(({ to }) => !units.includes(to));
  const second = groupBy(calls([...new Set(outward.map(({ to }) => to))]), ({ from }) => from);
  return outward.filter(({ from, to }) =>
    second.get(to)?.some((next) => next.to !== from && unreached.delete(next.to)),
  );
}

interface Offer {
  unit: Unit;
  /** Unset for a whole helper. */
  statement?: Statement;
  value: number;
}

/** Each statement of the shown symbols, and each short helper that one of them rests on, the most valuable first. */
function offersFor(
  selector: Selector,
  weights: Map<Unit, number>,
  outgoing: Link[],
  question: Question,
): Offer[] {
  const weighted = (unit: Unit, worth: number = 0): number =>
    worth * (weights.get(unit) ?? LEAST_SYMBOL) ** FALLOFF;
  const statements = [...selector.shown.keys()].flatMap((unit) =>
    [...selector.worthsIn(unit)].map(([statement, worth]) => ({
      unit,
      statement,
      value: weighted(unit, worth) * Math.min(1, Math.sqrt(USUAL_TOKENS / costOf([statement]))),
    })),
  );
  const helpers = outgoing.flatMap(({ from, to, statement, certainty }) => {
    const isHelper = certainty > 0.5 && isFunction(to) && lineCount(to) > 1 && lineCount(to) <= SHORT_HELPER;
    if (!isHelper || selector.shown.has(to)) return [];
    const need = Math.min(1, question.emphasisOf(to.ownName) + (decides(statement) ? 0.45 : 0.15));
    return {
      unit: to,
      value: HELPER_SHARE * need * Math.min(1, weighted(from, selector.worthsIn(from).get(statement))),
    };
  });
  return [...statements, ...helpers]
    .filter(({ value }) => value >= LEAST_STATEMENT)
    .sort((a, b) => b.value - a.value);
}

export interface Evidence {
  question: Question;
  /** The likeliest symbol first. */
  odds: Map<Unit, number>;
  settings: Setting[];
}

export function select(
  { question, odds, settings }: Evidence,
  budget: number,
  catalogue: Catalogue,
  graph: Links,
): Selection {
  const selector = new Selector(question, catalogue);
  const { shown } = selector;
  const weights = weigh(odds, question, catalogue);
  const namesakes = openNamed(selector, question, odds, weights);
  for (const [unit] of [...weights].sort((a, b) => b[1] - a[1]))
    if (!selector.open(unit, BREADTH * budget)) break;
  for (const { from, to } of connectors([...shown.keys()], graph))
    if (selector.open(to, budget))
      weights.set(to, Math.max(weights.get(to) ?? 0, REPEAT * (weights.get(from) ?? 0)));
  const outgoing = graph.from([...shown.keys()]);
  const offers = offersFor(selector, weights, outgoing, question);
  for (const { from, to, statement } of outgoing) if (shown.has(to)) selector.add(from, [statement], budget);
  for (const { unit, statement } of settings) selector.open(unit, budget, statement);

  let numbers = 0;
  const addNumbers = (units: Unit[]): void => {
    for (const unit of units)
      if (numbers < MAX_NUMBERS && !shown.has(unit) && selector.open(unit, budget)) numbers++;
  };
  // A line that reads a limit or a default says little without its value.
  const reads = groupBy(
    graph.from([...shown.keys()]).filter(({ to, certainty }) => certainty === 1 && catalogue.isNumber(to)),
    ({ statement }) => statement,
  );
  const readBy = (statement?: Statement): Unit[] =>
    (statement && reads.get(statement)?.map(({ to }) => to)) ?? [];
  addNumbers([...shown.values()].flatMap((own) => [...own].flatMap(readBy)));
  addNumbers(numbersFor(question, [...shown.keys()], catalogue));
  for (const { unit, statement } of offers) {
    if (statement && selector.add(unit, [statement], budget)) addNumbers(readBy(statement));
    if (!statement && selector.open(unit, budget))
      selector.add(
        unit,
        [...selector.worthsIn(unit).keys()].filter(({ isComment }) => !isComment),
        budget,
      );
  }

  const links = graph
    .from([...shown.keys()])
    .filter(({ from, to, statement }) => shown.has(to) && shown.get(from)?.has(statement));
  const leftOut = [...new Set([...weights.keys(), ...namesakes])].filter((unit) => !shown.has(unit));
  return { shown, links, leftOut: leftOut.slice(0, MAX_LEFT_OUT) };
}
