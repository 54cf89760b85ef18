// The uses that gopls does not resolve: reflection, templates, directives, assembly, and code without types.

import { posix } from "node:path";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { isUnlikely } from "../../../refactor/likelihood";
import type { Finding } from "../../../refactor/renaming";
import { templateUses } from "../../../refactor/template-uses";
import { isVendored } from "../project/layout";
import { isExported, withTree } from "../tree";
import type { Occurrence } from "./occurrences";
import type { Found } from "./references";

/** What stands before a member's name in a call that looks it up. */
const REFLECTION =
  /\b((Field|Method)ByName\(|IgnoreFields\([^()]*|\.On\(|\.Assert(Not)?Called\(\w+, |AssertNumberOfCalls\(\w+, )"([\w.]*\.)?$/;
const LINKNAME = /\/\/go:linkname (\w+ \S*\/?\b(\w+)\.)?$/;

const ownerOf = ({ qualified = "" }: Occurrence): string => qualified.replace(/\.?[^.]*$/, "");
const isMember = ({ declares }: Occurrence): boolean => declares === "field" || declares === "method";

export async function unseenUses({ layout, uses, meanings }: Found, name: string): Promise<Finding[]> {
  const { workspace } = layout;
  const declarations = uses.filter(({ declares }) => declares);
  if (!declarations.length) return [];
  const members = declarations.filter(isMember);
  const taken = new Set(uses.map(keyOf));
  const others = [...meanings.values()].filter(({ occurrence }) => !taken.has(keyOf(occurrence)));
  const rivals = others.map(({ occurrence }) => occurrence).filter(isMember);
  const namesakes = {
    owners: members.map(ownerOf),
    rivals: rivals.map(ownerOf),
    isInLibrary: others.some(({ definitions }) => definitions.some((key) => key.startsWith("file:"))),
  };
  const folders = new Set(declarations.map(({ path }) => posix.dirname(path)));
  const users = new Set([...folders, ...layout.dependents(folders).map(({ folder }) => folder)]);
  const packages = new Set(declarations.map(({ path }) => layout.file(path)?.packageName));
  const before = ({ path, offset }: Place): string =>
    linesOf(workspace, path).text.slice(Math.max(0, offset - 200), offset);
  const doubt = ({ path, offset }: Place, reason: string, fits?: boolean): Finding => {
    const evidence = {
      receiver: before({ path, offset }).replace(/\.\w+\("$/, ""),
      text: linesOf(workspace, path).text,
      fits,
    };
    return { path, offset, reason, isUnlikely: isUnlikely(namesakes, evidence) };
  };
  const isUnique = !rivals.length && !namesakes.isInLibrary;

  const found: Finding[] = [];
  const paths = (await workspace.filesContaining(name)).filter(
    (path) => /\.(go|s)$/.test(path) && !isVendored(path),
  );
  for (const path of paths) {
    const { text } = linesOf(workspace, path);
    const isHome = folders.has(posix.dirname(path));
    if (path.endsWith(".s")) {
      const symbols =
        isHome && !members.length ? text.matchAll(new RegExp(`(?<![\\w∕])·${name}\\b`, "g")) : [];
      for (const { index } of symbols) found.push({ path, offset: index + 1 });
      continue;
    }
    for (const place of wordOffsets(text, name).map((offset) => ({ path, offset }))) {
      const start = before(place);
      const link = members.length ? undefined : LINKNAME.exec(start);
      const meaning = meanings.get(keyOf(place));
      const isReached = users.has(posix.dirname(path));
      if (link && (link[2] ? packages.has(link[2]) : isHome)) found.push(place);
      else if (!members.length || !isReached || taken.has(keyOf(place))) continue;
      else if (REFLECTION.test(start) && /^[".]/.test(text[place.offset + name.length] ?? ""))
        found.push(isUnique ? place : doubt(place, "a member's name, looked up by reflection"));
      else if (meaning && !meaning.definitions.length && start.endsWith(".") && isExported(name))
        found.push(doubt(place, "a member of a value whose type is not known"));
    }
  }
  if (members.length && isExported(name))
    for (const place of await templateUses(workspace, name, /\.go$/)) {
      // A composite literal may hold two braces too.
      if (meanings.has(keyOf(place)) || !(await isInTemplate(workspace, place))) continue;
      const isKey = paths.some((path) => linesOf(workspace, path).text.includes(`"${name}"`));
      const isNear = !place.path.endsWith(".go") || users.has(posix.dirname(place.path));
      if (isNear) found.push(isUnique && !isKey ? place : doubt(place, "a member in a template"));
    }
  return found;
}

async function isInTemplate(workspace: Workspace, { path, offset }: Place): Promise<boolean> {
  if (!path.endsWith(".go")) return true;
  return withTree(linesOf(workspace, path).text, (root) =>
    /string_literal/.test(root.descendantForIndex(offset, offset + 1)?.type ?? ""),
  );
}
