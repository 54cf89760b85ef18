// A language server, shown a workspace through open documents so that nothing is written to disk.

import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type * as Lsp from "vscode-languageserver-protocol";
import type { TextEdit } from "../base/edits";
import { Refusal } from "../base/errors";
import type { Lines } from "../base/lines";
import type { Place } from "../base/places";
import { linesOf } from "../base/places";
import { type Child, type ProcessOptions, start } from "../base/processes";
import { relativeWithin } from "../base/project";
import type { ReadSet } from "../base/read-set";
import { timeLimitMs } from "../base/time-limit";
import { Workspace } from "../base/workspace";

interface ServerOptions extends ProcessOptions {
  name: string;
  command: string;
  args: string[];
  /** The project's root, to which paths are relative. `cwd` is the server's workspace folder. */
  root: string;
  languageId(path: string): string;
  capabilities?: Lsp.ClientCapabilities;
  initializationOptions?: unknown;
  /** Answers `workspace/configuration`. */
  configuration?(section: string | undefined): unknown;
  onNotification?(method: string, params: unknown): void;
  /** For a server that outlasts its command. */
  disk?: {
    seen: ReadSet;
    /** An edit to any other file takes a new server. */
    sources: RegExp;
    /** It reads a file again when told to, before it answers anything else. */
    rereads?: boolean;
    /** It is used only while the files that it was shown are pending. */
    isForOneChange?: boolean;
  };
}

/** Without these, a server offers no actions, or commands in place of edits. */
const CODE_ACTIONS: Lsp.TextDocumentClientCapabilities = {
  codeAction: {
    codeActionLiteralSupport: { codeActionKind: { valueSet: ["refactor"] } },
    dataSupport: true,
    resolveSupport: { properties: ["edit"] },
  },
};

const FILE_CHANGED = 2;
/** gopls's own code, and the protocol's for a request that failed, had invalid parameters or is not known. */
const DECLINED = [0, -32803, -32602, -32601];

export class LanguageServer {
  private readonly open = new Map<string, string>();
  private version = 0;
  private hasFailed = false;
  private readonly child: Child;
  private readonly connection: MessageConnection;
  /** Rejects when the server exits. */
  private readonly exit: Promise<never>;
  private hasExited = false;
  /** A race against `exit` itself would hold every answer for as long as the server lives. */
  private readonly waiting = new Set<(error: unknown) => void>();

  private constructor(private readonly options: ServerOptions) {
    this.child = start(options.command, options.args, options);
    const { stdout, stdin, stderr } = this.child.process;
    let lastWords = "";
    stderr.on("data", (chunk) => {
      lastWords = (lastWords + chunk).slice(-300);
    });
    this.exit = new Promise((_, reject) => {
      this.child.process.on("close", () => reject(new Error(`${options.name} stopped: ${lastWords.trim()}`)));
    });
    this.exit.catch((error) => {
      this.hasExited = true;
      for (const reject of this.waiting) reject(error);
    });
    this.child.process.on("exit", () => {
      this.hasFailed = true;
    });
    this.connection = createMessageConnection(stdout, stdin);
    this.connection.onRequest((method, params) =>
      method === "workspace/configuration"
        ? (params as Lsp.ConfigurationParams).items.map(
            (item) => options.configuration?.(item.section) ?? null,
          )
        : null,
    );
    this.connection.onNotification((method, params) => options.onNotification?.(method, params));
    this.connection.onUnhandledProgress((params) => options.onNotification?.("$/progress", params));
    // An answer that cannot be read would otherwise be awaited until the time limit.
    this.connection.onError(([error]) => {
      this.hasFailed = true;
      if (!stdin.writable) return;
      for (const reject of this.waiting)
        reject(new Error(`${options.name} gave an answer that cannot be read: ${error.message}`));
    });
    this.connection.listen();
  }

  static async start(options: ServerOptions): Promise<LanguageServer> {
    const server = new LanguageServer(options);
    const uri = pathToFileURL(options.cwd).href;
    try {
      await server.request("initialize", {
        processId: process.pid,
        rootUri: uri,
        workspaceFolders: [{ uri, name: "project" }],
        capabilities: {
          workspace: { configuration: true },
          textDocument: CODE_ACTIONS,
          ...options.capabilities,
        },
        initializationOptions: options.initializationOptions,
      });
    } catch (error) {
      server.close();
      throw error;
    }
    server.notify("initialized", {});
    return server;
  }

  /** Waits for something that the server must do, and throws if it exits or takes too long. */
  async wait<T>(work: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    let fail: (error: unknown) => void;
    const failure = new Promise<never>((_, reject) => {
      fail = reject;
      this.waiting.add(fail);
      timer = setTimeout(() => {
        this.hasFailed = true;
        reject(new Error(`${this.options.name} timed out (AST_LENS_TIMEOUT)`));
      }, timeLimitMs());
    });
    return Promise.race([work, this.hasExited ? this.exit : failure]).finally(() => {
      clearTimeout(timer);
      this.waiting.delete(fail);
    });
  }

