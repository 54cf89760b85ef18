// The filters that apply to one output, joined.
import type { Filter, Runner } from "./filter-file";
import { fits, GENERAL } from "./filters";

/** One test in place of many. */
const union = (regexes: RegExp[]): RegExp =>
  new RegExp(regexes.map(({ source }) => `(?:${source})`).join("|") || "(?!)");

export class Rules {
  readonly drop: RegExp;
  readonly mute: RegExp;
  readonly keep: RegExp;
  /** What only the general filter takes for an error. */
  readonly guess: RegExp;
  /** No error, whatever words it holds. */
  readonly plain: RegExp;
  readonly runners: Runner[];
  readonly opens: RegExp;
  /** Brings in another filter. */
  readonly calls: RegExp;
  readonly head: number;
  readonly tail: number;

  constructor(
    readonly active: Filter[],
    readonly others: Filter[],
  ) {
    const specific = active.filter(({ name }) => name !== GENERAL);
    const general = active.filter(({ name }) => name === GENERAL);
    this.drop = union(active.flatMap(({ drop }) => drop));
    this.mute = union(active.flatMap(({ mute }) => mute));
    this.keep = union(specific.flatMap(({ keep }) => keep));
    this.guess = union(general.flatMap(({ keep }) => keep));
    this.plain = union(active.flatMap(({ plain }) => plain));
    this.runners = active.flatMap(({ tests }) => tests ?? []);
    this.opens = union(active.flatMap(({ sections }) => sections.map(({ from }) => from)));
    this.calls = union(others.flatMap(({ output }) => output));
    const most = (key: "head" | "tail"): number => {
      const given = specific.flatMap((filter) => filter[key] ?? []);
      return given.length ? Math.max(...given) : (general[0]?.[key] ?? 0);
    };
    [this.head, this.tail] = [most("head"), most("tail")];
  }

  with(line: string): Rules {
    const called = this.others.filter(({ output }) => fits(output, line));
    return new Rules(
      [...this.active, ...called],
      this.others.filter((filter) => !called.includes(filter)),
    );
  }

  endOfSection(line: string): RegExp | undefined {
    return this.active.flatMap(({ sections }) => sections).find(({ from }) => from.test(line))?.until;
  }
}
