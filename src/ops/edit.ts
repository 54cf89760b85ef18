import picomatch from "picomatch";
import type { FileChange } from "../base/change-set";
import type { TextEdit } from "../base/edits";
import { attempt, Failure } from "../base/errors";
import { Lines, type Range } from "../base/lines";
import { plural, printable, withLf } from "../base/text";
import type { Workspace } from "../base/workspace";
import { languageOf } from "../languages/registry";
import { usualUnit } from "../syntax/indentation";
import { literalsOf } from "../syntax/literals";
import { FILE, type Op } from "./op";
import { fit, narrowed } from "./text/fit";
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
}

interface Source {
  path: string;
  text: string;
}

interface Found extends Source {
  matches: Range[];
  edits(): Promise<TextEdit[]>;
}

async function sourcesOf(workspace: Workspace, file: string): Promise<Source[]> {
  if (workspace.exists(file) || !picomatch.scan(file).isGlob)
    return [{ path: file, text: workspace.text(file) }];
  const isMatch = picomatch(file, { dot: true });
  const sources = (await workspace.files())
    .filter((path) => isMatch(path))
    .flatMap((path) => attempt(() => ({ path, text: workspace.text(path) })) ?? []);
  if (!sources.length) throw new Failure(`${file} matches no text file; check the path or the glob`);
  return sources;
}

function withoutOverlaps<T extends Range>(ranges: T[]): T[] {
  const kept: T[] = [];
  for (const range of ranges) if (range.start >= (kept.at(-1)?.end ?? 0)) kept.push(range);
  return kept;
}

function findExactly(source: Source, old: string, text: string): Found {
  const matches = exactMatches(old, source.text);
  return {
    ...source,
    matches,
    edits: async () => withoutOverlaps(matches).map((range) => ({ ...range, text })),
  };
}

async function findLoosely(source: Source, old: string, replacement: string): Promise<Found> {
  const { path, text } = source;
  const language = await languageOf(path, () => text)?.load();
  const nestingCounts = !language || language.offside;
  const matches = looseMatches(old, text, await literalsOf(text, language)).filter(
    (match) => !nestingCounts || nestsAlike(match),
  );
  const edits = (): Promise<TextEdit[]> => {
    const unit = usualUnit(text) ?? usualUnit(replacement) ?? language?.editing?.indent ?? "  ";
    const fittings = matches.map((match) => refitted(text, match, old, replacement, unit));
    return fit(text, language, withoutOverlaps(fittings));
  };
  return { ...source, matches, edits };
}

function placesOf(found: Found[]): string[] {
  return found.flatMap(({ path, text, matches }) => {
    const lines = new Lines(text);
    return matches.map(({ start }, i) => `${i ? "" : `${path} `}L${lines.lineAt(start)}`);
  });
}

function noMatch(file: string, old: string, sources: Source[]): Failure {
  let room = MAX_NEAREST_CHARACTERS;
  const [nearest] = sources
    .flatMap(({ path, text }) => {
      const lines = room > 0 ? nearestLines(old, text.slice(0, room)) : undefined;
      room -= text.length;
      return lines ? [{ path, ...lines }] : [];
    })
    .sort((a, b) => b.likeness - a.likeness);
  const hint = nearest ? `the nearest is ${nearest.path} ${nearest.shown}` : "read the file again";
  return new Failure(printable(`--old matches nothing in ${file}; ${hint}`));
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
  ],
  async plan(args, { workspace }) {
    const [old, replacement] = [withLf(args.old), withLf(args.new)];
    if (!old) throw new Failure("--old is empty; give the text to replace, or use write for a new file");
    const sources = await sourcesOf(workspace, args.file);
    let found = sources.map((source) => findExactly(source, old, replacement));
    const isExact = found.some(({ matches }) => matches.length);
    if (!isExact) {
      found = [];
      for (const source of sources.filter(({ text }) => squeezed(text).includes(squeezed(old))))
        found.push(await findLoosely(source, old, replacement));
    }
    found = found.filter(({ matches }) => matches.length);
    const places = placesOf(found);
    if (!places.length) throw noMatch(args.file, old, sources);
    if (places.length > 1 && !args.all) {
      const listed = places.slice(0, MAX_LISTED).join(", ") + (places.length > MAX_LISTED ? ", …" : "");
      throw new Failure(
        `--old matches ${places.length} places (${listed}); add the lines around it, or pass --all`,
      );
    }

    const files = new Map<string, FileChange>();
    let count = 0;
    for (const { path, text, edits } of found) {
      const made = await edits();
      count += made.length;
      files.set(path, { edits: narrowed(text, made) });
    }
    const where = count > 1 ? `${plural(count, "place")} in ${args.file}` : places[0];
    return { target: `text at ${where}${isExact ? "" : ", ignoring whitespace"}`, files };
  },
};
