// What a pending change does to the text of Python files.
import { editsBetween, filledRanges, splitLines } from "../../../base/edits";
import type { Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { enclosing } from "../../../syntax/nodes";
import { withParser } from "../../../syntax/parser";
import { isSource } from "../file-names";

const changedByWorkspace = new WeakMap<Workspace, Map<string, Range[]>>();
const namesByWorkspace = new WeakMap<Workspace, Promise<Set<string>>>();

export const overlaps = (ranges: readonly Range[], { start, end }: Range): boolean =>
  ranges.some((range) => range.start < end && start < range.end);

/** The lines of the new text that the old one lacks. */
export function changedLines(workspace: Workspace, path: string): Range[] {
  const files = remembered(changedByWorkspace, workspace, () => new Map());
  return remembered(files, path, () => {
    const [before = "", after = ""] = [workspace.original.read(path), workspace.read(path)];
    return before === after
      ? []
      : filledRanges(editsBetween(before, after)).filter(({ start, end }) => start < end);
  });
}

/** The changed lines, without those that a tool only moved, or in which it only renamed something. */
export function newLines(workspace: Workspace, path: string): Range[] {
  const texts = workspace.changed.filter(isSource).map((each) => workspace.original.read(each) ?? "");
  const renamed = (word: string): string =>
    workspace.renames.reduce((name, { from, to }) => (name === from ? to : name), word);
  const shapeOf = (line: string): string =>
    workspace.renames.length ? line.trim().replace(/\p{IDC}+/gu, renamed) : line.trim();
  const known = new Set(texts.flatMap(splitLines).map(shapeOf));
  const text = workspace.read(path) ?? "";
  return changedLines(workspace, path).flatMap(({ start, end }) => {
    let offset = start;
    return splitLines(text.slice(start, end)).flatMap((line) => {
      const range = { start: offset, end: offset + line.length };
      offset = range.end;
      return known.has(shapeOf(line)) && !overlaps(workspace.writtenRanges(path), range) ? [] : range;
    });
  });
}

/** The functions, classes and variables whose old declarations have changed or are gone. */
export function touchedNames(workspace: Workspace): Promise<Set<string>> {
  return remembered(namesByWorkspace, workspace, async () => {
    const names: string[][] = [];
    for (const path of workspace.changed.filter(isSource)) {
      const before = workspace.original.read(path) ?? "";
      const edits = editsBetween(before, workspace.read(path) ?? "");
      const found = await withParser("python", (parse) =>
        parse(before)
          .descendantsOfType(["function_definition", "class_definition", "assignment"])
          .flatMap((node) => {
            const end = node.childForFieldName("body")?.previousSibling?.endIndex ?? node.endIndex;
            if (!overlaps(edits, { start: node.startIndex, end })) return [];
            if (node.type === "assignment" && enclosing(node, ["function_definition"])) return [];
            const name = node.firstNamedChild?.text;
            return (
              (name === "__init__" ? enclosing(node, ["class_definition"])?.firstNamedChild?.text : name) ??
              []
            );
          }),
      );
      names.push(found);
    }
    return new Set(names.flat());
  });
}
