// Reads and changes the indentation of lines.

const TAB_WIDTH = 4;
const OPENS_BLOCK = /([{[(:]|=>)\s*$/;

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
export const isBlank = (line: string): boolean => !/\S/.test(line);
export const widthOf = (indent: string): number => indent.replaceAll("\t", " ".repeat(TAB_WIDTH)).length;

export function lineStart(text: string, offset: number): number {
  return offset && text.lastIndexOf("\n", offset - 1) + 1;
}

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  let end = start;
  while (text[end] === " " || text[end] === "\t") end++;
  return text.slice(start, end);
}

export function startsLine(text: string, offset: number): boolean {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at === 0 || text[at - 1] === "\n";
}

/** What the first line of each block adds to the indentation. */
function steps(lines: string[]): string[] {
  const code = lines.filter((line) => !isBlank(line) && !/^\s*(\/?\*|\/\/|# )/.test(line));
  return code.flatMap((line, i) => {
    const above = code[i - 1] ?? line;
    const added = widthOf(indentOf(line)) - widthOf(indentOf(above));
    const step = indentOf(line).endsWith("\t") ? "\t" : " ".repeat(Math.max(0, added));
    return added > 0 && OPENS_BLOCK.test(above.slice(-200)) ? [step] : [];
  });
}

/** The level of indentation that most blocks of a file have. */
export function usualUnit(text: string): string | undefined {
  const counts = new Map<string, number>();
  for (const step of steps(text.split("\n"))) counts.set(step, (counts.get(step) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0]?.[0];
}

/** The widest level that every block of `lines` is a multiple of, so that converting it merges no two. */
export function commonUnitWidth(lines: string[]): number | undefined {
  const divisor = (a: number, b: number): number => (b ? divisor(b, a % b) : a);
  const width = steps(lines).map(widthOf).reduce(divisor, 0);
  return width > 1 ? width : undefined;
}

/** `indent`, moved by `width` columns of a text whose levels are `from` wide, in a file whose levels are `to`. */
export function shifted(indent: string, width: number, from: number | undefined, to: string): string {
  const level = from ?? widthOf(to);
  const change = to.repeat(Math.floor(Math.abs(width) / level)) + " ".repeat(Math.abs(width) % level);
  return width >= 0 ? indent + change : indent.slice(0, Math.max(0, indent.length - change.length));
}
