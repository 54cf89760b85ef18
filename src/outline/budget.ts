// The ladder: sheds detail, in a fixed order, until an outline fits.
import { type CodeSymbol, type FileSymbols, flatten } from "../syntax/symbols";
import { type Detail, groupByOwner, renderBody, Shed, shortSignature } from "./markdown";
import { estimateTokens } from "./tokens";

const MIN_DEFAULT_BUDGET = 300;
const DEFAULT_SHARE = 0.05;
/** Allowed for the title, which holds the file's name and so is not part of the cached body. */
const TITLE_TOKENS = 16;

/** The smallest count up to `most` that fits, or `most`. */
function fewest(most: number, fits: (count: number) => boolean): number {
  let low = 0;
  let high = most;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fits(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** `chosen` is the user's budget: unset for the default, 0 for no limit. */
export function renderWithin(
  read: FileSymbols,
  chosen: number | undefined,
  fileTokens: number,
  phrases: readonly string[],
): string {
  const file = { ...read, symbols: groupByOwner(read.symbols) };
  const render = (detail: Detail): string => renderBody(file, detail, phrases);
  if (chosen === 0) return render({ shed: Shed.nothing });
  const budget = (chosen ?? Math.max(MIN_DEFAULT_BUDGET, fileTokens * DEFAULT_SHARE)) - TITLE_TOKENS;
  const fits = (detail: Detail): boolean => estimateTokens(render(detail)) <= budget;

  const shed = fewest(Shed.publicSignatures, (step) => fits({ shed: step }));
  if (chosen === undefined || fits({ shed })) return render({ shed });

  const all = flatten(file.symbols).filter((symbol) => !symbol.landmark);
  const longestFirst = all
    .filter((symbol) => symbol.public)
    .sort((a, b) => shortSignature(b).length - shortSignature(a).length);
  const nameOnly = first(longestFirst, (some) => fits({ shed, nameOnly: some }));
  const shortestFirst = all
    .filter((symbol) => flatten([symbol]).every((part) => !part.public))
    .sort((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine));
  return render({
    shed,
    nameOnly,
    counted: first(shortestFirst, (counted) => fits({ shed, nameOnly, counted })),
  });
}

/** As few symbols from the start of `order` as it takes to fit. */
function first(order: CodeSymbol[], fits: (some: Set<CodeSymbol>) => boolean): Set<CodeSymbol> {
  const take = (count: number): Set<CodeSymbol> => new Set(order.slice(0, count));
  return take(fewest(order.length, (count) => fits(take(count))));
}
