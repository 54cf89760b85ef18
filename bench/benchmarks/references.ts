// Do `refs` and `callers` agree with the compiler, on the first call?

import { isSpecial } from "../changes/sites";
import { drawn, isChosen, printCase, tabulate, total } from "../lib/cases";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { JUDGED, OP_LANGUAGES } from "../projects/catalogue";
import { Checkout } from "../projects/checkout";
import { ask } from "../references/ask";
import { type Answer, ORACLES, type Position } from "../references/oracle";

interface Case extends Answer {
  id: string;
  checkout: Checkout;
}

interface Comparison {
  expected: number;
  missed: string[];
  extra: string[];
}

interface Result {
  refs: Comparison;
  callers?: Comparison;
  hasFailed: boolean;
}

function compare(expected: string[], found: string[]): Comparison {
  const without = (all: string[], others: string[]) =>
    [...new Set(all)].filter((each) => !others.includes(each));
  return {
    expected: new Set(expected).size,
    missed: without(expected, found),
    extra: without(found, expected),
  };
}

const agrees = (comparison?: Comparison): boolean =>
  comparison?.missed.length === 0 && !comparison.extra.length;

async function tryCase(symbol: Case): Promise<Result> {
  const { checkout, path, line, blindUntil = 0 } = symbol;
  const isSeen = (at: Omit<Position, "column">) => at.path !== path || at.line < line || at.line > blindUntil;
  const places = (all: Position[]) => all.filter(isSeen).map((at) => `${at.path}:${at.line}:${at.column}`);
  const lines = (all: Omit<Position, "column">[]) => all.filter(isSeen).map((at) => `${at.path}:${at.line}`);

  const printed = await ask(checkout, symbol);
  const calls = printed.callers.flatMap((caller) =>
    caller.lines.map((at) => ({ path: caller.path, line: at })),
  );
  const refs = compare(places(symbol.references), places(printed.references));
  const callers = symbol.hasCallers
    ? compare(lines(symbol.references.filter(({ isCall }) => isCall)), lines(calls))
    : undefined;
  const withSource = (all: string[] = []) =>
    all.map((at) => {
      const [file = "", number] = at.split(":");
      return `${at} ${checkout.originalText(file).split("\n")[Number(number) - 1]}`;
    });
  if (printed.errors.length || !agrees(refs) || (callers && !agrees(callers)))
    printCase(`DIFFERS: ${symbol.id}`, {
      error: printed.errors,
      "refs missed": withSource(refs.missed),
      "refs extra": withSource(refs.extra),
      "callers missed": withSource(callers?.missed),
      "callers extra": withSource(callers?.extra),
    });
  return { refs, callers, hasFailed: printed.errors.length > 0 };
}

async function casesOf(checkout: Checkout): Promise<Case[]> {
  const answers = await ORACLES[checkout.source.language](checkout);
  return answers
    .filter(({ name }) => !isSpecial(name))
    .map((each) => ({
      ...each,
      checkout,
      id: `${checkout.source.name}/${each.path}: ${each.name}@${each.line}`,
    }));
}

export async function references(): Promise<void> {
  const count = countSetting("BENCH_COUNT", 100);
  const scratch = createScratch();
  await tabulate(
    chosenLanguages(OP_LANGUAGES),
    async (language) => {
      const byProject: Case[][] = [];
      for (const source of JUDGED.filter((each) => each.language === language))
        byProject.push(await casesOf(new Checkout(source, scratch)));
      const results: Result[] = [];
      for (const symbol of drawn(byProject).filter(isChosen).slice(0, count))
        results.push(await tryCase(symbol));
      return results;
    },
    {
      Symbols: (results) => results.length,
      "`refs` agrees": total(({ refs, hasFailed }) => !hasFailed && agrees(refs)),
      References: total(({ refs }) => refs.expected),
      Missed: total(({ refs }) => refs.missed.length),
      Extra: total(({ refs }) => refs.extra.length),
      "`callers` asked": total(({ callers }) => callers !== undefined),
      "`callers` agrees": total(({ callers, hasFailed }) => !hasFailed && agrees(callers)),
    },
  );
}
