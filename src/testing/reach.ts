// Which files a change can reach when they run.
import { posix } from "node:path";
import { append } from "../base/maps";
import { isUnder } from "../base/project";
import type { Workspace } from "../base/workspace";

/** No test reads prose, or the settings of an editor or an agent, unless some code names the file. */
const PROSE =
  /(^|\/)(LICEN[CS]E|COPYING|AUTHORS|NOTICE|CODEOWNERS|\.gitignore|\.editorconfig)[^/]*$|^\.(github|vscode|idea|claude|codex|gemini|cursor|opencode|pi|agents|beads|gc)\/|\.(mdx?|rst|adoc)$/;
const TEST_DATA = /(^|\/)(tests?|__tests__|testdata|fixtures?|resources|__snapshots__)\//;

/** A second start of the runner pays only if the first had at most this part of the tests. */
const NEAREST_SHARE = 4;

export interface Loading {
  sources: string[];
  /** The files that it names. It may also load files by a name that it computes: in its own folder, or anywhere. */
  loadsOf(path: string): { paths: string[]; computes?: "nearby" | "anywhere" };
}

/** For each reached file, the one through which it is reached. A changed file is reached through itself. */
export type Reach = Map<string, string>;

export function reachOf(changed: string[], { sources, loadsOf }: Loading): Reach {
  const loaders = new Map<string, string[]>();
  const computing: { loader: string; isNearby: boolean }[] = [];
  for (const path of sources) {
    const { paths, computes } = loadsOf(path);
    for (const loaded of paths) if (loaded !== path) append(loaders, loaded, path);
    if (computes) computing.push({ loader: path, isNearby: computes === "nearby" });
  }
  const reach: Reach = new Map(changed.map((path) => [path, path]));
  for (const path of reach.keys()) {
    const named = loaders.get(path) ?? [];
    // A computed name is taken for a file nearby, or for one that no code other than tests names.
    const isUnnamed =
      !TEST_DATA.test(path) && !/\.(test|spec)\./.test(path) && named.every((each) => TEST_DATA.test(each));
    const guessed = computing
      .filter(({ loader, isNearby }) => isUnder(posix.dirname(loader), path) || (isUnnamed && !isNearby))
      .map(({ loader }) => loader);
    for (const loader of [...named, ...guessed]) if (!reach.has(loader)) reach.set(loader, path);
  }
  return reach;
}

export function reasonFor(reach: Reach, path: string): string {
  const first = reach.get(path) ?? path;
  let origin = first;
  while (reach.get(origin) !== origin && reach.has(origin)) origin = reach.get(origin) as string;
  if (origin === path) return "it changed";
  return origin === first ? `it uses ${origin}` : `it uses ${origin}, through ${first}`;
}

/** The changed files that are no `source`, and that a test may read all the same. */
export async function changedData(workspace: Workspace, source: RegExp): Promise<string[]> {
  const data: string[] = [];
  for (const path of workspace.changed.filter((each) => !source.test(each))) {
    const isProse = PROSE.test(path) && !TEST_DATA.test(path);
    const readers = isProse ? await workspace.filesContaining(posix.basename(path)) : [];
    if (!isProse || readers.some((each) => source.test(each))) data.push(path);
  }
  return data;
}

/** Why all tests in `folder` must run, if one of `data` lies in it or in a folder above it. */
export function wholeFor(folder: string, data: string[]): string | undefined {
  const path = data.find((each) => isUnder(folder, each) || isUnder(posix.dirname(each), folder));
  return path && `${path} changed, and any test may read it`;
}

/** The words of a file's name, less those that mark a test. An index goes by its folder's name. */
function topicOf(path: string): string {
  const words = (name: string): string[] =>
    name
      .split(/[\W_]+|(?<=[a-z])(?=[A-Z])/)
      .filter((word) => word && !/^(tests?|spec|index|init)$/i.test(word));
  const own = words(posix.parse(path).name);
  return ` ${(own.length ? own : words(posix.basename(posix.dirname(path)))).join(" ").toLowerCase()} `;
}

/**
 * Of these test files, those that changed or are named after a changed file, or else those that load one themselves.
 * Undefined unless they are a small part of all.
 */
export function nearestOf(tests: string[], changed: string[], reach?: Reach): string[] | undefined {
  const topics = changed.map(topicOf);
  const homes = new Set(changed.map(posix.dirname));
  const named = tests.filter((path) => topics.some((topic) => topicOf(path).includes(topic)));
  const choices = [
    named.filter((path) => homes.has(posix.dirname(path))),
    named,
    named.filter((path) => topics.includes(topicOf(path))),
    tests.filter((path) => changed.includes(reach?.get(path) ?? "")),
  ];
  return choices.find(({ length }) => length > 0 && length <= tests.length / NEAREST_SHARE);
}
