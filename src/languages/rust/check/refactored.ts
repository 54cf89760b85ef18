// Whether a refactoring can break a package that cannot be compiled here, such as a fuzzer that is not downloaded.
// A refactoring keeps what code does, so it reaches other packages only through the public names that it alters.

import { groupBy } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { lex } from "../lexical";
import { withTree } from "../tree";
import { type Declaration, declarationsIn } from "./altered";
import { unrenamed } from "./renamed";

const WORD = /\p{XID_Continue}+/gu;
const DECLARED = /(?<=\b(?:fn|struct|enum|union|trait|type|const|static|mod|pub)\s+)\p{XID_Continue}+/gu;
/** serde's `with = "module"` calls these without naming them. */
const IMPLIED = ["serialize", "deserialize"];

const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** Those of `old` that have no partner with the same key in `current`. */
function lostFrom<T>(old: T[], current: T[], keyOf: (item: T) => string): T[] {
  const partners = groupBy(current, keyOf);
  return old.filter((item) => partners.get(keyOf(item))?.pop() === undefined);
}

/** The macros that stand where items do, whose declarations the syntax does not show. */
const itemMacros = (code: string): Promise<string[]> =>
  withTree(code, (root) =>
    root
      .descendantsOfType(["macro_definition", "macro_invocation"])
      .filter(({ parent }) => parent?.type === "declaration_list" || !parent?.parent?.parent)
      .map(({ text }) => text),
  );

async function sideOf(
  workspace: Workspace,
  paths: string[],
): Promise<{ declared: (Declaration & { path: string })[]; macros: string[] }> {
  const [declared, macros]: [(Declaration & { path: string })[], string[]] = [[], []];
  for (const path of paths) {
    const { code } = lex(workspace.read(path) ?? "");
    for (const each of await declarationsIn({ code }))
      if (each.reach === "all" && !each.within) declared.push({ ...each, path });
    macros.push(...(await itemMacros(code)));
  }
  return { declared, macros };
}

/** The public names that are gone, declared otherwise, or in another file. Undefined if a type lost a trait. */
async function alteredPublicNames(workspace: Workspace, changed: string[]): Promise<string[] | undefined> {
  const [old, current] = [await sideOf(workspace.original, changed), await sideOf(workspace, changed)];
  const undone = (text: string): string => text.replace(WORD, (word) => unrenamed(workspace, word));
  // A signature has no spaces, so a renamed word may have joined its neighbour.
  const undoneWithin = (text: string): string =>
    workspace.renames.reduceRight((spelt, { from, to }) => spelt.replaceAll(to, from), text);
  const isImpl = ({ signature }: Declaration): boolean => signature.startsWith("impl ");
  const redeclared = lostFrom(old.declared, current.declared, ({ owner, name, signature }) =>
    signature.startsWith("use ") ? undone(name) : `${undone(`${owner} ${name}`)} ${undoneWithin(signature)}`,
  );
  const isGone = (type: string): boolean => redeclared.some((each) => each.name === type && !isImpl(each));
  if (redeclared.some((each) => isImpl(each) && !isGone(each.name))) return undefined;
  // A member is reached through its type, and the items of a file that moved through its module's name.
  const displaced = lostFrom(
    old.declared.filter((each) => !isImpl(each) && workspace.exists(each.path)),
    current.declared.filter((each) => !isImpl(each)),
    ({ path, owner, name }) => `${owner ? undone(owner) : path} ${name}`,
  );
  const macros = lostFrom(old.macros, current.macros, String);
  return [
    ...[...redeclared, ...displaced].map(({ name }) => name),
    ...macros.flatMap((text) => text.match(DECLARED) ?? []),
    ...lostFrom(macros.flatMap(wordsOf), current.macros.flatMap(wordsOf), String),
    ...workspace.renames.map(({ to }) => to),
  ];
}

/** `users` are the sources that were not compiled, and `others` those whose macros they may call. */
export async function isHiddenFrom(
  workspace: Workspace,
  changed: string[],
  users: string[],
  others: string[],
): Promise<boolean> {
  if (changed.some((path) => workspace.writtenRanges(path).length)) return false;
  const altered = await alteredPublicNames(workspace, changed);
  const spelt = new Set(users.flatMap((path) => wordsOf(workspace.read(path) ?? "")));
  if (spelt.has("serde")) for (const name of IMPLIED) spelt.add(name);
  const macros: string[] = [];
  for (const text of others.map((path) => workspace.original.read(path) ?? ""))
    if (text.includes("macro_export")) macros.push(...(await itemMacros(lex(text).code)));
  const definitions = groupBy(macros, (text) => /^macro_rules!\s*(\w+)/.exec(text)?.[1]);
  // A word that is added here is visited too, so a macro's macros are followed.
  for (const word of spelt)
    for (const each of (definitions.get(word) ?? []).flatMap(wordsOf)) spelt.add(each);
  return altered?.every((name) => !spelt.has(name)) === true;
}
