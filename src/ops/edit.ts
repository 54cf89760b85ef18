import picomatch from "picomatch";
import type { ChangeSet, FileChange } from "../base/change-set";
import type { TextEdit } from "../base/edits";
import { attempt, Failure } from "../base/errors";
import { formatSpan, Lines, type Range } from "../base/lines";
import { oneLine, pathText, say, someOf, type Wording } from "../base/message";
import { plural, withLf } from "../base/text";
import { filterByGlob } from "../base/time-limit";
import type { Workspace } from "../base/workspace";
import { fileTypeOf } from "../languages/registry";
import { fit, narrowed } from "../refactor/fit";
import { usualUnit } from "../syntax/indentation";
import { literalsOf } from "../syntax/literals";
import { FILE, type Op } from "./op";
import { selectSymbol } from "./select";
import { refitted } from "./text/refit";
import { exactMatches, looseMatches, nearestLines, nestsAlike, squeezed } from "./text/search";

const MAX_LISTED = 12;
/** Looking for the nearest lines is slow, and only for a message. */
const MAX_NEAREST_CHARACTERS = 2_000_000;

interface Args {
  file: string;
  old: string;
  new: string;
  all?: boolean;
  in?: string;
  through?: string;
}

interface Source {
  path: string;
  text: string;
  /** Matches elsewhere do not count. */
  within?: Range;
}

interface Found extends Source {
  matches: Range[];
  edits(): Promise<TextEdit[]>;
}

const isGlob = (workspace: Workspace, file: string): boolean =>
  !workspace.exists(file) && picomatch.scan(file).isGlob;

async function sourcesOf(workspace: Workspace, file: string): Promise<Source[]> {
  if (!isGlob(workspace, file)) return [{ path: file, text: workspace.text(file) }];
  const isMatch = picomatch(file, { dot: true });
  const sources = filterByGlob(await workspace.files(), isMatch).flatMap(
    (path) => attempt(() => ({ path, text: workspace.text(path) })) ?? [],
  );
  if (!sources.length) throw new Failure(say`${file} matches no text file; check the path or the glob`);
  return sources;
}

const isWithin = ({ within }: Source, { start, end }: Range): boolean =>
  !within || (end > within.start && start < within.end);

const exactlyIn = (source: Source, piece: string): Range[] =>
  exactMatches(piece, source.text).filter((match) => isWithin(source, match));

function withoutOverlaps<T extends Range>(ranges: T[]): T[] {
  const kept: T[] = [];
  for (const range of ranges) if (range.start >= (kept.at(-1)?.end ?? 0)) kept.push(range);
  return kept;
}

function findExactly(source: Source, old: string, text: string): Found {
  const matches = exactlyIn(source, old);
  return {
    ...source,
    matches,
    edits: async () => withoutOverlaps(matches).map((range) => ({ ...range, text })),
  };
}

async function findLoosely(source: Source, old: string, replacement: string): Promise<Found> {
  const { path, text } = source;
  const language = await fileTypeOf(path, () => text)?.outline();
  const nestingCounts = !language || language.offside;
  const matches = looseMatches(old, text, await literalsOf(text, language)).filter(
    (match) => isWithin(source, match) && (!nestingCounts || nestsAlike(match)),
  );
  const edits = (): Promise<TextEdit[]> => {
    const unit = usualUnit(text) ?? usualUnit(replacement) ?? language?.editing?.indent ?? "  ";
    const fittings = matches.map((match) => refitted(text, match, old, replacement, unit));
    return fit(text, language, withoutOverlaps(fittings));
  };
  return { ...source, matches, edits };
}

function placesOf(found: Found[]): Wording[] {
  return found.flatMap(({ path, text, matches }) => {
    const lines = new Lines(text);
    return matches.map(({ start }, i) => say`${i ? "" : say`${pathText(path)} `}L${lines.lineAt(start)}`);
  });
}

function noMatch(file: Wording, old: string, sources: Source[]): Failure {
  const outside = placesOf(sources.map((source) => findExactly({ ...source, within: undefined }, old, "")));
  if (outside.length)
    return new Failure(
      oneLine(
        say`--old matches nothing in ${file}, only outside it (${someOf(outside, MAX_LISTED)}); check --in`,
      ),
    );
  let room = MAX_NEAREST_CHARACTERS;
  const [nearest] = sources
    .flatMap(({ path, text }) => {
      const lines = room > 0 ? nearestLines(old, text.slice(0, room)) : undefined;
      room -= text.length;
      return lines ? [{ path, ...lines }] : [];
    })
    .sort((a, b) => b.likeness - a.likeness);
  const hint = nearest
    ? say`the nearest is ${pathText(nearest.path)} ${nearest.shown}`
    : "read the file again";
  return new Failure(oneLine(say`--old matches nothing in ${file}; ${hint}`));
}

