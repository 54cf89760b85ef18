// Which declarations move, and their text.

import { Refusal } from "../../../base/errors";
import { holds, Lines, type Range } from "../../../base/lines";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import { selectIn, withFileIn } from "../../../refactor/select";
import { outline } from "../outline";
import type { Declaration, Source, Span } from "./facts";

export const labelOf = ({ receiver, names }: Declaration): string =>
  `${receiver ? `${receiver}.` : ""}${names.join(", ")}`;

/** The names that it adds to the package's scope. */
export const globalsOf = ({ receiver, names }: Declaration): string[] =>
  receiver ? [] : names.filter((name) => name !== "_" && name !== "init");

export const placeOf = (file: Source, offset: number): Wording =>
  say`${pathText(file.path)}:${new Lines(file.text).lineAt(offset)}`;

export const docOf = ({ file, start, code }: Declaration): string => file.text.slice(start, code);

export function listed(items: Iterable<Wording>): Wording {
  return someOf([...items], 12);
}

export function sourceAt(sources: Source[], path: string): Source {
  const source = sources.find((each) => each.path === path);
  if (!source)
    throw new Refusal(say`no build compiles ${pathText(path)}, so its names cannot be resolved; use edit`);
  return source;
}

export async function declarationOf(
  workspace: Workspace,
  file: Source,
  selector: string,
): Promise<Declaration> {
  const { symbol, description } = await withFileIn(outline, workspace, file.path, (parsed) =>
    selectIn(parsed, file.path, selector),
  );
  const lines = new Lines(file.text);
  const name = symbol.name.replace(/.*\./, "");
  const found = file.declarations.find(
    ({ names, code, end }) =>
      symbol.name
        .split(", ")
        .concat(name)
        .some((each) => names.includes(each)) &&
      lines.lineAt(code) <= symbol.endLine &&
      symbol.startLine <= lines.lineAt(end),
  );
  if (!found)
    throw new Refusal(say`${description} is not a top-level declaration; move the one that holds it`);
  return found;
}

const groupOf = ({ file, group }: Declaration): Declaration[] =>
  file.declarations.filter((each) => group && each.group?.start === group.start);

/** With the whole of a group whose constants take their values from their places. */
export function withInseparable(declaration: Declaration): Declaration[] {
  const { file, group } = declaration;
  if (!group || declaration.keyword !== "const") return [declaration];
  const members = groupOf(declaration);
  const rest = { start: declaration.start, end: group.end };
  const isCounted = file.builtins.some(({ name, start }) => name === "iota" && holds(rest, start));
  return isCounted || members.some((each) => each.repeats) ? members : [declaration];
}

export function companionWarnings(named: Declaration[], moved: Iterable<Declaration>): Wording[] {
  const asked = new Set(named.flatMap(globalsOf));
  const others = [...moved].flatMap(globalsOf).filter((name) => !asked.has(name));
  return others.length
    ? [say`${listed(others)} moved too: the constants of the group count on their places`]
    : [];
}

/** A stretch of a file that is cut out: a whole declaration or group, or one member of a group. */
export interface Piece extends Span {
  /** Set for a member. */
  memberOf?: Declaration;
}

export function piecesOf(file: Source, moved: Set<Declaration>): Piece[] {
  const staying = new Set(
    file.declarations.filter((each) => !moved.has(each)).map((each) => each.group?.start),
  );
  const pieces = new Map<number, Piece>();
  for (const declaration of file.declarations.filter((each) => moved.has(each))) {
    const { group } = declaration;
    const isMember = group && staying.has(group.start);
    const { start, code, end } = group && !isMember ? group : declaration;
    const trailing = /(?:[ \t]*(?:;|\/\*[\s\S]*?\*\/))*(?:[ \t]*\/\/[^\r\n]*)?/y;
    trailing.lastIndex = end;
    trailing.test(file.text);
    pieces.set(start, { start, code, end: trailing.lastIndex, memberOf: isMember ? declaration : undefined });
  }
  return [...pieces.values()];
}

/** The pieces' ranges, with their lines and the blank lines that would be left over. */
export function cutsOf(text: string, pieces: Piece[]): Range[] {
  const runs: Range[] = [];
  for (const { start, end } of pieces) {
    const last = runs.at(-1);
    if (last && !text.slice(last.end, start).trim()) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map(({ start, end }) => {
    const [before, after] = [
      text.slice(0, start).trimEnd().length,
      text.length - text.slice(end).trimStart().length,
    ];
    const [above, below] = [text.slice(before, start), text.slice(end, after)];
    const breaks = (gap: string): number => gap.split("\n").length;
    const isLast = after === text.length || text[after] === ")";
    const keepsBelow = isLast || (text[before - 1] !== "(" && breaks(below) >= breaks(above));
    return keepsBelow ? { start: before, end } : { start, end: after };
  });
}
