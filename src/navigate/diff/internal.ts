// A name in an internal module is no public API, unless a public module passes it on.
import { join, posix } from "node:path";
import { attempt } from "../../base/errors";
import { readUserFile } from "../../base/files";
import { type Git, outputOf } from "../../base/git";
import { remembered } from "../../base/maps";
import { readBlobs } from "../../base/revisions";
import { languageOf } from "../../languages/registry";
import type { InspectionRules } from "../../semantics/inspection";
import { isTestPath, reasonByPath } from "../left-out";
import type { Declared } from "./contents";

type Reexports = NonNullable<InspectionRules["reexports"]>;

const INTERNAL = /(?<=^|\/)(_*internals?_*|_private)(?=\/|\.[^/]+$)/i;

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+|\*/gu) ?? [];

function hide(one: Declared): void {
  one.isApi = false;
  one.members.forEach(hide);
}

/** Without a `revision`, those of the working tree. */
async function textsOf(
  git: Git,
  revision: string | undefined,
  isWanted: (path: string) => boolean,
): Promise<string[]> {
  const listing = revision
    ? ["ls-tree", "-r", "-z", revision]
    : ["ls-files", "-z", "-co", "--exclude-standard"];
  const entries = outputOf(await git.run(listing)).split("\0");
  if (!revision)
    return entries
      .filter(isWanted)
      .map((path) => attempt(() => readUserFile(join(git.root, path)).toString()) ?? "");
  const ids = entries.flatMap((entry) => {
    const [, id, path] = /^\d+ blob (\w+)\t(.*)/s.exec(entry) ?? [];
    return id && path && isWanted(path) ? id : [];
  });
  return [...(await readBlobs(git, ids)).values()].map(String);
}

/** `files` holds the declarations of each changed file, as they are in `revision`. */
export async function hideInternals(
  git: Git,
  revision: string | undefined,
  files: Declared[][],
): Promise<void> {
  const known = new Map<Reexports, Promise<string[][]>>();
  for (const declared of files) {
    const path = declared.find(({ isApi }) => isApi)?.path;
    if (!path) continue;
    const { internalPath = INTERNAL, reexports } = (await languageOf(path)?.inspection?.()) ?? {};
    const part = internalPath.exec(path);
    if (!part) continue;
    const isFacade = (other: string): boolean =>
      !!reexports?.files.test(other) &&
      !internalPath.test(other) &&
      !isTestPath(other) &&
      !reasonByPath(other);
    const statements = reexports
      ? await remembered(known, reexports, async () =>
          (await textsOf(git, revision, isFacade))
            .flatMap((text) => text.match(reexports.statement) ?? [])
            .map(wordsIn),
        )
      : [];
    const own = statements.filter((words) => words.includes(part[0]));
    // A star passes on a whole module, which may in turn pass on those below it.
    const modules = wordsIn(posix.join(posix.dirname(path), posix.parse(path).name));
    const isStarred = own.some(
      (words) =>
        words.includes("*") &&
        modules.includes(words.findLast((word) => !reexports?.filler.test(word) && word !== "*") as string),
    );
    const names = new Set(own.flat());
    for (const one of isStarred ? [] : declared) if (!names.has(one.name.split(".")[0] as string)) hide(one);
  }
}
