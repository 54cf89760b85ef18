// A tree as Markdown within a budget. Detail is added in the order of its worth, for as long as it fits.
import { posix } from "node:path";
import { append } from "../base/maps";
import { foldersAbove } from "../base/project";
import { plural } from "../base/text";
import { fewest } from "../outline/budget";
import { flag, inline } from "../outline/sanitise";
import { isTestPath } from "./left-out";
import { nameCount, Ranking } from "./rank";
import { tokenCeiling } from "./token-ceiling";
import type { IndexedFile, PublicName, Tree } from "./tree-index";

export const DEFAULT_MAP_BUDGET = 2000;
/** How many names a file shows at each step. Members come after all other names. */
const NAME_STEPS = [0, 3, 6, 10, 16, 25, 40, 64, 100, 200, Infinity];
/** A folder's heading is worth this share of all that it holds, and less with depth. */
const FOLDER_SHARE = 0.5;
/** Worth grows more slowly than weight, so that one hub's twentieth name does not push a whole module out. */
const DAMPING = 0.65;
/** A first guess, on the low side. */
const TOKENS_A_STEP = 6;

type Step = { worth: number } & ({ folder: string } | { file: IndexedFile; names: number });

/** The weightiest file that has names stands for its folder, which may be needed more than any one file is. */
function weightsOf(ranking: Ranking): Map<IndexedFile, number> {
  const weights = ranking.weights();
  const folders = ranking.folderWeights();
  const named = [...weights].filter(([{ path, names }]) => names.length && !isTestPath(path));
  for (const [file, weight] of named.sort((a, b) => b[1] - a[1])) {
    const folder = posix.dirname(file.path);
    weights.set(file, Math.max(weight, folders.get(folder) ?? 0));
    folders.delete(folder);
  }
  return weights;
}

function stepsOf(ranking: Ranking): Step[] {
  const steps: Step[] = [];
  const weights = new Map<string, number>();
  for (const [file, weight] of weightsOf(ranking)) {
    const folder = posix.dirname(file.path);
    weights.set(folder, (weights.get(folder) ?? 0) + weight);
    const total = nameCount(file);
    for (const names of NAME_STEPS) {
      // A bare file name says little, so it comes only just before the first names.
      steps.push({ file, names, worth: weight ** DAMPING / (3 + Math.max(2.5, Math.min(names, total))) });
      if (names >= total) break;
    }
  }
  const held = new Map<string, number>();
  for (const [folder, weight] of weights)
    for (const above of foldersAbove(`${folder}/.`).slice(0, -1))
      held.set(above, (held.get(above) ?? 0) + weight);
  for (const [folder, weight] of held)
    steps.push({ folder, worth: (FOLDER_SHARE * weight ** DAMPING) / 8 ** (folder.split("/").length - 1) });
  return steps.sort((a, b) => b.worth - a.worth);
}

/** `room` names of a file's `total`. */
function fileLine(path: string, all: PublicName[], room: number, total: number): string {
  let spare = Math.max(0, room - all.length);
  const names = all.slice(0, room).map(([name, ...members]) => {
    const shown = members.slice(0, spare).map(inline);
    spare -= shown.length;
    return inline(name) + (shown.length ? ` {${shown.join(", ")}}` : "");
  });
  return `${inline(posix.basename(path))}: ${names.join(", ")}${total > room ? ` +${total - room}` : ""}`;
}

/** What is in no map, whatever its budget. */
export function describeLeftOut({ leftOut, others }: Tree): string[] {
  const counts = [...leftOut].map(([reason, paths]) => plural(paths.length, `${reason} file`)).sort();
  return others.length ? [...counts, `${plural(others.length, "file")} in no known language`] : counts;
}

class MapWriter {
  private readonly byFolder = new Map<string, IndexedFile[]>();
  private readonly ranked = new Map<IndexedFile, PublicName[]>();
  private readonly title: string;
  private readonly names: number;
  private readonly leftOut: string[];

