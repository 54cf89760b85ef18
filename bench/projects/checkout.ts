// A working copy of a package, which can be compared with its first state and put back to it.

import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, delimiter, join, posix } from "node:path";
import { createTwoFilesPatch } from "diff";
import { writeFile } from "../lib/files";
import { MODULES, ROOT } from "../lib/paths";
import { run } from "../lib/process";
import type { Scratch } from "../lib/scratch";
import type { Package } from "./catalogue";
import { fetchPackage, pythonBin } from "./fetch";

function readTree(root: string, folder = ""): [string, Buffer][] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry): [string, Buffer][] => {
    const path = posix.join(folder, entry.name);
    if (entry.name === "node_modules" || entry.name === ".git") return [];
    return entry.isDirectory() ? readTree(root, path) : [[path, readFileSync(join(root, path))]];
  });
}

export class Checkout {
  readonly dir: string;
  readonly env: NodeJS.ProcessEnv;
  /** Where its own build may write: outside the copy, and not shared with ast-lens. */
  readonly buildDir: string;
  private readonly original: Map<string, Buffer>;

  constructor(
    readonly source: Package,
    scratch: Scratch,
  ) {
    this.dir = join(scratch.dir, source.name.replace(/\W/g, "_"));
    this.buildDir = `${this.dir}.build`;
    const tools = [join(ROOT, ".tools", "bin"), ...(source.language === "Python" ? [pythonBin()] : [])];
    this.env = { ...scratch.env, PATH: [...tools, scratch.env.PATH].join(delimiter) };

    mkdirSync(this.buildDir);
    for (const [path, bytes] of readTree(fetchPackage(source)))
      if (!source.omit?.test(path)) this.write(path, bytes);
    for (const [path, text] of Object.entries(source.extra ?? {})) this.write(path, text);
    const links = (source.dependencies ?? []).map((name) => join(MODULES, name));
    for (const target of source.usesVitest ? [...links, join(ROOT, "node_modules/vitest")] : links) {
      mkdirSync(join(this.dir, "node_modules"), { recursive: true });
      symlinkSync(target, join(this.dir, "node_modules", basename(target)));
    }
    run({ argv: ["git", "init", "-q"], cwd: this.dir });
    if (source.language === "Rust") run({ argv: ["cargo", "generate-lockfile", "--offline"], cwd: this.dir });
    this.original = new Map(readTree(this.dir));
  }

  get paths(): string[] {
    return [...this.original.keys()].sort();
  }

  /** With the files that a change has added, and without those that it has removed. */
  currentPaths(): string[] {
    return readTree(this.dir)
      .map(([path]) => path)
      .sort();
  }

  get sources(): string[] {
    return this.paths.filter((path) => this.source.sources.test(path));
  }

  isTest(path: string): boolean {
    return this.source.tests?.test(path) ?? false;
  }

  originalText(path: string): string {
    return this.original.get(path)?.toString() ?? "";
  }

  read(path: string): string {
    return readFileSync(join(this.dir, path), "utf8");
  }

  write(path: string, content: string | Buffer): void {
    writeFile(join(this.dir, path), content);
  }

  /** The files whose bytes differ from the first state. One that is gone has no bytes. */
  changed(): Map<string, Buffer | undefined> {
    const now = new Map(readTree(this.dir));
    const differs = (path: string) => {
      const [before, after] = [this.original.get(path), now.get(path)];
      return !(before && after?.equals(before));
    };
    const paths = [...new Set([...this.paths, ...now.keys()])].filter(differs);
    return new Map(paths.map((path) => [path, now.get(path)]));
  }

  private patch(path: string, text: string): string {
    const before = this.originalText(path);
    const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, text, undefined, undefined, {
      context: 0,
    });
    return patch.slice(patch.indexOf("--- "));
  }

  diff(): string {
    return [...this.changed()].map(([path, bytes]) => this.patch(path, bytes?.toString() ?? "")).join("");
  }

  reset(): void {
    for (const path of this.changed().keys()) {
      const bytes = this.original.get(path);
      if (bytes) this.write(path, bytes);
      else rmSync(join(this.dir, path));
    }
    // An empty folder would be a namespace package to Python.
    const removeEmpty = ". -name .git -prune -o -type d -empty -exec rmdir {} +".split(" ");
    run({ argv: ["find", ...removeEmpty], cwd: this.dir });
  }
}
