// `inspect`: what stands out in a folder, judged with the whole project in view.
import { statSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { folderHolding, isUnder } from "../../base/project";
import { clean } from "../../outline/sanitise";
import { Detail } from "../detail";
import { ImportResolver } from "../imports";
import { reasonByPath } from "../left-out";
import type { Store } from "../store";
import { type IndexedFile, listTree, withIndex } from "../tree-index";
import { findCycles } from "./cycles";
import { findDuplicates } from "./duplicates";
import type { Facts } from "./facts";
import { isTest, type Project } from "./project";
import type { Items, Place, Report, Section } from "./sections";
import { unpackTokens } from "./tokens";
import { findUnused, type Unused } from "./unused";

export interface Request {
  root: string;
  /** Relative to `root`, as is what `shown` takes. */
  inside: string;
  shown(path: string): string;
  sections: Section[];
  limit: number;
}

type Finders = { [S in Section]: () => Items[S][] };

function findersFor(
  project: Project,
  store: Store,
  inside: string,
  shown: (path: string) => string,
): Finders {
  const { facts } = project;
  const files = [...facts.keys()].filter(project.isInside);
  // Tests are long and alike by nature. They count where they are what was asked for.
  const source = files.filter(({ path }) => !isTest(posix.relative(`/${inside}`, `/${path}`)));
  const ranked = source.length ? source : files;
  const factsOf = (file: IndexedFile): Facts => facts.get(file) as Facts;
  const pathOf = ({ path }: IndexedFile): string => shown(path);
  const placeOf = (file: IndexedFile, line: number): Place => {
    const around = factsOf(file).spans.findLast(([, start, end]) => start <= line && line <= end);
    return { path: pathOf(file), line, symbol: around && clean(around[0]) };
  };
  const functions = (): Items["largest"][] =>
    ranked.flatMap((file) => {
      const path = pathOf(file);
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
    path: pathOf(file),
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
    files: () => byLines(ranked.map((file) => ({ path: pathOf(file), lines: file.lines }))),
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
        steps: steps.map(({ file, line }) => ({ path: pathOf(file), line })),
      })),
    duplicates: () =>
      findDuplicates(ranked.map(({ path }) => unpackTokens(store.factsOf(path, "tokens") ?? ""))).map(
        ({ tokens, copies }) => ({
          lines: copies.reduce((most, { startLine, endLine }) => Math.max(most, endLine - startLine + 1), 0),
          tokens,
          copies: copies.map(({ file, startLine, endLine }) => ({
            ...placeOf(ranked[file] as IndexedFile, startLine),
            endLine,
          })),
        }),
      ),
  };
}

/** A folder that the project ignores or vendors belongs to a project of its own. */
async function homeOf(root: string, inside: string): Promise<string> {
  if (isUnder(inside, "")) return root;
  const own = (await listTree(root)).filter((path) => !reasonByPath(path));
  if (own.some((path) => isUnder(inside, path))) return root;
  const target = join(root, inside);
  const folder = statSync(target).isDirectory() ? target : dirname(target);
  const home = folderHolding(folder, ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"]);
  const isForeign = home?.startsWith(`${root}/`) && !own.some((path) => isUnder(relative(root, home), path));
  return isForeign ? (home as string) : folder;
}

/** No report where the folder has no source. */
export async function inspect(request: Request): Promise<{ report?: Report; problems: string[] }> {
  const home = await homeOf(request.root, request.inside);
  const inside = relative(home, join(request.root, request.inside));
  const shown = (path: string): string => request.shown(relative(request.root, join(home, path)));
  return withIndex(home, Detail.facts, (tree, store) => {
    const facts = new Map<IndexedFile, Facts>();
    for (const file of tree.files.filter(({ isData, skipped }) => !isData && !skipped)) {
      const json = store.factsOf(file.path, "json");
      if (json) facts.set(file, JSON.parse(json));
    }
    const isInside = ({ path }: IndexedFile): boolean => isUnder(inside, path);
    const problems = tree.files
      .filter((file) => file.skipped && !file.isData && isInside(file))
      .map(({ path, skipped }) => `${clean(shown(path))}: not inspected: ${skipped}`);
    if (![...facts.keys()].some(isInside)) return { problems };
    const finders = findersFor(
      { tree, facts, isInside, resolver: new ImportResolver(tree) },
      store,
      inside,
      shown,
    );
    const sections = request.sections.map((section) => {
      const items = finders[section]();
      return [section, { total: items.length, items: items.slice(0, request.limit) }];
    });
    return { report: Object.fromEntries(sections), problems };
  });
}
