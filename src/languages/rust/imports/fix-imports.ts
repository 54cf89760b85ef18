// rustc says which imports are missing or unused, and a build without the unused ones confirms it.

import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { distinct, pathText, say, type Wording } from "../../../base/message";
import { wordOffsets } from "../../../base/places";
import { compareText } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { startsLine } from "../../../syntax/indentation";
import { rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { buildAround, type Outcome } from "../check/build";
import type { CompilerMessage } from "../check/messages";
import type { Build } from "../project/cargo";
import { PLATFORM_CFG } from "../project/platforms";
import { nodesAt, withTree } from "../tree";
import { withUse } from "./edit-imports";
import { isPlain, type Leaf, lastOf, leavesOf, placeOf, withoutLeaf } from "./use-tree";

const UNUSED = "unused_imports";
/** A missing trait shows only once the missing types are there. */
const MAX_ROUNDS = 3;

const messagesOf = (build: Build | undefined, path: string): CompilerMessage[] =>
  (build?.messages ?? []).filter((each) => each.path === path).map(({ message }) => message);
const isReal = ({ code }: { code: string }): boolean => code !== UNUSED;
const plainLeaves = (root: Node): Leaf[] =>
  root.descendantsOfType("use_declaration").filter(isPlain).flatMap(leavesOf);

function offsetsOf({ spans }: CompilerMessage, lines: Lines): number[] {
  return spans
    .filter(({ is_primary }) => is_primary)
    .map(
      ({ line_start: line, column_start: column }) =>
        lines.startOf(line) + [...lines.slice(line)].slice(0, column - 1).join("").length,
    );
}

/** The paths to import, and what to say of the names that have no single answer. */
function missingIn(
  text: string,
  path: string,
  outcome: Outcome,
): Promise<{ paths: string[]; warnings: Wording[] }> {
  const lines = new Lines(text);
  return withTree(text, (root) => {
    const [paths, warnings] = [new Set<string>(), new Set<Wording>()];
    for (const message of messagesOf(outcome.builds[0], path).filter(({ level }) => level === "error")) {
      const suggested = (message.children ?? [])
        .flatMap(({ spans }) => spans)
        .flatMap(({ suggested_replacement: code }) => /^\s*use ([^\s;{]+);\s*$/.exec(code ?? "")?.[1] ?? []);
      const [only, ...others] = new Set(suggested);
      const [offset] = offsetsOf(message, lines);
      if (!only || offset === undefined) continue;
      const isInModule = nodesAt(root, offset).some(({ type }) => type === "mod_item");
      if (!others.length && !isInModule) paths.add(only);
      else
        warnings.add(
          say`${pathText(path)}:${lines.lineAt(offset)}: ${lastOf(only)} could be ${[only, ...others].join(" or ")}; import it yourself`,
        );
    }
    return { paths: [...paths], warnings: distinct([...warnings]) };
  });
}

/** Places among the file's plain imports, which taking out a later one does not move. */
function unusedIn(text: string, path: string, outcome: Outcome): Promise<number[]> {
  const lines = new Lines(text);
  const reports = outcome.builds
    .filter(({ seen, errors }) => seen.has(path) && !errors.some(isReal))
    .map((build) => messagesOf(build, path).filter(({ code }) => code?.code === UNUSED))
    .map((messages) => new Set(messages.flatMap((message) => offsetsOf(message, lines))));
  // Code for other platforms is not compiled, and can use a trait or a glob without naming it.
  const hasUnseenCode = PLATFORM_CFG.test(text);
  const mayBeUsedUnseen = ({ local }: Leaf): boolean =>
    hasUnseenCode && (!/^\p{Ll}/u.test(local) || wordOffsets(text, local).length > 1);
  const isUnused = (leaf: Leaf): boolean =>
    reports.length > 0 &&
    reports.every((offsets) => offsets.has(leaf.node.startIndex)) &&
    !mayBeUsedUnseen(leaf);
  return withTree(text, (root) => plainLeaves(root).flatMap((leaf, place) => (isUnused(leaf) ? place : [])));
}

async function without(text: string, places: number[]): Promise<string> {
  let result = text;
  for (const place of places.toSorted((a, b) => b - a))
    result = await withTree(result, (root) => withoutLeaf(result, plainLeaves(root)[place] as Leaf));
  return result;
}

/** Sorts each run of plain declarations on consecutive lines. One with a comment stays where it is. */
function sorted(text: string): Promise<string> {
  const keyOf = (node: Node): string => placeOf(node.childForFieldName("argument")?.text ?? "").key;
  const hasComment = (node: Node): boolean =>
    [node.previousNamedSibling, node.nextNamedSibling].some(
      (other, isAfter) =>
        other?.type.endsWith("comment") &&
        !other.text.startsWith("//!") &&
        (isAfter
          ? other.startPosition.row === node.endPosition.row
          : startsLine(text, other.startIndex) && other.startPosition.row === node.startPosition.row - 1),
    );
  return withTree(text, (root) => {
    const runs: Node[][] = [];
    for (const node of root
      .descendantsOfType("use_declaration")
      .filter((each) => isPlain(each) && !hasComment(each))) {
      const last = runs.at(-1)?.at(-1);
      if (last && /^[ \t]*\r?\n[ \t]*$/.test(text.slice(last.endIndex, node.startIndex)))
        runs.at(-1)?.push(node);
      else runs.push([node]);
    }
    const edits = runs.flatMap((run) =>
      run
        .toSorted((a, b) => compareText(keyOf(a), keyOf(b)))
        .map((node, i) => ({ ...rangeOf(run[i] as Node), text: text.slice(node.startIndex, node.endIndex) })),
    );
    return applyEdits(text, edits);
  });
}

/** rustc reports for one target at a time, so what a library leaves unused its tests may need. */
async function confirmed(
  unused: number[],
  text: string,
  outcome: Outcome,
  build: (text: string) => Promise<Outcome>,
): Promise<number[]> {
  const known = new Set(outcome.errors.map(({ message }) => message));
  const canGo = async (places: number[]): Promise<boolean> =>
    (await build(await without(text, places))).errors
      .filter(isReal)
      .every(({ message }) => known.has(message));
  const gone: number[] = [];
  if (unused.length > 1 && (await canGo(unused))) gone.push(...unused);
  else for (const place of unused) if (await canGo([...gone, place])) gone.push(place);
  return gone;
}

/** Only rustc knows whether a trait or a glob is still used. */
export async function withoutOrphanedImports(
  { workspace }: Context,
  path: string,
  before: Workspace,
): Promise<string> {
  const text = workspace.text(path);
  const pathsIn = (source: string): Promise<string[]> =>
    withTree(source, (root) => plainLeaves(root).map((leaf) => leaf.path));
  const paths = await pathsIn(text);
  if (!paths.length) return text;
  const build = (changed: string): Promise<Outcome> =>
    buildAround(workspace.with({ files: new Map([[path, { edits: editsBetween(text, changed) }]]) }), [path]);
  const outcome = await build(text);
  const unused = await unusedIn(text, path, outcome);
  if (!unused.length) return text;
  const oldText = before.text(path);
  const oldPaths = await pathsIn(oldText);
  const old = (await unusedIn(oldText, path, await buildAround(before, [path]))).map(
    (place) => oldPaths[place],
  );
  const orphans = unused.filter((place) => !old.includes(paths[place]));
  return without(text, await confirmed(orphans, text, outcome, build));
}

export async function fixImports(
  { workspace }: Context,
  path: string,
): Promise<{ edits: TextEdit[]; warnings: Wording[] }> {
  const original = workspace.text(path);
  const showing = (text: string): Workspace =>
    workspace.with({ files: new Map([[path, { edits: editsBetween(original, text) }]]) });
  const build = (text: string): Promise<Outcome> => buildAround(showing(text), [path]);
  let text = original;
  let outcome = await build(text);
  if (!outcome.seen.has(path)) {
    const [error] = outcome.errors;
    throw new Refusal(
      error
        ? say`${pathText(error.path)}:${error.line}: ${error.message}; fix that first`
        : say`no target compiles ${pathText(path)}, so its imports cannot be resolved`,
    );
  }

  let missing = await missingIn(text, path, outcome);
  for (let round = 0; round < MAX_ROUNDS && missing.paths.length; round++) {
    for (const name of missing.paths) text = await withUse(path, text, { name });
    // Offsets are rustc's, so the text must have the line endings that it saw.
    text = showing(text).text(path);
    outcome = await build(text);
    missing = await missingIn(text, path, outcome);
  }

  const { warnings } = missing;
  const obstacle = outcome.builds[0]?.errors.find(isReal)?.message ?? outcome.warnings[0];
  if (obstacle)
    warnings.push(
      say`${pathText(path)}: no import was removed, because the build is incomplete: ${obstacle}`,
    );
  const unused = obstacle ? [] : await unusedIn(text, path, outcome);
  const gone = await confirmed(unused, text, outcome, build);
  return { edits: editsBetween(original, await sorted(await without(text, gone))), warnings };
}
