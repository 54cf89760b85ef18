// The outline of prose or data: one tree, in the file's order, whose deepest levels are shed first.
import { formatSpan } from "../base/lines";
import type { CodeSymbol } from "../syntax/symbols";
import { clean, flag, inline } from "./sanitise";

/** Later items of an array are like its first ones, so the room goes to what is inside those. */
const ITEMS_SHOWN = 10;
/** So are the keys of a long table, such as the packages of a lock file. */
const LONG_LIST = 200;

/** A heading like this needs no code span. */
const WORDS = /^\p{L}[\p{L}\d ,.:?'/-]*$/u;

/** Up to `most` symbols, those that are shed last first. Each stands after its parent and earlier siblings. */
export function byImportance(symbols: CodeSymbol[], most: number): CodeSymbol[] {
  const order: CodeSymbol[] = [];
  for (let lists = [symbols]; lists.length && order.length < most; ) {
    const level = lists
      .sort((a, b) => a.length - b.length)
      .flatMap((list) => {
        const isLong = list !== symbols && list.length > LONG_LIST && list[0]?.kind === "key";
        const isRepetitive = list[0]?.kind === "item" && list.length > 3 * ITEMS_SHOWN;
        return isLong || isRepetitive ? list.slice(0, ITEMS_SHOWN) : list;
      })
      .slice(0, most - order.length);
    for (const symbol of level) order.push(symbol);
    lists = level.map(({ children }) => children).filter(({ length }) => length);
  }
  return order;
}

/** Others share a line. */
const standsAlone = (
  { kind, children: [first] }: CodeSymbol,
  isShown: (symbol: CodeSymbol) => boolean,
): boolean => kind === "heading" || (first !== undefined && isShown(first));

/** List items for those of `symbols` that are shown. The rest are counted, so that no line goes unnamed. */
export function treeLines(
  symbols: CodeSymbol[],
  isShown: (symbol: CodeSymbol) => boolean,
  phrases: readonly string[],
  indent: string = "",
): string[] {
  const lines: string[] = [];
  let run: string[] = [];
  const add = (text: string): number => lines.push(`${indent}- ${flag(text, phrases)}`);
  const endRun = (): void => {
    if (run.length) add(run.join(", "));
    run = [];
  };
  let count = 0;
  for (const symbol of symbols) {
    if (!isShown(symbol)) break;
    count++;
    const { signature, children, kind } = symbol;
    const isOpen = children[0] !== undefined && isShown(children[0]);
    const text = `${kind === "heading" && WORDS.test(signature) ? clean(signature) : inline(signature)} ${formatSpan(symbol)}${children.length && !isOpen ? ` (+${children.length})` : ""}`;
    if (!standsAlone(symbol, isShown)) run.push(text);
    else {
      endRun();
      const inner = isOpen ? treeLines(children, isShown, phrases, `${indent}  `) : [];
      const isFlat = inner.length === 1 && !children.some((child) => standsAlone(child, isShown));
      add(isFlat ? `${text}: ${inner[0]?.replace(/^ *- /, "")}` : text);
      if (!isFlat) for (const line of inner) lines.push(line);
    }
  }
  const [next, last] = [symbols[count], symbols.at(-1)];
  if (next && last)
    run.push(`… ${symbols.length - count} more ${formatSpan({ ...next, endLine: last.endLine })}`);
  endRun();
  return lines;
}
