// What a long-lived program has seen of the disk, and which of that is no longer so.
// File watchers lose events and report late, so this looks again each time that it is asked.
import { createHash } from "node:crypto";
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { stampOf } from "./files";

/** A file's SHA-1 in hex, a folder's names with a `/` after each subfolder, or whether a path exists. */
export type DiskRead =
  | [kind: "bytes", path: string, value: string]
  | [kind: "names", path: string, value: string[]]
  | [kind: "exists", path: string, value: boolean];

interface Entry {
  kind: DiskRead[0];
  path: string;
  value: string | undefined;
  /** While this stays, so does the value. */
  stamp?: string;
}

const NEVER_READ = /^(\.git|node_modules|__pycache__)\/$/;

export const nameOf = (entry: Dirent): string => entry.name + (entry.isDirectory() ? "/" : "");
const namesIn = (folder: string): string[] => readdirSync(folder, { withFileTypes: true }).map(nameOf);

export class ReadSet {
  private readonly entries = new Map<string, Entry>();

  /** `matters` takes the names of files whose coming or going makes a difference. */
  constructor(private readonly matters: RegExp) {}

  /** For a program that does not say what it reads: all that matters under `folder`, ignored files too. */
  survey(folder: string): this {
    const names = attempt(() => namesIn(folder)) ?? [];
    if (names.includes("CACHEDIR.TAG") || names.includes("pyvenv.cfg")) return this;
    this.add(["names", folder, names]);
    for (const name of this.relevant(names)) {
      const path = join(folder, name);
      if (name.endsWith("/")) this.survey(path);
      else this.watch(path);
    }
    return this;
  }

  watch(path: string): this {
    const entry: Entry = { kind: "bytes", path, value: undefined };
    this.hasChanged(entry);
    this.entries.set(`bytes ${path}`, entry);
    return this;
  }

  add([kind, path, seen]: DiskRead): void {
    const value = kind === "names" ? this.relevant(seen).join("\0") : String(seen);
    const known = this.entries.get(`${kind} ${path}`);
    // After seeing two values, the program may hold either.
    if (known?.value !== value)
      this.entries.set(`${kind} ${path}`, { kind, path, value: known ? "?" : value });
  }

  /** The files that were edited since the last call, or undefined if some came or went. */
  edited(): string[] | undefined {
    const changed = [...this.entries.values()].filter((entry) => this.hasChanged(entry));
    const areEdits = changed.every(({ kind, value }) => kind === "bytes" && value !== undefined);
    return areEdits ? changed.map(({ path }) => path) : undefined;
  }

  /** For a survey of `folder`: the files that were edited since the last call, and those that came or went. */
  resurvey(folder: string): { edited: string[]; cameOrWent: string[] } {
    const contents = (): Map<string, Entry["value"]> =>
      new Map(
        [...this.entries.values()].flatMap(({ kind, path, value }) =>
          kind === "bytes" ? [[path, value]] : [],
        ),
      );
    const before = contents();
    const edited = this.edited();
    if (edited) return { edited, cameOrWent: [] };
    this.entries.clear();
    this.survey(folder);
    const after = contents();
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    const stayed = (path: string): boolean => before.has(path) && after.has(path);
    return { edited: changed.filter(stayed), cameOrWent: changed.filter((path) => !stayed(path)) };
  }

  private relevant(names: string[]): string[] {
    return names
      .filter((name) => (name.endsWith("/") ? !NEVER_READ.test(name) : this.matters.test(name)))
      .sort();
  }

  private hasChanged(entry: Entry): boolean {
    const { kind, path, value: before } = entry;
    if (kind === "exists") return String(existsSync(path)) !== before;
    const stats = attempt(() => statSync(path));
    const stamp = stampOf(stats, Date.now());
    if (stamp && stamp === entry.stamp) return false;
    entry.stamp = stamp;
    entry.value = attempt(() => {
      if (kind === "names") return this.relevant(namesIn(path)).join("\0");
      return stats?.isFile() ? createHash("sha1").update(readFileSync(path)).digest("hex") : undefined;
    });
    return entry.value !== before;
  }
}
