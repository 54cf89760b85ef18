// Output that is written as it comes. Blocking on a slow reader holds the command back, and so bounds memory.
import { fstatSync, writeSync } from "node:fs";
import { errorCode } from "../base/errors";
import type { Outlet } from "../shell/run";
import { isTerminal, stopProgress } from "./terminal";

const BROKEN_PIPE_EXIT = 141;

function write(descriptor: 1 | 2, bytes: Buffer): void {
  for (let at = 0; at < bytes.length; )
    try {
      at += writeSync(descriptor, bytes, at);
    } catch (error) {
      if (errorCode(error) === "EPIPE") process.exit(BROKEN_PIPE_EXIT);
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
}

export function openOutlet(): Outlet {
  stopProgress();
  const [out, err] = [fstatSync(1), fstatSync(2)];
  return {
    write,
    isTerminal: isTerminal(0),
    isJoined: out.ino !== 0 && out.ino === err.ino && out.dev === err.dev,
  };
}
