// The statements that an answer has so far, and what they cost.
import { remembered } from "../../base/maps";
import { estimateTokens } from "../../outline/tokens";
import { blockOf, type Statement, withGuards } from "../../syntax/statements";
import { type Catalogue, isFunction, type Unit } from "./catalogue";
import type { Question } from "./question";
import { shortened } from "./shorten";
import { decides, isTelling, worthsOf } from "./worth";

const HEADING_TOKENS = 22;
const FOLD_TOKENS = 2;
const SHORT_BLOCK = 7;

export class Selector {
  readonly shown = new Map<Unit, Set<Statement>>();
  private readonly worths = new Map<Unit, Map<Statement, number>>();
  private readonly texts = new Map<Statement, string>();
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
    if (this.spent + heading + this.costOf(this.missing(unit, wanted)) > limit) return false;
    this.shown.set(unit, new Set());
    this.spent += heading;
    return this.add(unit, wanted, Infinity);
  }

  /** Adds statements with their guards, unless that would pass `limit`. */
  add(unit: Unit, statements: Statement[], limit: number): boolean {
    const missing = this.missing(unit, statements);
    if (missing.length && this.spent + this.costOf(missing) > limit) return false;
    this.spent += this.costOf(missing);
    for (const statement of missing) this.shown.get(unit)?.add(statement);
    return true;
  }

  worthsIn(unit: Unit): Map<Statement, number> {
    return remembered(this.worths, unit, () =>
      worthsOf(unit, this.catalogue.statementsOf(unit), this.question),
    );
  }

  /** The statements that a symbol still lacks to be whole. */
  restOf(unit: Unit): Statement[] {
    return this.missing(unit, this.catalogue.statementsOf(unit).filter(isTelling));
  }

  /** Adds all of a symbol, unless that would pass `limit`. */
  complete(unit: Unit, limit: number): boolean {
    return this.open(unit, limit) && this.add(unit, this.restOf(unit), limit);
  }

  textOf(statement: Statement): string {
    return remembered(this.texts, statement, () => shortened(statement.text, this.question));
  }

  costOf(statements: Statement[]): number {
    const folds = statements.length && FOLD_TOKENS;
    return statements.reduce((sum, one) => sum + estimateTokens(this.textOf(one)) + 1, folds);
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
