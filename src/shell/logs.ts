// The whole output of each command that was shortened, private to the user and bounded in size.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { countByte } from "../base/files";
import { evictOldest, evictSometimes, makePrivateFolder, stateFolder } from "../base/folders";

const LINE_FEED = 10;
const MEBIBYTE = 1024 * 1024;
const [HEAD_BYTES, TAIL_BYTES, FOLDER_BYTES] = [60 * MEBIBYTE, 4 * MEBIBYTE, 256 * MEBIBYTE];
/** What the other logs may hold while one is written. */
const OTHERS_BYTES = FOLDER_BYTES - HEAD_BYTES - TAIL_BYTES;
/** There may be many thousands of logs, so only one that grows past this always looks at them all. */
const SMALL_BYTES = 256 * 1024;
/** Stands where the middle of a huge output was. */
export const GAP = /^\[ast-lens: (\d+) lines were not saved\]$/;

export const logPath = (id: string): string => join(stateFolder(), "logs", id);

export class Log {
  readonly id = Math.random().toString(36).slice(2, 8).padEnd(6, "0");
  /** Why it lacks something, if it does. */
  loss: string | undefined;
  private readonly descriptor: number;
  private written = 0;
  private tail: Buffer | undefined;
  private tailBytes = 0;
  private unsavedLines = 0;

  /** It throws if the state folder cannot be written. */
  constructor() {
    evictSometimes(makePrivateFolder(logPath("")), OTHERS_BYTES);
    this.descriptor = openSync(logPath(this.id), "wx", 0o600);
  }

  add(bytes: Buffer): void {
    if (this.written < HEAD_BYTES) this.write(bytes);
    else this.addToTail(bytes);
  }

  /** One buffer serves throughout: chunks that were held for a while would be freed late. */
  private addToTail(bytes: Buffer): void {
    this.tail ??= Buffer.allocUnsafe(2 * TAIL_BYTES);
    for (let at = 0; at < bytes.length; ) {
      if (this.tailBytes === this.tail.length) this.dropFromTail(this.tail);
      const copied = bytes.copy(this.tail, this.tailBytes, at);
      this.tailBytes += copied;
      at += copied;
    }
  }

  private dropFromTail(tail: Buffer): void {
    const count = this.tailBytes - TAIL_BYTES;
    this.unsavedLines += countByte(tail.subarray(0, count), LINE_FEED);
    this.tailBytes = tail.copy(tail, 0, count, this.tailBytes);
    this.loss ??= "its first 60 and last 4 MiB";
  }

  close(): void {
    if (this.tail && this.tailBytes > TAIL_BYTES) this.dropFromTail(this.tail);
    if (this.loss) this.write(Buffer.from(`[ast-lens: ${this.unsavedLines} lines were not saved]\n`));
    if (this.tail) this.write(this.tail.subarray(0, this.tailBytes));
    closeSync(this.descriptor);
  }

  private write(bytes: Buffer): void {
    const wasSmall = this.written <= SMALL_BYTES;
    this.written += bytes.length;
    if (wasSmall && this.written > SMALL_BYTES) attempt(() => evictOldest(logPath(""), OTHERS_BYTES));
    if (!attempt(() => writeFileSync(this.descriptor, bytes) ?? true)) this.loss = "what fitted on the disk";
  }
}
