// Which files a change can break.
import { posix } from "node:path";
import { append } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { modulePath } from "../file-names";
import { type Statement, statementsOf, wordsOf } from "./statements";

/** It also matches in strings, which at worst has a file checked needlessly. */
const IMPORT = /(?:\bfrom\b[ \t]*([.\p{ID_Continue}]+)[ \t]*)?\bimport\b[ \t]*(\([^()]*\)|[^\n;]*)/gu;

/** The modules that a file may import: `a/b` for an absolute import, and `/folder/a/b` for a relative one. */
export function importsOf(path: string, text: string): string[] {
  const code = text.replace(/#.*/g, "").replace(/\\\r?\n/g, " ");
  return [...code.matchAll(IMPORT)].flatMap(([, from, list = ""]) => {
    const names = list.split(",").flatMap((item) => /[.\p{ID_Continue}]+/u.exec(item) ?? []);
    if (!from)
      return names.flatMap((name) => name.split(".").map((_, i, parts) => parts.slice(0, i + 1).join("/")));
    const dotted = from.replace(/^\.+/, "");
    const dots = from.length - dotted.length;
    const module = posix.join(dots ? `/${path}${"/..".repeat(dots)}` : "", dotted.replaceAll(".", "/"));
    return [module, ...names.map((name) => posix.join(module, name))];
  });
}

/** What `importsOf` may call a file. Any folder above it may be on the import path. */
function namesOf(path: string): string[] {
  const parts = modulePath(path).split("/");
  return [posix.join("/", ...parts), ...parts.map((_, i) => parts.slice(i).join("/"))];
}

/** `paths`, and those of `sources` that they import at any distance. */
export function withImported(workspace: Workspace, sources: string[], paths: string[]): string[] {
  const files = new Map<string, string[]>();
  for (const path of sources) for (const name of namesOf(path)) append(files, name, path);
  const reached = new Set(paths);
  for (const path of reached)
    for (const module of importsOf(path, workspace.read(path) ?? ""))
      for (const file of files.get(module) ?? []) reached.add(file);
  return [...reached];
}

/** `changed`, and those of `sources` that import one of them at any distance. */
function withImporters(workspace: Workspace, sources: string[], changed: string[]): Set<string> {
  const importers = new Map<string, string[]>();
  for (const path of changed.length ? sources : [])
    for (const module of importsOf(path, workspace.read(path) ?? "")) append(importers, module, path);
  const reached = new Set(changed);
  for (const path of reached) {
    for (const module of namesOf(path)) {
      for (const importer of importers.get(module) ?? []) reached.add(importer);
      importers.delete(module);
    }
  }
  return reached;
}

/** Python looks these up by itself. */
const isImplicit = (name: string): boolean => /^__.*__$/.test(name);

/** The top-level names that a change may give another type. Undefined if it may do more than that. */
async function changedNames(workspace: Workspace, path: string): Promise<string[] | undefined> {
  const [oldText, newText] = [workspace.original.read(path), workspace.read(path)];
  if (oldText === newText) return [];
  if (oldText === undefined || newText === undefined) return undefined;
  const [before, after] = [await statementsOf(oldText), await statementsOf(newText)];
  if (!before || !after) return undefined;
  const missingFrom = (all: Statement[], others: Statement[]): Statement[] => {
    const texts = new Set(others.map(({ visible }) => visible));
    return all.filter(({ visible }) => !texts.has(visible));
  };
  const differing = new Set([...missingFrom(before, after), ...missingFrom(after, before)]);
  if ([...differing].some(({ isDefinition, binds }) => !isDefinition || !binds)) return undefined;
  const rest = (all: Statement[]): string =>
    JSON.stringify(all.map((each) => (differing.has(each) ? each.course : each.visible)).filter(Boolean));
  const names = [...differing].flatMap(({ binds = [] }) => binds);
  return rest(before) === rest(after) && !names.some(isImplicit) ? names : undefined;
}

interface Index {
  byWord: Map<string, { path: string; statement: Statement }[]>;
  byValue: Index["byWord"];
  aliases: Map<string, string[]>;
  starImporters: string[];
  unparsed: string[];
}

async function indexOf(workspace: Workspace, files: Set<string>): Promise<Index> {
  const index: Index = {
    byWord: new Map(),
    byValue: new Map(),
    aliases: new Map(),
    starImporters: [],
    unparsed: [],
  };
  for (const path of files) {
    const text = workspace.read(path) ?? "";
    if (/\bimport[\s\\]*\*/.test(text)) index.starImporters.push(path);
    const statements = await statementsOf(text);
    if (!statements) index.unparsed.push(path);
    for (const statement of statements ?? []) {
      for (const word of statement.words) append(index.byWord, word, { path, statement });
      for (const word of statement.values) append(index.byValue, word, { path, statement });
      for (const [name, alias] of statement.aliases) append(index.aliases, name, alias);
    }
  }
  return index;
}

/**
 * Follows changed names through `files`: a statement that spells one changes the names that it binds. A module that
 * is used as a value may have to fit a protocol, so that counts as spelling all of its names.
 */
async function spread(
  workspace: Workspace,
  files: Set<string>,
  changed: string[],
  seeds: string[],
): Promise<{ users: Set<string>; whollyChanged: Set<string> }> {
  const { byWord, byValue, aliases, starImporters, unparsed } = await indexOf(workspace, files);
  const [users, whollyChanged] = [new Set<string>(), new Set(unparsed)];
  const queue = new Set<string>();
  const holders = new Set<string>();
  const add = (kind: "name" | "module", word: string): void => {
    if (queue.has(`${kind} ${word}`)) return;
    queue.add(`${kind} ${word}`);
    for (const alias of aliases.get(word) ?? []) add(kind, alias);
  };
  const addHolder = (path: string): void => {
    if (holders.has(path)) return;
    holders.add(path);
    for (const word of wordsOf(modulePath(path))) add("module", word);
  };
  for (const name of seeds) add("name", name);
  for (const path of [...changed, ...starImporters]) addHolder(path);
  for (const entry of queue) {
    const [kind, word = ""] = entry.split(" ");
    for (const { path, statement } of (kind === "name" ? byWord : byValue).get(word) ?? []) {
      const { binds, called } = statement;
      users.add(path);
      addHolder(path);
      if (!binds || called.has(word) || binds.some((name) => isImplicit(name) && name !== "__all__"))
        whollyChanged.add(path);
      else for (const name of binds) if (name !== "__all__") add("name", name);
    }
  }
  return { users, whollyChanged };
}

/** Those of `sources` that can see the pending changes to the files `changed`, and these themselves. */
export async function filesThatSee(
  workspace: Workspace,
  sources: string[],
  changed: string[],
): Promise<string[]> {
  const [whole, partly, seeds]: [string[], string[], string[]] = [[], [], []];
  for (const path of changed) {
    const names = await changedNames(workspace, path);
    if (!names) whole.push(path);
    else if (names.length) partly.push(path);
    for (const name of names ?? []) seeds.push(name);
  }
  const importers = withImporters(workspace, sources, partly);
  // Names that were spelt nowhere, and that only their own definitions spell now, change nothing else.
  const names = new Set(seeds);
  const count = (text = ""): number => wordsOf(text).filter((word) => names.has(word)).length;
  const isUnused =
    partly.every((path) => !count(workspace.original.read(path))) &&
    [...importers].reduce((sum, path) => sum + count(workspace.read(path)), 0) === names.size;
  if (isUnused || importers.size === 1) return [...changed, ...withImporters(workspace, sources, whole)];
  const { users, whollyChanged } = await spread(workspace, importers, partly, seeds);
  return [...changed, ...users, ...withImporters(workspace, sources, [...whole, ...whollyChanged])];
}
