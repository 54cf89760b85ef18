// The uses that the user has to decide on.

import { Refusal } from "../../base/errors";
import { distinct, say } from "../../base/message";
import { linesOf, pathAndLine } from "../../base/places";
import { plural, printable } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import type { UnsureChoices, UnsureUse } from "../unsure";
import { settle } from "../unsure";
import { bind } from "./arguments";
import type { Action } from "./calls";
import type { SignatureProject } from "./project";
import type { Call, Declaration, FoundUse } from "./rules";

export interface Doubt extends UnsureUse {
  /** Unset where the use can only be left as it is. */
  action?: Action;
}

const MAX_LINE_LENGTH = 120;

export const fits = ({ parameters }: Declaration, call: Call): boolean =>
  bind(parameters, call.arguments.slice(call.receivers)).fits;

/** Gives a test of whether a call that cannot be resolved is more probably of another function. */
export async function likelihoodIn(
  project: SignatureProject,
  family: Declaration[],
): Promise<(found: FoundUse, call: Call) => boolean> {
  const { rules } = project;
  const { name } = family[0] as Declaration;
  const own = new Set(family.map(({ node }) => node));
  const rivals = (await project.everywhere(name.text))
    .flatMap(rules.declarationsAt)
    .filter(({ node }) => !own.has(node));
  const isCommon = await rules.isCommon?.(project, name);
  const squeezed = (text: string): string => text.replaceAll("_", "").toLowerCase();
  const ownersOf = (all: Declaration[]): string[] =>
    all.flatMap((each) => rules.ownerOf(each) ?? []).map(squeezed);
  const [owners, others] = [ownersOf(family), ownersOf(rivals)];
  return ({ at, offset }, call) => {
    if (!isCommon && !rivals.some((rival) => fits(rival, call))) return false;
    // A variable is often named after its class, and an example names the type that it makes.
    const before = at.source.text.slice(Math.max(0, offset - 600), offset);
    const hints = call.list.margin ? before.match(/\p{Lu}\w*/gu) : /(\w{3,})\W+$/.exec(before)?.slice(1);
    const names = (all: string[], hint: string): boolean =>
      all.some((owner) => (call.list.margin ? owner === squeezed(hint) : owner.endsWith(squeezed(hint))));
    const hint = hints?.findLast((each) => names(owners, each) || names(others, each));
    if (hint) return !names(owners, hint);
    // Failing that, an example is about its own file.
    const isHere = ({ node }: Declaration): boolean => node.source === at.source;
    return !call.list.margin || !family.some(isHere) || rivals.some(isHere);
  };
}

/** The actions that the user has agreed to. It refuses while a use that cannot be rewritten is not skipped. */
export function decide(
  workspace: Workspace,
  name: string,
  doubts: Doubt[],
  choices: UnsureChoices,
): Action[] {
  const { unsure, include = [], skip = [] } = choices;
  const stuck = doubts.filter((doubt) => {
    const line = String(pathAndLine(workspace, doubt));
    const isSkipped = skip.includes(line) || (unsure === "skip" && !include.includes(line));
    return (
      !doubt.action && !isSkipped && (!doubt.isUnlikely || unsure !== undefined || include.includes(line))
    );
  });
  if (!stuck.length) return settle(workspace, name, doubts, choices).flatMap(({ action }) => action ?? []);
  const lines = distinct(
    stuck.map((doubt) => {
      const text = linesOf(workspace, doubt.path);
      const code = workspace.mayQuote(doubt.path)
        ? printable(text.slice(text.lineAt(doubt.offset)).trim())
        : "…";
      return say`${pathAndLine(workspace, doubt)}: ${code.slice(0, MAX_LINE_LENGTH)} (${doubt.reason})`;
    }),
  );
  const refusal = new Refusal(
    `${plural(lines.length, "line")} may rely on the old parameters of "${name}", and cannot be rewritten`,
  );
  refusal.details = [
    ...lines,
    "Change each first, in the same batch, or pass over it with --skip FILE:LINE.",
  ];
  throw refusal;
}
