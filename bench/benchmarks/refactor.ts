// Does an extract or an inline leave the package's own build and tests passing?

import { FAMILIES, type Refactoring } from "../changes/refactorings";
import { readSites } from "../changes/sites";
import { drawn, interleave, isChosen, printCase, tabulate, total } from "../lib/cases";
import { execute, type OpResult } from "../lib/op";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { JUDGED, OP_LANGUAGES, ZOD } from "../projects/catalogue";
import { Checkout } from "../projects/checkout";
import { buildOrTestErrors } from "../projects/judge";

interface Case extends Refactoring {
  id: string;
  checkout: Checkout;
}

interface Attempt {
  isValid: boolean;
  outcome: OpResult["outcome"] | "broke";
}

/** The families take turns. Within a kind, three valid cases are followed by one that is in doubt. */
async function draw(checkouts: Checkout[]): Promise<Case[]> {
  const opened = await Promise.all(
    checkouts.map(async (checkout) => ({ checkout, files: await readSites(checkout) })),
  );
  return interleave(
    Object.values(FAMILIES).map((finders) =>
      interleave(
        finders.map((find) => {
          const all = opened.map(({ checkout, files }) =>
            files
              .filter(({ isTest }) => !isTest)
              .flatMap((file) => find(file, files))
              .map((one) => ({
                ...one,
                checkout,
                id: `${checkout.source.name}: ${one.op} ${one.args.join(" ")}`,
              })),
          );
          const [valid, doubtful] = [true, false].map((wanted) =>
            drawn(all.map((cases) => cases.filter(({ isValid }) => isValid === wanted))),
          ) as [Case[], Case[]];
          return [
            ...valid.flatMap((one, i) => (i % 3 === 2 ? [one, ...doubtful.splice(0, 1)] : [one])),
            ...doubtful,
          ];
        }),
      ),
    ),
  );
}

function attempt({ id, op, args, isValid, checkout }: Case): Attempt {
  const result = execute(checkout, op, args);
  const isWritten = checkout.changed().size > 0;
  const judge = isWritten ? buildOrTestErrors(checkout) : undefined;
  const outcome = judge ? "broke" : isWritten === (result.outcome === "accepted") ? result.outcome : "failed";
  if (outcome === "accepted") console.log(`ok: ${id}`);
  else {
    const title = `${outcome.toUpperCase()} (${isValid ? "valid" : "in doubt"}): ${id}`;
    printCase(title, { op: result.notes, judge: judge ?? [] }, checkout.diff());
  }
  checkout.reset();
  return { isValid, outcome };
}

export async function refactor(): Promise<void> {
  const count = countSetting("BENCH_COUNT", 20);
  const scratch = createScratch();
  await tabulate(
    chosenLanguages(OP_LANGUAGES),
    async (language) => {
      const checkouts = [...JUDGED, ZOD]
        .filter((source) => source.language === language)
        .map((source) => new Checkout(source, scratch));
      for (const checkout of checkouts) {
        const errors = buildOrTestErrors(checkout);
        if (errors)
          throw new Error(`${checkout.source.name} fails its tests unchanged:\n${errors.join("\n")}`);
        if (checkout.changed().size > 0)
          throw new Error(`the judge of ${checkout.source.name} writes into its copy`);
      }
      return (await draw(checkouts)).slice(0, count).filter(isChosen).map(attempt);
    },
    {
      Attempts: total(() => true),
      Done: total(({ outcome }) => outcome === "accepted"),
      Refused: total(({ outcome }) => outcome === "refused"),
      "Rejected by the gate": total(({ outcome }) => outcome === "rejected"),
      Failed: total(({ outcome }) => outcome === "failed"),
      "Broke the build or a test": total(({ outcome }) => outcome === "broke"),
      Valid: total(({ isValid }) => isValid),
      "Valid and done": total(({ isValid, outcome }) => isValid && outcome === "accepted"),
    },
  );
}
