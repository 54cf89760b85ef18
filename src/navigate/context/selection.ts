// Spends a budget of tokens: first on which symbols appear, then on the statements of each that bear on the question.
import { remembered } from "../../base/maps";
import { estimateTokens } from "../../outline/tokens";
import { endOfBlock, type Statement, withGuards } from "../../syntax/statements";
import { type Catalogue, isFunction, isValue, lineCount, type Unit } from "./catalogue";
import type { Link, Links } from "./links";
import type { Question } from "./question";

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
const HEADING_TOKENS = 16;
const FOLD_TOKENS = 2;
/** A symbol or a statement this much less likely to matter than the best is not worth its tokens. */
const LEAST_SYMBOL = 0.02;
const LEAST_STATEMENT = 0.06;
/** Of the symbols that share a name in the question. */
const MAX_NAMESAKES = 3;
/** How fast a symbol's share of the statements falls with its odds. */
const FALLOFF = 0.5;
/** The worth of any statement in a function of one, before it is spread over a longer one. */
const PLAIN_WORTH = 0.9;
const LEFT_OUT = 6;
const SHORT_LINES = 3;
const ONLY_CLOSES = /^([)\]};,\s]+|end|fi|done|esac)$/;
const DECIDES =
  /^(\} )?(if|else|elif|unless|switch|match|case|default|when|while|for|catch|except|return|raise|throw|break|continue)\b|=>/;
/** Logging, and an error that is only passed up. */
const ROUTINE =
  /^(if err != nil \{|return (\w+, )*(err|fmt\.Errorf.*)|(debug|trace)\w*[!?.]*\(.*|(\w+\.)*_?(log|logger|logging|console)\b.*|@.*|#\[.*)$/i;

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
    const worths = this.worthsIn(unit);
    const code = [...worths.keys()].filter(({ isComment }) => !isComment);
    const head = code.find(({ parent, text }) => !parent && text.includes(unit.ownName)) ?? code[0];
    if (!head) return false;
    const best = code
      .filter(({ parent }) => parent)
      .sort((a, b) => (worths.get(b) as number) - (worths.get(a) as number));
    const wanted = [head, ...best.slice(0, 1)];
    const cost = HEADING_TOKENS + costOf(this.missing(unit, wanted));
    if (this.spent + cost > limit) return false;
    this.shown.set(unit, new Set());
    this.spent += HEADING_TOKENS;
    return this.add(unit, wanted, Infinity);
  }

  /** Adds statements with their guards, unless that would pass `limit`. */
  add(unit: Unit, statements: Statement[], limit: number): boolean {
    const missing = this.missing(unit, statements);
    if (this.spent + costOf(missing) > limit) return false;
    this.spent += costOf(missing);
    for (const statement of missing) this.shown.get(unit)?.add(statement);
    return true;
  }

  /** From about 0.1 for any code to over 1 for code that has much of the question. */
  worthsIn(unit: Unit): Map<Statement, number> {
    return remembered(this.worths, unit, () => {
      const statements = this.catalogue.statementsOf(unit).filter(({ text }) => !ONLY_CLOSES.test(text));
      const terms = statements.map(({ text }) => this.question.termsIn(text));
      const heaviest = Math.max(...this.question.terms.map(({ weight }) => weight));
      // A word that is all over a function does not tell its lines apart.
      const counts = new Map(
        this.question.terms.map((term) => [term, terms.flat().filter((one) => one === term).length]),
      );
      const matches = new Map(
        statements.map((statement, i) => [
          statement,
          (terms[i] ?? []).reduce(
            (sum, term) => sum + term.weight / heaviest / Math.cbrt(counts.get(term) as number),
            0,
          ),
        ]),
      );
      const matchOf = (statement?: Statement): number => (statement && matches.get(statement)) ?? 0;
      const base = isFunction(unit) ? Math.min(0.5, PLAIN_WORTH / Math.sqrt(statements.length)) : 0.02;
      return new Map(
        statements.map((statement, i) => {
          const { text, parent, isComment } = statement;
          if (isComment) return [statement, (terms[i]?.length ?? 0) > 1 ? 0.25 * matchOf(statement) : 0];
          const isInShortBlock = parent?.parent && endOfBlock(parent) - parent.endLine <= 3 * SHORT_LINES;
          const around = Math.max(
            isInShortBlock ? 0.8 * matchOf(parent) : 0,
            0.5 * matchOf(statements[i - 1]),
            0.3 * matchOf(statements[i + 1]),
          );
          const worth = base * (DECIDES.test(text) ? 1.3 : 1) + Math.max(matchOf(statement), around);
          return [statement, worth * (ROUTINE.test(text) ? 0.1 : 1)];
        }),
      );
    });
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

const costOf = (statements: Statement[]): number =>
  statements.reduce(
    (sum, one) => sum + estimateTokens(one.text) + lineCount(one),
    statements.length && FOLD_TOKENS,
  );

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
  const [best = 1] = odds.values();
  const weights = new Map([...odds].map(([unit, value]) => [unit, value / best]));
  const namesakes = [...question.named.values()].map((units) =>
    [...odds.keys()].filter((unit) => units.includes(unit)),
  );
  for (const units of namesakes)
    for (const [i, unit] of units.slice(0, MAX_NAMESAKES).entries()) {
      selector.open(unit, i ? BREADTH * budget : Infinity);
      if (!i && isFunction(unit)) weights.set(unit, 1);
    }
  const likely = [...weights].filter(([, weight]) => weight >= LEAST_SYMBOL).map(([unit]) => unit);
  for (const unit of likely) if (!selector.open(unit, BREADTH * budget)) break;

  const between = (): Link[] => graph.from([...shown.keys()]).filter(({ to }) => shown.has(to));
  const links = between().filter(({ from, statement }) => selector.add(from, [statement], budget));
  const offers = [...shown.keys()].flatMap((unit) =>
    [...selector.worthsIn(unit)].map(([statement, worth]) => ({
      unit,
      statement,
      value: worth * (weights.get(unit) as number) ** FALLOFF,
    })),
  );
  const constants = graph
    .from([...shown.keys()])
    .filter(
      ({ to, kind, certainty }) =>
        kind === "value" && certainty === 1 && isValue(to) && lineCount(to) <= SHORT_LINES,
    );
  for (const { unit, statement, value } of offers.sort((a, b) => b.value - a.value)) {
    if (value < LEAST_STATEMENT) break;
    if (!selector.add(unit, [statement], budget)) continue;
    for (const link of constants)
      if (
        link.statement === statement &&
        /\d/.test(link.to.signature) &&
        !shown.has(link.to) &&
        selector.open(link.to, budget)
      )
        links.push(link);
  }
  const leftOut = [...new Set([...namesakes.flat(), ...likely])].filter((unit) => !shown.has(unit));
  return { shown, links, leftOut: leftOut.slice(0, LEFT_OUT) };
}
