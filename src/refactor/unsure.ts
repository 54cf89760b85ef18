// Places that spell a symbol's name, where neither the compiler nor the code can say whether they mean it.

import { Failure, NeedsArguments } from "../base/errors";
import type { Lines } from "../base/lines";
import { groupBy } from "../base/maps";
import type { Wording } from "../base/message";
import { pathText, say } from "../base/message";
import type { Parameter } from "../base/parameters";
import type { Place } from "../base/places";
import { linesOf, pathAndLine } from "../base/places";
import { compareText, plural, printable } from "../base/text";
import type { Workspace } from "../base/workspace";

export interface UnsureUse extends Place {
  /** Why it cannot be told, such as "a member of an untyped value". */
  reason: string;
  /** It more probably means something else, so the suggested command leaves it out. */
  isUnlikely?: boolean;
}

/** What the user has said about them. `include` and `skip` hold `FILE:LINE`, with root-relative paths. */
export interface UnsureChoices {
  unsure?: "include" | "skip";
  include?: string[];
  skip?: string[];
}

export const UNSURE_PARAMETERS: Parameter[] = [
  {
    name: "unsure",
    choices: ["include", "skip"],
    help: "change, or leave, the places that may or may not mean the symbol",
  },
  {
    name: "include",
    type: "list",
    isPath: true,
    placeholder: "FILE:LINE",
    help: "change the unsure places on this line",
  },
  {
    name: "skip",
    type: "list",
    isPath: true,
    placeholder: "FILE:LINE",
    help: "leave the unsure places on this line",
  },
];

const MAX_LINE_LENGTH = 120;

/** The line at `offset`, or the part of a long one that holds it. */
function excerpt(lines: Lines, offset: number): string {
  const { line, column } = lines.positionOf(offset);
  const whole = lines.slice(line);
  const start = whole.trim().length > MAX_LINE_LENGTH ? Math.max(0, column - MAX_LINE_LENGTH * 0.75) : 0;
  return (start ? "…" : "") + printable(whole.slice(start).trim().slice(0, MAX_LINE_LENGTH));
}

export class UnsureUses extends NeedsArguments {
  declare readonly suggested: UnsureChoices;

  constructor(count: number, name: string, details: Wording[], suggested: UnsureChoices) {
    super(
      `${plural(count, "line")} may or may not mean "${name}", so nothing was written`,
      "Read them, then",
      suggested,
    );
    this.details = details;
  }
}

/** The uses to change. It throws `UnsureUses` if `choices` leaves any of them open. */
export function settle<T extends UnsureUse>(
  workspace: Workspace,
  name: string,
  uses: T[],
  choices: UnsureChoices,
): T[] {
  const { unsure, include = [], skip = [] } = choices;
  const byLine = groupBy(
    uses.toSorted((a, b) => compareText(a.path, b.path) || a.offset - b.offset),
    (use) => String(pathAndLine(workspace, use)),
  );
  for (const line of [...include, ...skip]) {
    if (!byLine.has(line))
      throw new Failure(
        say`${pathText(line)} holds no unsure "${name}"; give a FILE:LINE that the refusal listed`,
      );
    if (include.includes(line) && skip.includes(line))
      throw new Failure(say`${pathText(line)} is given to both --include and --skip; leave one out`);
  }
  const open = [...byLine].filter(([line]) => !unsure && !include.includes(line) && !skip.includes(line));
  if (!open.length)
    return [...byLine].flatMap(([line, here]) =>
      include.includes(line) || (unsure === "include" && !skip.includes(line)) ? here : [],
    );

  const isLeft = (here: T[]): boolean => here.every(({ isUnlikely }) => isUnlikely);
  const details = open.map(([, here]) => {
    const use = here.find(({ isUnlikely }) => !isUnlikely) ?? (here[0] as T);
    const { path, offset, reason } = use;
    const lines = linesOf(workspace, path);
    const code = workspace.mayQuote(path) ? excerpt(lines, offset) : "…";
    return say`${pathAndLine(workspace, use)}: ${code} (${reason}${isLeft(here) ? "; probably not" : ""})`;
  });
  const linesThat = (areUnlikely: boolean): string[] =>
    open.filter(([, here]) => isLeft(here) === areUnlikely).map(([line]) => line);
  const [likely, unlikely] = [linesThat(false), linesThat(true)];
  const suggested: UnsureChoices =
    likely.length >= unlikely.length
      ? { unsure: "include", include, skip: [...skip, ...unlikely] }
      : { unsure: "skip", include: [...include, ...likely], skip };
  throw new UnsureUses(open.length, name, details, suggested);
}
