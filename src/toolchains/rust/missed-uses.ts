// The uses that rust-analyzer leaves out of a rename: in macro definitions, under features that it has off,
// in generated code's callers. The compiler points to each; where no compiler looks, the rename is refused.
import { mapOffset, sortedEdits, type TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { Lines } from "../../base/lines";
import type { Workspace } from "../../base/workspace";
import { withEdits } from "../capture";
import type { Place } from "../toolchain";
import type { Analyzer } from "./analyzer";
import { hostPlatform, isForOtherPlatform } from "./blind-spots";
import { buildAround } from "./build";
import type { CompilerError } from "./messages";
import { Packages } from "./packages";
import { nodesAt, withTree } from "./tree";

export interface Rename {
  place: Place;
  from: string;
  to: string;
  edits: Map<string, TextEdit[]>;
}

const MAX_ROUNDS = 8;
/** No such field, in a struct's literal or pattern. */
const UNKNOWN_FIELD = /^E0(026|559|560)$/;
const DUPLICATE = /^E0(119|124|201|252|254|255|403|415|416|428|592)$/;

export function wordOffsets(text: string, word: string): number[] {
  const pattern = new RegExp(`(?<!\\p{XID_Continue})${word}(?!\\p{XID_Continue})`, "gu");
  return [...text.matchAll(pattern)].map(({ index }) => index);
}

/** The edit, to the text before the rename, for a use of the old name that an error points to. */
function editFor(
  error: CompilerError,
  before: string,
  after: string,
  { from, to, edits }: Rename,
): TextEdit[] {
  const { culprit } = error;
  const within = culprit && wordOffsets(culprit.text, from);
  if (!culprit || within?.length !== 1 || !/^[\p{XID_Continue}$:{}#]+$/u.test(culprit.text)) return [];
  let start = new Lines(after).offsetOf(culprit.line, culprit.column) + (within[0] as number);
  for (const edit of sortedEdits(edits.get(culprit.path) ?? [])) {
    if (edit.start > start) break;
    if (start < edit.start + edit.text.length) return [];
    start -= edit.text.length - (edit.end - edit.start);
  }
  const end = start + from.length;
  if (!UNKNOWN_FIELD.test(error.code)) return [{ start, end, text: to }];
  const [, value] = /^\s*:\s*([^,}]*?)\s*[,}]|^\s*:/.exec(before.slice(end, end + 200)) ?? [undefined, from];
  if (value === to) return [{ start, end: before.indexOf(to, end) + to.length, text: to }];
  return [{ start, end, text: /^\s*:/.test(before.slice(end, end + 200)) ? to : `${to}: ${from}` }];
}

/** Adds to `rename.edits` until the compiler misses the old name nowhere. Gives the files that it compiled. */
export async function finishByCompiler(workspace: Workspace, rename: Rename): Promise<Set<string>> {
  const { to, edits } = rename;
  const changed = [...edits.keys()];
  // A rename moves no line.
  const keyOf = ({ path, line, code }: CompilerError): string => `${line}:${code}:${path}`;
  let old: Set<string> | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const renamed = withEdits(workspace, edits);
    const { errors, seen } = await buildAround(renamed, changed);
    if (errors.length) old ??= new Set((await buildAround(workspace, changed)).errors.map(keyOf));
    const added = errors.filter((error) => !old?.has(keyOf(error)));
    const clash = added.find(({ code }) => DUPLICATE.test(code));
    if (clash)
      throw new Refusal(
        `"${to}" already exists (${clash.path}:${clash.line}: ${clash.message}); choose another name`,
      );
    const found = new Map<string, [string, TextEdit]>();
    for (const error of added) {
      const path = error.culprit?.path ?? error.path;
      for (const edit of editFor(error, workspace.read(path) ?? "", renamed.read(path) ?? "", rename))
        found.set(`${edit.start} ${path}`, [path, edit]);
    }
    // The gate rejects the errors that remain.
    if (!found.size) return seen;
    for (const [path, edit] of found.values()) edits.set(path, [...(edits.get(path) ?? []), edit]);
  }
  throw new Refusal(
    "the compiler keeps finding uses that rust-analyzer missed; make this change with `batch`",
  );
}

/** Refuses if the old name remains in code where neither tool could tell what it means. */
export async function refuseUnseenUses(
  workspace: Workspace,
  { place, from, to, edits }: Rename,
  analyzer: Analyzer,
  compiled: Set<string>,
): Promise<void> {
  const renamed = withEdits(workspace, edits);
  const [packages, platform] = await Promise.all([Packages.of(renamed), hostPlatform(workspace)]);
  const affected = packages.affectedBy([...edits.keys()]);
  const scope = await localScope(renamed, place, edits);
  const paths = (
    scope ? [place.path] : await renamed.filesContaining(analyzer.hasStandardLibrary ? from : "")
  ).filter((path) => path.endsWith(".rs") && affected.has(packages.ownerOf(path) ?? ""));
  for (const path of paths) {
    const text = renamed.read(path) ?? "";
    const offsets = [from, ...(analyzer.hasStandardLibrary ? [] : [to])]
      .flatMap((word) => wordOffsets(text, word))
      .filter((offset) => !scope || (scope.start <= offset && offset < scope.end));
    if (!offsets.length) continue;
    const doubts = await withTree(text, (root) =>
      offsets.flatMap((offset) => {
        const nodes = nodesAt(root, offset);
        const isCode = nodes[0]?.type.endsWith("identifier");
        const isNewName =
          text.startsWith(to, offset) &&
          !wordOffsets(text.slice(offset, offset + from.length + 1), from).includes(0);
        let why: string | undefined;
        if (!analyzer.hasStandardLibrary && (isCode || /(?<!\{)\{$/.test(text.slice(offset - 2, offset))))
          why = "rust-analyzer lacks the standard library's sources; run `rustup component add rust-src`";
        if (isCode && !isNewName) {
          if (!compiled.has(path))
            why = "no target that builds here includes it; make this change with `batch`";
          else if (isForOtherPlatform(nodes, platform))
            why = "it is for another platform; make this change with `batch`";
          else if (text.slice(0, offset).endsWith("$crate::") && isAtCrateRoot(place.path))
            why = "it is in a macro that nothing here calls; make this change with `batch`";
        }
        return why ? [{ offset, why }] : [];
      }),
    );
    for (const { offset, why } of doubts)
      if (!(await analyzer.resolves(renamed, { path, offset })))
        throw new Refusal(
          `cannot tell what the name at ${path}:${new Lines(text).lineAt(offset)} means: ${why}`,
        );
  }
}

const isAtCrateRoot = (path: string): boolean => /(^|\/)lib\.rs$/.test(path);

/** The function around a local or a parameter, in the renamed text. */
function localScope(
  renamed: Workspace,
  { path, offset }: Place,
  edits: Map<string, TextEdit[]>,
): Promise<{ start: number; end: number } | undefined> {
  const moved = mapOffset(offset, sortedEdits(edits.get(path) ?? [])).offset;
  return withTree(renamed.read(path) ?? "", (root) => {
    const [, parent, ...outer] = nodesAt(root, moved);
    const isBinding = /pattern$|^(let_\w+|parameter|closure_parameters|for_expression)$/.test(
      parent?.type ?? "",
    );
    const owner = isBinding ? outer.find(({ type }) => type === "function_item") : undefined;
    return owner && { start: owner.startIndex, end: owner.endIndex };
  });
}
