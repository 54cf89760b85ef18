// Puts new text into a file in the file's own indentation, and leaves the values of its strings alone.
import { applyEdits, editsBetween, filledRanges, type TextEdit } from "../base/edits";
import type { Range } from "../base/lines";
import { commonUnitWidth, indentOf, isBlank, shifted, widthOf } from "../syntax/indentation";
import { type Literal, literalAt, literalsOf } from "../syntax/literals";
import type { OutlineRules } from "../syntax/outline-rules";

/** New text for a range: `before`, the re-indented `lines`, then `after`. */
export interface Fitting extends Range {
  before?: string;
  lines: string[];
  after?: string;
  /** For a first line that goes on from other text: whether its leading whitespace is kept. */
  firstIndent?: "kept" | "dropped";
  /** The indentation for a line of code. `unitWidth` is that of a level in `lines`. */
  indentFor(line: string, index: number, unitWidth: number | undefined): string;
}

/** For a line that starts inside a literal: the literal's kind, and the line that opens it. */
type Inside = { kind: Literal["kind"]; opener: number } | undefined;

function render(fitting: Fitting, inside: Inside[]): TextEdit {
  const { start, end, before = "", lines, after = "" } = fitting;
  const unitWidth = commonUnitWidth(lines.filter((_, i) => !inside[i]));
  const indents: string[] = [];
  const widthAt = (index: number): number => widthOf(indentOf(lines[index] as string));
  /** The line whose open bracket the lines below it are aligned with. */
  let aligned: number | undefined;
  const fitted = lines.map((line, i) => {
    const { kind, opener = -1 } = inside[i] ?? {};
    const above = lines[i - 1] ?? "";
    if (/[([{]/.test(above.charAt(indentOf(line).length - 1)) && /,\s*$/.test(above)) aligned = i - 1;
    else if (i === 0 || widthAt(i) !== widthAt(i - 1)) aligned = undefined;
    // Prose and aligned lines keep their distance from the line that they hang on.
    const anchor = opener > 0 ? opener : kind ? undefined : aligned;
    indents[i] =
      anchor === undefined
        ? fitting.indentFor(line, i, kind ? undefined : unitWidth)
        : shifted(indents[anchor] as string, widthAt(i) - widthAt(anchor), 1, " ");
    if (kind === "string" || (i === 0 && fitting.firstIndent === "kept")) return line;
    if (i === 0 && fitting.firstIndent) return line.trimStart();
    return isBlank(line) ? "" : indents[i] + line.slice(indentOf(line).length);
  });
  return { start, end, text: before + fitted.join("\n") + after };
}

function linesInside(rendered: string, start: number, fitting: Fitting, literals: Literal[]): Inside[] {
  const starts = [start + (fitting.before ?? "").length];
  while (starts.length < fitting.lines.length) starts.push(rendered.indexOf("\n", starts.at(-1)) + 1);
  const inside: Inside[] = [];
  let previous: Literal | undefined;
  for (const [i, offset] of starts.entries()) {
    const found = literalAt(literals, offset);
    const literal = found && found.start < offset ? found : undefined;
    inside.push(literal && (literal === previous ? inside[i - 1] : { kind: literal.kind, opener: i - 1 }));
    previous = literal;
  }
  return inside;
}

/** The line that ends a heredoc must stay as it is even in a draft, or the heredoc takes in all below it. */
function heredocEnds({ lines }: Fitting): Inside[] {
  const tags = new Set(Array.from(lines.join("\n").matchAll(/<<[ \t]*["'`\\]?(\w+)/g), ([, tag]) => tag));
  return lines.map((line) => (tags.has(line) ? { kind: "string", opener: -1 } : undefined));
}

/** `fittings` are in order. Only their place in the file tells which of their lines lie in strings. */
export async function fit(
  text: string,
  language: OutlineRules | undefined,
  fittings: Fitting[],
): Promise<TextEdit[]> {
  const drafts = fittings.map((fitting) => render(fitting, heredocEnds(fitting)));
  const draft = applyEdits(text, drafts);
  const literals = await literalsOf(draft, language);
  const places = filledRanges(drafts);
  return fittings.map((fitting, i) =>
    render(fitting, linesInside(draft, (places[i] as Range).start, fitting, literals)),
  );
}

/** The same change, without the lines that stay as they are and so keep their endings. */
export function narrowed(text: string, edits: TextEdit[]): TextEdit[] {
  return edits.flatMap((edit) =>
    editsBetween(text.slice(edit.start, edit.end), edit.text).map((part) => ({
      ...part,
      start: edit.start + part.start,
      end: edit.start + part.end,
    })),
  );
}

/** An edit whose text goes in as it is. */
export function literally(start: number, end: number, text: string): Fitting {
  return { start, end, before: text, lines: [""], firstIndent: "kept", indentFor: () => "" };
}
