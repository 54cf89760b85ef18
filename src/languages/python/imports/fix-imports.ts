// Adds the imports that a file lacks, then tidies them all.

import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { editsBetween, lineEndingOf, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import { offsetAt } from "../../../lsp/client";
import { nextLine } from "../../../refactor/import-edits";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import { ruffErrors } from "../check/syntax";
import { mask } from "../outline-mask";
import { NEWEST_MINOR } from "../project/environment";
import { sourcesContaining } from "../project/layout";
import { diagnosticsOf, serverFor } from "../server/server";
import { IMPORT_STATEMENTS } from "./statements";
import { tidyImports } from "./tidy-imports";

/** Of several ways to import a name, those that the project already uses; else `typing` before its backport. */
function preferred(statements: string[], texts: string[]): string[] {
  const inUse = statements.filter((statement) => {
    const [, from, name] = /^(.*import) (.*)/.exec(statement.replaceAll(".", "\\.")) ?? [];
    const pattern = new RegExp(`^\\s*${from} (\\([^)]*?|[^\\n#]*?)(?<![\\w.])${name}(?![\\w.]| as )`, "m");
    return texts.some((text) => pattern.test(text));
  });
  if (inUse.length) return inUse;
  const hasTyping = statements.some((statement) => statement.startsWith("from typing "));
  return statements.filter((statement) => !(hasTyping && statement.startsWith("from typing_extensions ")));
}

/** The statements that could import each undefined name. */
async function candidatesIn(context: Context, path: string): Promise<Map<string, string[]>> {
  const { workspace } = context;
  const server = await serverFor(context, path);
  const lines = new Lines(workspace.text(path));
  const missing = new Map<string, Lsp.Range>();
  for (const { code, range } of await diagnosticsOf(server, path))
    if (code === "reportUndefinedVariable")
      missing.set(lines.text.slice(offsetAt(lines, range.start), offsetAt(lines, range.end)), range);
  const candidates = new Map<string, string[]>();
  for (const [name, range] of missing) {
    const users = await sourcesContaining(workspace, name);
    server.show(workspace, users);
    await diagnosticsOf(server, path);
    const actions = await server.request<Lsp.CodeAction[] | null>("textDocument/codeAction", {
      textDocument: { uri: server.uriOf(path) },
      range,
      context: { diagnostics: [], only: ["quickfix"] },
    });
    const statements = (actions ?? [])
      .map(({ title }) => title)
      .filter((title) => /^(from|import) /.test(title));
    const texts = users.map((user) => workspace.read(user) as string);
    candidates.set(name, preferred([...new Set(statements)], texts));
  }
  return candidates;
}

/** After the comments, the docstring and the imports at the top, whose effects a new import may rely on. */
function placeForImports(text: string): Promise<number> {
  return withParser("python", (parse) => {
    const statements = parse(mask(text)).namedChildren.filter(({ type }) => type !== "comment");
    const isHead = (node: Node, i: number): boolean =>
      IMPORT_STATEMENTS.includes(node.type) ||
      (i === 0 && node.type === "expression_statement" && /string$/.test(node.firstChild?.type ?? ""));
    const next = statements.find((node, i) => !isHead(node, i));
    const last = statements[(next ? statements.indexOf(next) : statements.length) - 1];
    if (last && IMPORT_STATEMENTS.includes(last.type) && next?.startPosition.row !== last.endPosition.row)
      return nextLine(text, last.endIndex);
    const lines = new Lines(text);
    const line = lines.lineAt(next?.startIndex ?? text.length);
    // A comment right above a statement belongs to it, unless it opens the file.
    let top = line;
    while (top > 1 && lines.slice(top - 1).startsWith("#")) top--;
    return lines.startOf(top > 1 ? top : line);
  });
}

export async function fixImports(
  context: Context,
  path: string,
): Promise<{ edits: TextEdit[]; warnings: Wording[] }> {
  const text = context.workspace.text(path);
  const { syntax, atRunTime } = await ruffErrors(path, text, NEWEST_MINOR);
  if (syntax[0])
    throw new Refusal(say`${pathText(path)}:${syntax[0].line}: ${syntax[0].message}; fix the syntax first`);
  // Ruff is quick to tell that nothing is missing, but cannot for a stub or after `import *`.
  const mayLack = atRunTime.length > 0 || path.endsWith(".pyi") || /\bimport\s*\*/.test(text);
  const warnings: Wording[] = [];
  let added = "";
  for (const [name, statements] of mayLack ? await candidatesIn(context, path) : []) {
    if (statements.length === 1) added += statements[0] + lineEndingOf(text);
    else if (statements.length)
      warnings.push(say`${pathText(path)}: "${name}" is ambiguous; add one of: ${statements.join("; ")}`);
    else warnings.push(say`${pathText(path)}: found nothing to import for "${name}"`);
  }
  const at = added ? await placeForImports(text) : 0;
  const tidied = await tidyImports(context.workspace, path, text.slice(0, at) + added + text.slice(at));
  return { edits: editsBetween(text, tidied.text), warnings: [...warnings, ...tidied.warnings] };
}
