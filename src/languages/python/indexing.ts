import type { IndexRules } from "../../semantics/indexing";
import { Holes } from "../../syntax/holes";

/** Brackets, comments, strings, joined lines, and the start of a line of code. */
const TOKENS =
  /[()[\]{}]|#.*|("""|''')(?:[^\\]|\\[\s\S])*?\1|"(?:[^"\\\n]|\\\r?[\s\S])*"|'(?:[^'\\\n]|\\\r?[\s\S])*'|["']|\\\r?\n|\n[ \t]*(?=[^\s#])/g;
const DEF = /(?:async )?def /y;

function isDef(text: string, offset: number): boolean {
  DEF.lastIndex = offset;
  return DEF.test(text);
}

/** Each function's body becomes a `pass` on its last line of code. */
function skeleton(text: string): string | undefined {
  const holes = new Holes(text);
  let depth = 0;
  let endOfCode = 0;
  let at = 0;
  let def: { indent: number; body?: number } | undefined = isDef(text, 0) ? { indent: 0 } : undefined;
  const noteCode = (until: number): void => {
    let end = until;
    while (end > at && text.charCodeAt(end - 1) <= 32) end--;
    if (end > at) endOfCode = end;
  };
  const closeDef = (): void => {
    if (def?.body !== undefined) holes.add(def.body, endOfCode, `${bodyIndent}pass`);
    def = undefined;
  };
  let bodyIndent = "";
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    const mark = token.charAt(0);
    if (token === '"' || token === "'") return undefined;
    noteCode(mark === "#" || mark === "\n" ? index : index + token.length);
    at = index + token.length;
    if ("([{".includes(mark)) depth++;
    else if (")]}".includes(mark)) depth--;
    else if (mark === "\n" && !depth) {
      const indent = token.length - 1;
      if (def && indent <= def.indent) closeDef();
      if (!def) def = isDef(text, at) ? { indent } : undefined;
      else if (def.body === undefined) {
        def.body = index;
        bodyIndent = token.slice(1);
      }
    }
    if (depth < 0) return undefined;
  }
  noteCode(text.length);
  closeDef();
  return depth ? undefined : holes.cut();
}

export const indexing: IndexRules = {
  skeleton,
  pathBinds: "module",
  namedImports: { pattern: /^[ \t]*from (?<from>[\w.]+) import (?<names>\([^()]*\)|.*)/gm, separator: "." },
};
