// Renames every use, with the doc comments and the examples that are named after the symbol.

import { basename, dirname } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { append } from "../../../base/maps";
import { say, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, pathAndLine, wordOffsets } from "../../../base/places";
import { reasonIn } from "../../../lsp/client";
import { locate } from "../../../lsp/defaults";
import { refuseCapture } from "../../../refactor/capture";
import type { Renamed, Renamer } from "../../../refactor/renaming";
import { editsAt, isUnsure, mergedEdits } from "../../../refactor/renaming";
import { serverForFile } from "../gopls";
import type { Layout } from "../project/layout";
import { isExported } from "../tree";
import { keptKeys } from "./marshalled-keys";
import type { Occurrence } from "./occurrences";
import { type Found, findSymbol, references } from "./references";
import { unseenUses } from "./unseen-uses";

const KEYWORD =
  /^(break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var)$/;
/** Methods that the standard library looks for at run time. */
const DYNAMIC_METHOD =
  /^(String|GoString|Format|Error|Unwrap|Is|As|Scan|Value|LogValue|IsZero|Gob(En|De)code|(Marshal|Unmarshal|Append)[A-Z]\w*)$/;
/** Those of them with the signature that is looked for, which follows the name. */
const DYNAMIC_SIGNATURE =
  /^((String|GoString|Error)\(\) \(?(\w+ )?string\b|(Timeout|Temporary)\(\) bool|Unwrap\(\) (\[\])?error|(Is\(\w* ?error|As\(\w* ?(any|interface\{\}))\) bool|Format\(\w* ?fmt\.State|Scan\(\w* ?(any|interface\{\})\) error|Value\(\) \((\w+ )?driver\.Value|LogValue\(\)|Gob(En|De)code\(|(M|Unm)arshal(JSON|Text|Binary|XML|YAML)\()/;
/** From the type of a receiver up to the name of its method. */
const RECEIVER = /[\p{L}\p{N}_]+(\[[^\]]*\])?\)\s*$/u;
/** gopls gives up on these, but here implementations are renamed too and old errors do not matter. */
const NO_CONFLICT =
  /no longer assignable|has errors|internal error|no package|must be renamed at its declaration/;

/** Refuses what gopls finds to be a conflict, and gives the doc links, such as `[Name]`, that it would update. */
async function consultGopls(context: Context, place: Place, from: string, to: string): Promise<Place[]> {
  const { workspace } = context;
  const server = await serverForFile(context, place.path);
  const edit = await server
    .request<Lsp.WorkspaceEdit | null>("textDocument/rename", { ...server.at(workspace, place), newName: to })
    .catch((error) => {
      const reason = reasonIn(error, workspace);
      if (NO_CONFLICT.test(reason)) return null;
      throw new Refusal(`${reason}; choose another name`);
    });
  return [...server.editsOf(workspace, edit)].flatMap(([path, edits]) => {
    const lines = linesOf(workspace, path);
    const isLink = ({ start, end }: TextEdit): boolean =>
      lines.text.slice(start, end) === from &&
      /\/\/.*\[\*?(\w+\.)*$/.test(lines.text.slice(lines.startOf(lines.lineAt(start)), start)) &&
      /^(\.\w+)*\]/.test(lines.text.slice(end, lines.startOf(lines.lineAt(end) + 1)));
    return edits.filter(isLink).map(({ start }) => ({ path, offset: start }));
  });
}

/** A comment is rewritten only if it opens with the name and lacks the new one: else there is no way back. */
function docMentions({ path, doc }: Occurrence, from: string, to: string): Place[] {
  if (!doc || wordOffsets(doc.text, to).length) return [];
  if (!/^\s*\/[/*]\s*((An?|The) )?$/.test(doc.text.slice(0, wordOffsets(doc.text, from)[0] ?? 0))) return [];
  const prose = doc.text.replace(/\/\/(\w+:\w|export |line ).*/g, (directive) =>
    " ".repeat(directive.length),
  );
  return wordOffsets(prose, from).map((index) => ({ path, offset: doc.start + index }));
}

/** `go test` fails on an `ExampleName` or `ExampleType_Name` whose name is gone. */
function examples(layout: Layout, { path, qualified }: Occurrence, from: string, to: string): Place[] {
  if (!qualified || !isExported(from) || !isExported(to)) return [];
  const pattern = new RegExp(`^func Example${qualified.replace(".", "_")}(?=[_(])`, "gm");
  const tests = layout.filesIn(dirname(path)).filter((file) => file.isTest);
  return tests.flatMap((file) =>
    [...(layout.workspace.read(file.path) as string).matchAll(pattern)].map((match) => ({
      path: file.path,
      offset: match.index + match[0].length - from.length,
    })),
  );
}

function runTimeWarnings(
  { layout, uses, implementers }: Found,
  from: string,
  to: string,
  tagged: Set<Occurrence>,
): Wording[] {
  return uses.flatMap((use) => {
    if (!use.declares) return [];
    const where = pathAndLine(layout.workspace, use);
    if (use.isUntagged && !tagged.has(use) && (isExported(from) || isExported(to)))
      return say`${where}: no tag names the field ${from}, so its key changes wherever the struct is marshalled`;
    if (use.declares === "field" && isExported(from) && !isExported(to))
      return say`${where}: the field ${to} is not exported, so it is no longer marshalled`;
    if (use.declares !== "method") return [];
    if (implementers.has(use) || DYNAMIC_METHOD.test(from))
      return say`${where}: code outside the project may look for the method ${from} at run time, and will not find it`;
    return DYNAMIC_METHOD.test(to)
      ? say`${where}: the standard library calls a method named ${to} at run time`
      : [];
  });
}

function refuseNamedByConvention({ layout, uses }: Found, from: string): void {
  if (/^(init|main)$/.test(from) && uses.some((use) => use.qualified === from))
    throw new Refusal(`Go runs "${from}" by its name, so it cannot have another`);
  const hook = uses.find(
    ({ declares, path, offset }) =>
      declares === "method" &&
      DYNAMIC_SIGNATURE.test(linesOf(layout.workspace, path).text.substr(offset, 100)),
  );
  if (hook)
    throw new Refusal(
      say`the standard library finds the method "${from}" (${pathAndLine(layout.workspace, hook)}) by its name at run time; use edit`,
    );
}

/**
 * A library that takes a value by one interface often asserts another, as `http.Flusher` or `driver.Pinger`.
 * The compiler does not see such an assertion start to fail.
 */
async function refuseOptionalMethod(context: Context, found: Found, from: string): Promise<void> {
  const { workspace } = context;
  for (const use of found.uses.filter((each) => found.implementers.has(each) && !each.isAbstract)) {
    const receiver = RECEIVER.exec(linesOf(workspace, use.path).text.slice(0, use.offset).slice(-200));
    if (!receiver) continue;
    const server = await serverForFile(context, use.path);
    const type = { path: use.path, offset: use.offset - receiver[0].length };
    const served = (await locate(server, workspace, "implementation", type)).map(({ uri }) => dirname(uri));
    const home = found.meanings
      .get(keyOf(use))
      ?.implementations.map(dirname)
      .find(
        (folder) =>
          !/\/(internal|builtin)(\/|$)/.test(folder) &&
          served.filter((each) => each === folder).length > 1 &&
          folder.startsWith("file:"),
      );
    if (home)
      throw new Refusal(
        say`the package ${basename(home)} has an interface with the method "${from}" (${pathAndLine(workspace, use)}), and another that the type satisfies, so it may look for the method at run time; use edit`,
      );
  }
}

/** Several symbols of one name, as one. */
async function findSymbols(context: Context, places: Place[], name: string): Promise<Found> {
  const all: Found[] = [];
  for (const place of places) all.push(await findSymbol(context, place, name));
  return {
    layout: (all[0] as Found).layout,
    uses: [...new Map(all.flatMap(({ uses }) => uses).map((use) => [keyOf(use), use])).values()],
    meanings: new Map(all.flatMap(({ meanings }) => [...meanings])),
    implementers: new Set(all.flatMap(({ implementers }) => [...implementers])),
    isForeign: all.some(({ isForeign }) => isForeign),
  };
}

async function rename(
  context: Context,
  place: Place,
  from: string,
  to: string,
  also: Place[] = [],
): Promise<Renamed> {
  if (KEYWORD.test(to)) throw new Refusal(`"${to}" is a Go keyword; choose another name`);
  if (to === "_" || !/^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(to))
    throw new Refusal(`"${to}" is not a valid Go name; choose another`);
  const places = [place, ...also];
  const found = await findSymbols(context, places, from);
  const { layout, uses } = found;
  if (found.isForeign) throw new Refusal(`"${from}" is declared outside the project, or names a package`);
  refuseNamedByConvention(found, from);
  await refuseOptionalMethod(context, found, from);

  const mentions = uses.flatMap((use) => [...docMentions(use, from, to), ...examples(layout, use, from, to)]);
  for (const each of places) mentions.push(...(await consultGopls(context, each, from, to)));
  const findings = await unseenUses(found, from);
  const keys = isExported(to) ? await keptKeys(found, from) : new Map<Occurrence, TextEdit>();
  const edits = mergedEdits(
    editsAt([...uses, ...mentions, ...findings.filter((each) => !isUnsure(each))], from, to),
  );
  await refuseCapture(
    context.workspace,
    { places, to, edits, before: uses },
    async (workspace, moved) => (await findSymbols({ ...context, workspace }, moved, to)).uses,
  );
  for (const [{ path }, edit] of keys) append(edits, path, edit);
  return {
    edits,
    unsure: findings.filter(isUnsure),
    warnings: runTimeWarnings(found, from, to, new Set(keys.keys())),
  };
}

export const renamer: Renamer = { rename, references };
