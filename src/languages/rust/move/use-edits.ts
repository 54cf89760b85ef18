// Writes `use` declarations, and puts new lines among a module's own.

import type { TextEdit } from "../../../base/edits";
import { groupBy } from "../../../base/maps";
import { compareText } from "../../../base/text";
import { nextLine } from "../../../refactor/import-edits";
import { indentAt, lineStart, startsLine } from "../../../syntax/indentation";
import { placeOf } from "../imports/use-tree";
import type { Module } from "./crates";
import { owns } from "./names";
import { namesOf, type Path, type Segment, type Use } from "./paths";
import type { RustFile } from "./source-file";

/** One leaf. The last name of a glob is `*`. */
export interface Entry {
  names: string[];
  alias?: string;
}

export interface NewEntry extends Entry {
  /** Its attributes and visibility, as they stand before `use`. */
  head: string;
}

/** Stands for lines that are cut out, until `withoutCuts` has seen to the blank lines around them. */
const CUT = "\0";
const MAX_WIDTH = 90;

export const entryOf = (leaf: Path, names: string[] = namesOf(leaf)): Entry => ({
  names: leaf.isGlob ? [...names, "*"] : names,
  alias: leaf.alias,
});

export function cutting({ text }: RustFile, { start, end }: { start: number; end: number }): TextEdit {
  const isWhole = startsLine(text, start) && !text.slice(end, nextLine(text, end)).trim();
  return isWhole
    ? { start: lineStart(text, start), end: nextLine(text, end), text: CUT }
    : { start, end, text: "" };
}

export const withoutCuts = (text: string): string =>
  text
    .replace(/(^|\n\n|\{\n)\0[\0\n]*/g, `$1${CUT}`)
    .replace(/\n+\0(?=[ \t]*\}|$)/g, "\n")
    .replaceAll(CUT, "");

const inOrder = (a: string, b: string): number => compareText(placeOf(a).key, placeOf(b).key);

/** The entries as trees, one for each first name. */
function trees(entries: Entry[]): string[] {
  return [...groupBy(entries, ({ names }) => names[0] ?? "self")]
    .flatMap(([first, group]) => {
      const plain = ({ alias }: Entry): string => (alias ? `${first} as ${alias}` : first);
      if (group.every(({ names }) => names.length <= 1)) return group.map(plain);
      const inner = trees(group.map((each) => ({ ...each, names: each.names.slice(1) })));
      return `${first}::${inner.length > 1 ? `{${inner.join(", ")}}` : inner[0]}`;
    })
    .sort(inOrder);
}

/** A tree that is too long for a line gets one for each of its parts. */
function laidOut(tree: string, indent: string = ""): string {
  const open = tree.indexOf("{");
  if (open < 0 || indent.length + tree.length <= MAX_WIDTH) return tree;
  const parts = [""];
  let depth = 0;
  for (const char of tree.slice(open + 1, -1)) {
    depth += Number(char === "{") - Number(char === "}");
    if (char === "," && !depth) parts.push("");
    else parts[parts.length - 1] += char;
  }
  const inner = `${indent}    `;
  return `${tree.slice(0, open + 1)}\n${parts.map((part) => `${inner}${laidOut(part.trim(), inner)},\n`).join("")}${indent}}`;
}

const parentOf = ({ names }: Entry): string => names.slice(0, -1).join("::");

