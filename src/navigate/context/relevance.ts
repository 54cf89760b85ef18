// How likely each symbol is to be what a question is about: a log-linear model of its words and its neighbours.
import { groupBy } from "../../base/maps";
import { wordsOf } from "../search/words";
import { type Catalogue, isFunction, lineCount, type Unit, type Words } from "./catalogue";
import type { Link, Links } from "./links";
import type { Question, Term } from "./question";

const CANDIDATES = 250;
/** How many of the best symbols have their callees looked up, and their callers. */
const CALLING = 16;
const CALLED = 4;

/** Fitted on the tuning projects of the `context` benchmark. Most features are shares of the question's weight. */
const WEIGHTS = {
  /** Against the best score. */
  bm25: 2.1,
  name: 0.9,
  /** The share of the name that the question has. */
  nameMatched: 0.6,
  /** As `conn` is of "connection". */
  abbreviation: 0.6,
  /** The question has the very name, or the owner's. */
  typed: 0.8,
  ownerTyped: 1,
  owner: 0.4,
  path: 3.8,
  anywhere: 0.9,
  /** In the names that it calls or passes on. */
  uses: 0.9,
  /** Words that follow each other here as they do in the question. */
  pairs: 0.9,
  /** Identifiers of the question that its body has. */
  quoted: 0.7,
  /** The scores of all symbols in its file. */
  file: 0.9,
  size: 0.45,
  branches: 0.35,
  isFunction: 2.8,
  isPublic: -0.6,
  isTest: -4.2,
  /** How likely its callers are, and its callees. */
  caller: 1.3,
  callee: 1.3,
};
type Features = Record<keyof typeof WEIGHTS, number>;

const BRANCH = /\b(if|elif|case|match|catch|except)\b/g;
/** Of a line's words, on average. A type's size is that of the words outside its methods. */
const LINE_LENGTH = 20;

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const weightOf = (terms: Term[]): number => sum(terms.map(({ weight }) => weight));

/** Those that depend on other symbols are 0. */
function featuresOf(unit: Unit, [name, doc, body, uses]: Words, question: Question): Features {
  const { terms, pairs, typed, identifiers } = question;
  const inName = question.termsIn(name);
  const all = question.stemmed([wordsOf(`${unit.path} ${unit.name}`).join(" "), doc, body].join(" "));
  const parts = name.toLowerCase().split(" ");
  const isAbbreviated = (term: Term): boolean =>
    term.weight > 0 &&
    !inName.includes(term) &&
    parts.some((part) => part.length > 2 && term.word.startsWith(part));
  const isMatched = (part: string): boolean =>
    inName.some(({ forms }) => forms.some((form) => form.includes(question.stemmed(part))));
  const isTyped = [...typed].some((word) => `.${word}`.endsWith(`.${unit.ownName}`));
  return {
    bm25: 0,
    name: weightOf(inName),
    nameMatched: parts.filter(isMatched).length / parts.length,
    abbreviation: weightOf(terms.filter(isAbbreviated)),
    typed: isTyped ? Math.min(parts.length, 2) : 0,
    ownerTyped: Number([...typed].some((word) => word.split(".").includes(unit.owner))),
    owner: weightOf(question.termsIn(unit.owner)),
    path: weightOf(question.termsIn(unit.path)),
    anywhere: weightOf(question.termsAmong(all)),
    uses: weightOf(question.termsIn(uses)),
    pairs: Math.log1p(pairs.filter((pair) => all.includes(pair)).length),
    quoted: Math.log1p(identifiers.filter((words) => body.includes(words)).length),
    file: 0,
    size: Math.log(Math.min(lineCount(unit), body.length / LINE_LENGTH + 1)),
    branches: Math.log1p(body.match(BRANCH)?.length ?? 0),
    isFunction: Number(isFunction(unit)),
    isPublic: Number(unit.isPublic),
    isTest: Number(unit.isTest),
    caller: 0,
    callee: 0,
  };
}

/** The likeliest first. They add up to 1. */
function probabilities(features: Map<Unit, Features>): Map<Unit, number> {
  const odds = [...features].map(([unit, own]): [Unit, number] => [
    unit,
    Math.exp(sum(Object.entries(WEIGHTS).map(([key, weight]) => weight * own[key as keyof Features]))),
  ]);
  const total = sum(odds.map(([, value]) => value));
  return new Map(odds.sort((a, b) => b[1] - a[1]).map(([unit, value]) => [unit, value / total]));
}

export function relevance(
  question: Question,
  inside: string,
  catalogue: Catalogue,
  links: Links,
): Map<Unit, number> {
  const scores = catalogue.matching(question.expression, inside, CANDIDATES);
  const best = Math.max(...scores.values());
  const fileScores = new Map(
    [...groupBy(scores, ([{ path }]) => path)].map(([path, own]) => [
      path,
      Math.log1p(sum(own.map(([, score]) => (score / best) ** 3))),
    ]),
  );
  const features = new Map<Unit, Features>();
  const consider = (units: Unit[]): void => {
    for (const [unit, words] of catalogue.wordsOf(units.filter((one) => !features.has(one))))
      features.set(unit, {
        ...featuresOf(unit, words, question),
        bm25: (scores.get(unit) ?? 0) / best,
        file: fileScores.get(unit.path) ?? 0,
      });
  };
  const named = [...question.named.values()].flatMap((units) => units.slice(0, CANDIDATES));
  consider([...scores.keys(), ...named]);

  const byWords = probabilities(features);
  const leading = [...byWords.keys()].slice(0, CALLING);
  const found: Link[] = [
    ...links.from(leading),
    ...leading
      .slice(0, CALLED)
      .flatMap((unit) => links.into(unit).filter(({ from }) => !leading.includes(from))),
  ];
  consider(found.flatMap(({ from, to }) => [from, to]));
  for (const { from, to, certainty } of found) {
    (features.get(to) as Features).caller += certainty * Math.sqrt(byWords.get(from) ?? 0);
    (features.get(from) as Features).callee += certainty * Math.sqrt(byWords.get(to) ?? 0);
  }
  return probabilities(features);
}