/** Both ends must be certain, as what lies between them is replaced without being compared. */
function replaceBetween(
  source: Source,
  [first, last]: [string, string],
  text: string,
  scope: Wording,
): ChangeSet {
  const only = (matches: Range[], option: string, place: Wording): Range => {
    if (matches.length === 1) return matches[0] as Range;
    const [count, next] = matches.length
      ? [`${matches.length} places`, "give more of it"]
      : ["nothing", "with --through, both ends must be exact"];
    throw new Failure(oneLine(say`${option} matches ${count} ${place}; ${next}`));
  };
  const head = only(exactlyIn(source, first), "--old", say`in ${scope}`);
  const later = last ? exactlyIn(source, last).filter(({ start }) => start >= head.end) : [];
  const { end } = only(later, "--through", say`after --old in ${scope}`);
  const lines = new Lines(source.text);
  const span = formatSpan({ startLine: lines.lineAt(head.start), endLine: lines.lineAt(end - 1) });
  const edits = narrowed(source.text, [{ start: head.start, end, text }]);
  return {
    target: say`text at ${pathText(source.path)} ${span}`,
    files: new Map([[source.path, { edits }]]),
  };
}

export const edit: Op<Args> = {
  name: "edit",
  summary: "Replace a piece of text: exactly, or else ignoring whitespace",
  example: "src/a.ts --old 'retries = 3' --new 'retries = 5'",
  parameters: [
    { ...FILE, placeholder: "FILE|GLOB", help: "the file, or a quoted glob" },
    { name: "old", required: true, placeholder: "TEXT", help: "the text to find" },
    { name: "new", required: true, placeholder: "TEXT", help: "the text to put in its place" },
    { name: "all", type: "flag", help: "replace every match" },
    { name: "in", placeholder: "SYMBOL", help: "look only in this symbol" },
    { name: "through", placeholder: "TEXT", help: "also replace what follows --old, up to this text's end" },
  ],
  async plan(args, { workspace }) {
    const [old, replacement] = [withLf(args.old), withLf(args.new)];
    if (!old) throw new Failure("--old is empty; give the text to replace, or use write for a new file");
    if ((args.in ?? args.through) !== undefined && isGlob(workspace, args.file))
      throw new Failure("--in and --through take one file, not a glob; for several files, use batch");
    if (args.all && args.through !== undefined)
      throw new Failure("--through replaces one passage; leave out --all, and for several, use batch");
    const within =
      args.in === undefined ? undefined : (await selectSymbol(workspace, args.file, args.in)).symbol;
    const scope = within ? say`${pathText(args.file)}:${args.in}` : pathText(args.file);
    if (args.through !== undefined) {
      const source = { path: args.file, text: workspace.text(args.file), within };
      return replaceBetween(source, [old, withLf(args.through)], replacement, scope);
    }
    const sources = (await sourcesOf(workspace, args.file)).map((source) => ({ ...source, within }));
    let found = sources.map((source) => findExactly(source, old, replacement));
    const isExact = found.some(({ matches }) => matches.length);
    if (!isExact) {
      found = [];
      for (const source of sources.filter(({ text }) => squeezed(text).includes(squeezed(old))))
        found.push(await findLoosely(source, old, replacement));
    }
    found = found.filter(({ matches }) => matches.length);
    const places = placesOf(found);
    if (!places.length) throw noMatch(scope, old, sources);
    if (places.length > 1 && !args.all) {
      const listed = someOf(places, MAX_LISTED);
      throw new Failure(
        say`--old matches ${places.length} places (${listed}); add the lines around it${within ? "" : ", --in SYMBOL"} or --all`,
      );
    }

    const files = new Map<string, FileChange>();
    let count = 0;
    for (const { path, text, edits } of found) {
      const made = await edits();
      count += made.length;
      files.set(path, { edits: narrowed(text, made) });
    }
    const where = count > 1 ? say`${plural(count, "place")} in ${pathText(args.file)}` : places[0];
    return { target: say`text at ${where}${isExact ? "" : ", ignoring whitespace"}`, files };
  },
};
