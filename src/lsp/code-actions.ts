// The refactorings that a language server offers for a stretch of text.

import type * as Lsp from "vscode-languageserver-protocol";
import { applyEdits } from "../base/edits";
import { Refusal } from "../base/errors";
import type { Range } from "../base/lines";
import { pathText, say } from "../base/message";
import type { Workspace } from "../base/workspace";
import { type LanguageServer, reasonIn } from "./client";

export interface WantedAction {
  path: string;
  range: Range;
  kind: string;
  /** Where the server has several actions of the kind. */
  title?: RegExp;
}

/** The file's text after the action, or undefined if it is not offered. The server must show `workspace`. */
export async function textAfterAction(
  server: LanguageServer,
  workspace: Workspace,
  { path, range, kind, title }: WantedAction,
): Promise<string | undefined> {
  const { textDocument, position: start } = server.at(workspace, { path, offset: range.start });
  const end = server.at(workspace, { path, offset: range.end }).position;
  const offered = await server.request<Lsp.CodeAction[] | null>("textDocument/codeAction", {
    textDocument,
    range: { start, end },
    context: { diagnostics: [], only: [kind] },
  });
  const action = offered?.find((each) => title?.test(each.title) ?? true);
  if (!action) return undefined;
  const { edit } = await server.request<Lsp.CodeAction>("codeAction/resolve", action).catch((error) => {
    throw new Refusal(say`${pathText(path)}: ${reasonIn(error, workspace)}`);
  });
  const edits = server.editsOf(workspace, edit ?? null).get(path);
  return edits && applyEdits(workspace.text(path), edits);
}

/** The plain text or Markdown of a hover. */
export function hoverText(hover: Lsp.Hover | null): string {
  return (hover?.contents as Lsp.MarkupContent | undefined)?.value ?? "";
}
