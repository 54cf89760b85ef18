// Declarations whose names stand nowhere else. A false finding gets live code deleted, so doubt means silence.

import { looksBinary } from "../../base/text";
import { GENERATED } from "../left-out";
import type { IndexedFile } from "../tree-index";
import { type Candidate, WORD } from "./names";
import { isTest, type Project, rulesFor, textAt } from "./project";
import { openFiles } from "./public-api";

export interface Unused extends Candidate {
  file: IndexedFile;
}

/** Prose uses nothing, and a build's output only repeats the source. */
const USES_NOTHING =
  /\.(md|markdown|rst|lock|map|log|csv|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz|jar|wasm|mp[34])$|(^|\/)(dist|\.next|\.nuxt)\/|-lock\.\w+$/i;
/** As in `"visit_" + kind`. */
const PREFIX = /^_*[^_]+(_[^_]+)*_$/;

/** Templates, configs, generated code, and whatever else has no facts. */
function otherPaths({ tree, facts }: Project): string[] {
  const unparsed = tree.files.filter((file) => !facts.has(file)).map(({ path }) => path);
  return [...unparsed, ...tree.others, ...(tree.leftOut.get(GENERATED) ?? [])].filter(
    (path) => !USES_NOTHING.test(path),
  );
}

/** The longest first. */
export function findUnused(project: Project): Unused[] {
  const { tree, facts, isInside } = project;
  const suspects = [...facts]
    .filter(
      ([file]) =>
        isInside(file) && !isTest(file.path) && !rulesFor(project, file).declarationFiles?.test(file.path),
    )
    .flatMap(([file, { candidates }]) => candidates.map((candidate) => ({ ...candidate, file })));
  if (!suspects.length) return [];

  /** For each suspect's name, up to two of the files that mention it: one may be its own. */
  const users = new Map(suspects.map(({ name }): [string, string[]] => [name, []]));
  const prefixes = new Set<string>();
  const named = new Set<string>();
  const note = (path: string, word: string): void => {
    const found = users.get(word);
    if (found && found.length < 2 && found[0] !== path) found.push(path);
    if (word.endsWith("_") && word.length > 2 && PREFIX.test(word)) prefixes.add(word);
  };
  for (const [{ path }, { words, paths }] of facts) {
    for (const word of words.split(" ")) note(path, word);
    for (const each of isTest(path) ? [] : paths) named.add(each);
  }
  const pathPatterns = new Set([...project.rules.values()].flatMap(({ pathPattern }) => pathPattern ?? []));
  for (const path of otherPaths(project)) {
    const text = textAt(tree, path);
    if (looksBinary(text)) continue;
    for (const [word] of text.matchAll(WORD)) note(path, word);
    for (const pattern of isTest(path) ? [] : pathPatterns)
      for (const [each] of text.matchAll(pattern)) named.add(each);
  }

  const open = openFiles(project, named);
  const mayBeComposed = (name: string): boolean =>
    [...name.matchAll(/_/g)].some(({ index }) => prefixes.has(name.slice(0, index + 1)));
  return suspects
    .filter(({ name, reach, file }) => {
      if (reach === "file") return true;
      if (reach === "public" && open.has(file)) return false;
      return users.get(name)?.every((path) => path === file.path) && !mayBeComposed(name);
    })
    .sort((a, b) => b.lines - a.lines);
}
