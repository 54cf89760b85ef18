const SPENT_ITEMS = 256;

/** An array's own `shift` is slow enough to double the cost of a line. */
export class Queue<T> {
  private items: T[] = [];
  private start = 0;

  get length(): number {
    return this.items.length - this.start;
  }

  get first(): T | undefined {
    return this.items[this.start];
  }

  get last(): T | undefined {
    return this.length ? this.items[this.items.length - 1] : undefined;
  }

  push(item: T): void {
    this.items.push(item);
  }

  /** It must not be empty. */
  shift(): T {
    if (this.start >= SPENT_ITEMS && this.start >= this.length) {
      this.items = this.all();
      this.start = 0;
    }
    return this.items[this.start++] as T;
  }

  all(): T[] {
    return this.items.slice(this.start);
  }
}