  async request<T>(method: string, params: object): Promise<T> {
    return this.wait(this.connection.sendRequest<T>(method, params));
  }

  notify(method: string, params: object): void {
    this.connection.sendNotification(method, params).catch(() => {});
  }

  uriOf(path: string): string {
    return pathToFileURL(`${this.options.root}/${path}`).href;
  }

  /** Undefined outside the project. */
  pathOf(uri: string): string | undefined {
    return uri.startsWith("file:") ? relativeWithin(this.options.root, fileURLToPath(uri)) : undefined;
  }

  isOpen(path: string): boolean {
    return this.open.has(path);
  }

  /** The open documents' texts, by path. */
  get documents(): ReadonlyMap<string, string> {
    return this.open;
  }

  /** Opens `paths`, and brings every open document to its text in `workspace`. A missing file is empty. */
  show(workspace: Workspace, paths: Iterable<string>): void {
    for (const path of new Set([...this.open.keys(), ...paths]))
      this.setText(path, linesOf(workspace, path).text);
  }

  private setText(path: string, text: string): void {
    const shown = this.open.get(path);
    if (shown === text) return;
    const document = { uri: this.uriOf(path), version: ++this.version };
    if (shown === undefined)
      this.notify("textDocument/didOpen", {
        textDocument: { ...document, languageId: this.options.languageId(path), text },
      });
    else this.notify("textDocument/didChange", { textDocument: document, contentChanges: [{ text }] });
    this.open.set(path, text);
  }

  /** Tells it of the edits since the last command. False if only a new server would be sure to be right. */
  catchUp(): boolean {
    const { disk } = this.options;
    if (this.hasFailed || !disk) return !this.hasFailed;
    const workspace = Workspace.open(this.options.root);
    const edited = disk.seen.edited()?.map((path) => relativeWithin(workspace.root, path) ?? "");
    if (!edited?.every((path) => disk.sources.test(path))) return false;
    if (!disk.isForOneChange && ![...this.open.keys()].every((path) => workspace.exists(path))) return false;
    for (const path of edited) {
      const changes = [{ uri: this.uriOf(path), type: FILE_CHANGED }];
      if (disk.rereads) this.notify("workspace/didChangeWatchedFiles", { changes });
      else {
        // Importers are checked again when a document changes, but not when it is opened with a new text.
        this.setText(path, `${workspace.read(path)}\n`);
        this.setText(path, workspace.read(path) as string);
      }
    }
    return true;
  }

  /** The parameters of a request about a place. */
  at(workspace: Workspace, { path, offset }: Place): Lsp.TextDocumentPositionParams {
    const { line, column } = linesOf(workspace, path).positionOf(offset);
    return { textDocument: { uri: this.uriOf(path) }, position: { line: line - 1, character: column - 1 } };
  }

  /** Places outside the project are left out. */
  placesOf(workspace: Workspace, locations: Lsp.Location[] | null): Place[] {
    return (locations ?? []).flatMap(({ uri, range }) => {
      const path = this.pathOf(uri);
      return path ? { path, offset: offsetAt(linesOf(workspace, path), range.start) } : [];
    });
  }

  editsOf(workspace: Workspace, edit: Lsp.WorkspaceEdit | null): Map<string, TextEdit[]> {
    const byUri = Object.entries(edit?.changes ?? {});
    for (const change of edit?.documentChanges ?? []) {
      if ("kind" in change) throw new Refusal(`the change would ${change.kind} a file`);
      byUri.push([change.textDocument.uri, change.edits as Lsp.TextEdit[]]);
    }
    const edits = new Map<string, TextEdit[]>();
    for (const [uri, changes] of byUri) {
      const path = this.pathOf(uri);
      if (!path) throw new Refusal(`the change reaches ${fileURLToPath(uri)}, outside the project`);
      const lines = linesOf(workspace, path);
      const converted = changes.map(({ range, newText }) => ({
        start: offsetAt(lines, range.start),
        end: offsetAt(lines, range.end),
        text: newText,
      }));
      edits.set(path, [...(edits.get(path) ?? []), ...converted]);
    }
    return edits;
  }

  async close(): Promise<void> {
    this.connection.dispose();
    this.child.stop();
    await this.exit.catch(() => {});
  }
}

export function offsetAt(lines: Lines, { line, character }: Lsp.Position): number {
  return lines.offsetOf(line + 1, character + 1);
}

/** Why a server declines a request, on one line. Any other error is a failure, and is thrown again. */
export function reasonIn(error: unknown, { root }: Workspace): string {
  if (!(error instanceof ResponseError) || !DECLINED.includes(error.code)) throw error;
  return error.message.replaceAll(`${root}/`, "").replace(/\s+/g, " ");
}
