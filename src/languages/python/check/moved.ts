// Tells a definition that only moved from one that changed. It keeps its type while its names mean what they did.
import { posix } from "node:path";
import { append } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit, modulePath } from "../file-names";
import { type ImportGraph, moduleNamed, namesOf } from "./import-graph";
import { type Imported, type Statement, statementsOf } from "./statements";

/** The project before or after the change. */
class Version {
  private readonly files = new Map<string, string[]>();

  constructor(
    private readonly workspace: Workspace,
    paths: Iterable<string>,
    /** Where a module, or one of its definitions, was before the change. */
    private readonly homeOf: (path: string, definition?: Statement) => string,
  ) {
    for (const path of new Set(paths))
      for (const name of workspace.exists(path) ? namesOf(path) : []) {
        const root = posix.join(modulePath(path), name.replace(/[^/]+/g, ".."), "__init__.py");
        // An absolute name does not start inside a package.
        if (name.startsWith("/") || !workspace.exists(root)) append(this.files, name, path);
      }
  }

  statementsOf(path: string): Promise<Statement[] | undefined> {
    return statementsOf(linesOf(this.workspace, path).text);
  }

  /** The definitions that a name of the module at `path` leads to, through any imports. */
  async originsOf(name: string, path: string, seen: string[] = []): Promise<string[]> {
    const key = `${name} ${path}`;
    const statements = seen.includes(key) ? undefined : await this.statementsOf(path);
    if (!statements) return [`unknown ${key}`];
    const origins: string[] = [];
    for (const statement of statements) {
      const { binds, imports, parts } = statement;
      if (binds?.includes(name) ?? parts.some(({ globals }) => globals.has(name)))
        origins.push(`${name} ${this.homeOf(path, statement)}`);
      for (const item of imports)
        if (item.local === "*") origins.push(`${moduleNamed(path, item.module)} *`);
        else if (item.local === name) origins.push(...(await this.follow(item, path, [...seen, key])));
        // In a package, importing a submodule also binds its name.
        else if (isPackageInit(path) && `${item.module}.${item.name}`.split(".").includes(name))
          origins.push(`submodule ${key}`);
    }
    return origins;
  }

  private async follow({ module, name, local }: Imported, path: string, seen: string[]): Promise<string[]> {
    const from = moduleNamed(path, module || name);
    const files = this.files.get(from) ?? [];
    const asModules = (paths: string[]): string[] => paths.map((each) => `module ${this.homeOf(each)}`);
    // `import a.b` binds `a`.
    if (!module) return files.length && !name.startsWith(`${local}.`) ? asModules(files) : [`import ${name}`];
    const origins = asModules(this.files.get(posix.join(from, name)) ?? []);
    for (const file of files) origins.push(...(await this.originsOf(name, file, seen)));
    return origins.length ? origins : [`${from} ${name}`];
  }
}

export class Moves {
  /** By a moved statement's new file and its text, the file that it left. */
  private readonly sources = new Map<string, string>();
  private readonly texts = new Set<string>();
  /** By a moved file's new path, its old one. */
  private readonly files = new Map<string, string>();
  private readonly old: Version;
  private readonly now: Version;

  private constructor(
    private readonly graph: ImportGraph,
    changed: string[],
  ) {
    const { workspace, sources } = graph;
    this.old = new Version(workspace.original, [...sources, ...changed], (path) => path);
    this.now = new Version(
      workspace,
      sources,
      (path, definition) => this.sources.get(`${path} ${definition?.visible}`) ?? this.earlierPathOf(path),
    );
  }

  static async among(graph: ImportGraph, changed: string[]): Promise<Moves> {
    const moves = new Moves(graph, changed);
    const { workspace } = graph;
    const left = new Map<string, string[]>();
    const arrived = new Map<string, string[]>();
    for (const path of changed.length > 1 ? changed : []) {
      const [before, after] = [await moves.before(path), await moves.after(path)].map(
        (all) => new Set(all?.filter(({ binds }) => binds?.length).map(({ visible }) => visible)),
      ) as [Set<string>, Set<string>];
      for (const text of before) if (!after.has(text)) append(left, text, path);
      for (const text of after) if (!before.has(text)) append(arrived, text, path);
    }
    for (const [text, [to, ...copies]] of arrived) {
      const [from, ...others] = left.get(text) ?? [];
      if (!from || !to || others.length || copies.length) continue;
      moves.sources.set(`${to} ${text}`, from);
      moves.texts.add(text);
      const isWholeFile = !workspace.exists(from) && !workspace.original.exists(to);
      if (
        isWholeFile &&
        isPackageInit(from) === isPackageInit(to) &&
        ![...moves.files.values()].includes(from)
      )
        moves.files.set(to, from);
    }
    return moves;
  }

  before(path: string): Promise<Statement[] | undefined> {
    return this.old.statementsOf(path);
  }

  after(path: string): Promise<Statement[] | undefined> {
    return this.now.statementsOf(path);
  }

  has({ visible }: Statement): boolean {
    return this.texts.has(visible);
  }

  earlierPathOf(path: string): string {
    return this.files.get(path) ?? path;
  }

  /** Whether `name` leads to the same definitions in `path` as it did in `earlier`. */
  async keepsMeaning(name: string, earlier: string, path: string): Promise<boolean> {
    const [before, after] = [await this.old.originsOf(name, earlier), await this.now.originsOf(name, path)];
    return [...new Set(before)].join("\n") === [...new Set(after)].join("\n");
  }

  /** The definitions that came to `path`, and spell a name that means something else there. */
  async namesWithOtherMeanings(path: string): Promise<string[]> {
    const names: string[] = [];
    for (const { visible, binds = [], parts } of (await this.after(path)) ?? []) {
      const source = this.sources.get(`${path} ${visible}`);
      if (!source) continue;
      for (const word of new Set(parts.flatMap(({ globals }) => [...globals])))
        if (!(await this.keepsMeaning(word, source, path))) names.push(...binds);
    }
    return names;
  }

  /** Whether some file could already get `name` from the module at `path`, if it had been there. */
  async wasAskedFor(name: string, path: string): Promise<boolean> {
    const { original } = this.graph.workspace;
    const modules = namesOf(path);
    const stem = posix.basename(modulePath(path));
    const qualified = [stem, ...(this.graph.aliases.get(stem) ?? [])].map((each) => `${each}.${name}`);
    for (const importer of this.graph.importersOf(path)) {
      const text = original.read(importer) ?? "";
      if (qualified.some((each) => text.includes(each))) return true;
      if (!text.includes(name) && !this.graph.imports.get(importer)?.has("*")) continue;
      const items = (await this.before(importer))?.flatMap(({ imports, innerImports }) => [
        ...imports,
        ...innerImports,
      ]);
      const asks = (item: Imported): boolean =>
        [name, "*"].includes(item.name) && modules.includes(moduleNamed(importer, item.module));
      if (items?.some(asks) ?? true) return true;
    }
    return false;
  }
}
