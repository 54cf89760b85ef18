// Where a renamed symbol's old name still stands, in places that no compiler follows.

import { attempt } from "../base/errors";
import { Lines } from "../base/lines";
import { joined, pathText, say, someOf, type Wording } from "../base/message";
import { escapeRegExp, plural } from "../base/text";
import type { Workspace } from "../base/workspace";
import { fileTypeOf } from "../languages/registry";
import type { Node } from "../syntax/outline-rules";
import { grammarOf, withParser } from "../syntax/parser";

const MAX_FILES = 40;
const MAX_LINES_A_FILE = 10;
const GENERATED = /(^|\/)([\w-]*[.-]lock\.\w+|[\w-]+\.lock|go\.sum)$|\.(map|min\.js)$/;

/** In Python, `dict(name=1)` spells a string too. */
function isText(node: Node | null): boolean {
  const isKeyword = node?.parent?.type === "keyword_argument" && !node.previousSibling;
  return isKeyword
    ? node.parent?.parent?.previousSibling?.text === "dict"
    : /string|comment|text|scalar/.test(node?.type ?? "");
}

/** Those of `offsets` that lie in a string or a comment. In prose and data, all do. */
async function outsideCode(path: string, text: string, offsets: number[]): Promise<number[]> {
  const language = await fileTypeOf(path, () => text)?.outline();
  if (!language || language.scan || !offsets.length) return offsets;
  return withParser(grammarOf(language, text), (parse) => {
    const masked = language.mask?.(text) ?? text;
    const root = parse(masked);
    return offsets.filter(
      (offset) => masked[offset] !== text[offset] || isText(root.descendantForIndex(offset, offset + 1)),
    );
  }).catch(() => offsets);
}

/** A warning that lists them, if there are any. A local's name is only looked for in the `edited` files. */
export async function leftovers(
  renamed: Workspace,
  name: string,
  edited: string[],
  isLocal: boolean,
): Promise<Wording[]> {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${escapeRegExp(name)}(?![\\p{ID_Continue}$])`, "gu");
  const candidates = new Set([...edited.toSorted(), ...(isLocal ? [] : await renamed.filesContaining(name))]);
  const listed: Wording[] = [];
  let searched = 0;
  for (const path of candidates) {
    const lines = new Lines(GENERATED.test(path) ? "" : (attempt(() => renamed.read(path)) ?? ""));
    const offsets = Array.from(lines.text.matchAll(word), (match) => match.index);
    if (!offsets.length || ++searched > MAX_FILES) continue;
    const found = await outsideCode(path, lines.text, offsets);
    const numbers = [...new Set(found.map((offset) => lines.lineAt(offset)))];
    if (numbers.length) listed.push(say`${pathText(path)}:${someOf(numbers, MAX_LINES_A_FILE, ",")}`);
  }
  if (searched > MAX_FILES) listed.push(`perhaps in ${plural(searched - MAX_FILES, "more file")}`);
  return listed.length ? [say`"${name}" remains in strings, comments or prose: ${joined(listed, ", ")}`] : [];
}
