// Only the compiler knows whether a trait or a glob is used, so a move offers them all and rustc picks.

import { editsBetween } from "../../../base/edits";
import { Lines } from "../../../base/lines";
import type { Workspace } from "../../../base/workspace";
import { buildAround, type Outcome } from "../check/build";
import { type Leaf, leavesOf, withoutLeaf } from "../imports/use-tree";
import { PLATFORM_CFG } from "../project/platforms";
import { withTree } from "../tree";
import { wordsIn } from "./paths";

const UNUSED = "unused_imports";

/** A leaf, by its place among those of its file. */
type Place = [path: string, index: number, local: string];

const leavesIn = <T>(text: string, work: (leaves: Leaf[]) => T): Promise<T> =>
  withTree(text, (root) => work(root.descendantsOfType("use_declaration").flatMap(leavesOf)));

async function reported(
  workspace: Workspace,
  path: string,
  doubts: string[],
  { builds }: Outcome,
): Promise<Place[]> {
  const lines = new Lines(workspace.text(path));
  // Code for other platforms is not compiled, and may be what uses a trait.
  if (PLATFORM_CFG.test(lines.text)) return [];
  const reports = builds
    .filter(({ seen }) => seen.has(path))
    .map(({ messages }) =>
      messages
        .filter((each) => each.path === path && each.message.code?.code === UNUSED)
        .flatMap(({ message }) => message.spans.filter(({ is_primary }) => is_primary))
        .map(
          ({ line_start: line, column_start: column }) =>
            lines.startOf(line) + [...lines.slice(line)].slice(0, column - 1).join("").length,
        ),
    );
  const isUnused = ({ path: name, local, node }: Leaf): boolean =>
    doubts.includes(`${name} ${local}`) &&
    reports.length > 0 &&
    reports.every((offsets) => offsets.includes(node.startIndex));
  return leavesIn(lines.text, (leaves) =>
    leaves.flatMap((leaf, i): Place[] => (isUnused(leaf) ? [[path, i, leaf.local]] : [])),
  );
}

async function without(workspace: Workspace, places: Place[]): Promise<Workspace> {
  let result = workspace;
  for (const [path, index] of places.toSorted((a, b) => b[1] - a[1])) {
    const text = result.text(path);
    const edits = editsBetween(
      text,
      await leavesIn(text, (leaves) => withoutLeaf(text, leaves[index] as Leaf)),
    );
    result = result.with({ files: new Map([[path, { edits }]]), isMechanical: true });
  }
  return result;
}

/** `doubts` has each file's imports in question, as `path local`. */
export async function withoutUnusedImports(
  workspace: Workspace,
  doubts: Map<string, string[]>,
): Promise<Workspace> {
  const paths = [...doubts.keys()];
  if (!paths.length) return workspace;
  const outcome = await buildAround(workspace, paths);
  const unused: Place[] = [];
  for (const [path, names] of doubts) unused.push(...(await reported(workspace, path, names, outcome)));
  // rustc reports for one target at a time, so what a library leaves unused its tests may need.
  const known = new Set(outcome.errors.map(({ message }) => message));
  /** `gone` with those of `places` that can go too. Each round is a build, so the errors pick what to keep. */
  const removable = async (gone: Place[], places: Place[]): Promise<Place[]> => {
    if (!places.length) return gone;
    const { errors, builds } = await buildAround(await without(workspace, [...gone, ...places]), paths);
    if (errors.every(({ code, message }) => code === UNUSED || known.has(message)))
      return [...gone, ...places];
    const said = builds.flatMap(({ messages }) =>
      messages.filter(({ message }) => message.level === "error" && message.code?.code !== UNUSED),
    );
    const words = new Set(said.flatMap(({ message }) => wordsIn(message.rendered ?? message.message)));
    const unnamed = places.filter(([, , local]) => !words.has(local));
    if (unnamed.length < places.length) return removable(gone, unnamed);
    const half = places.length >> 1;
    return half ? removable(await removable(gone, places.slice(0, half)), places.slice(half)) : gone;
  };
  return without(workspace, await removable([], unused));
}
