// Disks that take `a.ts` and `A.ts` for one file, as macOS's do by default.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "./errors";
import { remembered } from "./maps";

const folded = (name: string): string => name.normalize().toLowerCase();

export const differInCaseOnly = (a: string, b: string): boolean =>
  a.normalize() !== b.normalize() && folded(a) === folded(b);

/** How the files under a root are really spelled. It reads each folder once. */
export class Spellings {
  private readonly listings = new Map<string, Map<string, string>>();
  private isIgnored: boolean | undefined;

  constructor(private readonly root: string) {}

  get ignoresCase(): boolean {
    if (this.isIgnored === undefined) {
      const names = attempt(() => readdirSync(this.root)) ?? [];
      const others = names.flatMap((name) => [name.toUpperCase(), name.toLowerCase()]);
      const other = others.find((name) => !names.includes(name));
      this.isIgnored = other !== undefined && existsSync(join(this.root, other));
    }
    return this.isIgnored;
  }

  /** The root-relative `path`, with its file's name in the case that the disk has. */
  of(path: string): string {
    if (!this.ignoresCase) return path;
    const folder = dirname(path);
    const listing = remembered(this.listings, folder, () => {
      const names = attempt(() => readdirSync(join(this.root, folder))) ?? [];
      return new Map(names.map((name) => [folded(name), name]));
    });
    const name = listing.get(folded(basename(path)));
    return name && differInCaseOnly(name, basename(path)) ? join(folder, name) : path;
  }
}
