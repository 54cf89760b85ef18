import { posix } from "node:path";
import { groupsOf, isEntry, isGone, selectorsOf, targets, type Variant } from "./case";
import { wordsIn } from "./declarations";
import type { Project, Source } from "./project";

/** The gate should stop most of these, so they are counted apart. */
export const USED_CODE = "Deletions of used code";

interface Choices {
  isUsed?: true;
  orphans?: true;
  /** Members of types, which would swamp the other symbols if they were drawn together. */
  isSignature?: true;
}

const describe = (what: string, { isUsed, orphans, isSignature }: Choices): Omit<Variant, "find"> => ({
  name: `${what}${isSignature ? " of a type" : ""}${isUsed ? ", used" : ""}${orphans ? ", with orphans" : ""}`,
  row: isUsed && USED_CODE,
});

const symbols = (size: 1 | 2, choices: Choices): Variant => ({
  ...describe(size === 1 ? "a symbol" : "two symbols", choices),
  find({ project }) {
    const chosen = targets(project)
      .filter(({ scope, standsAlone, parameters, isSignature }) =>
        choices.isSignature ? isSignature : standsAlone || (scope === "member" && parameters),
      )
      .filter(({ name, text }) => project.mentions(name, text) > 0 === !!choices.isUsed);
    return groupsOf(size, chosen).map((group) => ({
      key: group[0].key,
      op: "delete-symbol",
      args: { file: group[0].file, symbol: selectorsOf(group), orphans: choices.orphans },
      isDone: () => group.every((one) => isGone(project, one)),
    }));
  },
});

function isNamedElsewhere(project: Project, { path, text, declarations }: Source): boolean {
  const hasUsedName = (): boolean =>
    declarations.some(({ name, scope }) => scope !== "parameter" && project.mentions(name, text) > 0);
  if (project.language === "Go") return hasUsedName();
  const { dir, name } = posix.parse(path);
  const stem = name === "index" ? posix.basename(dir) : name;
  const mentions = Math.min(...wordsIn(stem).map((word) => project.mentions(word, text)));
  // Every Rust module is named once, by its `mod`.
  return project.language === "Rust" && mentions === 1 ? hasUsedName() : mentions > 0;
}

const file = (choices: Choices): Variant => ({
  ...describe("a file", choices),
  find: ({ project }) =>
    project.sources
      .filter((source) => !isEntry(source.path) && isNamedElsewhere(project, source) === !!choices.isUsed)
      .map(({ path }) => ({
        key: path,
        op: "delete-file",
        args: { paths: [path], orphans: choices.orphans },
        isDone: () => project.textOf(path) === undefined,
      })),
});

export const DELETIONS: Variant[] = [
  symbols(1, {}),
  symbols(1, { orphans: true }),
  file({ orphans: true }),
  symbols(1, { isUsed: true }),
  symbols(2, { orphans: true }),
  file({}),
  symbols(1, { orphans: true }),
  symbols(2, {}),
  file({ isUsed: true, orphans: true }),
  symbols(1, { isSignature: true }),
];
