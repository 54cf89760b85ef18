// Errors that a server gives when asked. Those that it sends unasked come with no sign that they are all.
import type * as Lsp from "vscode-languageserver-protocol";
import { Inconclusive } from "../base/errors";
import type { Workspace } from "../base/workspace";
import { type LanguageServer, reasonIn } from "./client";

export interface ServerError {
  path: string;
  line: number;
  column: number;
  code: string;
  message: string;
}

const ERROR = 1;

export async function pulledErrors(
  server: LanguageServer,
  workspace: Workspace,
  paths: string[],
): Promise<ServerError[]> {
  const errors: ServerError[] = [];
  for (const path of paths) {
    const report = await server
      .request<Lsp.FullDocumentDiagnosticReport | null>("textDocument/diagnostic", {
        textDocument: { uri: server.uriOf(path) },
      })
      .catch((error) => void reasonIn(error, workspace));
    if (!report?.items)
      throw new Inconclusive({
        cause: "the language server cannot say when it has found all errors",
        remedy: "name one that answers textDocument/diagnostic",
      });
    for (const { range, code = "", message, severity = ERROR } of report.items) {
      const { line, character } = range.start;
      const text = typeof message === "string" ? message : message.value;
      if (severity === ERROR)
        errors.push({ path, line: line + 1, column: character + 1, code: String(code), message: text });
    }
  }
  return errors;
}

/** A server that is not set up for a project answers with no errors, whatever the text. */
export async function requireAlertness(
  server: LanguageServer,
  workspace: Workspace,
  path: string,
): Promise<void> {
  const broken = workspace.withStates([[path, { bytes: Buffer.from(")]} ( [ {\n") }]]);
  server.show(broken, []);
  const errors = await pulledErrors(server, broken, [path]).finally(() => server.show(workspace, []));
  if (!errors.length)
    throw new Inconclusive({
      cause: "the language server finds no error in a file that is broken on purpose",
      remedy: "set it up for this project",
    });
}
