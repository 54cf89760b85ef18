// How much each file and each name matters to a reader, going by the files that import it.

import { append } from "../base/maps";
import { ImportResolver } from "./imports";
import { isTestPath } from "./left-out";
import type { IndexedFile, PublicName, Tree } from "./tree-index";

const TEST_IMPORT = 0.25;
const TEST_FILE = 0.03;
const DATA_FILE = 0.1;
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
    // A barrel hands on the names that are taken from it.
    for (const [barrel, groups] of [...this.imported].filter(([file]) => !file.names.length)) {
      const homes = new Map(groups.flatMap((group) => namesIn(group).map((name) => [name, group] as const)));
      for (const own of this.groupsOf.get(barrel)?.filter(({ length }) => length === 1) ?? [])
        for (const [file, names] of this.importers.get(own) ?? [])
          for (const name of names.split(" ")) {
            const home = homes.get(name);
            if (home && home !== own) this.addImport(file, home, name);
          }
    }
  }

  /** About 1 for a file that nothing imports, and one more for each importer. */
  weights(): Map<IndexedFile, number> {
    const counts = new Map<IndexedFile, number>();
    for (const [group, importers] of this.importers) {
      let count = 0;
      for (const file of importers.keys()) count += this.votes.get(file) as number;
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

const namesIn = (group: Group): string[] => group.flatMap((file) => file.names.map(([name]) => name));
