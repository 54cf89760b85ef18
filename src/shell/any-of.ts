import { groupBy } from "../base/maps";

/** Joined to others, its groups would get other numbers, or clash by name. */
const REFERS_TO_GROUPS = /\\[1-9]|\(\?<[^=!]/;

/** Many regular expressions, tested as few. */
export class AnyOf {
  private readonly regexes: RegExp[];

  constructor(sources: string[]) {
    // One alternative without `^` would have all of them tried at every character.
    const groups = groupBy(sources, (source) => (REFERS_TO_GROUPS.test(source) ? source : source[0] === "^"));
    this.regexes = [...groups.values()].map((group) => new RegExp([...new Set(group)].join("|")));
  }

  test(text: string): boolean {
    for (const regex of this.regexes) if (regex.test(text)) return true;
    return false;
  }
}
