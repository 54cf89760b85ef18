import type { ChangeSet } from "../../base/change-set";
import { Failure } from "../../base/errors";
import type { Wording } from "../../base/message";
import type { Workspace } from "../../base/workspace";
import type { Annotation } from "../../refactor/annotations";
import { literally } from "../../refactor/fit";
import { refuseIfInDoubt } from "../../refactor/site";
import type { Node } from "../../syntax/outline-rules";
import { changeAt } from "./change-at";

/** Of an overload set, the implementation is annotated. */
export async function annotate<Given>(
  workspace: Workspace,
  { file, symbol: selector }: { file: string; symbol: string },
  { types, wanted, edits }: Annotation<Given>,
  given: Given,
): Promise<ChangeSet> {
  const unfit = ({ description }: { description: Wording }): never => {
    throw new Failure(`${description} is not ${wanted}; select one, or use edit`);
  };
  return changeAt(workspace, file, selector, unfit, (site) => {
    refuseIfInDoubt(site);
    const { start, end, name } = site.symbol;
    const nameOf = (node: Node): string =>
      (node.childForFieldName("name") ?? node.childForFieldName("property"))?.text ?? "default";
    const inside = (site.node.parent ?? site.node)
      .descendantsOfType(types)
      .filter((node) => node.isNamed && node.startIndex >= start && node.endIndex <= end)
      .filter((node) => nameOf(node) === name || name === "default");
    const node = inside.reduce<Node | undefined>(
      (last, next) => (last && next.startIndex < last.endIndex ? last : next),
      undefined,
    );
    return edits(node ?? unfit(site), site, given).map((edit) => literally(edit.start, edit.end, edit.text));
  });
}
