// Code that the compiler does not read: scripts without an extension, and those in components and pages. Each is
// given to it as a source file of its own, in which all that is not code is blank.

import { posix } from "node:path";
import type { FileState } from "../../../base/change-set";
import type { Place } from "../../../base/places";
import { linesOf, wordOffsets } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import type { Finding } from "../../../refactor/renaming";

const HOLDS_SCRIPTS = /\.(vue|svelte|astro|html?)$/;
const SHEBANG = /^#!.*\b(node|nodejs|bun|deno|tsx|ts-node)\b/;
const SCRIPT = /(<script\b(?![^>]*json)(?:"[^"]*"|[^>"])*>)([\s\S]*?)<\/script>|^(---\r?\n)([\s\S]*?)^---/gm;
const STAND_IN = /\.ast-lens\.[jt]s$/;
/** Where a component's markup holds code: in braces, in a directive's value, or as a tag. */
const IN_MARKUP = /(\{[^{}]*|\s([:@#]|v-)[^\s=]*="[^"]*|<\/?)$/;

/** The file that a path of the compiler stands for. */
export const realPathOf = (path: string): string => path.replace(STAND_IN, "");

function scriptsIn(text: string): string {
  let code = "";
  for (const { index, 1: tag, 2: script, 3: fence, 4: matter } of text.matchAll(SCRIPT))
    code +=
      text.slice(code.length, index + (tag ?? fence ?? "").length).replace(/[^\r\n]/g, " ") +
      (script ?? matter);
  return code;
}

/** The workspace with those that spell `name` and can import it. */
export async function withEmbeddedScripts(workspace: Workspace, name: string): Promise<Workspace> {
  const states: [string, FileState][] = [];
  for (const path of await workspace.filesContaining(name)) {
    if ((posix.extname(path) && !HOLDS_SCRIPTS.test(path)) || !workspace.mayQuote(path)) continue;
    const { text } = linesOf(workspace, path);
    const code = posix.extname(path) ? scriptsIn(text) : SHEBANG.test(text) ? text : "";
    const isTyped = /^#!.*(deno|ts|bun)|\blang=["']ts/.test(text) || path.endsWith(".astro");
    const isLinked = !posix.extname(path) || /\b(import|require)\b/.test(code);
    if (isLinked && wordOffsets(code, name).length)
      states.push([`${path}.ast-lens.${isTyped ? "ts" : "js"}`, { bytes: Buffer.from(code) }]);
  }
  return states.length ? workspace.withStates(states) : workspace;
}

export function standInFor(workspace: Workspace, place: Place): Place {
  const path = workspace.changed.find((each) => each !== place.path && realPathOf(each) === place.path);
  return { ...place, path: path ?? place.path };
}

/** The name in components' markup. It is the symbol where their script binds that; as a member it may be. */
export async function markupUses(
  workspace: Workspace,
  name: string,
  bound: Set<string>,
  isMember: boolean,
): Promise<Finding[]> {
  const paths = (await workspace.filesContaining(name)).filter((path) => /\.(vue|svelte|astro)$/.test(path));
  return paths.flatMap((path) => {
    const { text } = linesOf(workspace, path);
    const code = scriptsIn(text);
    const markup = text.replace(/<style\b[\s\S]*?<\/style>/g, (style) => " ".repeat(style.length));
    return wordOffsets(markup, name).flatMap((offset): Finding[] => {
      const before = text.slice(Math.max(0, offset - 300), offset);
      if (code.startsWith(name, offset) || !IN_MARKUP.test(before)) return [];
      const doubt = { path, offset, reason: "a name in a component's markup" };
      if (/[^.]\.$/.test(before)) return isMember ? [doubt] : [];
      // A key, a string or a loop's own variable can spell it too.
      const isKey = (path.endsWith(".vue") ? /[^{]\{\s*$/ : /\{[^{}]*\{\s*$/).test(before);
      const isPlain =
        !isKey &&
        !/(['`]|,\s*)$/.test(before) &&
        !new RegExp(`(for="|as |let:|slot[^"]*")[^"}]*\\b${escapeRegExp(name)}\\b.*( in | of |\\})`).test(
          markup,
        );
      return bound.has(path) ? [isPlain ? { path, offset } : doubt] : [];
    });
  });
}
