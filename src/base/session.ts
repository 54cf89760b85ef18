export interface Resource {
  close(): void | Promise<void>;
  /**
   * Runs before its first use in each later command, and takes in what has changed on disk. If it cannot, it
   * gives false and is started afresh. A resource without this ends with its command.
   */
  catchUp?(): boolean | Promise<boolean>;
}

interface Entry {
  resource: Promise<Resource>;
  /** The last one that used it. */
  command: number;
}

/** A key's first word is its kind. */
const KEPT_OF_A_KIND = 2;

const closeAll = (entries: Entry[]): Promise<unknown> =>
  Promise.allSettled(entries.map(async ({ resource }) => (await resource).close()));

/** Holds what is slow to start, such as language servers, for one command or for a series of them. */
export class Session {
  /** If set, only files in these folders may be named, quoted or changed. */
  roots: readonly string[] | undefined;
  /** How many have ended. What was read from disk in one command says nothing about the next. */
  command = 0;
  /** The last used is last. */
  private readonly entries = new Map<string, Entry>();

  constructor(readonly isLasting: boolean = false) {}

  /** Starts the resource on first use. */
  resource<T extends Resource>(key: string, start: () => Promise<T>): Promise<T> {
    const known = this.entries.get(key) as { resource: Promise<T>; command: number } | undefined;
    if (known?.command === this.command) return known.resource;
    const resource = known
      ? known.resource.then(async (old) => ((await isFit(old)) ? old : start()))
      : start();
    this.entries.delete(key);
    this.entries.set(key, { resource, command: this.command });
    return resource;
  }

  /** Closes what failed to start, what cannot catch up, and what was used least lately. */
  async endCommand(): Promise<void> {
    this.command++;
    const counts = new Map<string, number>();
    const ended: Entry[] = [];
    for (const [key, entry] of [...this.entries].reverse()) {
      const kind = key.replace(/ .*/s, "");
      const count = counts.get(kind) ?? 0;
      const resource = await entry.resource.catch(() => undefined);
      if (resource?.catchUp && count < KEPT_OF_A_KIND) counts.set(kind, count + 1);
      else if (this.entries.delete(key)) ended.push(entry);
    }
    await closeAll(ended);
  }

  async close(): Promise<void> {
    const entries = [...this.entries.values()];
    this.entries.clear();
    await closeAll(entries);
  }
}

/** Closes a resource that cannot catch up. */
export async function isFit(resource: Resource): Promise<boolean> {
  const hasCaughtUp = await (async () => resource.catchUp?.())().catch(() => false);
  if (!hasCaughtUp) await resource.close();
  return hasCaughtUp === true;
}
