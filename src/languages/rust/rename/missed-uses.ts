// The uses that rust-analyzer leaves out of a rename: in macro definitions, under features that it has off,
// in generated code's callers. The compiler points to each.

import { sortedEdits, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Lines } from "../../../base/lines";
import { pathText, say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { offsetBefore, withEdits } from "../../../refactor/capture";
import { buildAround } from "../check/build";
import type { CompilerError } from "../check/messages";

export interface Rename {
  places: Place[];
  from: string;
  to: string;
  edits: Map<string, TextEdit[]>;
}

const MAX_ROUNDS = 8;
/** No such field, in a struct's literal or pattern. */
const UNKNOWN_FIELD = /^E0(026|559|560)$/;
/** No such member of the trait. The error covers the whole item. */
const UNKNOWN_MEMBER = /^E0(407|437|438)$/;
const DUPLICATE = /^E0(119|124|201|252|254|255|403|415|416|428|592)$/;

/** The edit, to the text before the rename, for a use of the old name that an error points to. */
function editFor(
  error: CompilerError,
  before: string,
  after: Lines,
  { from, to, edits }: Rename,
): TextEdit[] {
  const { culprit } = error;
  const within = culprit && wordOffsets(culprit.text, from);
  if (!culprit || !within?.length) return [];
  // A derive reads a path from a string, as in `#[serde(default = "path")]`.
  const isName =
    within.length === 1 && /^([\p{XID_Continue}$:{}#]+|"[\p{XID_Continue}:<>]+")$/u.test(culprit.text);
  if (!isName && !UNKNOWN_MEMBER.test(error.code)) return [];
  const offset = after.offsetOf(culprit.line, culprit.column) + (within[0] as number);
  const start = offsetBefore(offset, sortedEdits(edits.get(culprit.path) ?? []));
  if (start === undefined) return [];
  const end = start + from.length;
  if (!UNKNOWN_FIELD.test(error.code)) return [{ start, end, text: to }];
  const rest = before.slice(end, end + 200);
  if (!/^\s*:/.test(rest)) return [{ start, end, text: `${to}: ${from}` }];
  const [shorthand = ""] = new RegExp(`^: ${to}(?=\\s*[,}])`).exec(rest) ?? [];
  return [{ start, end: end + shorthand.length, text: to }];
}

/** Adds to `rename.edits` until the compiler misses the old name nowhere. */
export async function finishByCompiler(workspace: Workspace, rename: Rename): Promise<void> {
  const { from, to, edits } = rename;
  const changed = [...edits.keys()];
  // A rename moves no line.
  const identityOf = ({ path, line, code }: CompilerError): string => `${line}:${code}:${path}`;
  let old: Set<string> | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const renamed = withEdits(workspace, edits).with({ files: new Map(), renamed: { from, to } });
    const { errors } = await buildAround(renamed, changed);
    if (errors.length) old ??= new Set((await buildAround(workspace, changed)).errors.map(identityOf));
    const added = errors.filter((error) => !old?.has(identityOf(error)));
    const clash = added.find(({ code }) => DUPLICATE.test(code));
    if (clash)
      throw new Refusal(
        say`"${to}" already exists (${pathText(clash.path)}:${clash.line}: ${clash.message}); choose another name`,
      );
    const found = new Map<string, [string, TextEdit]>();
    for (const error of added) {
      const path = error.culprit?.path ?? error.path;
      for (const edit of editFor(error, linesOf(workspace, path).text, linesOf(renamed, path), rename))
        found.set(keyOf({ path, offset: edit.start }), [path, edit]);
    }
    // The gate rejects the errors that remain.
    if (!found.size) return;
    for (const [path, edit] of found.values()) edits.set(path, [...(edits.get(path) ?? []), edit]);
  }
  throw new Refusal(
    "the compiler keeps finding uses that rust-analyzer missed; make this change with `batch`",
  );
}
