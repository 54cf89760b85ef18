// What the kinds of case share.
import { isSpecial } from "../changes/sites";
import type { Declaration } from "./declarations";
import type { Project, Source } from "./project";

export interface Case {
  /** Names the target without its line, so that other cases do not change its place in the seeded order. */
  key: string;
  op: string;
  args: Record<string, string | string[] | true | undefined>;
  /** Whether the files show the change, so that writing something else cannot pass. */
  isDone(): boolean;
}

export interface Draw {
  project: Project;
  /** The case's number within its kind, which makes new names unique. */
  number: number;
  /** A seeded choice that depends on `key`. */
  pick<T>(items: T[], key: string): T | undefined;
}

export interface Variant {
  name: string;
  /** The row of the table, if it is not the kind's. */
  row?: string;
  /** Every case that can be asked of the project. */
  find(draw: Draw): Case[];
}

export interface Target extends Declaration {
  source: Source;
  file: string;
  key: string;
}

/** Files that the language or its build finds by their name, or that no Python import can spell. */
export const isEntry = (path: string): boolean =>
  /(^|\/)((__init__|__main__|setup)\.py|(mod|lib|main|build)\.rs)$|-[^/]*\.py$/.test(path);

/** The declarations whose name and form are the project's to choose. */
export function targets({ sources }: Project, alsoNamed: string[] = []): Target[] {
  const traits = new Set(
    sources.flatMap(({ text }) =>
      [...text.matchAll(/^\s*(?:pub\S* )?(?:unsafe )?trait (\w+)/gm)].map(([, name]) => name),
    ),
  );
  return sources.flatMap((source) => {
    const seen = new Map<string, number>();
    return source.declarations
      .filter(
        ({ name, trait }) => (!isSpecial(name) || alsoNamed.includes(name)) && (!trait || traits.has(trait)),
      )
      .map((declaration) => {
        const { name } = declaration;
        seen.set(name, (seen.get(name) ?? 0) + 1);
        return { ...declaration, source, file: source.path, key: `${source.path} ${name} ${seen.get(name)}` };
      });
  });
}

/** Each of `all` alone, or with the next one in its file. */
export function groupsOf(size: 1 | 2, all: Target[]): [Target, ...Target[]][] {
  return all.flatMap((one, i): [Target, ...Target[]][] => {
    const next = all[i + 1];
    if (size === 1) return [[one]];
    return next?.file === one.file && next.name !== one.name ? [[one, next]] : [];
  });
}

export const selectorsOf = (group: [Target, ...Target[]]): string | string[] =>
  group.length === 1 ? group[0].selector : group.map(({ selector }) => selector);

/** Whether the file has fewer declarations of that name than it had. */
export function isGone({ sources }: Project, { file, name, source }: Target): boolean {
  const count = (one?: Source): number =>
    one?.declarations.filter((other) => other.name === name).length ?? 0;
  return count(sources.find(({ path }) => path === file)) < count(source);
}
