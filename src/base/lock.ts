// A lock between processes that a killed holder frees at once. Each contender files a ticket, and holds the
// lock if no other live ticket is there. Locks that expire by age are lost while a compiler blocks the
// event loop, and make the next process wait after a crash.
import { randomUUID } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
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
  // A process in another container cannot be probed.
  if (host !== thisHost) return age < MAX_WAIT_MS / 2;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** `folder` is the lock's own, and holds nothing else. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const host = fingerprint(hostname());
  const mine = `${host}.${process.pid}.${randomUUID()}`;
  const rival = (): string | undefined =>
    readdirSync(folder).find((ticket) => {
      if (ticket === mine) return false;
      if (isLive(folder, ticket, host)) return true;
      rmSync(join(folder, ticket), { force: true, recursive: true });
      return false;
    });
  const release = (): void => rmSync(join(folder, mine), { force: true });

  try {
    makePrivateFolder(folder);
    writeFileSync(join(folder, mine), "");
    release();
  } catch (error) {
    // Codex's sandbox, for one, makes .git read-only.
    throw new Failure(
      `cannot write to ${folder} (${errorCode(error)}); in a sandbox, ask to run this command outside it`,
    );
  }
  const giveUpAt = Date.now() + MAX_WAIT_MS;
  for (;;) {
    let holder = rival();
    if (!holder) {
      writeFileSync(join(folder, mine), "");
      holder = rival();
      if (!holder) return work().finally(release);
      release();
    }
    if (Date.now() > giveUpAt)
      throw new Failure(`another process holds the lock; if it is gone, delete ${join(folder, holder)}`);
    await sleep(10 + Math.random() * 40);
  }
}
