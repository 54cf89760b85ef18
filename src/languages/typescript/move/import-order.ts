// Puts the imports that a move wrote where the project's linter wants them, if the order of loading allows.

import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import * as ts from "typescript/ast";
import type { FileChange } from "../../../base/change-set";
import { applyEdits, editsBetween, lineEndingOf } from "../../../base/edits";
import { attempt } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import type { Changes } from "../../../refactor/changes";
import type { Order } from "../../../refactor/import-edits";
import { nextLine, ORDERS } from "../../../refactor/import-edits";
import { startsLine } from "../../../syntax/indentation";
import { SOURCE } from "../file-names";
import { sortedImports } from "../imports/import-list";
import { isRelative } from "../modules";
import { runsCode } from "./effects";
import { Loader } from "./load-order";
import { holds, type Link, type Module, type Modules } from "./modules";
import { extentOf } from "./source";

/** An import or a re-export, on lines of its own. */
interface Entry extends Range {
  link: Link;
  /** Which of its run's blocks it is in. Blank lines part those. */
  block: number;
}

const LINTER =
  /^(biome\.jsonc?|\.?dprint\.jsonc?|\.ox(lint|fmt)rc\.jsonc?|eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/;
const linted = new WeakMap<Workspace, Map<string, boolean>>();
const [alphabetical] = ORDERS as [Order<string>];

/** As `import/order` has them by default. */
const groupOf = (specifier: string): number =>
  [
    isBuiltin(specifier),
    !/^([.#~]|@\/)/.test(specifier),
    !isRelative(specifier),
    specifier.startsWith(".."),
    true,
  ].indexOf(true);

const byGroup: Order<string> = (a, b) => groupOf(a) - groupOf(b);
const byDistance: Order<string> = (a, b) =>
  a === b
    ? 0
    : sortedImports([a, b].map((specifier) => ({ specifier, text: "" })))[0]?.specifier === a
      ? -1
      : 1;

const SPECIFIER_ORDERS: Order<string>[] = [
  byDistance,
  (a, b) => byGroup(a, b) || alphabetical(a, b),
  alphabetical,
  byGroup,
];

function isLinted({ workspace, path }: Module): boolean {
  return foldersAbove(path).some((folder) =>
    remembered(
      remembered(linted, workspace, () => new Map()),
      folder,
      () => (attempt(() => readdirSync(workspace.absolute(folder))) ?? []).some((name) => LINTER.test(name)),
    ),
  );
}

const faultsIn = <T>(list: T[], order: Order<T>): number =>
  list.filter((each, i) => i > 0 && order(list[i - 1] as T, each) > 0).length;

/** The first of the orders that the lists break least, if they keep it nine times in ten. */
function prevailing<T>(orders: Order<T>[], lists: T[][]): Order<T> | undefined {
  const sum = (count: (list: T[]) => number): number => lists.reduce((total, list) => total + count(list), 0);
  const faults = orders.map((order) => sum((list) => faultsIn(list, order)));
  const least = Math.min(...faults);
  return least * 10 <= sum((list) => Math.max(0, list.length - 1))
    ? orders[faults.indexOf(least)]
    : undefined;
}

const nameOrders = new WeakMap<Modules, Order<string> | undefined>();

/** The order of the names in braces, where the project keeps one. */
export function nameOrderOf(module: Module, modules: Modules): Order<string> | undefined {
  if (!isLinted(module)) return undefined;
  return remembered(nameOrders, modules, () => {
    const loadings = [...modules.loaded.values()].flatMap((each) => each.loadings);
    return prevailing(
      ORDERS,
      loadings.map(({ listed }) => listed.map(({ local }) => local)),
    );
  });
}

/** Other code, and an import for its effects, end a run. */
function runsOf(module: Module): Entry[][] {
  const { text } = module.file;
  const runs: Entry[][] = [];
  let kind: ts.SyntaxKind | undefined;
  for (const statement of module.statements) {
    const isEntry = ts.isImportDeclaration(statement)
      ? statement.importClause
      : ts.isExportDeclaration(statement);
    const link = isEntry && module.links.find((each) => holds(statement, each));
    if (!link) continue;
    const extent = extentOf(module, statement);
    const [start, end] = [statement.pos ? extent.start : statement.getStart(), nextLine(text, extent.end)];
    if (!startsLine(text, start) || text.slice(extent.end, end).trim() || text[end - 1] !== "\n") continue;
    const last = kind === statement.kind ? runs.at(-1)?.at(-1) : undefined;
    const gap = last && text.slice(last.end, start);
    if (!last || gap?.trim()) runs.push([{ start, end, link, block: 0 }]);
    else runs.at(-1)?.push({ start, end, link, block: last.block + Number(gap !== "") });
    kind = statement.kind;
  }
  return runs;
}

const specifiersOf = (entries: Entry[]): string[] => entries.map(({ link }) => link.specifier);
const blocksIn = (run: Entry[]): Entry[][] => [...groupBy(run, ({ block }) => block).values()];

function sorted(
  run: Entry[],
  isNew: (entry: Entry) => boolean,
  order: Order<string>,
  maySwap: (a: Entry, b: Entry) => boolean,
): Entry[] {
  let result = run;
  const placed = new Set(run.filter((entry) => !isNew(entry)));
  if (blocksIn([...placed]).some((block) => faultsIn(specifiersOf(block), order))) return run;
  for (const entry of run.filter(isNew)) {
    const others = result.filter((each) => each !== entry);
    const settled = others.filter((each) => placed.has(each));
    const alike = settled.filter(({ link }) => !byGroup(link.specifier, entry.link.specifier));
    const peers = alike.length && blocksIn(run).length > 1 ? alike : settled;
    const previous = peers.findLast(({ link }) => order(link.specifier, entry.link.specifier) <= 0);
    const neighbour = previous ?? peers[0];
    const [from, to] = [
      result.indexOf(entry),
      neighbour ? others.indexOf(neighbour) + Number(Boolean(previous)) : 0,
    ];
    if (
      neighbour &&
      others.slice(Math.min(from, to), Math.max(from, to)).every((other) => maySwap(entry, other))
    ) {
      entry.block = neighbour.block;
      result = others.toSpliced(to, 0, entry);
    }
    placed.add(entry);
  }
  return result;
}

/** The new texts of the files whose imports change places. `paths` gives each file's path before the move. */
async function withOrderedImports(
  before: Modules,
  after: Modules,
  paths: Map<string, string>,
): Promise<Map<string, string>> {
  await after.load([...paths.keys()]);
  const lists = [...before.loaded.values()].flatMap(runsOf).flatMap(blocksIn).map(specifiersOf);
  const order = prevailing(SPECIFIER_ORDERS, lists);
  const loader = new Loader(after);
  const [acting, closures] = [new Map<Module, boolean>(), new Map<Link, Set<Module>>()];
  const loadedBy = (module: Module, link: Link): Set<Module> =>
    remembered(closures, link, () => {
      const reached = new Set(loader.needs(module).filter(({ path }) => path === link.target));
      for (const each of reached) for (const next of loader.needs(each)) reached.add(next);
      return reached;
    });
  const texts = new Map<string, string>();
  const orders = new Map<Module, Link[]>();
  for (const [path, oldPath] of paths) {
    const module = after.loaded.get(path);
    if (!module || !order) continue;
    const old = new Set(before.loaded.get(oldPath)?.links.map(({ specifier }) => specifier));
    // Two imports may swap if neither alone starts a module that runs code.
    const startsCode = (a: Entry, b: Entry): boolean =>
      [...loadedBy(module, a.link)].some(
        (each) => !loadedBy(module, b.link).has(each) && remembered(acting, each, () => runsCode(each)),
      );
    const maySwap = (a: Entry, b: Entry): boolean =>
      [a, b].some(({ link }) => (link.target ? !loadedBy(module, link).size : isBuiltin(link.specifier))) ||
      !(startsCode(a, b) || startsCode(b, a));
    const links = [...module.links];
    const { text } = module.file;
    const edits = runsOf(module).flatMap((run) => {
      const result = sorted(run, ({ link }) => !old.has(link.specifier), order, maySwap);
      if (result.every((entry, i) => entry === run[i])) return [];
      for (const [i, { link }] of run.entries())
        links[module.links.indexOf(link)] = (result[i] as Entry).link;
      const blocks = blocksIn(result).map((block) =>
        block.map(({ start, end }) => text.slice(start, end)).join(""),
      );
      return {
        start: (run[0] as Entry).start,
        end: (run.at(-1) as Entry).end,
        text: blocks.join(lineEndingOf(text)),
      };
    });
    if (!edits.length) continue;
    texts.set(path, applyEdits(text, edits));
    orders.set(module, links);
  }
  if (
    ![...orders.keys()].some((module) =>
      [module, ...loader.needs(module)].some(({ path }) => loader.isInCycle(path)),
    )
  )
    return texts;
  // In a cycle, the order decides which module runs first.
  await after.loadAll();
  const [plain, reordered] = [new Loader(after), new Loader(after, orders)];
  const breaks = (root: string): boolean => {
    const faults = [...reordered.faults(root).keys()];
    const known = faults.length ? plain.faults(root) : undefined;
    return faults.some((name) => !known?.has(name));
  };
  return [...plain.roots(), ...texts.keys()].some(breaks) ? new Map() : texts;
}

/** Changes `files` so that their new imports are in order. `modulesAfter` is asked only in a project with a linter. */
export async function orderImports(
  before: Modules,
  files: Changes["files"],
  modulesAfter: () => Promise<Modules>,
): Promise<void> {
  const { workspace } = before.programs;
  const [sample] = before.loaded.values();
  const paths = [...files].flatMap(([path, change]): [string, string][] =>
    SOURCE.test(path) && !("remove" in change) && sample && isLinted({ ...sample, path })
      ? [[path, ("create" in change && change.movedFrom) || path]]
      : [],
  );
  if (!paths.length) return;
  for (const [path, text] of await withOrderedImports(before, await modulesAfter(), new Map(paths))) {
    const change = files.get(path) as FileChange;
    files.set(
      path,
      "create" in change ? { ...change, create: text } : { edits: editsBetween(workspace.text(path), text) },
    );
  }
}
