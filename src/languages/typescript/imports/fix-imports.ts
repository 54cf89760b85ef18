// Removes unused imports, adds the missing ones that have one possible source, and sorts each block.

import * as ts from "typescript/ast";
import type { Project } from "typescript/async";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, lineEndingOf, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import { pathText, say, type Wording } from "../../../base/message";
import { HOST_GLOBAL, UNRESOLVED_NAME } from "../check/error-codes";
import { JAVASCRIPT } from "../file-names";
import { ancestorOf } from "../nodes";
import { type Programs, programsOf, unitOf } from "../project/programs";
import { rangeOf } from "./bound-names";
import { type Block, blocksOf, type Import, rewritten, sortedImports } from "./import-list";
import { type Source, sourcesOf } from "./import-sources";

const UNUSED = new Set([6133, 6192, 6196]);

type Missing = Source & { name: string };

export function isCommonJs(file: ts.SourceFile): boolean {
  const usesRequire = file.commonJsModuleIndicator && ![...file.statements].some(ts.isImportDeclaration);
  return JAVASCRIPT.test(file.fileName) && Boolean(usesRequire || file.fileName.endsWith(".cjs"));
}

/** New declarations, with the file's quotes, semicolons and spaces. */
export function declarationsFor(file: ts.SourceFile, missing: Missing[]): Import[] {
  const { text } = file;
  const quote = (file.imports[0]?.getText() ?? text).match(/["']/)?.[0] ?? '"';
  const statements = [...file.statements];
  const sample = statements.find(ts.isImportDeclaration) ?? statements.find(ts.isVariableStatement);
  const semicolon = (sample ? sample.getText().endsWith(";") : /;\s*(\}|$)/m.test(text)) ? ";" : "";
  const space = /^(import|const) (type )?\{\S/m.test(text) ? "" : " ";
  const groups = groupBy(missing, ({ specifier, isType, form, name }) =>
    JSON.stringify([specifier, isType, form === "named" || name]),
  );
  return [...groups.values()].map((group) => {
    const [{ specifier, form, isType, name }] = group as [Missing];
    const names = form === "named" ? `{${space}${group.map((each) => each.name).join(", ")}${space}}` : name;
    const module = quote + specifier.replaceAll(quote, `\\${quote}`) + quote;
    const line = isCommonJs(file)
      ? `const ${names} = require(${module})`
      : `import ${isType ? "type " : ""}${form === "namespace" ? "* as " : ""}${names} from ${module}`;
    return { specifier, text: `${line}${semicolon}\n` };
  });
}

/** An empty block after the leading directives and imports, else below the file's own header. */
export function newBlock(file: ts.SourceFile): Block {
  const statements = [...file.statements];
  const isPreamble = (node: ts.Node): boolean =>
    ts.isImportDeclaration(node) || /^(["']use |((const|let|var) [^=]*= )?require\()/.test(node.getText());
  const code = statements.findIndex((node) => !isPreamble(node));
  const last = code < 0 ? statements.at(-1) : statements[code - 1];
  const above = file.text.slice(0, statements[0]?.getStart());
  const header =
    /^([\s\S]*\n[ \t]*\r?\n(?![^/]*\*\/)|(#!.*\r?\n|\/\/(\/ <| @ts-).*\r?\n)*)/.exec(above)?.[0] ?? "";
  const afterLast = last && /[ \t]*(\/\/.*)?(\r?\n)?/y;
  if (afterLast) afterLast.lastIndex = rangeOf(last).end;
  const start = afterLast?.test(file.text) ? afterLast.lastIndex : header.length;
  return { start, end: start, imports: [] };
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

function organised(file: ts.SourceFile, isUsed: (name: ts.Node) => boolean, missing: Missing[]): string {
  const blocks = blocksOf(file);
  const left = new Set(missing);
  for (const entry of blocks.flatMap(({ imports }) => imports)) {
    const node = entry.node as ts.ImportDeclaration;
    const joining = [...left].filter((each) => fits(each, entry));
    for (const each of joining) left.delete(each);
    const names = joining.map(({ name, isType }) =>
      isType && !node.importClause?.phaseModifier ? `type ${name}` : name,
    );
    entry.text = rewritten(entry.text, node, isUsed, names);
  }
  if (left.size && !blocks.length) blocks.push(newBlock(file));
  for (const entry of declarationsFor(file, [...left])) {
    const isAlike = ({ specifier }: Import): boolean =>
      specifier.startsWith(".") === entry.specifier.startsWith(".");
    (blocks.findLast(({ imports }) => imports.some(isAlike)) ?? blocks.at(-1))?.imports.push(entry);
  }
  const edits = blocks.map(({ start, end, imports }, i): TextEdit => {
    const lines = sortedImports(imports).filter(({ text }) => text);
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

/** It refuses a file with a syntax error. */
export async function parsedFile(
  context: Context,
  path: string,
): Promise<{
  programs: Programs;
  project: Project;
  file: ts.SourceFile;
  lines: Lines;
}> {
  const programs = await programsOf(context, [path]);
  const project = unitOf(programs, path)?.project as Project;
  const { program } = project;
  const absolute = context.workspace.absolute(path);
  const file = (await program.getSourceFile(absolute)) as ts.SourceFile;
  const lines = new Lines(file.text);
  const [broken] = await program.getSyntacticDiagnostics(absolute);
  if (broken)
    throw new Refusal(
      say`${pathText(path)}:${lines.lineAt(broken.pos)} does not parse (${broken.text}); fix that first`,
    );
  return { programs, project, file, lines };
}

export async function fixImports(
  context: Context,
  path: string,
): Promise<{ edits: TextEdit[]; warnings: Wording[] }> {
  const { programs, project, file, lines } = await parsedFile(context, path);
  const { program } = project;
  const absolute = context.workspace.absolute(path);
  const errors = [
    ...(await program.getSemanticDiagnostics(absolute)),
    ...(await program.getSuggestionDiagnostics(absolute)),
  ];
  const unused = errors.filter(({ code }) => UNUSED.has(code));
  const isUsed = (name: ts.Node): boolean =>
    !unused.some(({ pos, end }) => pos < name.end && name.end <= end);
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
  return { edits: editsBetween(file.text, organised(file, isUsed, missing)), warnings };
}
