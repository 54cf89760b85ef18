// The answers that can be drawn. An arrow leads from the code that depends to what it depends on.

import type { Arrow, Box, Diagram } from "../mermaid";
import type { Definition } from "./source";
import { qualifiedName } from "./text";
import type { Call } from "./trace";
import { type Step, wayTo } from "./walk";

type Shown = (path: string) => string;

function boxOf(symbol: Definition, shown: Shown): Box {
  return { name: qualifiedName(symbol), path: shown(symbol.path), line: symbol.startLine };
}

export function traceDiagram(ends: Definition[], paths: Call[][], shown: Shown): Diagram {
  const arrows = paths.flat().map(({ from, to, through }) => ({
    from: boxOf(from, shown),
    to: boxOf(to, shown),
    label: through?.name,
    isDotted: !!through,
  }));
  return { boxes: paths.length ? [] : ends.map((end) => boxOf(end, shown)), arrows };
}

/** What lies between one of the `steps` and the subject is drawn too. */
export function impactDiagram(
  subject: Definition,
  implementations: Definition[],
  steps: Step[],
  shown: Shown,
): Diagram {
  const drawn = new Set(steps.flatMap(wayTo));
  const symbols = new Set([...drawn].map(({ to }) => to));
  const arrow = (from: Definition, to: Definition, isDotted = false): Arrow => ({
    from: boxOf(from, shown),
    to: boxOf(to, shown),
    isDotted,
  });
  const uses = [...drawn].flatMap(({ to, from, lines, repeats }) => [
    arrow(to, from?.to ?? subject, !lines.length),
    ...repeats.filter((user) => symbols.has(user)).map((user) => arrow(user, to)),
  ]);
  return {
    boxes: [boxOf(subject, shown)],
    arrows: [...implementations.map((each) => arrow(each, subject, true)), ...uses],
  };
}
