import { StringDecoder } from "node:string_decoder";

/** Of a longer line, the middle is left out: its end may be the last state of a progress bar. */
const MAX_LINE_LENGTH = 64 * 1024;

/** Turns the chunks of one stream into whole lines. */
export class LineSplitter {
  private readonly decoder = new StringDecoder();
  private rest = "";

  /** Gives the lines that this chunk completes, without their line feeds. */
  add(chunk: Buffer): string[] {
    const lines = (this.rest + this.decoder.write(chunk)).split("\n");
    const rest = lines.pop() as string;
    const half = MAX_LINE_LENGTH / 2;
    this.rest = rest.length > MAX_LINE_LENGTH ? rest.slice(0, half) + rest.slice(-half) : rest;
    return lines;
  }

  end(): string[] {
    const rest = this.rest + this.decoder.end();
    return rest ? [rest] : [];
  }
}
