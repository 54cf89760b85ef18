// Spends a budget of tokens: first on which symbols appear, then on the statements of each that bear on the question.
import { groupBy } from "../../base/maps";
import { preferring } from "../../syntax/selector";
import { type Statement, withGuards } from "../../syntax/statements";
import { type Catalogue, isFunction, isValue, lineCount, type Unit } from "./catalogue";
import type { Link, Links } from "./links";
import { LOOKS_LIKE_CODE, type Question } from "./question";
import { Selector } from "./selector";
import type { Setting } from "./settings";
import { addValues } from "./values";
import { decides, isTelling } from "./worth";

export interface Selection {
  /** The likeliest first. */
  shown: Map<Unit, Set<Statement>>;
  /** Between the symbols that are shown. */
  links: Link[];
  /** The next best symbols. */
  leftOut: Unit[];
}

/** The part of the budget that may go on adding symbols. The rest deepens them. */
const BREADTH = 0.4;
/** The part that is kept for the values that the code reads. */
const FOR_VALUES = 0.06;
/** A fold in what was asked for by name leads to another call, which costs more than this many tokens. */
const WHOLE_TOKENS = 600;
/** Of a larger one, so little is not worth folding. */
const REST_TOKENS = 120;
/** For a named symbol that is linked to no other, the places that use it are shown if they are few and short. */
const MAX_USES = 3;
const USE_TOKENS = 120;
/** A helper with more users is a utility, which its name explains. */
const MAX_HELPER_USERS = 6;
/** How fast a symbol's share of the statements falls with its odds. */
const FALLOFF = 0.5;
/** A symbol or a statement with less, against the best symbol, is not worth its tokens. */
const LEAST_SYMBOL = 0.02;
const LEAST_STATEMENT = 0.1;
/** For a symbol that is in the same place, and has the same words of the question, as a likelier one. */
const REPEAT = 0.3;
/** A statement of more tokens must be worth more. */
const USUAL_TOKENS = 20;
/** Of the symbols that share a name in the question. */
const MAX_NAMESAKES = 3;
const MAX_WEIGHED = 60;
/** A function of so few lines that ends in a call leaves its work to that call. */
const FORWARDER = 10;
/** A helper of this many lines is shown whole, where a line that matters rests on its result. */
const SHORT_HELPER = 20;
const HELPER_SHARE = 0.6;
const MAX_LEFT_OUT = 6;
const FIELD = /(?<=\.)\w+\b(?![(<])/g;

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

interface Named {
  /** What the question surely means. */
  subjects: Unit[];
  /** The other meanings of its names, the likeliest first. */
  namesakes: Unit[];
}

/** Opens the likeliest meaning of each name, whatever it costs. */
function openNamed(
  selector: Selector,
  question: Question,
  odds: Map<Unit, number>,
  weights: Map<Unit, number>,
  catalogue: Catalogue,
): Named {
  const oddsOf = (unit: Unit): number => odds.get(unit) ?? 0;
  const named: Named = { subjects: [], namesakes: [] };
  const meanings = [...question.named].map(
    ([name, units]) => [name, units.toSorted((a, b) => oddsOf(b) - oddsOf(a)) as [Unit, ...Unit[]]] as const,
  );
  const fields = meanings
    .flatMap(([, [first]]) => catalogue.statementsOf(first))
    .flatMap(({ text }) => text.match(FIELD) ?? []);
  for (const [name, [first, ...others]] of meanings) {
    selector.open(first, Infinity);
    // Among many words, a plain one may only happen to be a name.
    if (!LOOKS_LIKE_CODE.test(name) && question.typed.size > MAX_NAMESAKES) continue;
    // The question may well mean a field that the other code uses, and not the method of that name.
    if (first.kind === "method" && fields.includes(name)) continue;
    weights.set(first, isFunction(first) ? 1 : (weights.get(first) ?? REPEAT));
    const close = others
      .filter((unit) => oddsOf(unit) > LEAST_STATEMENT * oddsOf(first))
      // The same method in another file is as a rule that of another platform.
      .filter((unit) => !unit.owner || unit.name !== first.name)
      .slice(0, MAX_NAMESAKES - 1);
    for (const unit of close) weights.set(unit, Math.max(weights.get(unit) ?? 0, REPEAT));
    named.subjects.push(first);
    named.namesakes.push(...others);
  }
  return named;
}

/** A small type stands for its methods, unless the question picks among them. */
function withMethods(subjects: Unit[], selector: Selector, catalogue: Catalogue): Unit[] {
  return subjects.flatMap((unit) => {
    if (isFunction(unit) || isValue(unit)) return unit;
    const methods = catalogue.methodsOf(unit);
    if (!methods.length) return unit;
    if (methods.some((method) => subjects.includes(method))) return [];
    const cost = selector.costOf(methods.flatMap((method) => selector.restOf(method)));
    return cost <= WHOLE_TOKENS ? methods : [];
  });
}

const isUtility = ({ ownName }: Unit, catalogue: Catalogue): boolean =>
  catalogue.that("uses", [ownName], MAX_HELPER_USERS + 1).length > MAX_HELPER_USERS;

const isSureCall = ({ kind, certainty, to }: Link): boolean =>
  kind === "call" && certainty > 0.5 && isFunction(to);

/** A plain word is a name after all, if its function calls a subject or is called by one. */
function typedNeighbours(subjects: Unit[], question: Question, selector: Selector, graph: Links): Unit[] {
  return graph
    .from([...selector.shown.keys()])
    .filter(isSureCall)
    .flatMap(({ from, to }) => (subjects.includes(from) ? to : subjects.includes(to) ? from : []))
    .filter((unit) => isFunction(unit) && question.typed.has(unit.ownName));
}

/** The functions to which short subjects leave their work. */
function forwardeesOf(subjects: Unit[], catalogue: Catalogue, graph: Links): Unit[] {
  return subjects
    .filter((unit) => lineCount(unit) <= FORWARDER)
    .flatMap((unit) => {
      const last = catalogue.statementsOf(unit).findLast(isTelling);
      const calls = graph.from([unit]).filter((link) => link.statement === last && isSureCall(link));
      const to = calls.length === 1 && calls[0]?.to;
      return to && ((unit.owner && to.owner === unit.owner) || !isUtility(to, catalogue)) ? to : [];
    });
}

/** Where the subjects are used that the chain does not reach. */
function usesOf(subjects: Unit[], selector: Selector, graph: Links): Link[] {
  const linked = graph
    .from([...selector.shown.keys()])
    .filter(({ to, certainty }) => selector.shown.has(to) && certainty > 0.5)
    .flatMap(({ from, to }) => (subjects.includes(to) ? [from, to] : []));
  return subjects
    .filter((unit) => !linked.includes(unit))
    .map((unit) => graph.into(unit).filter(({ certainty }) => certainty > 0.5))
    .flatMap((uses) => (uses.length <= MAX_USES ? uses : []))
    .filter(({ statement }) => selector.costOf(withGuards(statement)) <= USE_TOKENS);
}

/** The calls through which one of `units` reaches another that none of them calls. */
function connectors(units: Unit[], graph: Links): Link[] {
  const isLikelyCall = ({ to, certainty }: Link): boolean => certainty > 0.5 && isFunction(to);
  const first = graph.from(units).filter(isLikelyCall);
  const unreached = new Set(units.filter((unit) => !first.some(({ to }) => to === unit)));
  const outward = first.filter(({ to }) => !units.includes(to));
  const second = groupBy(
    graph.between([...new Set(outward.map(({ to }) => to))], [...unreached]).filter(isLikelyCall),
    ({ from }) => from,
  );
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
      value: weighted(unit, worth) * Math.min(1, Math.sqrt(USUAL_TOKENS / selector.costOf([statement]))),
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
  /** For each of its identifiers. */
  settings: Setting[][];
}

export function select(
  { question, odds, settings }: Evidence,
  budget: number,
  catalogue: Catalogue,
  graph: Links,
): Selection {
  const selector = new Selector(question, catalogue);
  const { shown } = selector;
  const forCode = (1 - FOR_VALUES) * budget;
  const weights = weigh(odds, question, catalogue);
  const { subjects, namesakes } = openNamed(selector, question, odds, weights, catalogue);
  const wanted = withMethods(subjects, selector, catalogue);
  const completeUpTo = (most: number, limit: number): void => {
    const costs = wanted.map((unit) => ({ unit, cost: selector.costOf(selector.restOf(unit)) }));
    for (const { unit, cost } of costs.sort((a, b) => a.cost - b.cost))
      if (cost <= most) selector.complete(unit, limit);
  };
  for (const [unit] of [...weights].sort((a, b) => b[1] - a[1]))
    if (!selector.open(unit, shown.size ? BREADTH * budget : Infinity)) break;
  for (const { from, to } of connectors([...shown.keys()], graph))
    if (selector.open(to, budget))
      weights.set(to, Math.max(weights.get(to) ?? 0, REPEAT * (weights.get(from) ?? 0)));
  wanted.push(
    ...typedNeighbours(subjects, question, selector, graph),
    ...forwardeesOf(subjects, catalogue, graph),
  );
  completeUpTo(WHOLE_TOKENS, 2 * BREADTH * budget);
  const outgoing = graph.from([...shown.keys()]);
  const offers = offersFor(selector, weights, outgoing, question);
  const paths = new Set([...shown.keys()].map(({ path }) => path));
  for (const own of settings)
    for (const { unit, statement } of preferring(own, ({ unit }) => paths.has(unit.path)))
      selector.open(unit, budget, statement);
  for (const { from, to, statement } of graph.from([...shown.keys()]))
    if (shown.has(to) && isFunction(to)) selector.add(from, [statement], budget);
  for (const { unit, statement } of offers) {
    if (statement) selector.add(unit, [statement], forCode);
    else if (!isUtility(unit, catalogue)) selector.complete(unit, forCode);
  }
  for (const { from, statement } of usesOf(subjects, selector, graph))
    selector.open(from, forCode, statement);
  completeUpTo(REST_TOKENS, forCode);
  addValues(selector, question, budget, catalogue, graph);
  // A type that stands in its methods' headings needs none of its own.
  for (const [unit, { size }] of shown)
    if (size === 1 && lineCount(unit) > 1 && catalogue.methodsOf(unit).some((method) => shown.has(method))) {
      shown.delete(unit);
      weights.delete(unit);
    }

  const links = graph
    .from([...shown.keys()])
    .filter(({ from, to, statement }) => shown.has(to) && shown.get(from)?.has(statement));
  const leftOut = [...new Set([...weights.keys(), ...namesakes])].filter((unit) => !shown.has(unit));
  return { shown, links, leftOut: leftOut.slice(0, MAX_LEFT_OUT) };
}
