// Removes unused imports, adds the missing ones that have one possible source, and sorts each block as far as
// the order of loading allows.

import * as ts from "typescript/ast";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, lineEndingOf, type TextEdit } from "../../../base/edits";
import { pathText, say, type Wording } from "../../../base/message";
import { canSwap, INERT, type Load } from "../../../semantics/load-graph";
import { HOST_GLOBAL, UNRESOLVED_NAME } from "../check/error-codes";
import { ancestorOf } from "../nodes";
import { parsedFile } from "../project/parsed-file";
import { bindingsIn } from "./edit-imports";
import { type Block, blocksOf, type Import, rewritten, sortedImports } from "./import-list";
import { sourcesOf } from "./import-sources";
import { bareLoading, type Loads, loadsOf } from "./loads";
import { declarationsFor, type Missing, newBlock } from "./new-imports";
import { diagnosticsOf, unusedAmong } from "./unused";

/** Each import moves up only past those that it can swap with. */
function inOrder(imports: Block["imports"], { loadOf }: Loads): Import[] {
  const sorted: (Import & { load: Load; rank: number })[] = [];
  const wanted = sortedImports(imports);
  for (const entry of imports.filter(({ text }) => text)) {
    const load = /^import\s+type\b/.test(entry.node?.getText() ?? entry.text)
      ? INERT
      : loadOf(entry.specifier);
    const rank = wanted.indexOf(entry);
    const above = sorted.findLastIndex((each) => each.rank < rank || !canSwap(each.load, load));
    sorted.splice(above + 1, 0, { ...entry, load, rank });
  }
  return sorted;
}

/** Whether the name can join the braces of this declaration. */
function fits(
  { specifier, form, isType }: Missing,
  { node, specifier: present }: Block["imports"][number],
): boolean {
  const clause = node?.importClause;
  if (form !== "named" || specifier !== present || !clause?.namedBindings) return false;
  return (
    ts.isNamedImports(clause.namedBindings) &&
    clause.namedBindings.elements.length > 0 &&
    (isType || !clause.phaseModifier)
  );
}

/** `needed` are the starts of the declarations that must load their module, even if no name is left. */
function organised(
  file: ts.SourceFile,
  isUsed: (name: ts.Node) => boolean,
  missing: Missing[],
  loads: Loads,
  needed: Set<number>,
): string {
  const blocks = blocksOf(file);
  const left = new Set(missing);
  for (const entry of blocks.flatMap(({ imports }) => imports)) {
    const node = entry.node as ts.ImportDeclaration;
    const joining = [...left].filter((each) => fits(each, entry));
    for (const each of joining) left.delete(each);
    const names = joining.map(({ name, isType }) =>
      isType && !node.importClause?.phaseModifier ? `type ${name}` : name,
    );
    const bare = needed.has(node.getStart()) ? entry.text.replace(node.getText(), bareLoading) : "";
    entry.text = rewritten(entry.text, node, isUsed, names) || bare;
  }
  if (left.size && !blocks.length) blocks.push(newBlock(file));
  for (const entry of declarationsFor(file, [...left])) {
    const isAlike = ({ specifier }: Import): boolean =>
      specifier.startsWith(".") === entry.specifier.startsWith(".");
    (blocks.findLast(({ imports }) => imports.some(isAlike)) ?? blocks.at(-1))?.imports.push(entry);
  }
  const edits = blocks.map(({ start, end, imports }, i): TextEdit => {
    const lines = inOrder(imports, loads);
    const text = lines.map((each) => (each.text.endsWith("\n") ? each.text : `${each.text}\n`)).join("");
    const blank = /^\r?\n/.exec(file.text.slice(end, end + 2))?.[0] ?? "";
    // A block that goes takes its blank line along, and the first one to come gets one.
    const isSetApart = /(^|\n\r?\n)$/.test(file.text.slice(Math.max(0, start - 3), start));
    if (!text)
      return { start, end: end + (isSetApart && end !== blocks[i + 1]?.start ? blank.length : 0), text };
    if (start === end && !blank) return { start, end, text: `${text}\n` };
    return {
      start,
      end,
      text: end === file.text.length && !file.text.endsWith("\n") ? text.trimEnd() : text,
    };
  });
  return applyEdits(
    file.text,
    edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n/g, lineEndingOf(file.text)) })),
  );
}

export async function fixImports(
  context: Context,
  path: string,
): Promise<{ edits: TextEdit[]; warnings: Wording[] }> {
  const { programs, project, file, lines } = await parsedFile(context, path);
  const errors = await diagnosticsOf(project, file);
  const isUnused = unusedAmong(errors);
  const unresolved = new Map<string, number>();
  for (const { pos, end } of errors.filter(({ code }) => UNRESOLVED_NAME.has(code))) {
    const name = file.text.slice(pos, end);
    const isCode = !ancestorOf(ts.getTokenAtPosition(file, pos), ts.isJSDoc);
    if (isCode && !unresolved.has(name) && /^[\p{ID_Continue}$]+$/u.test(name)) unresolved.set(name, pos);
  }

  const missing: Missing[] = [];
  const warnings: Wording[] = [];
  for (const name of [...unresolved.keys()].sort()) {
    const sources = await sourcesOf(programs, project, file, name);
    const [source] = sources;
    const at = say`${pathText(path)}:${lines.lineAt(unresolved.get(name) as number)}`;
    const isHostName = HOST_GLOBAL.test(name);
    if (source && sources.length === 1 && !(isHostName && /^(\.|node:)/.test(source.specifier)))
      missing.push({ ...source, name });
    else if (isHostName) continue;
    else if (source)
      warnings.push(
        say`${at}: ${name} could come from ${sources
          .map((each) => each.specifier)
          .sort()
          .join(" or ")}; import it yourself`,
      );
    else warnings.push(say`${at}: found no module that exports ${name}`);
  }
  const loads = await loadsOf(programs, path);
  const needed = new Set<number>();
  for (const [{ start, module }, cause] of loads.needed(
    (each) => !each.isRequire && bindingsIn(each).every(isUnused),
  )) {
    needed.add(start);
    warnings.push(
      say`${pathText(path)}:${lines.lineAt(start)}: ${module} is still loaded, as it matters that ${pathText(cause)} runs here`,
    );
  }
  const text = organised(file, (name) => !isUnused(name), missing, loads, needed);
  return { edits: editsBetween(file.text, text), warnings };
}
