// Fills the sections of a report from the index. Paths are relative to the tree.

import { isUnder } from "../../base/project";
import { clean } from "../../outline/sanitise";
import { Detail } from "../detail";
import type { Listing } from "../listing";
import type { Store } from "../store";
import { type IndexedFile, withIndex } from "../tree-index";
import { findCycles } from "./cycles";
import { findDuplicates } from "./duplicates";
import type { Facts } from "./facts";
import { isTest, type Project, projectOf } from "./project";
import type { Items, Place, Report, Section } from "./sections";
import { unpackTokens } from "./tokens";
import { findUnused, type Unused } from "./unused";

export interface Findings {
  /** Missing where the folder has no source. */
  report?: Report;
  skipped: { path: string; reason: string }[];
}

type Finders = { [S in Section]: () => Items[S][] };

function findersFor(project: Project, store: Store, inside: string): Finders {
  const { facts } = project;
  const files = [...facts.keys()].filter(project.isInside);
  // Tests are long and alike by nature. They count where they are what was asked for.
  const source = files.filter(({ path }) => !isTest(path.slice(inside ? inside.length + 1 : 0)));
  const ranked = source.length ? source : files;
  const factsOf = (file: IndexedFile): Facts => facts.get(file) as Facts;
  const placeOf = (file: IndexedFile, line: number): Place => {
    const around = factsOf(file).spans.findLast(([, start, end]) => start <= line && line <= end);
    return { path: file.path, line, symbol: around && clean(around[0]) };
  };
  const functions = (): Items["largest"][] =>
    ranked.flatMap((file) => {
      const { path } = file;
      return factsOf(file).spans.flatMap(([name, line, end, complexity]) =>
        complexity ? { path, line, symbol: clean(name), lines: end - line + 1, complexity } : [],
      );
    });
  let found: Unused[] | undefined;
  const unused = (isUsedHere: boolean): Unused[] => {
    found ??= findUnused(project);
    return found.filter((each) => each.isUsedHere === isUsedHere);
  };
  const declared = ({ file, line, symbol, kind, lines }: Unused): Items["exports"] => ({
    path: file.path,
    line,
    symbol: clean(symbol),
    kind,
    lines,
  });
  const byLines = <T extends { lines: number }>(items: T[]): T[] => items.sort((a, b) => b.lines - a.lines);
  const isType = ({ kind }: Unused): number => Number(kind === "interface" || kind === "type");
  const isUrgent = ({ text }: { text: string }): number => Number(text.startsWith("FIXME"));

  return {
    sizes() {
      const sizes = new Map<string, Items["sizes"]>();
      for (const { language = "", lines } of files) {
        const size = sizes.get(language) ?? { language, files: 0, lines: 0 };
        sizes.set(language, { language, files: size.files + 1, lines: size.lines + lines });
      }
      return byLines([...sizes.values()]);
    },
    files: () => byLines(ranked.map(({ path, lines }) => ({ path, lines }))),
    largest: () => byLines(functions()),
    complex: () =>
      functions()
        .filter(({ complexity }) => complexity > 1)
        .sort((a, b) => b.complexity - a.complexity),
    todos: () =>
      files
        .flatMap((file) =>
          factsOf(file).todos.map(([line, text]) => ({ ...placeOf(file, line), text: clean(text) })),
        )
        .sort((a, b) => isUrgent(b) - isUrgent(a)),
    dead: () => unused(false).map((each) => ({ ...declared(each), exported: each.reach === "public" })),
    exports: () =>
      unused(true)
        .sort((a, b) => isType(a) - isType(b))
        .map(declared),
    cycles: () =>
      findCycles(project).map(({ modules, steps }) => ({
        modules,
        steps: steps.map(({ file, line }) => ({ path: file.path, line })),
      })),
    duplicates() {
      const paths = ranked.map(({ path }) => path);
      const packed = store.read("tokens", paths);
      return findDuplicates(paths.map((path) => unpackTokens(packed.get(path) ?? ""))).map(
        ({ tokens, copies }) => ({
          lines: copies.reduce((most, { startLine, endLine }) => Math.max(most, endLine - startLine + 1), 0),
          tokens,
          copies: copies.map(({ file, startLine, endLine }) => ({
            ...placeOf(ranked[file] as IndexedFile, startLine),
            endLine,
          })),
        }),
      );
    },
  };
}

/** `inside` is empty for the whole tree. */
export function findingsIn(
  listing: Listing,
  inside: string,
  sections: Section[],
  limit: number,
): Promise<Findings> {
  return withIndex(listing, Detail.facts, async (tree, store) => {
    const code = tree.files.filter(({ isData }) => !isData);
    const stored = store.read(
      "facts",
      code.map(({ path }) => path),
    );
    const facts = new Map<IndexedFile, Facts>();
    for (const file of code) {
      const json = stored.get(file.path);
      if (json && !file.skipped) facts.set(file, JSON.parse(json));
    }
    const isInside = ({ path }: IndexedFile): boolean => isUnder(inside, path);
    const skipped = code
      .filter(isInside)
      .flatMap(({ path, skipped: reason }) => (reason ? { path, reason } : []));
    if (![...facts.keys()].some(isInside)) return { skipped };
    const finders = findersFor(await projectOf(tree, facts, isInside), store, inside);
    const filled = sections.map((section) => {
      const items = finders[section]();
      return [section, { total: items.length, items: items.slice(0, limit) }];
    });
    return { report: Object.fromEntries(filled), skipped };
  });
}
