// Moves a folder. Each language sees to its own imports, and every other file goes along as it is.

import { posix } from "node:path";
import type { ChangeSet } from "../base/change-set";
import type { Context } from "../base/context";
import { attempt, Failure, Refusal } from "../base/errors";
import { pathText, say, someOf, type Wording } from "../base/message";
import { foldersAbove, isUnder } from "../base/project";
import { escapeRegExp, plural } from "../base/text";
import type { Workspace } from "../base/workspace";
import { languageOf } from "../languages/registry";
import { addPlainMoves, type FolderMove, movesOf } from "../refactor/moving";
import type { UnsureChoices } from "../refactor/unsure";

const MAX_MENTIONS = 8;

export const holdsFiles = async (workspace: Workspace, folder: string): Promise<boolean> =>
  (await workspace.files()).some((path) => isUnder(folder, path));

/** What is not the user's own file cannot go along. */
async function leftBehind(workspace: Workspace, from: string): Promise<Wording[]> {
  const { ignored, submodules, linked } = await workspace.buildFiles();
  if ([...submodules, ...linked].some((path) => isUnder(from, path)))
    throw new Refusal(say`${pathText(from)} holds a submodule or a symlink; move that with git mv first`);
  const count = ignored.filter((path) => isUnder(from, path)).length;
  return count
    ? [say`${pathText(from)} keeps ${plural(count, "ignored file")}; move or regenerate what is needed`]
    : [];
}

async function mentionsOf(after: Workspace, { from, to }: FolderMove): Promise<Wording[]> {
  const tail = from.split("/").slice(-2).join("/");
  // A lone word is a path only with a slash beside it.
  const pattern = tail.includes("/")
    ? escapeRegExp(tail)
    : `${escapeRegExp(tail)}/|(?<=\\./)${escapeRegExp(tail)}`;
  const mention = new RegExp(`(?<![\\w@-])(${pattern})(?!(?<!/)[\\w-])`);
  const places = (await after.filesContaining(tail)).flatMap((path) => {
    const lines = (attempt(() => after.read(path)) ?? "").split("\n");
    const at = lines.findIndex((line) => mention.test(to.includes(tail) ? line.replaceAll(to, "") : line));
    return at < 0 ? [] : say`${pathText(path)}:${at + 1}`;
  });
  return places.length ? [say`the old path is still mentioned in ${someOf(places, MAX_MENTIONS)}`] : [];
}

/** As with `mv`, it goes into `given` if that is a folder already. */
export async function moveFolder(
  context: Context,
  from: string,
  given: string,
  choices: UnsureChoices,
): Promise<ChangeSet> {
  const { workspace } = context;
  const to =
    from !== given && (await holdsFiles(workspace, given)) ? posix.join(given, posix.basename(from)) : given;
  const target = say`${pathText(from)} to ${pathText(to)}`;
  const files: ChangeSet["files"] = new Map();
  if (from === to) return { target, files };
  if (isUnder(from, to))
    throw new Failure(say`${pathText(from)} cannot move into itself; choose another path`);
  const taken =
    (await holdsFiles(workspace, to)) && !workspace.exists(given)
      ? to
      : foldersAbove(to).find((path) => workspace.exists(path));
  if (taken) throw new Failure(say`${pathText(taken)} already exists; choose another path`);

  const folder = { from, to };
  const moves = await movesOf(workspace, folder);
  const warnings = await leftBehind(workspace, from);
  // Code outside may import or embed the folder's assets.
  const concerned = [...moves.keys(), ...(await workspace.filesContaining(`${posix.basename(from)}/`))];
  for (const language of new Set(concerned.map((path) => languageOf(path)))) {
    const changes = await (await language?.refactorings?.move?.())?.moveFiles(
      context,
      moves,
      folder,
      choices,
    );
    for (const [path, change] of changes?.files ?? []) files.set(path, change);
    warnings.push(...(changes?.warnings ?? []));
  }
  addPlainMoves(workspace, files, moves);
  warnings.push(...(await mentionsOf(workspace.with({ files }), folder)));
  return { target, files, warnings, isMechanical: true };
}
