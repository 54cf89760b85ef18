// What the ops share that annotate a declaration and leave its code as it is.
import type { ChangeSet } from "../base/change-set";
import type { TextEdit } from "../base/edits";
import { Failure } from "../base/errors";
import type { Workspace } from "../base/workspace";
import type { Node } from "../syntax/outline-rules";
import { languageOf } from "../languages/registry";
import { indentAt, startsLine } from "../syntax/indentation";
import { literally } from "./fit";
import { changeAt, refuseIfInDoubt, type Site } from "./site";

export const SCRIPTS = ["typescript", "tsx", "javascript", "jsx"];

/** The name of the file's language, which must be one of `names`. */
export function languageAmong(workspace: Workspace, path: string, names: string[]): string {
  const text = workspace.text(path);
  const name = languageOf(path, () => text)?.name ?? "";
  if (!names.includes(name)) throw new Failure(`${path}: this op works on ${names.join(", ")}; use edit`);
  return name;
}

export interface Annotatable {
  languages: string[];
  types: string[];
  /** The types in words, such as `a struct`. */
  wanted: string;
}

/** Of an overload set, `change` gets the node of the implementation. Its edits are in order. */
export async function annotate(
  workspace: Workspace,
  { file, symbol: selector }: { file: string; symbol: string },
  { languages, types, wanted }: Annotatable,
  change: (node: Node, site: Site) => TextEdit[],
): Promise<ChangeSet> {
  languageAmong(workspace, file, languages);
  const unfit = ({ description }: { description: string }): never => {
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
    return change(node ?? unfit(site), site).map((edit) => literally(edit.start, edit.end, edit.text));
  });
}

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** On a line of its own, unless the code at `at` has none. */
export function above(text: string, at: number, annotation: string): TextEdit {
  return insertion(at, annotation + (startsLine(text, at) ? `\n${indentAt(text, at)}` : " "));
}

/** The siblings of this type directly before `node`, in order. Comments may stand between them. */
export function leading(node: Node, type: string): Node[] {
  const found: Node[] = [];
  for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
    if (at.type === type) found.unshift(at);
    else if (!at.type.endsWith("comment")) break;
  }
  return found;
}
