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

/** A sandbox may keep the host's name and yet number its processes apart. */
const thisHost = (): string =>
  fingerprint(hostname() + (attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""));

function isLive(folder: string, ticket: string, ownHost: string): boolean {
  const [host, pid] = ticket.split(".");
  const age = Date.now() - (attempt(() => statSync(join(folder, ticket)).mtimeMs) ?? 0);
  if (age > 4 * MAX_WAIT_MS || !Number(pid)) return false;
  // A process in another container or sandbox cannot be probed.
  if (host !== ownHost) return age < MAX_WAIT_MS / 2;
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
  const host = thisHost();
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

/**
 * A queue between processes: `work` starts once fewer than `places` that came earlier are left. It is fair, but two
 * that come at one moment may both start, so it is no lock. Where `folder` cannot be written, nobody waits.
 */
export async function inTurn<T>(folder: string, places: number, work: () => Promise<T>): Promise<T> {
  const host = thisHost();
  const mine = `${host}.${process.pid}.${Date.now()}-${randomUUID()}`;
  const placeOf = (ticket: string): string => ticket.split(".")[2] ?? "";
  const isAhead = (ticket: string): boolean => {
    if (isLive(folder, ticket, host)) return placeOf(ticket) < placeOf(mine);
    rmSync(join(folder, ticket), { force: true });
    return false;
  };
  attempt(() => writeFileSync(join(makePrivateFolder(folder), mine), ""));
  try {
    while ((attempt(() => readdirSync(folder).filter(isAhead).length) ?? 0) >= places) await sleep(25);
    return await work();
  } finally {
    attempt(() => rmSync(join(folder, mine)));
  }
}
