// From the size of each request and answer to what a task costs.
import { sum } from "../lib/stats";
import type { Run } from "./play";

/** As multiples of the price of an input token: Anthropic's, with the five-minute cache. */
const PRICES = { cacheWrite: 1.25, cacheRead: 0.1, output: 5 };

type Ledger = Pick<Run, "sent" | "written">;

export const raw = ({ sent, written }: Ledger): number => sum(sent) + sum(written);

/** Each request reads the one before it from the cache, and writes the rest. */
export function priced({ sent, written }: Ledger): number {
  const input = sent.map((size, turn) => {
    const cached = sent[turn - 1] ?? 0;
    return cached * PRICES.cacheRead + (size - cached) * PRICES.cacheWrite;
  });
  return sum(input) + sum(written) * PRICES.output;
}

export const less = ({ sent, written }: Ledger, fixed: number): Ledger => ({
  sent: sent.map((size) => size - fixed),
  written,
});