/** Whether it imports from several modules, as `use crate::{a::A, b::B}` does. */
export const isNested = ({ bare }: RustFile, { start, end }: Use): boolean =>
  /\{.*::/s.test(bare.slice(start, end));

/** Whether an entry belongs in a declaration that has these. */
export const fitsAmong = (entry: Entry, entries: Entry[], isNested: boolean): boolean =>
  entries.some((other) =>
    isNested
      ? other.names[0] === entry.names[0]
      : parentOf(other) === parentOf(entry) &&
        entry.names.length > 1 &&
        ![other, entry].some(({ names }) => names.includes("*")),
  );

function treesByModule(entries: Entry[], isNested: boolean): string[] {
  const parents = new Set(entries.map(parentOf));
  const keyOf = (entry: Entry): string =>
    parents.has(entry.names.join("::")) ? entry.names.join("::") : parentOf(entry);
  return (isNested ? trees(entries) : [...groupBy(entries, keyOf).values()].flatMap(trees)).sort(inOrder);
}

/** Edits to single names, if those are enough. They keep the layout. */
function renamings({ leaves }: Use, entries: (Entry | undefined)[]): TextEdit[] | undefined {
  if (entries.length !== leaves.length) return undefined;
  const names = new Map<Segment, string>();
  for (const [i, leaf] of leaves.entries()) {
    const entry = entries[i];
    if (entry?.names.length !== entryOf(leaf).names.length || entry.alias !== leaf.alias) return undefined;
    for (const [at, segment] of leaf.segments.entries()) {
      const name = entry.names[at] as string;
      if ((names.get(segment) ?? name) !== name) return undefined;
      names.set(segment, name);
    }
  }
  return [...names].flatMap(([{ name, start, end }, text]) => (name === text ? [] : { start, end, text }));
}

/** `entries` has one for each leaf, which is undefined if that goes, and then the new ones. */
export function rewrittenUse(file: RustFile, use: Use, entries: (Entry | undefined)[]): TextEdit[] {
  const edits = renamings(use, entries);
  if (edits) return edits;
  const { text, code } = file;
  const kept = entries.filter((entry) => entry !== undefined);
  if (!kept.length)
    return [cutting(file, { start: file.attributesStart(use.start), end: file.extentOf(use).end })];
  const margin = text.slice(lineStart(text, use.start), use.start);
  const gap = /^[\s/!#]*$/.test(margin) ? `\n${margin}` : " ";
  const isDoc = code[use.start] === " ";
  const comments = isDoc ? [] : (text.slice(use.start, use.end).match(/\/\/.*\n|\/\*[\s\S]*?\*\//g) ?? []);
  const attributes = isDoc
    ? ""
    : file
        .attributesAt(use.start)
        .map((each) => each + gap)
        .join("");
  const head = `${use.visibility && `${use.visibility} `}use `;
  const lines = treesByModule(kept, isNested(file, use)).map(
    (tree) => `${head}${isDoc ? tree : laidOut(tree, indentAt(text, use.start))};`,
  );
  const above = comments.map((each) => `${each.trim()}\n${indentAt(text, use.start)}`).join("");
  return [{ start: use.start, end: use.end, text: above + lines.join(gap + attributes) }];
}

/** Inserts groups of lines above the module's first item that `isHeader` does not pass. */
export function belowHeader(module: Module, groups: string[], isHeader: (type: string) => boolean): TextEdit {
  const { file } = module;
  const { text } = file;
  const body = module.isInline ? file.root.at(module.start - 1) : file.root;
  const first = body.children.find(
    ({ type }) => !/attribute_item$|^(shebang|extern_crate_declaration)$/.test(type) && !isHeader(type),
  );
  const start = first ? file.extentOf(first).start : module.end;
  const indent = first && startsLine(text, start) ? indentAt(text, start) : "";
  const at = start - indent.length;
  const above =
    /(^|\n\n|\{\n)$/.test(text.slice(Math.max(0, at - 2), at)) && (!at || text[at - 1] === "\n") ? "" : "\n";
  return {
    start: at,
    end: at,
    text: `${above}${groups.join("\n\n").replace(/^(?=.)/gm, indent)}\n${first ? "\n" : ""}`,
  };
}

/** Puts new declarations among `present`, each in the group of its kind. */
export function insertedUses(
  module: Module,
  present: Use[],
  entries: NewEntry[],
  isNested: boolean,
): TextEdit[] {
  const { file } = module;
  const lines = [...groupBy(entries, ({ head }) => head)]
    .flatMap(([head, group]) =>
      treesByModule(group, isNested && !head).map((tree) => ({
        ...placeOf(tree),
        line: `${head}use ${laidOut(tree)};`,
      })),
    )
    .sort((a, b) => a.section - b.section || compareText(a.key, b.key));
  const sections = [...groupBy(lines, ({ section }) => section)];
  const placed = present
    .filter(
      (use) =>
        startsLine(file.text, use.start) &&
        owns(module, use.start) &&
        !file.root.at(use.start).closest("token_tree"),
    )
    .map((use) => ({ use, ...placeOf(namesOf(use.leaves[0] as Path).join("::")) }));
  const [top] = placed;
  const block = (group: typeof lines): string => group.map(({ line }) => line).join("\n");
  if (!top)
    return [
      belowHeader(
        module,
        sections.map(([, group]) => block(group)),
        () => false,
      ),
    ];
  const indent = indentAt(file.text, top.use.start);
  const insertion = (start: number, text: string): TextEdit => ({
    start,
    end: start,
    text: text.replace(/^(?=.)/gm, indent),
  });
  const above = ({ use }: typeof top): number => lineStart(file.text, file.attributesStart(use.start));
  const below = ({ use }: typeof top): number => nextLine(file.text, use.end);
  return sections.flatMap(([section, group]) => {
    const alike = placed.filter((each) => each.section === section);
    const [first] = alike;
    const lower = placed.findLast((each) => each.section < section);
    if (!first)
      return lower
        ? insertion(below(lower), `\n${block(group)}\n`)
        : insertion(above(top), `${block(group)}\n\n`);
    return group.map(({ key, line }) => {
      const previous = alike.findLast((each) => each.key <= key);
      return insertion(previous ? below(previous) : above(first), `${line}\n`);
    });
  });
}
