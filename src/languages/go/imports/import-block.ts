// Rewrites a file's import declarations, keeping their comments and their groups.
import { applyEdits, type TextEdit } from "../../../base/edits";
import { holds } from "../../../base/lines";
import { compareText } from "../../../base/text";
import { rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withTree } from "../tree";

export interface Import {
  name?: string;
  path: string;
}

interface Entry extends Partial<Import> {
  /** With the comments above it and after it. An entry that is only a comment has no path. */
  text: string;
}

const isStandard = (path: string = ""): boolean => !/^[^/]*\./.test(path);
const entryOf = ({ name, path }: Import): Entry => ({
  name,
  path,
  text: `${name ? `${name} ` : ""}"${path}"`,
});

export function specOf(node: Node): Import {
  return {
    name: node.childForFieldName("name")?.text,
    path: node.childForFieldName("path")?.text.slice(1, -1) ?? "",
  };
}

/** Runs of entries, as blank lines part them. */
function groupsOf(
  nodes: Node[],
  text: string,
  isUnused: (spec: Node) => boolean,
  mustLoad?: (path: string) => boolean,
): Entry[][] {
  const groups: Entry[][] = [[]];
  const dropped = new Set<Entry>();
  const blanked = new Map<Entry, string>();
  let [start, lastRow] = [0, -1];
  for (const node of nodes) {
    if (lastRow >= 0 && node.startPosition.row > lastRow + 1) groups.push([]);
    const group = groups.at(-1) as Entry[];
    let entry = group.at(-1);
    if (
      !entry ||
      (entry.path !== undefined && (node.type !== "comment" || node.startPosition.row > lastRow))
    ) {
      entry = { text: "" };
      group.push(entry);
      start = node.startIndex;
    }
    lastRow = node.endPosition.row;
    entry.text = text.slice(start, node.endIndex).trimEnd();
    if (node.type === "comment") continue;
    Object.assign(entry, specOf(node));
    if (!isUnused(node)) continue;
    const { path } = specOf(node);
    if (!mustLoad?.(path)) dropped.add(entry);
    else blanked.set(entry, node.text);
  }
  for (const [entry, spec] of blanked)
    Object.assign(entry, { name: "_", text: entry.text.replace(spec, () => `_ "${entry.path}"`) });
  return groups.map((group) => group.filter((entry) => !dropped.has(entry))).filter((group) => group.length);
}

/** By path. Imports for side effects keep their order among themselves. */
function sorted(group: Entry[]): Entry[] {
  const blanks = group.filter((entry) => entry.name === "_");
  const key = ({ path }: Entry): string => path ?? "\uffff";
  return group
    .toSorted((a, b) => compareText(key(a), key(b)))
    .map((entry) => (entry.name === "_" ? (blanks.shift() as Entry) : entry));
}

function add(groups: Entry[][], added: Import, isOwn: (path: string) => boolean): void {
  const kindOf = (path: string): number => (isOwn(path) ? 2 : isStandard(path) ? 0 : 1);
  const holding = (test: (kind: number) => boolean): Entry[] | undefined =>
    groups.find((group) => group.some(({ path }) => path !== undefined && test(kindOf(path))));
  const kind = kindOf(added.path);
  const group = holding((other) => other === kind) ?? (kind ? holding((other) => other > 0) : undefined);
  if (group) group.push(entryOf(added));
  else groups.splice(kind ? groups.length : 0, 0, [entryOf(added)]);
}

function rendered(groups: Entry[][], isBlock: boolean): string {
  const entries = groups.flat();
  if (!isBlock && entries.length === 1) return `import ${entries[0]?.text}`;
  const lines = (group: Entry[]): string =>
    sorted(group)
      .map((entry) => `\t${entry.text}\n`)
      .join("");
  return entries.length ? `import (\n${groups.map(lines).join("\n")})` : "";
}

/**
 * `unused` holds an offset within each import to remove, and `isOwn` tells the project's own packages.
 * An unused import that `mustLoad` picks stays, under the name `_`.
 */
export function rewriteImports(
  text: string,
  change: {
    unused: number[];
    added: Import[];
    isOwn(path: string): boolean;
    mustLoad?(path: string): boolean;
  },
): Promise<string> {
  const isUnused = (spec: Node): boolean => change.unused.some((at) => holds(rangeOf(spec), at));
  const lineEnd = (node: Node): number =>
    node.endIndex +
    (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(node.endIndex, node.endIndex + 1000))?.[0].length ?? 0);
  return withTree(text, ({ namedChildren: top }) => {
    let added = change.added;
    const withAdded = (groups: Entry[][]): Entry[][] => {
      for (const each of added) add(groups, each, change.isOwn);
      added = [];
      return groups;
    };
    const edits: TextEdit[] = [];
    for (const declaration of top.filter((node) => node.type === "import_declaration")) {
      // The comment above `import "C"` is code, and must stay with it alone.
      if (declaration.descendantsOfType("import_spec").some((spec) => specOf(spec).path === "C")) continue;
      const list = declaration.namedChildren.find((node) => node.type === "import_spec_list");
      const groups = groupsOf((list ?? declaration).namedChildren, text, isUnused, change.mustLoad);
      const end = list ? declaration.endIndex : lineEnd(declaration);
      const [only] = groups.flat();
      if (only && !list) only.text += text.slice(declaration.endIndex, end);
      const replacement = rendered(withAdded(groups), Boolean(list));
      const isAfterGap = /\n\r?\n$/.test(text.slice(0, declaration.startIndex));
      const gap = replacement
        ? ""
        : (isAfterGap ? /^;?(\r?\n){0,2}/ : /^;?(\r?\n)?/).exec(text.slice(end))?.[0];
      edits.push({ start: declaration.startIndex, end: end + (gap?.length ?? 0), text: replacement });
    }
    const clause = top.find((node) => node.type === "package_clause");
    if (added.length && clause)
      edits.push({
        start: lineEnd(clause),
        end: lineEnd(clause),
        text: `\n\n${rendered(withAdded([]), false)}`,
      });
    // Imports that ended the file leave no blank line behind.
    const result = applyEdits(text, edits);
    return /\n\r?\n$/.test(text.slice(-3)) ? result : result.replace(/(?<=\n)\r?\n$/, "");
  });
}
