// The ladder: sheds detail, in a fixed order, until an outline fits.
import { type CodeSymbol, type FileSymbols, flatten } from "../syntax/symbols";
import { type Detail, groupByOwner, isStructure, renderBody, Shed, shortSignature } from "./markdown";
import { MAX_ITEM_LENGTH } from "./sanitise";
import { estimateTokens } from "./tokens";
import { byImportance } from "./tree";

const MIN_DEFAULT_BUDGET = 300;
const DEFAULT_SHARE = 0.05;
/** For prose and data, whose size says little about how much there is to know. */
const MAX_DEFAULT_TREE_BUDGET = 2000;
/** A name and a span take at least this many. */
const MIN_ITEM_TOKENS = 3;
/** Allowed for the title, which holds the file's name and so is not part of the cached body. */
const TITLE_TOKENS = 16;
/** The estimate can be a tenth too low, and the budget should hold by a real count. */
const ESTIMATE_MARGIN = 0.9;
/** On average over an outline. It saves counting the tokens of one that is far too long. */
const MAX_TOKEN_LENGTH = 6;

interface Budget {
  tokens: number;
  /** The user set it, so names may go to meet it. */
  isChosen: boolean;
}

/** The smallest count up to `most` that fits, or `most`. */
export function fewest(most: number, fits: (count: number) => boolean): number {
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
export function budgetFor(chosen: number | undefined, fileTokens: number): Budget {
  const whole =
    chosen === 0 ? Infinity : (chosen ?? Math.max(MIN_DEFAULT_BUDGET, fileTokens * DEFAULT_SHARE));
  return { tokens: whole * ESTIMATE_MARGIN - TITLE_TOKENS, isChosen: chosen !== undefined };
}

function isWithin(text: string, { tokens }: Budget): boolean {
  return (
    text.length <= tokens || (text.length <= tokens * MAX_TOKEN_LENGTH && estimateTokens(text) <= tokens)
  );
}

/** False where the signatures alone are too much, so that landmarks would only be shed again. */
export function hasRoomForLandmarks(file: FileSymbols, budget: Budget): boolean {
  return isWithin(
    flatten(file.symbols)
      .map((symbol) =>
        symbol.landmark
          ? ""
          : `${symbol.signature.length > MAX_ITEM_LENGTH ? symbol.name : symbol.signature} (L1)\n`,
      )
      .join(""),
    budget,
  );
}

function renderTree(file: FileSymbols, given: Budget, phrases: readonly string[]): string {
  // By default headings and top-level keys get all the room there is: a missing name costs the agent a Read.
  const top = given.isChosen ? given : { ...given, tokens: MAX_DEFAULT_TREE_BUDGET };
  const isProse = file.symbols.some(({ kind }) => kind === "heading" || kind === "element");
  const budget = isProse || top.tokens < given.tokens ? top : given;
  const render = (listed?: Set<CodeSymbol>): string =>
    renderBody(file, { shed: Shed.nothing, listed }, phrases);
  if (budget.tokens === Infinity) return render();
  const most = Math.max(1, Math.ceil(top.tokens / MIN_ITEM_TOKENS));
  if (flatten(file.symbols).length <= most && isWithin(render(), budget)) return render();
  const order = byImportance(file.symbols, most);
  const without = (count: number): string => render(new Set(order.slice(0, order.length - count)));
  const limit = (count: number): Budget => (order.length - count <= file.symbols.length ? top : budget);
  return without(fewest(order.length, (count) => isWithin(without(count), limit(count))));
}

export function renderWithin(read: FileSymbols, budget: Budget, phrases: readonly string[]): string {
  if (read.symbols.length && read.symbols.every(isStructure)) return renderTree(read, budget, phrases);
  const file = { ...read, symbols: groupByOwner(read.symbols) };
  const render = (detail: Detail): string => renderBody(file, detail, phrases);
  const fits = (detail: Detail): boolean => isWithin(render(detail), budget);
  if (budget.tokens === Infinity) return render({ shed: Shed.nothing });

  // Most outlines end on the last step, so the one before it is tried first.
  const shed = fits({ shed: Shed.docAndImports })
    ? fewest(Shed.docAndImports, (step) => fits({ shed: step }))
    : Shed.publicSignatures;
  if (!budget.isChosen || fits({ shed })) return render({ shed });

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
