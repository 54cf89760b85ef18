// Asks rust-analyzer which of the calls in doc examples mean the function.

import { holds } from "../../../base/lines";
import { keyOf } from "../../../base/places";
import { placeOf, type SignatureProject } from "../../../refactor/signature/project";
import type { Declaration, FoundUse } from "../../../refactor/signature/rules";
import { analyzerForAll } from "../analyzer";
import { Packages } from "../project/packages";
import { copyDocTests, withTexts } from "../rename/doc-tests";

/** Without the calls of a namesake. One that does not resolve keeps its doubt. */
export async function resolvedExamples(
  { context }: SignatureProject,
  declarations: Declaration[],
  calls: FoundUse[],
): Promise<FoundUse[]> {
  const word = declarations[0]?.name.text;
  if (!word || !calls.length) return calls;
  const { workspace } = context;
  const paths = [...new Set(calls.map(({ path }) => path))];
  const { texts, copies } = copyDocTests(workspace, await Packages.of(workspace), paths, word);
  const probed = withTexts(workspace, texts);
  const analyzer = await analyzerForAll(context);
  const own = new Set(declarations.map(({ name }) => keyOf(placeOf(name))));
  const resolved: FoundUse[] = [];
  for (const call of calls) {
    const copied = copies.find(({ place }) => keyOf(place) === keyOf(call));
    const found = copied ? await analyzer.locate(probed, copied.copy) : [];
    const places = analyzer.server.placesOf(probed, found);
    // The example may implement the trait itself.
    const isInExample = places.some(
      ({ path, offset }) => path === copied?.copy.path && holds(copied.range, offset),
    );
    if (places.some((place) => own.has(keyOf(place)))) resolved.push({ ...call, doubt: undefined });
    else if (!found.length || isInExample) resolved.push(call);
  }
  return resolved;
}
