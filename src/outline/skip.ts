import { BARE_CR, endsLinesInCr, type Lines } from "../base/lines";
import { looksBinary, plural } from "../base/text";

export const MARKED = "marked outline:skip";
const LONG_LINE = 500;
const SKIP_COMMENT = /(^|\s)(\/\/|\/\*|\*|#|--|<!--).{0,200}\boutline:skip\b/;

/** Most of the text is in long lines of code. Long lines of data, such as base64, do not count. */
function isMinified(lines: Lines): boolean {
  let packed = 0;
  for (let line = 1; line <= lines.count; line++) {
    const length = lines.startOf(line + 1) - lines.startOf(line);
    if (length > LONG_LINE && lines.slice(line).slice(0, LONG_LINE).split(/[;{}]/).length > 5)
      packed += length;
  }
  return packed > lines.text.length / 2;
}

/** Why a text gets no outline, as far as that shows without parsing it. */
export function reasonToSkip(lines: Lines, threshold: number, isData: boolean = false): string | undefined {
  if (looksBinary(lines.text)) return "binary or UTF-16, not UTF-8 text";
  if (endsLinesInCr(lines)) return BARE_CR;
  // Data on a few long lines is still too much to read whole.
  const isPacked = isMinified(lines);
  if (isPacked && !isData) return "minified";
  const head = lines
    .slice(1, 5)
    .slice(0, 5000)
    .replace(/"[^"\n]*"|'[^'\n]*'/g, "");
  if (SKIP_COMMENT.test(head)) return MARKED;
  if (lines.count < threshold && !isPacked)
    return `${plural(lines.count, "line")}, under the threshold of ${threshold}; read it whole`;
  return undefined;
}
