// Which files a change can break.
import { append, groupBy } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit } from "../file-names";
import { standardModules } from "../project/layout";
import { type Contracts, contractsIn } from "./contracts";
import { ImportGraph } from "./import-graph";
import { Moves } from "./moved";
import { filesThatSeeRename } from "./renamed";
import { wordsOf } from "./spelling";
import { Spread } from "./spread";
import { isImplicit, type Statement } from "./statements";

/** What a change may give another type. */
interface Changed {
  globals: string[];
  members: [owner: string, name: string][];
  /** The functions and methods among them whose calls give what they did. */
  keepResults?: Set<string>;
}

/** The usual names, since a library's are not looked up. */
const TYPE_VARIABLE = /^_?([A-Z]|AnyStr)$|T(_co|_contra)?$/;

function keepingResults(
  { workspace, sources }: ImportGraph,
  before: Statement[],
  after: Statement[],
): Set<string> {
  const [old, now] = [before, after].map((all) =>
    groupBy(
      all.flatMap(({ results }) => results),
      ([name]) => name,
    ),
  );
  const declared = sources.flatMap(
    (path) =>
      linesOf(workspace, path).text.match(/(?<=\b(?:TypeVar|TypeVarTuple|ParamSpec)\(\s*["'])\p{IDC}+/gu) ??
      [],
  );
  const isFixed = (result: string | undefined): boolean =>
    result !== undefined &&
    !wordsOf(result).some((word) => TYPE_VARIABLE.test(word) || declared.includes(word));
  const otherwiseBound = new Set(
    [...before, ...after].flatMap(({ binds = [], imports, results }) => [
      ...binds.filter((name) => name !== results[0]?.[0]),
      ...imports.map(({ local }) => local),
    ]),
  );
  const kept = [...(now ?? [])].filter(
    ([name, results]) =>
      JSON.stringify(results) === JSON.stringify(old?.get(name)) &&
      results.every(([, result]) => isFixed(result)) &&
      !otherwiseBound.has(name),
  );
  return new Set(kept.map(([name]) => name));
}

function missingFrom<T extends { visible: string }>(all: T[], others: T[]): T[] {
  const texts = new Set(others.map(({ visible }) => visible));
  return all.filter(({ visible }) => !texts.has(visible));
}

const differing = <T extends { visible: string }>(before: T[], after: T[]): Set<T> =>
  new Set([...missingFrom(before, after), ...missingFrom(after, before)]);

/** For each name, all that binds it, in order. A class counts without its methods. */
function bindingsIn(statements: Statement[], isPackage: boolean): Map<string, string[]> {
  const bindings = new Map<string, string[]>();
  for (const { binds = [], imports, outline, visible } of statements) {
    for (const name of binds) append(bindings, name, outline?.shell ?? visible);
    // In a package, importing a submodule also binds its name.
    for (const { module, name, local } of imports)
      for (const word of [local, ...(isPackage ? wordsOf(`${module} ${name}`) : [])])
        append(bindings, word, `${module} ${name}`);
  }
  return bindings;
}

function changedMembers(before: Statement[], after: Statement[]): Changed["members"] {
  const methodsIn = (statements: Statement[]): Map<string, string[]> => {
    const methods = new Map<string, string[]>();
    for (const { binds, outline } of statements)
      for (const { visible, sets } of outline?.methods ?? [])
        for (const name of sets) append(methods, `${binds} ${name}`, visible);
    return methods;
  };
  return changedKeys(methodsIn(before), methodsIn(after)).map((key) => key.split(" ") as [string, string]);
}

function changedKeys(before: Map<string, string[]>, after: Map<string, string[]>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)),
  );
}

/** Undefined if the change may do more than that. */
async function changedIn(graph: ImportGraph, moves: Moves, path: string): Promise<Changed | undefined> {
  const { workspace } = graph;
  const earlier = moves.earlierPathOf(path);
  const [before, after] = [await moves.before(earlier), await moves.after(path)];
  if (!before || !after) return undefined;
  const uprooted = await moves.namesWithOtherMeanings(path);
  // Its importers are all changed too, and each compares what it gets with what it had.
  if (!workspace.original.exists(earlier)) return { globals: uprooted, members: [] };
  const changed = differing(before, after);
  if ([...changed].some(({ binds }) => !binds)) return undefined;
  const staying = (all: Statement[]): Statement[] =>
    all.filter((each) => !(changed.has(each) && moves.has(each)));
  const rest = (all: Statement[]): string =>
    JSON.stringify(
      staying(all)
        .map((each) => (changed.has(each) ? each.course : each.visible))
        .filter(Boolean),
    );
  const rebound = changedKeys(
    bindingsIn(before, isPackageInit(path)),
    bindingsIn(after, isPackageInit(path)),
  );
  if (rest(before) !== rest(after) || rebound.some((name) => name === "*" || isImplicit(name)))
    return undefined;

  const defined = new Set(staying([...changed]).flatMap(({ binds = [] }) => binds));
  const wasSpelt = new Set(wordsOf(workspace.original.read(earlier) ?? ""));
  const globals = [...uprooted];
  for (const name of rebound) {
    const isHarmless = wasSpelt.has(name)
      ? await moves.keepsMeaning(name, earlier, path)
      : !(await moves.wasAskedFor(name, path));
    if (defined.has(name) || !isHarmless) globals.push(name);
  }
  // Whoever can reach the members of a changed class is found by way of its name.
  const members = changedMembers(staying(before), staying(after)).filter(
    ([owner]) => !globals.includes(owner),
  );
  const keepResults = keepingResults(graph, before, after);
  for (const name of uprooted) keepResults.delete(name);
  return { globals, members, keepResults };
}

export interface ReachOptions {
  /** Gives the folders of the installed ones. */
  libraries?(): Promise<string[]>;
  /** Only the bodies of functions differ, so other files see nothing but inferred types. */
  isInBodies?: boolean;
  /** Hears that inferred types lead further than is followed. With `true`, all importers are taken instead. */
  onCutShort?(): boolean;
}

/** Those of `sources` that can see the pending changes to the files `changed`, and these themselves. */
export async function filesThatSee(
  workspace: Workspace,
  sources: string[],
  changed: string[],
  { libraries = async () => [], isInBodies = false, onCutShort }: ReachOptions = {},
): Promise<string[]> {
  if (!changed.length) return [];
  const graph = new ImportGraph(workspace, sources);
  let known: Promise<Contracts> | undefined;
  const contracts = (): Promise<Contracts> => {
    known ??= libraries().then((folders) =>
      contractsIn(
        [workspace, workspace.original].flatMap((each) =>
          (each === workspace ? sources : changed).map((path) => linesOf(each, path).text),
        ),
        [...new Set(folders)],
        graph.imported.filter((name) => !standardModules.has(name)),
      ),
    );
    return known;
  };
  const ofRename = await filesThatSeeRename(graph, changed, contracts);
  if (ofRename) return ofRename;

  const moves = await Moves.among(graph, changed);
  const spread = new Spread(graph, contracts);
  spread.isInferring = isInBodies;
  for (const path of changed) {
    const importers = graph.importersOf(path);
    if (workspace.exists(path) !== workspace.original.exists(path)) {
      // An import that came or went with the module is a change of its own file.
      const stayed = new ImportGraph(workspace.original, importers).importersOf(path);
      if (stayed.length) spread.whollyChanged.add(path);
    }
    if (!importers.length || !workspace.exists(path)) continue;
    const found = await changedIn(graph, moves, path);
    if (!found) (isInBodies ? spread.whollyInferred : spread.whollyChanged).add(path);
    for (const name of found?.globals ?? []) spread.addGlobal(path, name, found?.keepResults?.has(name));
    for (const [owner, name] of found?.members ?? [])
      spread.addMember(path, [owner], name, found?.keepResults?.has(name));
  }
  await spread.run();
  const reachable = graph.withImporters(changed);
  const isReachable = (path: string): boolean => reachable.has(path);
  const declared = new Set([...spread.users, ...graph.withImporters(spread.whollyChanged)]);
  const inferred = [...graph.withImporters(spread.whollyInferred)].filter(
    (path) => isReachable(path) && !declared.has(path) && spread.admits(path),
  );
  if (spread.room < 0 && onCutShort?.()) return [...reachable];
  return [...changed, ...[...declared, ...inferred].filter(isReachable)];
}
