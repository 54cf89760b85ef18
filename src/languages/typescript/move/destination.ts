// Puts moved declarations, with the imports that they need, into a new file or one that exists.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import { editedRange, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { isRelative, relativePath } from "../modules";
import { isNameOfParent } from "../nodes";
import type { Wanted } from "./draft";
import { runsCode } from "./effects";
import { wholeExportOf } from "./exports";
import { isJsx, pragmasOf } from "./jsx";
import { holds, type Link, linkOf, type Module, phaseOf } from "./modules";
import type { Move } from "./move";
import { hasModifier, namesOf, nodesIn, referencesIn } from "./references";
import { addCommonJsExports, exportOffset, extentOf, type Shared } from "./source";
import { rebased } from "./specifiers";

function movedText(move: Move, { needed }: Shared): string {
  const { source, statements, to } = move;
  const { text } = source.file;
  const pieces = statements.map((statement, i) => {
    const { start, end } = extentOf(source, statement);
    const edits: TextEdit[] = source.links
      .filter((link) => holds(statement, link) && link.start > start)
      .map((link) => ({ start: link.start, end: link.end, text: rebased(source, link, to) }));
    const at = exportOffset(statement);
    const isPrivate = !source.isCommonJs && !hasModifier(statement, ts.SyntaxKind.ExportKeyword);
    if (isPrivate && namesOf(statement).some((name) => needed.has(name)))
      edits.push({ start: at, end: at, text: "export " });
    const keyword = statement.getModifiers()?.find(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword);
    if (keyword && !move.staysDefault) edits.push({ start: keyword.pos, end: keyword.end, text: "" });
    const previous = statements[i - 1];
    const isTight = previous?.end === statement.pos && !/\n\s*\n/.test(text.slice(previous.end, start));
    return (previous ? (isTight ? "\n" : "\n\n") : "") + editedRange(text, { start, end }, edits);
  });
  return pieces.join("");
}

/** The source's imports that the moved code uses, as the destination writes them. */
function carriedImports(move: Move): Wanted[] {
  const { source, references, to } = move;
  const used = new Set(references.map(({ name }) => name));
  return [...source.imports.values()]
    .filter(({ binding }) => used.has(binding.local))
    .map(({ binding: { imported, local, isType }, loading }) => {
      const link = linkOf(source, loading.module) as Link;
      const attributes = /\s(with|assert)\s*\{[^}]*\}(?=;?$)/.exec(
        source.file.text.slice(loading.start, loading.end),
      )?.[0];
      const modifiers = { attributes, phase: phaseOf(source, loading), isInline: isType && !loading.isType };
      return { imported, local, isType, ...modifiers, specifier: rebased(source, link, to) };
    });
}

