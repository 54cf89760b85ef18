// Does a move, an extract or an inline leave the package's own build and tests passing?

import { withSites } from "../changes/draw";
import { FAMILIES, type Refactoring } from "../changes/refactorings";
import { drawn, interleave, isChosen, printCase, tabulate, total } from "../lib/cases";
import { execute, type OpResult } from "../lib/op";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { JUDGED, OP_LANGUAGES, type OpLanguage, ZOD } from "../projects/catalogue";
import { buildOrTestErrors, openProjects, type Project } from "../projects/judge";

interface Case extends Refactoring {
  id: string;
  project: Project;
}

interface Attempt {
  isValid: boolean;
  outcome: OpResult["outcome"] | "broke";
}

/** The families take turns. Within a kind, three valid cases are followed by one that is in doubt. */
async function draw(language: OpLanguage, projects: Project[]): Promise<Case[]> {
  const opened = await withSites(projects);
  const families = Object.entries(FAMILIES).filter(([family]) => family !== "move" || language !== "Rust");
  return interleave(
    families.map(([, finders]) =>
      interleave(
        finders.map((find) => {
          const all = opened.map(({ project, files }) =>
            files
              .filter(({ isTest }) => !isTest)
              .flatMap((file) => find(file, files))
              .map((one) => ({
                ...one,
                project,
                id: `${project.checkout.source.name}: ${one.op} ${one.args.join(" ")}`,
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

function attempt({ id, op, args, isValid, project: { checkout } }: Case): Attempt {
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
  const count = countSetting("BENCH_COUNT", 30);
  const scratch = createScratch();
  await tabulate(
    chosenLanguages(OP_LANGUAGES),
    async (language) => {
      const projects = openProjects(language, scratch, [...JUDGED, ZOD]);
      for (const { checkout } of projects) {
        const errors = buildOrTestErrors(checkout);
        if (errors)
          throw new Error(`${checkout.source.name} fails its tests unchanged:\n${errors.join("\n")}`);
      }
      return (await draw(language, projects)).slice(0, count).filter(isChosen).map(attempt);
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
