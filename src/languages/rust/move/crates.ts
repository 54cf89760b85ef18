// The crates that a move can touch, each as a tree of modules under every `cfg`.

import { posix } from "node:path";
import { Lines, type Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { withLf } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { type ModelledFile, parseModelled } from "../../../semantics/model";
import { parserFor } from "../../../syntax/parser";
import { endOfGroup } from "../lexical";
import { model } from "../model";
import { outline } from "../outline";
import { buildScriptOf, dependenciesIn, parseManifest, type Table, tableOf } from "../project/manifest";
import { Packages } from "../project/packages";
import { VISIBILITY } from "./paths";
import { type Declared, RustFile } from "./source-file";

const { basename, dirname, join } = posix;

export interface Crate {
  /** That of a library. */
  name?: string;
  edition: string;
  /** The names that its manifest gives to other packages. */
  aliases: Map<string, string>;
  modules: Module[];
}

export interface ModuleDeclaration extends Declared, Range {
  nameStart: number;
}

/** The range is that of its code in `file`. */
export interface Module extends Range {
  crate: Crate;
  name: string;
  parent?: Module;
  children: Module[];
  file: RustFile;
  /** Where the files of its children lie. */
  folder: string;
  declaration?: ModuleDeclaration;
  isInline?: boolean;
  /** A `path` attribute names its file. */
  isPinned?: boolean;
}

const DECLARATION = new RegExp(String.raw`${VISIBILITY}\bmod\s+((?:r#)?\p{XID_Continue}+)\s*([;{])`, "gu");
const TARGETS = { bin: "src/bin", test: "tests", example: "examples", bench: "benches" };

const crateName = (name: unknown): string => String(name).replaceAll("-", "_");
export const fileName = (name: string): string => name.replace(/^r#/, "");
export const ancestry = (module: Module): Module[] => [
  module,
  ...(module.parent ? ancestry(module.parent) : []),
];
export const isWithin = (outer: Module, module: Module): boolean => ancestry(module).includes(outer);

/** The `cfg` attributes under which a module is compiled. */
export const conditionsOf = (module: Module): string[] =>
  ancestry(module).flatMap(({ declaration }) => declaration?.file.conditionsAt(declaration.start) ?? []);

/** Whether these `cfg` attributes hold only in a test build. */
export const isForTests = (conditions: string[]): boolean =>
  conditions.some((each) => /^#\[cfg\s*\((all\(([^()]*,\s*)?)?test\b/.test(each));

/** The root files of a package's targets other than its library. */
function programsOf(manifest: Table, folder: string, sources: string[]): string[] {
  const roots = Object.entries(TARGETS).flatMap(([kind, home]) => {
    const listed = [manifest[kind] ?? []].flat().map(tableOf);
    const isFound = tableOf(manifest.package)[kind === "bench" ? "autobenches" : `auto${kind}s`] !== false;
    const found = sources.filter((path) => {
      const stem = path.replace(/(\/main)?\.rs$/, "");
      return (
        dirname(stem) === join(folder, home) &&
        (isFound || listed.some(({ name }) => name === basename(stem)))
      );
    });
    return [...listed.flatMap(({ path }) => (typeof path === "string" ? join(folder, path) : [])), ...found];
  });
  return [
    join(folder, "src/main.rs"),
    ...roots,
    buildScriptOf(join(folder, "Cargo.toml"), manifest) ?? [],
  ].flat();
}

export class Crates {
  readonly all: Crate[] = [];
  private readonly files = new Map<string, RustFile>();

  private constructor(
    readonly workspace: Workspace,
    private readonly parse: (file: RustFile) => ModelledFile,
  ) {}

  /** Those of the packages that hold `paths`, and of the packages that use these. */
  static async around(workspace: Workspace, paths: string[]): Promise<Crates> {
    const [packages, withParser] = await Promise.all([Packages.of(workspace), parserFor(outline.grammar)]);
    const crates = new Crates(workspace, ({ path, text }) =>
      withParser((parse) => parseModelled(parse, path, new Lines(text), outline, model)),
    );
    for (const folder of packages.affectedBy(paths)) {
      const manifest = parseManifest(workspace.read(join(folder, "Cargo.toml")));
      if (!manifest.package) continue;
      const { name = tableOf(manifest.package).name, path = "src/lib.rs" } = tableOf(manifest.lib);
      const library = join(folder, String(path));
      const aliases = new Map(
        dependenciesIn(manifest).map((each) => [
          crateName(each.name),
          crateName(tableOf(each.value).package ?? each.name),
        ]),
      );
      for (const root of new Set([library, ...programsOf(manifest, folder, packages.sourcesOf(folder))])) {
        if (!workspace.exists(root)) continue;
        const edition = packages.editionOf(join(folder, "Cargo.toml"));
        const crate = { name: root === library ? crateName(name) : undefined, edition, aliases, modules: [] };
        crates.all.push(crate);
        crates.load({ crate, name: "crate", folder: dirname(root) }, root);
      }
    }
    return crates;
  }

  get modules(): Module[] {
    return this.all.flatMap(({ modules }) => modules);
  }

  /** A file that does not exist yet gets `header` as its text. */
  file(path: string, header: string = ""): RustFile {
    return remembered(
      this.files,
      path,
      () => new RustFile(path, withLf(this.workspace.read(path) ?? header), this.parse),
    );
  }

  /** Several crates may declare one file. */
  modulesAt(path: string): Module[] {
    return this.modules.filter(({ file, isInline }) => file.path === path && !isInline);
  }

  private add(module: Omit<Module, "children">): Module {
    const added = { ...module, children: [] };
    added.crate.modules.push(added);
    added.parent?.children.push(added);
    return added;
  }

  /** Adds the module in a file, and all below it. */
  load(head: Omit<Module, "children" | "file" | "start" | "end">, path: string): Module {
    const file = this.file(path);
    const top = this.add({ ...head, file, start: 0, end: file.text.length });
    let parent = top;
    for (const { 0: whole, 1: visibility = "", 2: name = "", 3: mark, index: start } of file.bare.matchAll(
      DECLARATION,
    )) {
      while (parent.end <= start) parent = parent.parent as Module;
      const end = start + whole.length;
      const declaration = {
        file,
        start,
        end,
        visibility: visibility.trim(),
        nameStart: start + whole.lastIndexOf(name),
      };
      const pins = file.attributesAt(start).flatMap((each) => /\bpath\s*=\s*"([^"]*)"/.exec(each)?.[1] ?? []);
      const child = {
        crate: top.crate,
        name,
        parent,
        declaration,
        folder: join(parent.folder, fileName(name)),
      };
      const base = parent.isInline ? parent.folder : dirname(path);
      if (mark === "{") {
        const folder = pins[0] ? join(base, pins[0]) : child.folder;
        parent = this.add({
          ...child,
          folder,
          file,
          start: end,
          end: endOfGroup(file.bare, end - 1) - 1,
          isInline: true,
        });
        continue;
      }
      const pinned = pins.map((pin) => join(base, pin));
      const isAlwaysPinned = file.attributesAt(start).some((each) => /^#\[\s*path\b/.test(each));
      for (const each of [
        ...pinned,
        ...(isAlwaysPinned ? [] : [`${child.folder}.rs`, `${child.folder}/mod.rs`]),
      ]) {
        if (
          each.startsWith("../") ||
          !this.workspace.exists(each) ||
          ancestry(parent).some((above) => above.file.path === each)
        )
          continue;
        this.load(pinned.includes(each) ? { ...child, folder: dirname(each), isPinned: true } : child, each);
      }
    }
    return top;
  }
}
