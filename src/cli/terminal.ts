// What only a person at a terminal gets: progress and colour.
import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";
import type { Result } from "../commands/command";

const COLOURS: [RegExp, Parameters<typeof styleText>[0]][] = [
  [/^#+ /, "bold"],
  [/^(\+|Accepted|Wrote)/, "green"],
  [/^Rejected/, "red"],
];

export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

export function colourise(output: string): string {
  let isInDiff = false;
  return output.replace(/.+/g, (line) => {
    if (line.startsWith("```")) isInDiff = line.endsWith("diff");
    const colour =
      isInDiff && line.startsWith("-") ? "red" : COLOURS.find(([pattern]) => pattern.test(line))?.[1];
    return colour ? styleText(colour, line, { validateStream: false }) : line;
  });
}

let progress: NodeJS.Timeout | undefined;

/** For a command that prints as it goes. */
export const stopProgress = (): void => clearInterval(progress);

export async function onTerminal(work: Promise<Result>): Promise<Result> {
  let seconds = 0;
  progress = isTerminal(2) ? setInterval(() => writeSync(2, `\rWorking… ${++seconds} s`), 1000) : undefined;
  const result = await work;
  stopProgress();
  if (seconds) writeSync(2, "\r\x1b[K");
  return isTerminal(1) && !process.env.NO_COLOR ? { ...result, output: colourise(result.output) } : result;
}
