// Names that a running program looks up by their path: entry points, patch targets and settings.

import { groupBy, remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { wordOffsets } from "../../../base/places";
import { modulePath } from "../file-names";
import { PythonModules } from "../modules";
import { layoutOf } from "../project/layout";
import type { Question } from "./probe";
import { probe } from "./probe";
import type { Subject } from "./uses";
import { homesOf } from "./uses";

const SETTINGS = /\.(toml|cfg|ini|conf|ya?ml|json|sh|service)$|(^|\/)(Dockerfile|Procfile|Makefile)[^/]*$/;
const PATH_BEFORE = /(?<![\p{ID_Continue}./-])(?:[\p{ID_Start}_]\p{ID_Continue}*[.:])+$/u;

/** The parts of the path that leads up to `offset`. */
const pathBefore = (text: string, offset: number): string[] =>
  PATH_BEFORE.exec(text.slice(Math.max(0, offset - 200), offset))?.[0]
    .split(/[.:]/)
    .slice(0, -1) ?? [];

export async function placesInSettings({ navigator, word }: Subject): Promise<Place[]> {
  const paths = (await navigator.workspace.filesContaining(word)).filter((path) => SETTINGS.test(path));
  return paths.flatMap((path) =>
    wordOffsets(navigator.textOf(path), word).map((offset) => ({ path, offset })),
  );
}

/** Those of `candidates` whose path leads to the symbol. */
export async function dottedUses(subject: Subject, candidates: Place[]): Promise<Place[]> {
  const { navigator } = subject;
  const { workspace } = navigator;
  const dotted = candidates.filter(({ path, offset }) => pathBefore(navigator.textOf(path), offset).length);
  const homes = homesOf(subject);
  if (!dotted.length || (!homes.size && !subject.family.length)) return [];
  const layout = await layoutOf(workspace);
  const modules = new PythonModules(workspace, layout);
  const files = groupBy(layout.sources, modulePath);
  const found: Place[] = [];
  const asked = new Map<string, { question: Question; places: Place[] }>();
  for (const place of dotted) {
    const parts = pathBefore(navigator.textOf(place.path), place.offset);
    const filesAt = (count: number): string[] =>
      files.get(modules.resolve(place.path, parts.slice(0, count).join(".")) ?? "") ?? [];
    const count = parts.findLastIndex((_, i) => filesAt(i + 1).length > 0) + 1;
    const [file] = count ? filesAt(count) : [];
    if (!file) continue;
    const receiver = parts.slice(count).join(".");
    if (!receiver && homes.has(file)) found.push(place);
    else {
      const question = { at: await navigator.rootOf(file), receiver };
      remembered(asked, `${receiver} ${file}`, () => ({ question, places: [] })).places.push(place);
    }
  }
  const answers = await probe(
    subject,
    [...asked.values()].map(({ question }) => question),
  );
  return [...found, ...[...asked.values()].flatMap(({ places }, i) => (answers[i] === "this" ? places : []))];
}
