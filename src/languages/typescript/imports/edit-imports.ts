// Adds and removes imports and top-level `require`s, and leaves the others as they are.

import type * as ts from "typescript/ast";
import type { Context } from "../../../base/context";
import { editsBetween } from "../../../base/edits";
import { Failure } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import {
  alreadyBound,
  replaced,
  requireForm,
  withItems,
  withLines,
  withoutItems,
  withoutStatement,
} from "../../../refactor/import-edits";
import type { ImportEditor } from "../../../refactor/refactorings";
import type { ImportRequest } from "../../../semantics/imports";
import { JAVASCRIPT } from "../file-names";
import { parsedFile } from "../project/parsed-file";
import { type Binding, declaredNames, type Loading, loadingsOf } from "./bound-names";
import { blocksOf, type Import, sortedImports } from "./import-list";
import { declarationsFor, isCommonJs, newBlock } from "./new-imports";

const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

type Wanted = Pick<Binding, "imported" | "local">;

/** What `require` gives is both the default and the whole module. */
function wantedBy({ names, defaultName, alias }: ImportRequest, isRequire: boolean): Wanted[] {
  const wanted = names.map(({ name, alias = name }) => ({ imported: name, local: alias }));
  if (alias !== undefined) wanted.push({ imported: "*", local: alias });
  if (defaultName !== undefined) wanted.push({ imported: isRequire ? "*" : "default", local: defaultName });
  for (const { imported, local } of wanted) {
    requireForm(NAME, local, "a JavaScript name");
    if (imported !== "*") requireForm(NAME, imported, "a JavaScript name");
  }
  return wanted;
}

export const bindingsIn = ({ whole, listed }: Loading): Binding[] => [...whole, ...listed];

export function without(text: string, loading: Loading, isGone: (binding: Binding) => boolean): string {
  const { whole, listed, braces, siblings = [] } = loading;
  if (bindingsIn(loading).every(isGone))
    return siblings.length > 1
      ? withoutItems(text, siblings, ({ start }) => start === loading.start)
      : withoutStatement(text, loading.statement);
  const keepsBraces = !listed.every(isGone);
  const parts = [
    ...whole.map((each) => ({ ...each, goes: isGone(each) })),
    ...(braces ? [{ ...braces, goes: !keepsBraces }] : []),
  ];
  return withoutItems(keepsBraces ? withoutItems(text, listed, isGone) : text, parts, ({ goes }) => goes);
}

/** Each step parses what the one before left. */
function withText(context: Context, path: string, text: string): Context {
  const { workspace } = context;
  const edits = editsBetween(workspace.text(path), text);
  return { ...context, workspace: workspace.with({ files: new Map([[path, { edits }]]) }) };
}

function withDeclaration(file: ts.SourceFile, entry: Import, goesLast: boolean): string {
  const { text } = file;
  const blocks = goesLast ? [] : blocksOf(file);
  const sharing = (kind: (specifier: string) => boolean): (typeof blocks)[number] | undefined =>
    blocks.findLast(({ imports }) =>
      imports.some(({ specifier }) => kind(specifier) === kind(entry.specifier) && kind(specifier)),
    );
  const isRelative = (specifier: string): boolean => specifier.startsWith(".");
  const block =
    sharing((each) => each.startsWith("node:")) ??
    sharing((each) => !isRelative(each) && !each.startsWith("node:")) ??
    sharing(isRelative) ??
    blocks.at(isRelative(entry.specifier) ? -1 : 0);
  if (!block) {
    const { start } = newBlock(file);
    const followsImport = loadingsOf(file).some(({ end }) => end <= start);
    const gap = followsImport || /^(\r?\n|$)/.test(text.slice(start)) ? "" : "\n";
    return withLines(text, start, entry.text + gap);
  }
  const next = block.imports.findIndex((each) => sortedImports([each, entry])[0] === entry);
  const above = next < 0 ? block.imports : block.imports.slice(0, next);
  return withLines(
    text,
    above.reduce((offset, each) => offset + each.text.length, block.start),
    entry.text,
  );
}

