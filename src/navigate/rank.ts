// How much each file and each name matters to a reader, going by the files that import it.

import { posix } from "node:path";
import { append, remembered } from "../base/maps";
import { ImportResolver } from "./imports";
import { isTestPath } from "./left-out";
import type { IndexedFile, PublicName, Tree } from "./tree-index";

const TEST_IMPORT = 0.25;
const TEST_FILE = 0.03;
const DATA_FILE = 0.1;
/** An import from the file's own folder says less of what the rest of the project needs. */
const NEIGHBOUR_IMPORT = 0.4;
/** A file with fewer lines than this for each import does little with them, and its imports count for less. */
const LINES_AN_IMPORT = 10;
const ENTRY_POINT = /(^|\/)(main|__main__|cli|app|lib)\.\w+$/i;

/** What an import stands for: a file alone, or the files of a package. */
type Group = IndexedFile[];

export const nameCount = ({ names }: IndexedFile): number =>
  names.reduce((sum, name) => sum + name.length, 0);

export class Ranking {
  /** For each group, the files that import it, with the names that they take. */
  private readonly importers = new Map<Group, Map<IndexedFile, string>>();
  private readonly imported = new Map<IndexedFile, Group[]>();
  private readonly groupsOf = new Map<IndexedFile, Group[]>();
  private readonly uses = new Map<Group, Map<string, number>>();
  private readonly votes: Map<IndexedFile, number>;

  static async of(tree: Tree): Promise<Ranking> {
    return new Ranking(tree, await ImportResolver.of(tree));
  }

  private constructor(
    private readonly tree: Tree,
    resolver: ImportResolver,
  ) {
    this.votes = new Map(tree.files.map((file) => [file, isTestPath(file.path) ? TEST_IMPORT : 1]));
    for (const file of tree.files)
      for (const [specifier, names] of file.imports) {
        const group = resolver.resolve(file, specifier);
        if (group.length && group[0] !== file) this.addImport(file, group, names);
      }
    this.followBarrels();
  }

  /** A file hands on the names that are taken from it and that it does not declare. */
  private followBarrels(): void {
    const offers = new Map<IndexedFile, Map<string, Group>>();
    const offered = (barrel: IndexedFile): Map<string, Group> => {
      const known = offers.get(barrel);
      if (known) return known;
      const homes = new Map<string, Group>();
      offers.set(barrel, homes);
      const groups = this.imported.get(barrel) ?? [];
      for (const [inner] of groups.filter((group) => group.length === 1 && !group[0]?.names.length))
        for (const [name, home] of offered(inner as IndexedFile)) homes.set(name, home);
      for (const group of groups) for (const name of namesIn(group)) homes.set(name, group);
      return homes;
    };
    const found: [IndexedFile, Group, string][] = [];
    for (const [[barrel, second], importers] of this.importers) {
      if (!barrel || second) continue;
      const own = new Set(namesIn([barrel]));
      for (const [file, names] of importers)
        for (const name of names.split(" ").filter((each) => each && !own.has(each))) {
          const home = offered(barrel).get(name);
          if (home && home[0] !== file) found.push([file, home, name]);
        }
    }
    for (const [file, home, name] of found) this.addImport(file, home, name);
  }

  /** How much these files depend on something in `folder`. A test helper has many importers, so tests add ever less. */
  private demand(importers: Iterable<IndexedFile>, folder: string): number {
    let [code, tests] = [0, 0];
    for (const file of importers) {
      const substance = Math.min(
        1,
        file.lines / (this.imported.get(file) as Group[]).length / LINES_AN_IMPORT,
      );
      const vote = substance * (posix.dirname(file.path) === folder ? NEIGHBOUR_IMPORT : 1);
      if (this.votes.get(file) === TEST_IMPORT) tests += vote;
      else code += vote;
    }
    return code + TEST_IMPORT * Math.min(tests, Math.sqrt(tests));
  }

  /** For each folder, how much the code outside it depends on its own files. */
  folderWeights(): Map<string, number> {
    const users = new Map<string, Set<IndexedFile>>();
    for (const [group, importers] of this.importers) {
      const folder = folderOf(group);
      for (const file of isTestPath(`${folder}/`) ? [] : importers.keys())
        if (!file.path.startsWith(`${folder}/`)) remembered(users, folder, () => new Set()).add(file);
    }
    return new Map([...users].map(([folder, files]) => [folder, this.demand(files, folder)]));
  }

  /** Up to 1 for a file that nothing imports, and up to one more for each importer. */
  weights(): Map<IndexedFile, number> {
    const counts = new Map<IndexedFile, number>();
    for (const [group, importers] of this.importers) {
      const count = this.demand(importers.keys(), folderOf(group));
      // A package's count goes whole to its most used file, and in proportion to the others.
      const shares = group.map((file) =>
        group.length > 1
          ? file.names.reduce((sum, [name]) => sum + this.usesOf(file, name) + 0.01, 0.001)
          : 1,
      );
      const largest = shares.reduce((a, b) => Math.max(a, b));
      for (const [at, file] of group.entries())
        counts.set(file, (counts.get(file) ?? 0) + (count * (shares[at] as number)) / largest);
    }
    return new Map(
      this.tree.files.map((file) => {
        const size = nameCount(file);
        const own = (ENTRY_POINT.test(file.path) ? 1 : 0.25) + (0.75 * size) / (size + 20);
        const weight = file.isData ? DATA_FILE / file.path.split("/").length : own + (counts.get(file) ?? 0);
        return [file, this.votes.get(file) === TEST_IMPORT ? Math.sqrt(weight) * TEST_FILE : weight];
      }),
    );
  }

  /** How many files take the name from this file. A test counts for less. */
  usesOf(file: IndexedFile, name: string): number {
    return this.groupsOf.get(file)?.reduce((sum, group) => sum + (this.usesIn(group).get(name) ?? 0), 0) ?? 0;
  }

  mostUsedFirst(file: IndexedFile): PublicName[] {
    const uses = new Map(file.names.map((name) => [name, this.usesOf(file, name[0])]));
    return file.names.toSorted((a, b) => (uses.get(b) as number) - (uses.get(a) as number));
  }

  private addImport(file: IndexedFile, group: Group, names: string): void {
    let importers = this.importers.get(group);
    if (!importers) {
      importers = new Map();
      this.importers.set(group, importers);
      for (const member of group) append(this.groupsOf, member, group);
    }
    const earlier = importers.get(file);
    if (earlier === undefined) append(this.imported, file, group);
    importers.set(file, earlier ? `${earlier} ${names}` : names);
  }

  private usesIn(group: Group): Map<string, number> {
    let uses = this.uses.get(group);
    if (uses) return uses;
    uses = new Map();
    for (const [file, names] of this.importers.get(group) ?? [])
      for (const name of new Set(names.split(" ")))
        uses.set(name, (uses.get(name) ?? 0) + (this.votes.get(file) as number));
    this.uses.set(group, uses);
    return uses;
  }
}

const folderOf = (group: Group): string => posix.dirname((group[0] as IndexedFile).path);

const namesIn = (group: Group): string[] => group.flatMap((file) => file.names.map(([name]) => name));
