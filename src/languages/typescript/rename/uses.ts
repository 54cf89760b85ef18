// Finds a symbol's uses across all programs: spellings belong together where they share a declaration.

import * as ts from "typescript/ast";
import type { NodeHandle } from "typescript/async";
import { append } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { DECLARATIONS, JAVASCRIPT, stemOf } from "../file-names";
import {
  ancestorOf,
  isCommonJsExport,
  isMemberDeclaration,
  isNameOfParent,
  isParameterProperty,
  spellingsOf,
} from "../nodes";
import { openFile, type Programs } from "../project/programs";
import { declarationsOf, keyOf, meaningsOf, type Side } from "./meanings";

export interface Occurrence extends Place {
  node: ts.Node;
  side: Side;
  declarations: NodeHandle[];
  /** Uses that share one of these have one name. */
  links: string[];
  isForeign: boolean;
}

export interface Found {
  uses: Occurrence[];
  /** The other spellings. Those without links are unknown to the compiler. */
  others: Occurrence[];
  /** A use that is declared in a dependency, a library or a file that no rename changes. */
  foreign: Occurrence | undefined;
}

export interface Search {
  name: string;
  /** The files in which the search starts. */
  paths: string[];
  isStart(use: Occurrence): boolean;
  /** Whether a CommonJS export goes with the variable of the same name. */
  followsExports: boolean;
}

/** To the compiler, a.js and the a.d.ts that describes it have nothing in common. */
export function counterpartLinks(path: string, node: ts.Node): string[] {
  if (!(JAVASCRIPT.test(path) || DECLARATIONS.test(path)) || !isNameOfParent(node)) return [];
  const { parent } = node;
  const owner = ts.isVariableDeclaration(parent) ? parent.parent.parent.parent : parent.parent;
  const isTopLevel = ts.isSourceFile(owner) && !ts.isImportEqualsDeclaration(parent);
  if (isTopLevel || ts.isExportSpecifier(parent) || isCommonJsExport(parent))
    return [`counterpart ${stemOf(path)}`];
  return ts.isClassDeclaration(owner) ? [`counterpart ${stemOf(path)} ${owner.name?.text}`] : [];
}

function hasTwin({ workspace }: Programs, path: string): boolean {
  const stem = stemOf(path);
  return ["", "m", "c"].some(
    (kind) => workspace.exists(`${stem}.${kind}js`) && workspace.exists(`${stem}.d.${kind}ts`),
  );
}

async function usesIn(
  programs: Programs,
  path: string,
  { name, followsExports }: Search,
): Promise<Occurrence[]> {
  const opened = await openFile(programs, path);
  if (!opened) return [];
  const { project, file } = opened;
  const isCounterpart = followsExports && hasTwin(programs, path);
  const uses = spellingsOf(file, name).map(async ({ node, offset }) =>
    (await meaningsOf(project.checker, node, name)).map(
      ({ side, symbols, follows, isForeign = false }): Occurrence => {
        const declarations = declarationsOf(followsExports ? [...symbols, follows] : symbols);
        const links = declarations.map(keyOf);
        if (isCounterpart) links.push(...counterpartLinks(path, node));
        return { path, offset, node, side, declarations, links, isForeign };
      },
    ),
  );
  return (await Promise.all(uses)).flat();
}

export function connected(all: Occurrence[], start: Occurrence[]): Occurrence[] {
  const byLink = new Map<string, Occurrence[]>();
  for (const use of all) for (const link of use.links) append(byLink, link, use);
  const reached = new Set(start);
  for (const use of reached)
    for (const link of use.links) {
      for (const other of byLink.get(link) ?? []) reached.add(other);
      byLink.delete(link);
    }
  return all.filter((use) => reached.has(use));
}

/** Whether it declares a name that only its own function can see. */
function declaresLocal({ node, side }: Occurrence): boolean {
  const { parent } = node;
  if (side === "key" || !isNameOfParent(node) || isParameterProperty(parent)) return false;
  const isVariable = ts.isVariableDeclaration(parent) || ts.isBindingElement(parent);
  return ts.isParameterDeclaration(parent) || (isVariable && Boolean(ancestorOf(node, ts.isBlock)));
}

/** The same spellings, with the symbols at `seeds` among the uses. */
export function withSeeds({ uses, others }: Pick<Found, "uses" | "others">, seeds: Occurrence[]): Found {
  const all = [...uses, ...others];
  const taken = new Set(connected(all, [...uses, ...seeds]));
  const ours = new Set(all.map(({ node }) => node.getSourceFile().path));
  return {
    uses: [...taken],
    others: all.filter((use) => !taken.has(use)),
    foreign: [...taken].find((use) => use.isForeign || use.declarations.some(({ path }) => !ours.has(path))),
  };
}

export function memberDeclarations(uses: Occurrence[]): Occurrence[] {
  return uses.filter(
    ({ node, side }) => side !== "value" && isNameOfParent(node) && isMemberDeclaration(node.parent),
  );
}

export async function findUses(programs: Programs, search: Search): Promise<Found> {
  const { workspace, packages } = programs;
  const scan = async (paths: string[]): Promise<Occurrence[]> =>
    (await Promise.all(paths.map((path) => usesIn(programs, path, search)))).flat();
  let all = await scan(search.paths);
  const start = all.filter(search.isStart);
  const isLocal = (use: Occurrence): boolean =>
    declaresLocal(use) && use.declarations.length === 1 && !use.isForeign;
  const nearby = connected(all, start);
  if (new Set(nearby.flatMap(({ links }) => links)).size > 1 || !nearby.some(isLocal)) {
    const others = await workspace.filesContaining(search.name);
    const scanned = new Set(search.paths);
    all = [...all, ...(await scan(others.filter((path) => !scanned.has(path) && !packages.isOutput(path))))];
  }
  return withSeeds({ uses: [], others: all }, start);
}