/** Adds all that go in braces, or else the first. */
function withSome(file: ts.SourceFile, { module, isType = false }: ImportRequest, wanted: Wanted[]): string {
  const { text } = file;
  const isRequire = isCommonJs(file);
  const hosts = loadingsOf(file).filter(
    (each) => each.module === module && Boolean(each.isRequire) === isRequire,
  );
  const named = wanted.filter(({ imported }) => imported !== "*" && (isRequire || imported !== "default"));
  const names = named.map(({ imported, local }) =>
    imported === local ? local : `${imported}${isRequire ? ":" : " as"} ${local}`,
  );
  const declaration = (form: "named" | "default" | "namespace", name: string): Import =>
    declarationsFor(file, [{ specifier: module, form, isType, name }])[0] as Import;
  const [first] = wanted;
  if (!first) {
    const entry = declaration("default", "_");
    return withDeclaration(file, { ...entry, text: entry.text.replace(/_ from |const _ = /, "") }, true);
  }
  const values = isType ? [] : hosts.filter((each) => !each.isType);
  if (!names.length) {
    const host = values.find(({ whole, braces }) => braces && !whole.length);
    if (host?.braces && first.imported === "default")
      return replaced(text, { ...host.braces, end: host.braces.start }, `${first.local}, `);
    return withDeclaration(
      file,
      declaration(first.imported === "*" ? "namespace" : "default", first.local),
      false,
    );
  }
  const lists = hosts.filter(({ listed }) => listed.length);
  const host = lists.find((each) => Boolean(each.isType) === isType) ?? (isType ? lists[0] : undefined);
  if (host)
    return withItems(
      text,
      host.listed,
      names.map((name) => (isType && !host.isType ? `type ${name}` : name)),
    );
  const entry = declaration("named", names.join(", "));
  const lone = values.find(
    ({ whole, braces }) => !isRequire && !braces && whole.at(-1)?.imported === "default",
  );
  const end = lone?.whole[0]?.end;
  if (end) return replaced(text, { start: end, end }, `, ${/\{.*?\}/.exec(entry.text)?.[0]}`);
  return withDeclaration(file, entry, false);
}

export const addImport: ImportEditor = async (context, path, request) => {
  if (request.isType && JAVASCRIPT.test(path))
    throw new Failure(say`${pathText(path)}: --type needs a TypeScript file`);
  const { file } = await parsedFile(context, path);
  const { text } = file;
  const wanted = wantedBy(request, isCommonJs(file));
  if (request.isType && !wanted.length) throw new Failure("--type needs a NAME, --default or --namespace");
  const loadings = loadingsOf(file);
  const again = (changed: string): Promise<string> =>
    addImport(withText(context, path, changed), path, request);
  if (!wanted.length)
    return loadings.some((each) => each.module === request.module && !bindingsIn(each).length)
      ? text
      : withSome(file, request, []);

  const missing: Wanted[] = [];
  for (const each of wanted) {
    const isNamesake = ({ local }: Binding): boolean => local === each.local;
    const loading = loadings.find((other) => bindingsIn(other).some(isNamesake));
    const binding = loading && bindingsIn(loading).find(isNamesake);
    if (binding && loading.module === request.module && binding.imported === each.imported) {
      // A value is wanted where only its type is imported.
      if (binding.isType && !request.isType) return again(without(text, loading, isNamesake));
      continue;
    }
    const rival =
      binding?.start ??
      declaredNames(file)
        .find((name) => name.text === each.local)
        ?.getStart();
    if (rival !== undefined) throw alreadyBound(path, text, each.local, rival);
    missing.push(each);
  }
  if (!missing.length) return text;
  const changed = withSome(file, request, missing);
  const isDone = missing.length === 1 || missing.every(({ imported }) => !/^(\*|default)$/.test(imported));
  return isDone ? changed : again(changed);
};

export const removeImport: ImportEditor = async (context, path, request) => {
  const { file } = await parsedFile(context, path);
  const wanted = wantedBy(request, isCommonJs(file));
  const isGone = ({ imported, local, isType }: Binding): boolean =>
    (isType || !request.isType) &&
    (!wanted.length ||
      wanted.some((each) =>
        each.imported === each.local
          ? each.local === local || each.local === imported
          : each.local === local && each.imported === imported,
      ));
  const takesAll = !wanted.length && !request.isType;
  const [last, ...others] = loadingsOf(file)
    .filter((each) => each.module === request.module && (takesAll || bindingsIn(each).some(isGone)))
    .reverse();
  if (!last) return file.text;
  const changed = without(file.text, last, isGone);
  return others.length ? removeImport(withText(context, path, changed), path, request) : changed;
};
