// Takes a declaration or a statement out of a file, with its separator and its blank lines.
import { lineStart, startsLine } from "../syntax/indentation";
import type { Layout, Stretch } from "../syntax/layout";
import type { Fitting } from "./fit";
import { literally } from "./fit";
import type { Site } from "./site";

const SPACE = /[ \t]/;

/** Of the blank lines above and below, only one run stays. */
function withoutLines(layout: Layout, { start, end }: Stretch): Fitting {
  const { text } = layout;
  const [previous, next] = [layout.skipBack(start), layout.skip(end)];
  const isLastOfFile = next === text.length;
  if (isLastOfFile && !text.endsWith("\n")) return literally(previous, next, "");

  const depth = layout.depthAt(start);
  const followsHeader = layout.language.closer !== undefined && layout.depthAt(previous) < depth;
  const isFirst = previous === 0 || followsHeader || /[{([:]/.test(text.charAt(layout.codeBefore(start) - 1));
  const isLast = isLastOfFile || layout.depthAt(next) < depth;
  const keepsBelow =
    isLast || (!isFirst && layout.lineBreaks(end, next) >= layout.lineBreaks(previous, start));
  return keepsBelow
    ? literally(previous && text.indexOf("\n", previous) + 1, text.indexOf("\n", end) + 1, "")
    : literally(lineStart(text, start), lineStart(text, next), "");
}

/** A semicolon for the code below, if it would go on from the code above. */
function guard(layout: Layout, { start, end }: Stretch): Fitting[] {
  const [above, below] = [layout.codeBefore(start) - 1, layout.codeAfter(end)];
  const joins = layout.language.editing?.continuesLine?.test(layout.text.charAt(below));
  return joins && /[^;{,:]/.test(layout.text.charAt(above)) ? [literally(below, below, ";")] : [];
}

export function removal({
  layout,
  stretch,
  separator,
  group,
}: Pick<Site, "layout" | "stretch" | "separator" | "group">): Fitting[] {
  const { start, end, code } = stretch;
  const comma = layout.codeBefore(code.start) - 1;
  // The last of a list takes the comma before it along.
  const takesComma = separator === "," && !stretch.separator && layout.text[comma] === ",";
  if (takesComma && layout.skip(comma + 1) === start) return [literally(comma, end, "")];
  const before = takesComma ? [literally(comma, comma + 1, "")] : [];

  const endsLine = layout.endsLine(end);
  const after = guard(layout, stretch);
  if (startsLine(layout.text, start) && endsLine) return [...before, withoutLines(layout, stretch), ...after];
  if (group && stretch.separator === ",") return [literally(start, layout.skip(end), "")];
  if (endsLine) return [...before, literally(layout.skipBack(start, SPACE), end, "")];
  const [from, to] = [layout.skipBack(start, SPACE), layout.skip(end, SPACE)];
  const leavesEmpty = layout.text[from - 1] === "{" && layout.text[to] === "}";
  return [...before, literally(leavesEmpty ? from : start, to, ""), ...after];
}