  constructor(
    private readonly tree: Tree,
    shownAs: string,
    private readonly phrases: readonly string[],
    private readonly ranking: Ranking,
    private readonly tests: Set<IndexedFile>,
  ) {
    for (const file of tree.files) append(this.byFolder, posix.dirname(file.path), file);
    const lines = tree.files.reduce((sum, file) => sum + file.lines, 0);
    const name = inline(shownAs.replace(/\/*$/, "/"));
    this.title = `# ${flag(`${name} (${plural(tree.files.length, "file")}, ${lines} LoC)`, phrases)}`;
    this.names = tree.files.reduce((sum, file) => sum + (tests.has(file) ? 0 : nameCount(file)), 0);
    const unread = tree.files.filter(({ skipped }) => skipped).length;
    this.leftOut = [
      ...(tests.size ? [plural(tests.size, "test file")] : []),
      ...(unread ? [`the names in ${plural(unread, "unread file")}`] : []),
      ...describeLeftOut(tree),
    ];
  }

  write(steps: Step[]): string {
    const rooms = new Map<IndexedFile, number>();
    /** How many files are counted under each heading. */
    const counted = new Map([[".", 0]]);
    for (const step of steps) {
      if ("file" in step) rooms.set(step.file, step.names);
      counted.set("file" in step ? posix.dirname(step.file.path) : step.folder, 0);
    }
    for (const [folder, files] of this.byFolder) {
      const hidden = counted.has(folder) ? files.filter((file) => !rooms.has(file)).length : files.length;
      let heading = folder;
      while (!counted.has(heading)) heading = posix.dirname(heading);
      counted.set(heading, (counted.get(heading) as number) + hidden);
    }
    const folders = [".", ...[...counted.keys()].slice(1).sort((a, b) => (`${a}/` < `${b}/` ? -1 : 1))];
    const sections = folders.flatMap((folder) => this.section(folder, rooms, counted.get(folder) as number));
    const shownNames = [...rooms].reduce((sum, [file, room]) => sum + Math.min(room, nameCount(file)), 0);
    const footer = this.footer(
      this.tree.files.length - this.tests.size - rooms.size,
      this.names - shownNames,
    );
    return `${[this.title, sections.join("\n"), footer].filter(Boolean).join("\n\n")}\n`;
  }

  private section(folder: string, rooms: Map<IndexedFile, number>, hidden: number): string[] {
    const lines: string[] = [];
    const bare: string[] = [];
    for (const file of this.byFolder.get(folder) ?? []) {
      const room = rooms.get(file);
      if (room) lines.push(fileLine(file.path, this.namesOf(file), room, nameCount(file)));
      else if (room === 0) bare.push(inline(posix.basename(file.path)));
    }
    if (bare.length) lines.push(bare.join(", "));
    if (!lines.length && !hidden) return [];
    const heading = inline(`${folder}/`) + (hidden ? ` +${plural(hidden, "file")}` : "");
    return [`## ${flag(heading, this.phrases)}`, ...lines.map((line) => `- ${flag(line, this.phrases)}`)];
  }

  private namesOf(file: IndexedFile): PublicName[] {
    const names = this.ranked.get(file) ?? this.ranking.mostUsedFirst(file);
    this.ranked.set(file, names);
    return names;
  }

  private footer(files: number, names: number): string {
    const cut = [...(files ? [plural(files, "file")] : []), ...(names ? [plural(names, "name")] : [])];
    const parts = [...(cut.length ? [`${cut.join(" and ")} over the budget`] : []), ...this.leftOut];
    if (!parts.length) return "";
    return `Left out: ${parts.join(", ")}. To see more, outline a folder or file${cut.length ? ", or use --budget 0" : ""}.`;
  }
}

/** A budget of 0 is no limit. `tests` are only counted. Undefined where not even the title and footer fit. */
export async function renderMap(
  tree: Tree,
  shownAs: string,
  budget: number,
  phrases: readonly string[],
  tests: Set<IndexedFile>,
): Promise<string | undefined> {
  const ranking = await Ranking.of(tree);
  const writer = new MapWriter(tree, shownAs, phrases, ranking, tests);
  if (!budget) return writer.write(tree.files.map((file) => ({ file, names: nameCount(file), worth: 0 })));
  const steps = stepsOf(ranking).filter((step) => !("file" in step && tests.has(step.file)));
  const write = (count: number): string => writer.write(steps.slice(0, count));
  const isTooMany = (count: number): boolean => tokenCeiling(write(count)) > budget;
  // Searching from all steps down would write maps many times the budget.
  let most = Math.ceil(budget / TOKENS_A_STEP);
  while (most <= steps.length && !isTooMany(most)) most *= 2;
  const tooMany = fewest(Math.min(most, steps.length + 1), isTooMany);
  return tooMany ? write(tooMany - 1) : undefined;
}
