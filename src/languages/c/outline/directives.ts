// Masks preprocessor lines, of which only `#include` and `#define` matter to an outline.
import type { Range } from "../../../base/lines";
import { C_LITERALS, type Draft, type Token } from "./tokens";

const DEFINITION = /^#\s*define\s+([\w$]+)(\([^)]*\))?/;

/** The end of a directive, before the comments that trail it. */
function codeEnd({ text, start }: Token): number {
  const code = text.replace(C_LITERALS, (found) => (found[0] === "/" ? " ".repeat(found.length) : found));
  return start + code.trimEnd().length;
}

export class Directives {
  private next = 0;

  constructor(
    private readonly all: Token[],
    private readonly draft: Draft,
  ) {
    for (const [i, directive] of all.entries()) this.mask(directive, all[i - 1]);
  }

  passOver(offset: number): void {
    while ((this.all[this.next]?.start ?? Infinity) < offset) this.next++;
  }

  /** Hides those within `range`, where the grammar allows none. Ranges come in order. */
  hideWithin({ start, end }: Range): void {
    this.passOver(start);
    while ((this.all[this.next]?.start ?? Infinity) < end)
      this.draft.commentOut(this.all[this.next++] as Token);
  }

  /** An `#endif` that ends a body stays a member of it, so that a new last member is not conditional. */
  keepLastWithin({ start, end }: Range): void {
    let last: Token | undefined;
    for (; (this.all[this.next]?.start ?? Infinity) < end; this.next++) last = this.all[this.next];
    if (last && last.start >= start && /^#\s*endif/.test(last.text)) {
      this.draft.fill({ start: last.start, end: last.start + last.text.search(/[\r\n]|$/) }, "x");
      this.draft.write(last.start, "#");
    }
  }

  private mask(directive: Token, previous: Token | undefined): void {
    const { text, start } = directive;
    if (/^#\s*include\s*["<]/.test(text)) return;
    const end = codeEnd(directive);
    const [head = "", name, parameters = ""] = DEFINITION.exec(text) ?? [];
    const isGuard = start + head.length === end && previous?.text.match(/[\w$]+/g)?.includes(name as never);
    this.draft.fill(name && !isGuard ? { start: end, end: directive.end } : directive);
    if (!name || isGuard) return;
    // The grammar reads past the line's end if only spaces follow the name.
    const comment = text.indexOf("/", end - start);
    if (comment > 0) this.draft.commentOut({ start: start + comment, end: start + text.trimEnd().length });
    if (/[ \t]$/.test(text) && comment < 0) this.draft.write(directive.end - 1, "_");
    // The value is any run of tokens. Only its extent is kept, and the backslashes that continue it.
    const value = text
      .slice(head.length, end - start)
      .replace(/(\\?)(\r?\n)|[^\\\s]|\\/g, (_, slash, ending) => (ending ? slash + ending : "_"));
    this.draft.write(start + head.length, value.replace(/^_/, " ").replace(/[^\\\r\n](?=\r?\n)/g, "\\"));
    if (value === "_") this.draft.write(start + head.length, "1");
    const list = parameters.replace(/\/\*.*?\*\/|(?<=\w ?)\.\.\./g, (found) => " ".repeat(found.length));
    this.draft.write(start + head.length - list.length, list);
  }
}
