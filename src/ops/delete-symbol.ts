import { Refusal } from "../base/errors";
import { say } from "../base/message";
import { type Fitting, literally } from "../refactor/fit";
import { removal } from "../refactor/removal";
import {
  endsList,
  itemsOf,
  refuseIfInDoubt,
  refuseIfShared,
  type Site,
  wholeStatement,
} from "../refactor/site";
import { FILE, type Op, SYMBOL } from "./op";
import { changeAt } from "./symbols/change-at";
import { emptiedPart, type PartSite } from "./symbols/parts";

function deletion(site: Site): Fitting[] {
  const { node, file, editing, stretch } = site;
  if (editing.numbersLaterParts?.(node))
    throw new Refusal(
      say`the constants after ${site.description} take their values from their place; rename it to _, or use edit`,
    );
  const { filler } = editing;
  const emptiesBlock =
    filler &&
    node.parent?.type === filler.block &&
    itemsOf(node.parent, file).every(
      ({ startIndex }) => startIndex >= stretch.start && startIndex < stretch.end,
    );
  if (endsList(site)) {
    const comma = site.layout.codeBefore(stretch.code.start) - 1;
    return site.layout.text[comma] === ","
      ? [literally(comma, comma + 1, ";"), ...removal(site)]
      : [literally(stretch.start, stretch.end, ";")];
  }
  return emptiesBlock
    ? [literally(stretch.start, stretch.end, filler.statements[0] as string)]
    : removal(site);
}

const partDeletion = (site: PartSite): Fitting[] => emptiedPart(site) ?? removal(site);

export const deleteSymbol: Op<{ file: string; symbol: string }> = {
  name: "delete-symbol",
  summary: "Delete a declaration, with its doc and decorators",
  example: "src/ledger.ts Ledger.post",
  parameters: [FILE, SYMBOL],
  plan: ({ file, symbol }, { workspace }) =>
    changeAt(workspace, file, symbol, partDeletion, (site) => {
      refuseIfShared(site);
      refuseIfInDoubt(site);
      return deletion(site.group?.size === 1 ? wholeStatement(site) : site);
    }),
};
