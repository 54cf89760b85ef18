// Renames with javac's own view of names: a method with its overrides, a class with its constructors and its file.
import { posix } from "node:path";
import type { Context } from "../../base/context";
import { refuse } from "../../base/errors";
import { append, groupBy } from "../../base/maps";
import { say, type Wording } from "../../base/message";
import { keyOf, linesOf, type Place, pathAndLine } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { refuseCapture } from "../../refactor/capture";
import { type Edits, editsAt, mergedEdits, type Renamer } from "../../refactor/renaming";
import { familyOf, type Meanings, namesOf, type Occurrence, placeOf } from "./names";
import { outsideUses } from "./outside-uses";

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const KEYWORD = new RegExp(
  `^(${`_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while`.replace(/\s+/g, "|")})$`,
);
const FOUND_BY_NAME =
  /^(main|serialVersionUID|serialPersistentFields|(read|write)Object|readObjectNoData|readResolve|writeReplace)$/;

interface Subject {
  meanings: Meanings;
  /** One for each place that was asked about. */
  chosen: Occurrence[];
  family: Set<string>;
  uses: Occurrence[];
}

async function subjectAt(context: Context, places: Place[], name: string): Promise<Subject> {
  const meanings = await namesOf(context, true).of(name, (places[0] as Place).path);
  const chosen = places.map((place) => {
    // A constructor has its class's name.
    const found = meanings.occurrences.findLast((each) => keyOf(each) === keyOf(place));
    return found?.symbol
      ? found
      : refuse(say`javac cannot tell what "${name}" means at ${pathAndLine(context.workspace, place)}`);
  });
  const methods = chosen.filter(({ qualified }) => !qualified).map(({ symbol }) => symbol);
  const family = new Set([...chosen.map(({ symbol }) => symbol), ...familyOf(meanings, methods, true)]);
  return { meanings, chosen, family, uses: meanings.occurrences.filter(({ symbol }) => family.has(symbol)) };
}

const foreignIn = ({ family }: Subject): string | undefined => [...family].find((symbol) => !placeOf(symbol));

/** A static import names all overloads. It stays, or is doubled, in a file that uses one that keeps the name. */
function editsFor(
  workspace: Workspace,
  { meanings, family, uses }: Subject,
  from: string,
  to: string,
): Edits {
  const byPath = groupBy(meanings.occurrences, ({ path }) => path);
  const doubled: Edits = new Map();
  const respelled = uses.filter((use) => {
    if (use.role !== "import") return true;
    const inFile = byPath.get(use.path) ?? [];
    const others = inFile.filter(({ offset, symbol }) => offset === use.offset && !family.has(symbol));
    const isUsed = (symbols: Occurrence[]): boolean =>
      inFile.some(({ role, symbol }) => role !== "import" && symbols.some((each) => each.symbol === symbol));
    if (!isUsed(others)) return true;
    const { text } = linesOf(workspace, use.path);
    const head = text.slice(text.lastIndexOf("import static", use.offset), use.offset);
    const end = use.offset + from.length;
    if (isUsed(uses)) append(doubled, use.path, { start: end, end, text: `;\n${head}${to}` });
    return false;
  });
  return mergedEdits(editsAt(respelled, from, to), doubled);
}

/** The files that are named after one of these classes, with their new paths. */
function fileMoves(workspace: Workspace, chosen: Occurrence[], to: string): Map<string, string> {
  const homes = chosen.flatMap(({ qualified, symbol, name }) => {
    const path = qualified ? placeOf(symbol)?.path : undefined;
    return path && posix.basename(path, ".java") === name ? path : [];
  });
  const moves = new Map(homes.map((path) => [path, posix.join(posix.dirname(path), `${to}.java`)]));
  for (const path of moves.values())
    if (workspace.exists(path)) refuse(`${path} already exists; choose another name`);
  return moves;
}

function warningsFor(workspace: Workspace, { chosen }: Subject, to: string): Wording[] {
  return chosen.flatMap((each) => {
    const lines = linesOf(workspace, each.path);
    const isStored =
      each.kind === "ENUM_CONSTANT" ||
      (each.kind === "FIELD" && !/\b(static|transient)\b/.test(lines.slice(lines.lineAt(each.offset))));
    return isStored
      ? say`${pathAndLine(workspace, each)}: where this is serialised, "${each.name}" becomes "${to}"`
      : [];
  });
}

export const renamer: Renamer = {
  references: async (context, place, name) => (await subjectAt(context, [place], name)).uses,
  async rename(context, place, from, to, also = []) {
    const { workspace } = context;
    if (!IDENTIFIER.test(to) || KEYWORD.test(to)) refuse(`"${to}" cannot be a name in Java; choose another`);
    const places = [place, ...also];
    const subject = await subjectAt(context, places, from);
    const { meanings, chosen, uses } = subject;
    const foreign = foreignIn(subject);
    if (foreign)
      refuse(`"${from}" must keep the name of ${foreign}, which no source of the project declares`);
    if (FOUND_BY_NAME.test(from) && chosen.some(({ kind }) => /METHOD|FIELD/.test(kind)))
      refuse(`the JVM finds "${from}" by its name; use edit`);

    const code = editsFor(workspace, subject, from, to);
    const before = uses.filter(({ role }) => role !== "import" && role !== "doc");
    await refuseCapture(workspace, { places, to, edits: code, before }, async (renamed, moved) => {
      const after = await subjectAt({ ...context, workspace: renamed }, moved, to);
      const overridden = foreignIn(after);
      if (overridden) refuse(`as "${to}" it would override ${overridden}; choose another name`);
      return after.uses.filter(({ role }) => role !== "import" && role !== "doc");
    });

    const isType = chosen.some(({ qualified }) => qualified);
    const isLocal = chosen.every(({ kind }) => /PARAMETER|VARIABLE/.test(kind));
    const outside = isLocal ? undefined : await outsideUses(workspace, chosen, isType, to);
    const unknown = meanings.occurrences.filter(({ role }) => role === "unknown" && !isLocal && !isType);
    return {
      edits: mergedEdits(code, outside?.edits ?? new Map()),
      moves: new Map([...fileMoves(workspace, chosen, to), ...(outside?.moves ?? [])]),
      warnings: warningsFor(workspace, subject, to),
      unsure: [
        ...unknown.map(({ path, offset }) => ({ path, offset, reason: "a name that javac cannot resolve" })),
        ...(outside?.unsure ?? []),
      ],
    };
  },
};
