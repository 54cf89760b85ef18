// The filters that apply to one output, joined.
import { AnyOf } from "./any-of";
import type { Filter } from "./filter-file";
import { GENERAL } from "./filters";
import { type FailureShape, shapeOf } from "./repeats";
import type { Runner } from "./verdicts";

export class Rules {
  readonly drop: AnyOf;
  readonly mute: AnyOf;
  readonly keep: AnyOf;
  /** What only the general filter takes for an error. */
  readonly guess: AnyOf;
  /** No error, whatever words it holds. */
  readonly plain: AnyOf;
  readonly runners: Runner[];
  readonly failures: FailureShape[];
  readonly opens: AnyOf;
  /** Brings in another filter. */
  readonly calls: AnyOf;
  readonly head: number;
  readonly tail: number;
  private readonly sections: { from: RegExp; until: RegExp }[];

  constructor(
    private readonly active: Filter[],
    private readonly others: Filter[],
  ) {
    const specific = active.filter(({ name }) => name !== GENERAL);
    const general = active.filter(({ name }) => name === GENERAL);
    this.drop = new AnyOf(active.flatMap(({ drop }) => drop));
    this.mute = new AnyOf(active.flatMap(({ mute }) => mute));
    this.keep = new AnyOf(specific.flatMap(({ keep }) => keep));
    this.guess = new AnyOf(general.flatMap(({ keep }) => keep));
    this.plain = new AnyOf(active.flatMap(({ plain }) => plain));
    this.runners = active
      .flatMap(({ tests }) => tests ?? [])
      .map(({ starts = "(?!)", passes, fails }) => ({
        starts: new RegExp(starts),
        passes: new RegExp(passes),
        fails: new RegExp(fails),
      }));
    this.failures = active.flatMap(({ failures }) => failures ?? []).map(shapeOf);
    const sections = active.flatMap(({ sections }) => sections);
    this.sections = sections.map(({ from, until }) => ({ from: new RegExp(from), until: new RegExp(until) }));
    this.opens = new AnyOf(sections.map(({ from }) => from));
    this.calls = new AnyOf(others.flatMap(({ output }) => output));
    const most = (key: "head" | "tail"): number => {
      const given = specific.flatMap((filter) => filter[key] ?? []);
      return given.length ? Math.max(...given) : (general[0]?.[key] ?? 0);
    };
    [this.head, this.tail] = [most("head"), most("tail")];
  }

  with(line: string): Rules {
    const called = this.others.filter(({ output }) => new AnyOf(output).test(line));
    return new Rules(
      [...this.active, ...called],
      this.others.filter((filter) => !called.includes(filter)),
    );
  }

  endOfSection(line: string): RegExp | undefined {
    return this.sections.find(({ from }) => from.test(line))?.until;
  }
}
