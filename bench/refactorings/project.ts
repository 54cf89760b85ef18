// A clone's files as they now are. Only those that a case has changed are read again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Clone } from "../history/clone";
import type { OpLanguage } from "../projects/catalogue";
import { type Declaration, declarationsIn, wordsIn } from "./declarations";

const EXTENSIONS: Record<OpLanguage, RegExp> = {
  TypeScript: /(?<!\.d)\.([cm]?ts|tsx)$/,
  JavaScript: /\.[cm]?jsx?$/,
  Python: /\.py$/,
  Go: /\.go$/,
  Rust: /\.rs$/,
};
const TESTS = /(^|[/_.-])(tests?|spec|conftest|testdata|fixtures?)([/_.-]|$)/;
/** The tests seldom run these, so they could not judge a change there. */
const ASIDE =
  /(^|\/)(\.[^/]+|examples?|tutorials|bench(es|marks?)?|docs?|playground|templates?(-[^/]+)?|scripts|tools|vendor|fuzz|ci)\/|\.config\.\w+$/;
const PROSE = /\.(md|mdx|rst|txt)$/;
const GENERATED_OR_UNBUILT = /generated.*do not edit|@generated|go:build ignore/i;

export interface Source {
  path: string;
  text: string;
  declarations: Declaration[];
}

export class Project {
  readonly language: OpLanguage;
  private readonly files = new Map<string, Source & { blob: string }>();
  private readonly counts = new Map<string, number>();
  /** Paths that an ignore rule matches. No snapshot could put them back. */
  readonly ignored: string[];

  constructor(
    private readonly clone: Clone,
    private readonly only: RegExp,
  ) {
    const paths = [...this.blobs().keys()].filter((path) => this.mayDraw(path));
    const count = (language: OpLanguage): number =>
      paths.filter((path) => EXTENSIONS[language].test(path)).length;
    this.language = (Object.keys(EXTENSIONS) as OpLanguage[]).reduce((a, b) => (count(b) > count(a) ? b : a));
    if (!count(this.language))
      throw new Error(
        `${clone.dir} has no source files of ${Object.keys(EXTENSIONS).join(", ")} to draw from`,
      );
    this.ignored = clone
      .git(["ls-files", "-z", "--cached", "--others", "--ignored", "--exclude-standard", "--directory"])
      .split("\0")
      .filter((path) => path && !path.includes("__pycache__"));
  }

  get paths(): string[] {
    return [...this.files.keys()];
  }

  /** The files that cases are drawn from. */
  get sources(): Source[] {
    return [...this.files.values()].filter(({ path, text }) => this.isSource(path, text));
  }

  textOf(path: string): string | undefined {
    return this.files.get(path)?.text;
  }

  /** How often the files spell the word, apart from prose and from `outside`, which is a part of them. */
  mentions(word: string, outside = ""): number {
    return (this.counts.get(word) ?? 0) - wordsIn(outside).filter((one) => one === word).length;
  }

  /** Catches up with git's index. */
  async refresh(): Promise<void> {
    const blobs = this.blobs();
    for (const [path, { blob, text }] of this.files) {
      if (blobs.get(path) === blob) continue;
      this.count(text, -1);
      this.files.delete(path);
    }
    for (const [path, blob] of blobs) {
      if (this.files.has(path)) continue;
      const bytes = readFileSync(join(this.clone.dir, path));
      const text = PROSE.test(path) || bytes.includes(0) ? "" : bytes.toString();
      const declarations = this.isSource(path, text) ? await declarationsIn(path, text, this.language) : [];
      this.files.set(path, { path, blob, text, declarations });
      this.count(text, 1);
    }
  }

  private mayDraw(path: string): boolean {
    return this.only.test(path) && !TESTS.test(path) && !ASIDE.test(path);
  }

  private isSource(path: string, text: string): boolean {
    return (
      EXTENSIONS[this.language].test(path) &&
      this.mayDraw(path) &&
      !GENERATED_OR_UNBUILT.test(text.slice(0, 1000))
    );
  }

  private count(text: string, step: number): void {
    for (const word of wordsIn(text)) this.counts.set(word, (this.counts.get(word) ?? 0) + step);
  }

  /** Without links and submodules. */
  private blobs(): Map<string, string> {
    const entries = this.clone.git(["ls-files", "-z", "--stage"]).matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g);
    return new Map(
      [...entries].flatMap(([, mode = "", blob = "", path = ""]) =>
        mode.startsWith("100") ? [[path, blob]] : [],
      ),
    );
  }
}
