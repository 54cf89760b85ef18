// The running servers of one kind. Each holds a project in memory, so only a few are kept.
import type { Resource, Session } from "../base/session";
import { isFit } from "../base/session";

export interface PoolRules {
  name: string;
  size: number;
  /** For servers that are asked in rounds. Closing the oldest would then close each just before its turn. */
  closesNewest?: boolean;
}

class Pool implements Resource {
  /** The last used is last. */
  readonly servers = new Map<string, Promise<Resource>>();

  async catchUp(): Promise<boolean> {
    for (const [key, server] of this.servers)
      if (!(await server.then(isFit, () => false))) this.servers.delete(key);
    return true;
  }

  async close(keys: string[] = [...this.servers.keys()]): Promise<void> {
    const closing = keys.map(async (key) => (await this.servers.get(key))?.close());
    for (const key of keys) this.servers.delete(key);
    await Promise.allSettled(closing);
  }
}

/** The server for `key`, which stands for all that it is started with. It lasts until the next call. */
export async function pooled<T extends Resource>(
  session: Session,
  { name, size, closesNewest }: PoolRules,
  key: string,
  start: () => Promise<T>,
): Promise<T> {
  const pool = await session.resource(name, async () => new Pool());
  const server = (pool.servers.get(key) as Promise<T> | undefined) ?? start();
  pool.servers.delete(key);
  const others = [...pool.servers.keys()];
  pool.servers.set(key, server);
  const closing = pool.close((closesNewest ? others : others.reverse()).slice(size - 1));
  return (await Promise.all([server, closing]))[0];
}
