// Which of a name's candidates are printed, and which are only listed.
import { groupBy } from "../../base/maps";
import { isTestPath } from "../../navigate/left-out";
import { linkName, preferring } from "../../syntax/selector";
import { isPrototype } from "../../syntax/symbols";
import type { Found, Request } from "./find";

/** Together, candidates of this many lines cost less than another call. */
const SHORT_LINES = 70;

export interface Choice {
  printed: Found[];
  listed: Found[];
}

/** An overload set is one symbol, and so are a prototype and its definitions. */
function bySymbol(found: Found[]): Found[][] {
  const tail = ({ entry }: Found): string | undefined => entry && linkName(entry);
  const prototyped = found
    .filter(({ entry, lines }) => entry && isPrototype(entry.symbol, lines.text))
    .map(tail);
  const keyOf = (one: Found): string =>
    prototyped.includes(tail(one)) ? `${tail(one)}` : `${one.path}\0${one.entry?.qualified}`;
  return [...groupBy(found, keyOf).values()];
}

const lineCount = (found: Found[]): number =>
  found.reduce((sum, { entry }) => sum + (entry ? entry.symbol.endLine - entry.symbol.startLine + 1 : 0), 0);

/** Of long candidates, one is printed if it alone is no test, or alone shares a file with the other symbols. */
export function choose({ found }: Request, all: Request[]): Choice {
  const others = all.flatMap((request) => (request.found.length === 1 ? request.found[0]?.path : []));
  const own = preferring(bySymbol(found), ([first]) => !isTestPath(first?.path ?? ""));
  const near =
    lineCount(own.flat()) <= SHORT_LINES
      ? own
      : preferring(own, (group) => group.some(({ path }) => others.includes(path)));
  const printed = near.length === 1 || lineCount(near.flat()) <= SHORT_LINES ? near.flat() : [];
  return { printed, listed: found.filter((one) => !printed.includes(one)) };
}