const directivesOf = ({ statements }: Module): string[] =>
  statements.map((each) => each.getText()).filter((text) => /^["']use /.test(text));

const holdsJsx = (statements: ts.Node[]): boolean => nodesIn(statements).some(isJsx);

/** A file's pragmas, as the file `to` would write them. */
function pragmaLines({ file, path }: Module, to: string): string[] {
  return Array.from(pragmasOf(file), ([name, value]) => {
    const isPath = name === "jsxImportSource" && isRelative(value);
    return `/** @${name} ${isPath ? relativePath(to, posix.join(path, "..", value)) : value} */`;
  });
}

/** The moved JSX must compile to the same calls. A file without any takes the pragmas over. */
function alignPragmas(move: Move, dest: Module): void {
  const [ours, theirs] = [move.source, dest].map((each) => pragmaLines(each, dest.path).sort().join("\n"));
  if (ours === theirs || !holdsJsx(move.statements)) return;
  if (theirs || holdsJsx(dest.statements))
    throw new Refusal(
      say`${pathText(move.source.path)} and ${pathText(dest.path)} have different @jsx pragmas; give both the same first`,
    );
  move.draftOf(dest).step(-1, (text) => text.replace(/^(#!.*\n)?/, (line) => `${line}${ours}\n`));
}

function newFile(move: Move, shared: Shared): string {
  const { source } = move;
  const style = move.draftOf(source).style;
  const checks = source.file.text.match(/^\/\/ *@ts-(no)?check\b.*/gm) ?? [];
  const pragmas = [...checks, ...(holdsJsx(move.statements) ? pragmaLines(source, move.to) : [])];
  const exported = source.isCommonJs && shared.needed.size;
  const text = movedText(move, shared);
  const exports = `module.exports = ${style.braced([...shared.needed])}${style.semicolon}`;
  const assignsExport = move.exports.some(({ local }) => !local);
  const imports = style.lines("import", [...carriedImports(move), ...shared.helpers]);
  const isScript = !source.isCommonJs && !imports.length && !shared.needed.size && !move.exports.length;
  const parts = [
    [...pragmas, ...directivesOf(source)].join("\n"),
    imports.join("\n"),
    text,
    exported &&
      (assignsExport
        ? `Object.assign(module.exports, ${style.braced([...shared.needed])})${style.semicolon}`
        : exports),
    isScript && `export {}${style.semicolon}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

const clash = (to: string, name: string): Refusal =>
  new Refusal(say`${name} already means something else in ${pathText(to)}; rename one of them first`);

/** Whether `dest` already has what `name` means in the source. It refuses if the name means something else. */
function has(move: Move, dest: Module, wanted: Wanted): boolean {
  const { modules, source } = move;
  const { local } = wanted;
  const [ours, theirs] = [modules.originOf(source, local), modules.originOf(dest, local)];
  const { binding, loading } = dest.imports.get(local) ?? {};
  if (!binding && !dest.declarations.has(local)) {
    if (ours?.module === dest)
      throw new Refusal(
        say`${pathText(source.path)} imports ${ours.name} of ${pathText(dest.path)} as ${local}; import it by its own name first`,
      );
    return false;
  }
  const isSame = ours
    ? ours.module === theirs?.module && ours.name === theirs.name
    : binding?.imported === wanted.imported &&
      loading?.module.replace(/^node:/, "") === wanted.specifier.replace(/^node:/, "");
  if (!isSame) throw clash(dest.path, local);
  if (!binding?.isType || wanted.isType) return true;
  move.draftOf(dest).dropped.add(binding);
  return false;
}

function refuseIfCaptured(move: Move, dest: Module, arriving: string[]): void {
  const isFreeIn = (module: Module, name: string): boolean =>
    !module.declarations.has(name) && !module.imports.has(name);
  const captured =
    move.references.find(({ name }) => isFreeIn(move.source, name) && !isFreeIn(dest, name)) ??
    dest.statements
      .flatMap(referencesIn)
      .find(
        ({ name, node }) =>
          arriving.includes(name) && isFreeIn(dest, name) && (ts.isIdentifier(node) || isNameOfParent(node)),
      );
  if (captured) throw clash(dest.path, captured.name);
}

/** The destination's imports and re-exports of what moves give way to it. It refuses any other of its name. */
function makeRoom(move: Move, dest: Module): void {
  const { source, modules, names } = move;
  const draft = move.draftOf(dest);
  for (const name of names) {
    const { binding } = dest.imports.get(name) ?? {};
    const origin = modules.originOf(dest, name);
    if (binding && origin?.module === source && origin.name === name) draft.dropped.add(binding);
    else if (binding || origin) throw clash(dest.path, name);
  }
  for (const each of move.exports) {
    const name = move.successorOf(each);
    const rival = dest.exports.find(
      (other) => other.name === name && modules.behind(dest, other.specifier) !== source,
    );
    if (rival && !names.has(rival.local ?? "")) throw clash(dest.path, name);
    if (name === "default" && !move.staysDefault) throw clash(dest.path, "the default export");
    if (rival && !dest.isCommonJs) draft.unexport([rival]);
  }
}

function refuseIfNewlyLoaded(move: Move, dest: Module): void {
  const newcomer = [...move.drafts.values()].find(
    ({ module, wanted }) =>
      module !== dest &&
      wanted.some(({ isType }) => !isType) &&
      !module.links.some(({ target }) => target === dest.path),
  );
  if (newcomer && runsCode(dest))
    throw new Refusal(
      say`${pathText(dest.path)} runs code when it loads, and ${pathText(newcomer.module.path)} would start to load it; choose another file`,
    );
}

function refuseIfDirectivesDiffer(source: Module, dest: Module): void {
  const [ours, theirs] = [source, dest].map(
    (each) =>
      directivesOf(each)
        .join(" ")
        .replace(each.isCommonJs ? /["';]/g : /use strict|["';]/g, "")
        .trim() || "no directive",
  );
  if (ours !== theirs)
    throw new Refusal(
      say`the code runs under ${ours}, and ${pathText(dest.path)} has ${theirs}; give both the same first`,
    );
}

/** The statement of the destination that the moved code must stand above. */
function successorIn(move: Move, dest: Module): ts.Node | undefined {
  // Unlike a function, a constant must stand above the code that runs with it.
  const isHoisted = move.statements.every(
    (each) => ts.isFunctionDeclaration(each) || move.isType(namesOf(each)[0]),
  );
  const needs = move.references.flatMap(
    ({ name, isEager }) => (isEager && dest.declarations.get(name)) || [],
  );
  const isUser = (each: ts.Node): boolean =>
    !isHoisted &&
    needs.every(({ end }) => end <= each.pos) &&
    referencesIn(each).some(({ name }) => move.names.has(name));
  return dest.statements.find((each) => wholeExportOf(each) || isUser(each));
}

function extend(move: Move, dest: Module, shared: Shared): void {
  const { source, names } = move;
  const draft = move.draftOf(dest);
  makeRoom(move, dest);
  draft.wanted.push(...[...carriedImports(move), ...shared.helpers].filter((each) => !has(move, dest, each)));
  refuseIfCaptured(move, dest, [...names, ...draft.wanted.map(({ local }) => local)]);
  refuseIfNewlyLoaded(move, dest);
  refuseIfDirectivesDiffer(source, dest);
  alignPragmas(move, dest);

  const text = movedText(move, shared);
  const isAssignment = move.exports.some(({ local }) => !local) && source.isCommonJs;
  const next = isAssignment ? undefined : successorIn(move, dest);
  const exported = [...shared.needed].filter((name) => !dest.exports.some((each) => each.name === name));
  if (next) draft.insert(extentOf(dest, next).start, `${text}\n\n`);
  else {
    const piece = isAssignment ? text.replace(/^exports\./m, "module.exports.") : text;
    draft.step(Number.POSITIVE_INFINITY, (old) => `${old.trim() && `${old.trimEnd()}\n\n`}${piece}\n`);
  }
  if (source.isCommonJs) addCommonJsExports(draft, exported);
}

/** The text of a new file. One that exists gets a draft. */
export function editDestination(move: Move, shared: Shared): string | undefined {
  const { dest } = move;
  if (!dest?.statements.length)
    return (dest?.file.text ?? "").replace(/\s*$/, (_, at) => (at ? "\n\n" : "")) + newFile(move, shared);
  extend(move, dest, shared);
  return undefined;
}
