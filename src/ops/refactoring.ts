import { Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import { languageOf, languages } from "../languages/registry";
import type { Refactorings } from "../refactor/refactorings";

type Loaded<Kind extends keyof Refactorings> = Awaited<ReturnType<NonNullable<Refactorings[Kind]>>>;

/** One refactoring of a file's language. `op` names it in the error for a language that lacks it. */
export async function refactoringFor<Kind extends keyof Refactorings>(
  path: string,
  kind: Kind,
  op: string,
): Promise<Loaded<Kind>> {
  const load = languageOf(path)?.refactorings?.[kind];
  if (load) return (await load()) as Loaded<Kind>;
  const able = languages
    .filter(({ refactorings }) => refactorings?.[kind])
    .flatMap(({ fileTypes }) => fileTypes.map(({ name }) => name));
  throw new Failure(
    say`${pathText(path)}: ${op} does not work in this language, only in ${able.join(", ")}; use edit`,
  );
}
