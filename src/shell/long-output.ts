// A long output on its way out: all of it to a log, and the shortened form to the reader.
import { attempt } from "../base/errors";
import { howToGetAccess, isInCodexSandbox } from "../base/sandbox";
import { asksForData, loadFilters } from "./filters";
import { LineSplitter } from "./line-splitter";
import { Log, logPath } from "./logs";
import { Shortener } from "./shortener";

export type Stream = 1 | 2;
export type Write = (stream: Stream, bytes: Buffer) => void;

export interface Sink {
  add: Write;
  end(): void;
}

/** An unfinished line waits this long for its end, so that the two streams do not mix within lines. */
const MAX_HELD_BYTES = 32 * 1024;
const LINE_FEED = Buffer.from("\n");

function lastLine({ lines, shown, unshownErrors }: Shortener, { id, loss }: Log): string {
  const errors = unshownErrors ? `, ${unshownErrors} of them errors` : "";
  return `[ast-lens cut ${lines - shown} of ${lines} lines${errors}; for ${loss ?? "all"}: ast-lens log ${id} [START-END] [--grep REGEX]]`;
}

/** Undefined where the output must stay whole: it is data, or there is nowhere to keep what would be cut. */
export async function shortening(
  command: string,
  cwd: string,
  start: Buffer,
  write: Write,
): Promise<Sink | undefined> {
  const { all, faults } = await loadFilters(cwd);
  if (start.includes(0) || asksForData(all, command)) return undefined;
  const log = attempt(() => new Log());
  if (!log && isInCodexSandbox())
    write(2, Buffer.from(`ast-lens: not shortened, as ${logPath("")} is read-only; ${howToGetAccess()}\n`));
  if (!log) return undefined;
  let printed = faults.map((fault) => `[ast-lens left out a filter: ${fault}]\n`).join("");
  const shortener = new Shortener(all, command, (line) => {
    printed += `${line}\n`;
  });
  const splitter = new LineSplitter();
  const held: Record<Stream, Buffer> = { 1: Buffer.alloc(0), 2: Buffer.alloc(0) };
  const take = (bytes: Buffer, stream: Stream): void => {
    log.add(bytes);
    for (const line of splitter.add(bytes)) shortener.add(line, stream);
  };
  const flush = (): void => {
    if (printed) write(1, Buffer.from(printed));
    printed = "";
  };
  return {
    add(stream, chunk) {
      const bytes = held[stream].length ? Buffer.concat([held[stream], chunk]) : chunk;
      const end = bytes.lastIndexOf(10) + 1 || (bytes.length > MAX_HELD_BYTES ? bytes.length : 0);
      held[stream] = bytes.subarray(end);
      take(bytes.subarray(0, end), stream);
      flush();
    },
    end() {
      take(held[1].length && held[2].length ? Buffer.concat([held[1], LINE_FEED]) : held[1], 1);
      take(held[2], 2);
      for (const line of splitter.end()) shortener.add(line, held[2].length ? 2 : 1);
      shortener.end();
      log.close();
      printed += `${lastLine(shortener, log)}\n`;
      flush();
    },
  };
}
