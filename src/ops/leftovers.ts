// Where a renamed symbol's old name still stands as text: in comments, strings and prose.

import { countBefore, sortedEdits } from "../base/edits";
import { attempt } from "../base/errors";
import { holds, type Range } from "../base/lines";
import { groupBy } from "../base/maps";
import { joined, pathText, say, someOf, type Wording } from "../base/message";
import type { Place } from "../base/places";
import { linesOf, wordOffsets } from "../base/places";
import { escapeRegExp, looksBinary, plural } from "../base/text";
import type { Workspace } from "../base/workspace";
import { fileTypeOf, languageOf } from "../languages/registry";
import type { Edits } from "../refactor/renaming";
import { readModelled } from "../semantics/model";
import { localOf, nameAt, scopeOf } from "../semantics/scopes";
import type { Node } from "../syntax/outline-rules";
import { grammarOf, withParser } from "../syntax/parser";

export interface Leftover extends Place {
  /** It is in a comment, a doc or a test's title, so changing it changes no behaviour. */
  isProse: boolean;
  /** It is a part of a test function's name, which nobody need be warned of. */
  isInName?: boolean;
}

type Kind = "code" | "string" | "prose";

const MAX_FILES = 40;
const MAX_LINES_A_FILE = 10;
const GENERATED = /(^|\/)([\w-]*[.-]lock\.\w+|[\w-]+\.lock|go\.sum)$|\.(map|min\.js)$/;
const DOCUMENT = /\.(md|mdx|markdown|rst|adoc)$|(^|\/)README(\.txt)?$|(^|\/)docs?\/.*\.txt$/i;
/** These tell of the past or hold a test's data, where the old name is the right one. */
const RECORD =
  /(^|\/)(change(s|log)|history|news|releases?)(\.\w+)?$|(^|\/)(testdata|_*fixtures_*|vendor)\//i;
