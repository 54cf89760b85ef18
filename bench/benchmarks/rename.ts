// Does a rename leave the build as it was, and does renaming back restore every byte?

import { drawRenames, type RenameCase } from "../changes/draw";
import { isChosen, printCase, tabulate, total } from "../lib/cases";
import { hasWord } from "../lib/listing";
import { execute } from "../lib/op";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { OP_LANGUAGES } from "../projects/catalogue";
import { buildErrors, openProjects } from "../projects/judge";

const OUTCOMES = {
  restored: "Built and restored",
  refused: "Refused",
  rejected: "Rejected by the gate",
  broke: "Broke the build",
  unrestored: "Not restored",
  failed: "Failed",
};
type Outcome = keyof typeof OUTCOMES;

function roundTrip({ project: { checkout }, path, line, from, to }: RenameCase): {
  outcome: Outcome;
  notes: Record<string, string[]>;
} {
  const renameSymbol = (name: string, next: string) =>
    execute(checkout, "rename-symbol", [path, `${name}@${line}`, next]);

  const { outcome, notes: op } = renameSymbol(from, to);
  if (outcome !== "accepted")
    return { outcome: checkout.changed().size > 0 ? "failed" : outcome, notes: { op } };
  if (!hasWord(checkout.read(path).split("\n")[line - 1] ?? "", to))
    return { outcome: "failed", notes: { judge: ["the declaration does not have the new name"], op } };
  const judge = buildErrors(checkout);
  if (judge) return { outcome: "broke", notes: { judge, op } };

  const back = renameSymbol(to, from);
  const isRestored = back.outcome === "accepted" && checkout.changed().size === 0;
  return { outcome: isRestored ? "restored" : "unrestored", notes: { back: [back.outcome, ...back.notes] } };
}

function tryRename(rename: RenameCase): Outcome {
  const { checkout } = rename.project;
  const { outcome, notes } = roundTrip(rename);
  if (outcome !== "restored") {
    const source = checkout
      .originalText(rename.path)
      .split("\n")
      .slice(rename.line - 1, rename.line);
    printCase(
      `${OUTCOMES[outcome].toUpperCase()}: ${rename.id} to ${rename.to}`,
      { source, ...notes },
      checkout.diff(),
    );
  }
  checkout.reset();
  return outcome;
}

export async function rename(): Promise<void> {
  const count = countSetting("BENCH_COUNT", 50);
  const scratch = createScratch();
  const counters = Object.entries(OUTCOMES).map(([outcome, title]) => [
    title,
    total((result: Outcome) => result === outcome),
  ]);
  await tabulate(
    chosenLanguages(OP_LANGUAGES),
    async (language) =>
      (await drawRenames(openProjects(language, scratch))).filter(isChosen).slice(0, count).map(tryRename),
    { Renames: (results) => results.length, ...Object.fromEntries(counters) },
  );
}
