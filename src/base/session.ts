export interface Closeable {
  close(): void | Promise<void>;
}

/** Holds what is slow to start, such as language servers, for as long as a command runs. */
export class Session {
  /** If set, only files in these folders may be named or changed. */
  roots: readonly string[] | undefined;
  private readonly resources = new Map<string, Promise<Closeable>>();

  /** Starts the resource on first use. */
  resource<T extends Closeable>(key: string, start: () => Promise<T>): Promise<T> {
    if (!this.resources.has(key)) this.resources.set(key, start());
    return this.resources.get(key) as Promise<T>;
  }

  async close(): Promise<void> {
    const resources = [...this.resources.values()];
    this.resources.clear();
    await Promise.allSettled(resources.map(async (resource) => (await resource).close()));
  }
}
