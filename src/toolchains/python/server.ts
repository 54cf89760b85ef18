// A basedpyright server that sees a workspace.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import { remembered } from "../../base/maps";
import { foldersAbove } from "../../base/project";
import { isFit } from "../../base/session";
import { type Sighting, Sightings } from "../../base/sightings";
import type { Workspace } from "../../base/workspace";
import { LanguageServer } from "../lsp";
import type { Context } from "../toolchain";
import { type Environment, environmentOf } from "./environment";
import { LAUNCHER, REPORTER, SIGHTINGS } from "./launcher";
import { basedpyrightFolder, isSource, type Layout, layoutOf } from "./layout";

/** It exists only for the server. */
const CONFIG_NAME = ".ast-lens-pyright.json";
/** Enough for the code before and after a change. */
const MAX_SERVERS = 2;
/** What can change the meaning of an import. A name without a dot may be a link to a package. */
const IMPORTABLE = /^[^.]+$|\.(py[icd]?|so|pth|typed|zip|egg(-link)?)$/;

type Entry = [path: string, text: string | null];

/** The entries for the launcher. The text of an added source comes through its open document. */
async function overlayOf(workspace: Workspace, layout: Layout): Promise<Entry[]> {
  const sources = workspace.changed.filter(isSource);
  const added = sources.filter((path) => !workspace.original.exists(path));
  const removed = sources.filter((path) => !workspace.exists(path));
  // A folder without sources would still be taken for a namespace package.
  const inUse = new Set(removed.length ? [".", ...layout.sources.flatMap(foldersAbove)] : []);
  const gone = [
    ...new Set([...removed, ...removed.flatMap(foldersAbove).filter((path) => !inUse.has(path))]),
  ];
  const roots = removed.length ? (await layoutOf(workspace.original)).roots : [];
  const installed = roots
    .flatMap((root) => gone.map((path) => posix.relative(root, path.replace(/\.pyi?$/, ""))))
    .filter((path) => path && !path.startsWith(".."));
  return [
    ...added.map((path): Entry => [workspace.absolute(path), ""]),
    ...[...gone.map((path) => workspace.absolute(path)), ...installed].map((path): Entry => [path, null]),
  ];
}

async function start(root: string, entriesFile: string, isKept: boolean): Promise<LanguageServer> {
  const seen = new Sightings(IMPORTABLE);
  let onListed: () => void;
  const listed = new Promise<void>((resolve) => {
    onListed = resolve;
  });
  const analysis = { configFilePath: join(root, CONFIG_NAME), baselineMode: "discard" };
  const server = await LanguageServer.start({
    name: "basedpyright",
    command: process.execPath,
    // A larger young generation saves much of the time that it spends collecting garbage.
    args: [
      "--max-semi-space-size=64",
      "--min-semi-space-size=32",
      "-e",
      (isKept ? REPORTER : "") + LAUNCHER,
      join(basedpyrightFolder, "langserver.index.js"),
      entriesFile,
    ],
    cwd: root,
    root,
    // Errors are told apart by their English messages.
    env: { LC_ALL: "en_US.UTF-8", PYTHONDONTWRITEBYTECODE: "1" },
    languageId: () => "python",
    // With this it checks only what it is asked to.
    capabilities: { textDocument: { diagnostic: { dynamicRegistration: true } } },
    configuration: (section) => (section === "basedpyright" ? { analysis } : undefined),
    disk: { seen, sources: /^(?!.*site-packages\/).*\.pyi?$/s, isForOneChange: true },
    onNotification(method, params) {
      if (method === SIGHTINGS) for (const one of (params as { all: Sighting[] }).all) seen.add(one);
      const { message } = method === "window/logMessage" ? (params as Lsp.LogMessageParams) : { message: "" };
      if (/^(Found \d+|No) source file/.test(message)) onListed();
    },
  });
  // Until then its answers leave out most files.
  await server.wait(listed).catch(async (error) => {
    await server.close();
    throw error;
  });
  return server;
}

/** The configuration of a large monorepo is too long for a command line. */
async function startWith(root: string, entries: string, isKept: boolean): Promise<LanguageServer> {
  const folder = mkdtempSync(join(tmpdir(), "ast-lens-python-"));
  try {
    writeFileSync(join(folder, "entries.json"), entries);
    return await start(root, join(folder, "entries.json"), isKept);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

class Pool {
  private readonly servers = new Map<string, Promise<LanguageServer>>();

  constructor(private readonly isKept: boolean) {}

  async get(root: string, overlay: Entry[]): Promise<LanguageServer> {
    const key = JSON.stringify(overlay);
    const server = this.servers.get(key) ?? startWith(root, key, this.isKept);
    this.servers.delete(key);
    this.servers.set(key, server);
    await this.close(MAX_SERVERS);
    return server;
  }

  async catchUp(): Promise<boolean> {
    for (const [key, server] of this.servers)
      if (!(await server.then(isFit, () => false))) this.servers.delete(key);
    return true;
  }

  /** Closes all but the `kept` that were used last. */
  async close(kept: number = 0): Promise<void> {
    const oldest = [...this.servers].slice(0, Math.max(0, this.servers.size - kept));
    for (const [key] of oldest) this.servers.delete(key);
    await Promise.allSettled(oldest.map(async ([, server]) => (await server).close()));
  }
}

export async function serverIn(
  { workspace, session }: Context,
  layout: Layout,
  { config }: Environment,
): Promise<LanguageServer> {
  const pool = await session.resource("basedpyright", async () => new Pool(session.isLasting));
  const server = await pool.get(workspace.root, [
    [workspace.absolute(CONFIG_NAME), JSON.stringify(config)],
    ...(await overlayOf(workspace, layout)),
  ]);
  const pending = workspace.changed.filter((path) => isSource(path) && workspace.exists(path));
  // Importers are checked again when a document changes, but not when it is opened with a new text.
  if (!pending.every((path) => server.isOpen(path))) server.show(workspace.original, pending);
  server.show(workspace, pending);
  return server;
}

/** The server for the file at `path`, with that file open. */
export async function serverFor(context: Context, path: string): Promise<LanguageServer> {
  const layout = await layoutOf(context.workspace);
  const server = await serverIn(context, layout, await environmentOf(context, layout, path));
  server.show(context.workspace, [path]);
  return server;
}

/** The code before and after a change, and after one that was rejected. */
const KEPT_STATES = 3;
const answers = new WeakMap<LanguageServer, Map<string, Map<string, Lsp.Diagnostic[]>>>();

/** By path, the answers that the server has given for the texts that it sees now. One edit's result is the next one's start. */
export function answersOf(server: LanguageServer): Map<string, Lsp.Diagnostic[]> {
  const states = answers.get(server) ?? new Map<string, Map<string, Lsp.Diagnostic[]>>();
  const { state } = server;
  const known = remembered(states, state, () => new Map());
  states.delete(state);
  answers.set(server, new Map([...states.set(state, known)].slice(-KEPT_STATES)));
  return known;
}

/** The file must be open. */
export async function diagnosticsOf(server: LanguageServer, path: string): Promise<Lsp.Diagnostic[]> {
  const report = await server.request<Partial<Lsp.FullDocumentDiagnosticReport>>("textDocument/diagnostic", {
    textDocument: { uri: server.uriOf(path) },
  });
  if (!report.items || report.resultId === undefined) throw new Error(`basedpyright did not check ${path}`);
  return report.items;
}