const TEST_CALL = /^(([xf]?(it|test|describe)|suite|context|bench)\b|[tb]\.Run$)/;
const COMMENT_LINES = /(?:^[ \t]*(?:\/[/*]|\*|#).*\r?\n)*[^\n]*$(?![\s\S])/m;
/** As in a URL, a file's name or `//go:embed`. */
const IN_ADDRESS = /(\w\/|\.\/|\]\(#|:\/\/|\/\/go:\w+ )\S*$/;

/** In Python, `dict(name=1)` spells a string too. */
function kindOf(node: Node | null): Kind {
  if (!node) return "code";
  if (node.parent?.type === "keyword_argument" && !node.previousSibling)
    return node.parent.parent?.previousSibling?.text === "dict" ? "string" : "code";
  if (node.type.includes("comment")) return "prose";
  if (!/string|text|scalar/.test(node.type)) return "code";
  const string = /content|fragment/.test(node.type) ? (node.parent as Node) : node;
  const holder = string.parent;
  const isTitle =
    /^argument/.test(holder?.type ?? "") &&
    holder?.firstNamedChild?.id === string.id &&
    TEST_CALL.test(holder.parent?.childForFieldName("function")?.text ?? "");
  return isTitle || holder?.type === "expression_statement" ? "prose" : "string";
}

async function kindsAt(path: string, text: string, offsets: number[]): Promise<Kind[]> {
  const all = (kind: Kind): Kind[] => offsets.map(() => kind);
  if (DOCUMENT.test(path)) return all("prose");
  const language = await fileTypeOf(path, () => text)?.outline();
  if (!language || language.scan) return all("string");
  return withParser(grammarOf(language, text), (parse) => {
    const masked = language.mask?.(text) ?? text;
    const root = parse(masked);
    return offsets.map((offset) =>
      masked[offset] === text[offset] ? kindOf(root.descendantForIndex(offset, offset + 1)) : "string",
    );
  }).catch(() => all("string"));
}

/** For a local or a parameter, its scope with the comment above that. */
async function localRange(workspace: Workspace, { path, offset }: Place): Promise<Range | undefined> {
  const { text } = linesOf(workspace, path);
  const [model, language] = await Promise.all([languageOf(path)?.model?.(), fileTypeOf(path)?.outline()]);
  const name = model && language && nameAt(await readModelled(path, text, language, model), offset);
  const declaration = name && localOf(name);
  if (!declaration) return undefined;
  const { start, end } = scopeOf(declaration);
  const above = COMMENT_LINES.exec(text.slice(Math.max(0, start - 4000), start))?.[0] ?? "";
  return { start: start - above.length, end };
}

/** The `name` of `def test_name` or `func TestName`, unless something else spells that function. */
function testNames(path: string, text: string, name: string): Leftover[] {
  const pattern = new RegExp(
    `\\b(?:(?:def|fn) (test_)|func (Test|Benchmark))(${escapeRegExp(name)}(?:_\\w+)?)\\(`,
    "g",
  );
  return [...text.matchAll(pattern)]
    .filter(({ 1: snake, 2: camel, 3: rest }) => wordOffsets(text, `${snake ?? camel}${rest}`).length === 1)
    .map(({ 0: whole, 3: rest = "", index }) => index + whole.length - rest.length - 1)
    .map((offset) => ({ path, offset, isProse: true, isInName: true }));
}

/** The mentions that `edits` leave. If the symbol at `place` is local, only its own scope is searched. */
export async function leftovers(
  workspace: Workspace,
  name: string,
  edits: Edits,
  place?: Place,
): Promise<Leftover[]> {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${escapeRegExp(name)}(?![\\p{ID_Continue}$])`, "gu");
  const scope = place && (await localRange(workspace, place));
  const paths = scope
    ? [place.path]
    : [...[...edits.keys()].sort(), ...(await workspace.filesContaining(name))];
  const found: Leftover[][] = [];
  for (const path of new Set(paths)) {
    const text = GENERATED.test(path) ? "" : (attempt(() => linesOf(workspace, path).text) ?? "");
    const written = sortedEdits(edits.get(path) ?? []);
    const isLeft = (offset: number): boolean =>
      (written[countBefore(written, offset + 1) - 1]?.end ?? 0) <= offset && (!scope || holds(scope, offset));
    const offsets = Array.from(text.matchAll(word), (match) => match.index).filter(isLeft);
    if (written.length && !scope) found.push(testNames(path, text, name));
    if (!offsets.length || looksBinary(text)) continue;
    const kinds = await kindsAt(path, text, offsets);
    // Where the code has only another symbol of this name, the comments are about that one.
    const isOurs =
      !RECORD.test(path) &&
      (written.length > 0 || !kinds.includes("code")) &&
      !!attempt(() => workspace.text(path));
    const isAddress = (offset: number): boolean =>
      IN_ADDRESS.test(text.slice(Math.max(0, offset - 200), offset));
    found.push(
      offsets.flatMap((offset, i) =>
        kinds[i] === "code"
          ? []
          : { path, offset, isProse: isOurs && kinds[i] === "prose" && !isAddress(offset) },
      ),
    );
  }
  return found.flat();
}

/** A warning of the examples in docs and strings that pass arguments to `name`, which no op rewrites. */
export async function exampleWarnings(workspace: Workspace, name: string): Promise<Wording[]> {
  const isCall = ({ path, offset }: Leftover): boolean =>
    !RECORD.test(path) && /^\([^)]/.test(linesOf(workspace, path).text.substr(offset + name.length, 2));
  const calls = (await leftovers(workspace, name, new Map())).filter(isCall);
  return leftoverWarnings(workspace, name, calls, "keeps its old arguments");
}

/** A warning that lists them, if there are any. */
export function leftoverWarnings(
  workspace: Workspace,
  name: string,
  mentions: Leftover[],
  state: string = "remains",
): Wording[] {
  const files = [
    ...groupBy(
      mentions.filter(({ isInName }) => !isInName),
      ({ path }) => path,
    ),
  ];
  const listed: Wording[] = files.slice(0, MAX_FILES).map(([path, here]) => {
    const numbers = here.map(({ offset }) => linesOf(workspace, path).lineAt(offset));
    return say`${pathText(path)}:${someOf(numbers, MAX_LINES_A_FILE, ",")}`;
  });
  if (files.length > MAX_FILES) listed.push(`and in ${plural(files.length - MAX_FILES, "more file")}`);
  return listed.length
    ? [say`"${name}" ${state} in strings, comments or prose: ${joined(listed, ", ")}`]
    : [];
}
