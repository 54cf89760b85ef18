// go.mod and go.work: which module holds a folder, and which folder an import path means.

import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";

const { dirname, join, resolve } = posix;

export interface Module {
  /** Root-relative. It starts with `..` where the project lies inside a larger module. */
  folder: string;
  /** Unset for code that no go.mod covers. */
  manifest?: string;
  /** The go.work that uses it. */
  work?: string;
  /** It is to be loaded as a workspace of its own, where Go does not mind an untidy go.mod. */
  isLoose?: boolean;
  /** The `go` and `toolchain` lines that govern it, without the prefix `go`. */
  version?: string;
  toolchain?: string;
  /** The folders that `./...` leaves out. One that starts with `./` is relative to the module. */
  ignores: string[];
  /** The modules that it requires directly. */
  requires: string[];
  /** Module paths and their folders, longest path first. */
  sources: [string, string][];
}

/** The arguments of each directive of one kind, whether it stands alone or in a block. */
export function directives(text: string, verb: string): string[][] {
  const pattern = new RegExp(String.raw`^\s*${verb}\b\s*(?:\(([^)]*)\)|(.*))`, "gm");
  return [...text.replace(/\/\/.*/g, "").matchAll(pattern)]
    .flatMap(([, block, single]) => (block ?? (single as string)).split("\n"))
    .map((line) => (line.match(/"[^"]*"|=>|[^\s=]+/g) ?? []).map((word) => word.replaceAll('"', "")))
    .filter((line) => line.length);
}

const LOCAL_PATH = /"(\.\.?(?:\/[^"]*)?)"|(?<=[\s(>])(\.\.?(?:\/[^\s)]*)?)(?=[\s)]|$)/g;

/** The text of a go.work, with each relative path replaced. */
export function withPaths(text: string, replace: (path: string) => string): string {
  return text.replace(LOCAL_PATH, (_, quoted, bare) => JSON.stringify(replace(quoted ?? bare)));
}

export class GoModules {
  private readonly byFolder = new Map<string, Module>();

  /** `borrowed` has the texts of manifests that the main worktree supplies. */
  constructor(
    private readonly workspace: Workspace,
    private readonly borrowed: ReadonlyMap<string, string> = new Map(),
  ) {}

  holding(folder: string): Module {
    return remembered(this.byFolder, folder, () => {
      const manifest = this.nearest(folder, "go.mod");
      const home = manifest ? dirname(manifest) : ".";
      return remembered(this.byFolder, home, () =>
        manifest ? this.load(manifest) : { folder: home, ignores: [], requires: [], sources: [] },
      );
    });
  }

  /** The folder that an import in folder `from` means, if it is local. */
  resolve(importPath: string, from: string): string | undefined {
    if (importPath.startsWith(".")) return join(from, importPath);
    const { manifest, sources } = this.holding(from);
    // Under GOPATH, the project's own place gives its import path.
    if (!manifest) return relativeWithin(this.workspace.root.replace(/.*\/src\//, ""), importPath);
    const source = sources.find(([path]) => `${importPath}/`.startsWith(`${path}/`));
    return source && this.relative(source[1], `.${importPath.slice(source[0].length)}`);
  }

  /** The path by which folder `from` can import `folder`. */
  importPath(folder: string, from: string): string | undefined {
    const home = this.holding(folder).folder;
    const source = this.holding(from).sources.find(([, at]) => at === home);
    return (
      source &&
      join(source[0], posix.relative(this.workspace.absolute(home), this.workspace.absolute(folder)))
    );
  }

  read(path: string): string | undefined {
    if (!path.startsWith("../")) return this.workspace.read(path) ?? this.borrowed.get(path);
    return attempt(() => readFileSync(this.workspace.absolute(path), "utf8"));
  }

  private nearest(folder: string, name: string): string | undefined {
    const path = join(folder, name);
    if (this.read(path) !== undefined) return path;
    return this.workspace.absolute(folder) === "/" ? undefined : this.nearest(join(folder, ".."), name);
  }

  private relative(folder: string, path: string): string {
    return posix.relative(this.workspace.root, resolve(this.workspace.root, folder, path)) || ".";
  }

  private load(manifest: string): Module {
    const folder = dirname(manifest);
    const listed = (path: string, verb: string): string[][] => directives(this.read(path) ?? "", verb);
    const { GOWORK = "" } = process.env;
    const named = GOWORK.startsWith("/") ? this.relative(".", GOWORK) : undefined;
    const nearestWork = GOWORK === "off" ? undefined : (named ?? this.nearest(folder, "go.work"));
    const used = nearestWork
      ? listed(nearestWork, "use").map(([path]) => this.relative(dirname(nearestWork), path as string))
      : [];
    const work = used.includes(folder) ? nearestWork : undefined;
    const manifests = work ? used.map((member) => join(member, "go.mod")) : [manifest];
    const sources = [...manifests, ...(work ? [work] : [])].flatMap((path) => [
      ...listed(path, "module").map(([name]) => [name, dirname(path)]),
      ...listed(path, "replace")
        .filter((line) => /^[./]/.test(line.at(-1) as string))
        .map((line) => [line[0], this.relative(dirname(path), line.at(-1) as string)]),
    ]) as Module["sources"];
    const direct = (this.read(manifest) as string).replace(/.*\/\/ indirect/g, "");
    const requires = directives(direct, "require").map(([name]) => name as string);
    sources.sort(([a], [b]) => b.length - a.length);
    const [version, toolchain] = ["go", "toolchain"].map(
      (verb) => /\d.*/.exec(listed(work ?? manifest, verb)[0]?.[0] ?? "")?.[0],
    );
    return {
      folder,
      manifest,
      work,
      version,
      toolchain,
      ignores: listed(manifest, "ignore").flat(),
      requires,
      sources,
    };
  }
}
