import { Failure } from "../../base/errors";

const START = "<!-- ast-lens:guide:start -->";
const END = "<!-- ast-lens:guide:end -->";
const LINE = /^ {0,3}(?:(`{3,}(?!.*`)|~{3,})(.*)|<!-- ast-lens:guide:(start|end) -->[ \t]*$)/gm;

/** The markers that stand on lines of their own, but for those in a code block, which are examples. */
function markersIn(text: string): { kind?: string; start: number; end: number }[] {
  const markers: ReturnType<typeof markersIn> = [];
  let open: { fence: string; markers: number } | undefined;
  for (const { 0: line, 1: fence, 2: rest, 3: kind, index } of text.matchAll(LINE)) {
    if (!fence) markers.push({ kind, start: index, end: index + line.length });
    else if (!open) open = { fence, markers: markers.length };
    else if (fence.startsWith(open.fence) && !rest?.trim()) {
      markers.length = open.markers;
      open = undefined;
    }
  }
  return markers;
}

/** Puts `guide` between the markers of `text`, or at its end, with the line ending that is in use there. */
export function withGuide(text: string, guide: string): string {
  const markers = markersIn(text);
  const [first, last] = markers;
  const newline = /\r?\n/.exec(text.slice(first?.end))?.[0] ?? "\n";
  const inner = `\n${guide}\n`.replaceAll("\n", newline);
  if (!first) {
    const gap = !text || /\n\r?\n$/.test(text) ? "" : newline.repeat(text.endsWith("\n") ? 1 : 2);
    return text + gap + START + inner + END + newline;
  }
  if (markers.length !== 2 || first.kind !== "start" || last?.kind !== "end")
    throw new Failure(
      `AGENTS.md: its guide markers are not one pair; leave one ${START} and then one ${END}`,
    );
  return text.slice(0, first.end) + inner + text.slice(last.start);
}
