// A basedpyright server that sees a workspace.

import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { packageRoot } from "../../../base/folders";
import { foldersAbove } from "../../../base/project";
import { type DiskRead, ReadSet } from "../../../base/read-set";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { LanguageServer } from "../../../lsp/client";
import type { PoolRules } from "../../../lsp/pool";
import { pooled } from "../../../lsp/pool";
import { isPackageInit, isSource, modulePath } from "../file-names";
import { type Environment, environmentOf } from "../project/environment";
import { basedpyrightFolder, type Layout, layoutOf } from "../project/layout";
import type { OverlayEntry, Setup } from "./launcher/protocol";
import { DISK_READS, SOURCES_LISTED } from "./launcher/protocol";

/** It exists only for the server. */
const CONFIG_NAME = ".ast-lens-pyright.json";
/** Enough for the code before and after a change. */
const POOL: PoolRules = { name: "basedpyright", size: 2 };
/** What can change the meaning of an import. A name without a dot may be a link to a package. */
export const IMPORTABLE = /^[^.]+$|\.(py[icd]?|so|pth|typed|zip|egg(-link)?)$/;

/** Without it, the server does not report unreachable code. */
const UNNECESSARY_TAG = 1;

/** The entries for the launcher. The text of an added source comes through its open document. */
async function overlayOf(workspace: Workspace, layout: Layout): Promise<OverlayEntry[]> {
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
    ...added.map((path): OverlayEntry => [workspace.absolute(path), ""]),
    ...[...gone.map((path) => workspace.absolute(path)), ...installed].map(
      (path): OverlayEntry => [path, null],
    ),
  ];
}

const reads = new WeakMap<LanguageServer, Map<string, DiskRead>>();

/** All that a server has read from the disk so far. */
export function readsOf(server: LanguageServer): DiskRead[] {
  return [...(reads.get(server)?.values() ?? [])];
}

async function start(root: string, setupFile: string, isKept: boolean): Promise<LanguageServer> {
  const seen = new ReadSet(IMPORTABLE);
  const all = new Map<string, DiskRead>();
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
      // Its optimiser would spend a quarter of a short run on code that is soon done with. Later Nodes lack the flag.
      ...(!isKept && process.versions.node.startsWith("20.") ? ["--interrupt-budget=500000"] : []),
      join(packageRoot, "dist", "js", "basedpyright.js"),
      join(basedpyrightFolder, "dist", "pyright-langserver.js"),
      setupFile,
    ],
    cwd: root,
    root,
    // Errors are told apart by their English messages.
    env: { LC_ALL: "en_US.UTF-8", PYTHONDONTWRITEBYTECODE: "1" },
    languageId: () => "python",
    // With this it checks only what it is asked to.
    capabilities: {
      textDocument: {
        diagnostic: { dynamicRegistration: true },
        publishDiagnostics: { tagSupport: { valueSet: [UNNECESSARY_TAG] } },
      },
    },
    configuration: (section) => (section === "basedpyright" ? { analysis } : undefined),
    disk: { seen, sources: /^(?!.*site-packages\/).*\.pyi?$/s, isForOneChange: true },
    onNotification(method, params) {
      if (method === DISK_READS)
        for (const one of (params as { all: DiskRead[] }).all) {
          seen.add(one);
          all.set(JSON.stringify(one), one);
        }
      if (method === SOURCES_LISTED) onListed();
    },
  });
  reads.set(server, all);
  await server.wait(listed).catch(async (error) => {
    await server.close();
    throw error;
  });
  return server;
}

/** The configuration of a large monorepo is too long for a command line. */
function startWith(root: string, setup: string, isKept: boolean): Promise<LanguageServer> {
  return withScratchFolder("python", (folder) => {
    writeFileSync(join(folder, "setup.json"), setup);
    return start(root, join(folder, "setup.json"), isKept);
  });
}

/** All that a server is started with. */
export async function entriesOf(
  workspace: Workspace,
  layout: Layout,
  { config, installation }: Environment,
): Promise<OverlayEntry[]> {
  // What the main worktree has installed of the project must not stand in for a module that this one lacks.
  const packages = installation.isBorrowed ? layout.sources.filter(isPackageInit).map(modulePath) : [];
  const hidden = [
    ...installation.redirected.map(([main]) => main),
    ...packages
      .filter((path) => layout.roots.includes(posix.dirname(path)))
      .map((path) => posix.basename(path)),
  ];
  return [
    [workspace.absolute(CONFIG_NAME), JSON.stringify(config)],
    ...hidden.map((path): OverlayEntry => [path, null]),
    ...(await overlayOf(workspace, layout)),
  ];
}

export async function serverIn(
  context: Context,
  layout: Layout,
  environment: Environment,
): Promise<LanguageServer> {
  const { workspace, session } = context;
  const setup = JSON.stringify({
    entries: await entriesOf(workspace, layout, environment),
    searchPaths: environment.installation.searchPaths,
  } satisfies Setup);
  const server = await pooled(session, POOL, setup, () =>
    startWith(workspace.root, setup, session.isLasting),
  );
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

/** The file must be open. */
export async function diagnosticsOf(server: LanguageServer, path: string): Promise<Lsp.Diagnostic[]> {
  const report = await server.request<Partial<Lsp.FullDocumentDiagnosticReport>>("textDocument/diagnostic", {
    textDocument: { uri: server.uriOf(path) },
  });
  if (!report.items || report.resultId === undefined) throw new Error(`basedpyright did not check ${path}`);
  return report.items;
}
