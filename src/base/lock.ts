// A lock between processes that a killed holder frees at once. Each contender files a ticket, and holds the
// lock if no other live ticket is there. Locks that expire by age are lost while a compiler blocks the
// event loop, and make the next process wait after a crash.
import { randomUUID } from "node:crypto";
import { readdirSync, readlinkSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, errorCode, Failure } from "./errors";
import { fingerprint } from "./fingerprint";
import { makePrivateFolder } from "./folders";

const MAX_WAIT_MS = 30 * 60_000;

function isLive(folder: string, ticket: string, thisHost: string): boolean {
  const [host, pid] = ticket.split(".");
  const age = Date.now() - (attempt(() => statSync(join(folder, ticket)).mtimeMs) ?? 0);
  if (age > 4 * MAX_WAIT_MS || !Number(pid)) return false;
  // A process in another container or sandbox cannot be probed.
  if (host !== thisHost) return age < MAX_WAIT_MS / 2;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** A live ticket other than `mine`. Dead ones are cleared away. */
function rivalIn(folder: string, host: string, mine: string): string | undefined {
  return readdirSync(folder).find((ticket) => {
    if (ticket === mine) return false;
    if (isLive(folder, ticket, host)) return true;
    rmSync(join(folder, ticket), { force: true, recursive: true });
    return false;
  });
}

/** `folder` is the lock's own, and holds nothing else. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  // A sandbox may keep the host's name and yet number its processes apart.
  const host = fingerprint(hostname() + (attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""));
  const giveUpAt = Date.now() + MAX_WAIT_MS;
  makePrivateFolder(folder);
  for (;;) {
    // A name serves once: a rival that found it withdrawn may be about to clear it away.
    const mine = `${host}.${process.pid}.${randomUUID()}`;
    let holder = rivalIn(folder, host, mine);
    if (!holder) {
      writeFileSync(join(folder, mine), "");
      try {
        holder = rivalIn(folder, host, mine);
        if (!holder) return await work();
      } finally {
        // The work stands even if this fails, and the ticket dies with the process.
        attempt(() => rmSync(join(folder, mine)));
      }
    }
    if (Date.now() > giveUpAt)
      throw new Failure(`another process holds the lock; if it is gone, delete ${join(folder, holder)}`);
    await sleep(10 + Math.random() * 40);
  }
}
