// Seeded cases, each drawn from the project as the earlier ones have left it.
import { createHash } from "node:crypto";
import { interleave } from "../lib/cases";
import { shuffled } from "../lib/sample";
import type { Case, Variant } from "./case";
import { DELETIONS, USED_CODE } from "./deletions";
import { MOVES } from "./moves";
import type { Project } from "./project";
import { RENAMES } from "./renames";
import { SIGNATURES } from "./signatures";

export const KINDS = {
  renames: { row: "Renames", count: 50, variants: RENAMES },
  signatures: { row: "Signature changes", count: 15, variants: SIGNATURES },
  moves: { row: "Moves", count: 15, variants: MOVES },
  deletions: { row: "Deletions", count: 15, variants: DELETIONS },
};
export type Kind = keyof typeof KINDS;

export interface Slot {
  id: string;
  kind: Kind;
  number: number;
}

export interface Drawn extends Case {
  row: string;
  variant: string;
}

/** The kinds take turns. */
export function slotsFor(countOf: (kind: Kind) => number): Slot[] {
  return interleave(
    (Object.keys(KINDS) as Kind[]).map((kind) =>
      Array.from({ length: countOf(kind) }, (_, i) => ({ id: `${kind} ${i + 1}`, kind, number: i + 1 })),
    ),
  );
}

/** A kind's variants take turns, and one that has no case left gives way to the next. No target is tried twice. */
export function drawCase(
  project: Project,
  { kind, number }: Slot,
  seed: string,
  tried: Set<string>,
): Drawn | undefined {
  const { variants, row: kindRow } = KINDS[kind];
  const pick = <T>(items: T[], key: string): T | undefined =>
    items[createHash("sha256").update(`${seed} ${key}`).digest().readUInt32BE() % items.length];
  for (let turn = 0; turn < variants.length; turn++) {
    const { name, row = kindRow, find } = variants[(number - 1 + turn) % variants.length] as Variant;
    // Used code never stands in for unused code, which is the harder to find.
    if (turn > 0 && row === USED_CODE) continue;
    const cases = find({ project, number, pick })
      .map((one) => ({ ...one, key: `${kind} ${one.key}` }))
      .filter(({ key }) => !tried.has(key));
    const [first] = shuffled(cases, ({ key }) => `${seed} ${name} ${key}`);
    if (first) return { ...first, row, variant: name };
  }
  return undefined;
}
