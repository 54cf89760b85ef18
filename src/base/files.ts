import { isUtf8 } from "node:buffer";
import { readFileSync, type Stats, statSync } from "node:fs";
import { errorCode, Failure, MissingPath, messageOf } from "./errors";
import type { Wording } from "./message";
import { say } from "./message";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** A file may change again within one tick of its clock, and the coarsest tick is this long. */
const RACY_MS = 2000;

export class UnreadableFile extends Failure {
  constructor(
    path: Wording,
    readonly reason: string,
  ) {
    super(say`${path}: ${reason}`);
  }
}

/** Reads a user's file. Pipes, devices and huge files are refused without being opened. */
export function readUserFile(
  path: string,
  shownAs: Wording = path,
  maxBytes: number = MAX_FILE_BYTES,
): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error("is a directory; name a file");
    if (!stats.isFile()) throw new Error("is not a regular file; save it to one first");
    const remedy = maxBytes === MAX_FILE_BYTES ? "read it in ranges" : "move it away first";
    if (stats.size > maxBytes) throw new Error(`is over the ${maxBytes / 2 ** 20} MiB limit; ${remedy}`);
    return readFileSync(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === "ENOENT" || code === "ENOTDIR") throw new MissingPath(shownAs);
    throw new UnreadableFile(
      shownAs,
      code === "EACCES" ? "permission denied; check the file's mode" : messageOf(error),
    );
  }
}

/** Equal stamps mean equal content. It is empty where that cannot be told yet. */
export function stampOf(stats: Stats | undefined, now: number): string {
  if (!stats || Math.max(stats.mtimeMs, stats.ctimeMs) > now - RACY_MS) return "";
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
}

export function countByte(bytes: Buffer, byte: number): number {
  let count = 0;
  for (let at = bytes.indexOf(byte); at >= 0; at = bytes.indexOf(byte, at + 1)) count++;
  return count;
}

/** UTF-8, less any BOM. Bytes that are not UTF-8 become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** UTF-8, with no NUL near its start. */
export function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.subarray(0, 8000).includes(0);
}
