// Ops, toolchains and the gate name files from the project's root. Someone in a subfolder needs them from there.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { attempt } from "../base/errors";
import { escapeRegExp } from "../base/text";

const MAX_PATH_LENGTH = 300;
/** What follows `L3: ` or `L3 reads: ` is a line of the file. */
const QUOTATION = /(?<=the nearest is .*L\d+(?: reads)?: )/;

export class FromHere {
  private readonly here: string;

  constructor(
    private readonly root: string,
    cwd: string,
  ) {
    this.here = realpathSync.native(cwd);
  }

  get isRoot(): boolean {
    return this.here === this.root;
  }

  path(path: string): string {
    return relative(this.here, join(this.root, path)) || ".";
  }

  /** Respells the paths in messages of ours: those of files that exist, and the `known`. Text in quotes stays. */
  wording(known: readonly string[] = []): (message: string) => string {
    if (this.isRoot) return (message) => message;
    const named = new Set(known);
    // A bare word, such as `build`, may be a file's name by chance.
    const isPath = (text: string): boolean =>
      named.has(text) || (/[./]/.test(text) && !!attempt(() => statSync(join(this.root, text)).isFile()));
    const tops = new Set([...readdirSync(this.root), ...known.map((path) => path.split("/")[0] as string)]);
    const starts = new RegExp(`(?<=^|[ (])(?:${[...tops].map(escapeRegExp).join("|")})`, "g");
    return (message) => {
      const [ours = ""] = message.split(QUOTATION, 1);
      let [result, done] = ["", 0];
      for (const { index } of ours.matchAll(starts)) {
        // A path may hold spaces, so the longest that fits is taken.
        const rest = index < done ? "" : ours.slice(index, index + MAX_PATH_LENGTH);
        const ends = Array.from(rest.matchAll(/[ :,;)]|\.?$/g), (end) => rest.slice(0, end.index));
        const path = ends.findLast(isPath);
        if (!path) continue;
        result += message.slice(done, index) + this.path(path);
        done = index + path.length;
      }
      return result + message.slice(done);
    };
  }
}
