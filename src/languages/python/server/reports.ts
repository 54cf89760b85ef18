// basedpyright's reports, kept in the cache for as long as all that it read for them stays the same.
// A plan's reports serve its execution, and one edit's result is the next one's start.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import { CacheEntry } from "../../../base/cache";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { relativeWithin } from "../../../base/project";
import { ignoredAmong } from "../../../base/project-files";
import { type DiskRead, ReadSet } from "../../../base/read-set";
import type { Workspace } from "../../../base/workspace";
import type { LanguageServer } from "../../../lsp/client";
import { isSource } from "../file-names";
import type { Environment } from "../project/environment";
import { basedpyrightFolder, type Layout } from "../project/layout";
import { diagnosticsOf, entriesOf, IMPORTABLE, readsOf, serverIn } from "./server";

/** Set by the bundler. */
declare const BUILD_ID: string;

/** Enough for the code before and after a change, and after some that were only planned or were rejected. */
const KEPT_RUNS = 6;
export const ERROR_SEVERITY = 1;
export const UNREACHABLE = "reportUnreachable";
const MAX_BYTES = 64 * 1024 * 1024;

type Reports = Map<string, Lsp.Diagnostic[]>;

/** What a server said, and what it went by. */
interface Run {
  reports: [path: string, report: Lsp.Diagnostic[]][];
  documents: [path: string, hash: string][];
  disk: DiskRead[];
}

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

async function entryFor(context: Context, layout: Layout, environment: Environment): Promise<CacheEntry> {
  const key = [
    BUILD_ID,
    readFileSync(join(basedpyrightFolder, "version.json"), "utf8"),
    environment.installation,
    await entriesOf(context.workspace, layout, environment),
  ];
  return new CacheEntry("python/reports", hashOf(JSON.stringify(key)), MAX_BYTES);
}

/** The newest is first. */
const runsIn = (entry: CacheEntry): Run[] => JSON.parse(entry.read()?.toString() ?? "[]");

/** A message may quote any module that the server has read, and an ignored one's text must not be kept. */
async function hasReadIgnored(workspace: Workspace, server: LanguageServer): Promise<boolean> {
  const { ignored } = await workspace.buildFiles();
  const read = readsOf(server).flatMap(([kind, path]) =>
    kind === "bytes" ? relativeWithin(workspace.root, path) : [],
  );
  const seen = new Set([...read, ...server.documents.keys()]);
  const listed = new Set(await workspace.original.files());
  const unlisted = workspace.changed.filter((path) => isSource(path) && !listed.has(path));
  return (
    ignored.some((path) => seen.has(path)) ||
    (unlisted.length > 0 && (await ignoredAmong(workspace.root, unlisted)).size > 0)
  );
}

async function save(
  entry: CacheEntry,
  workspace: Workspace,
  server: LanguageServer,
  reports: Reports,
): Promise<void> {
  const open = new Set([...server.documents.keys()].map((path) => workspace.absolute(path)));
  const quotesNothing = [...reports].filter(([, report]) => report.every(({ code }) => code === UNREACHABLE));
  const mayQuote = quotesNothing.length === reports.size || !(await hasReadIgnored(workspace, server));
  const run: Run = {
    reports: mayQuote ? [...reports] : quotesNothing,
    documents: [...server.documents].map(([path, text]) => [path, hashOf(text)]),
    disk: readsOf(server).filter(([kind, path]) => kind !== "bytes" || !open.has(path)),
  };
  entry.write(Buffer.from(JSON.stringify([run, ...runsIn(entry)].slice(0, KEPT_RUNS))));
}

function hasSameDocuments({ documents }: Run, workspace: Workspace): boolean {
  const open = new Map(documents);
  return (
    workspace.changed.every((path) => open.has(path) || !isSource(path) || !workspace.exists(path)) &&
    documents.every(([path, hash]) => hashOf(attempt(() => workspace.read(path)) ?? "") === hash)
  );
}

function hasSameDisk({ disk }: Run): boolean {
  const seen = new ReadSet(IMPORTABLE);
  for (const read of disk) seen.add(read);
  return seen.edited()?.length === 0;
}

/** Starts the server while there is other work to do, unless the cache is likely to spare it. */
export async function warmUp(context: Context, layout: Layout, environment: Environment): Promise<void> {
  const runs = runsIn(await entryFor(context, layout, environment));
  if (!runs.some((run) => hasSameDocuments(run, context.workspace)))
    await serverIn(context, layout, environment);
}

/** The errors in each of `paths`, and the code there that was skipped as unreachable. */
export async function reportsOf(
  context: Context,
  layout: Layout,
  environment: Environment,
  paths: string[],
): Promise<Reports> {
  const { workspace } = context;
  const entry = await entryFor(context, layout, environment);
  const known: Reports = new Map();
  const missing = new Set(paths);
  for (const run of runsIn(entry)) {
    const wanted = run.reports.filter(([path]) => missing.has(path));
    if (!wanted.length || !hasSameDocuments(run, workspace) || !hasSameDisk(run)) continue;
    for (const [path, report] of wanted) {
      known.set(path, report);
      missing.delete(path);
    }
  }
  if (!missing.size) return known;
  const server = await serverIn(context, layout, environment);
  server.show(workspace, missing);
  const fresh: Reports = new Map();
  for (const path of missing) {
    const report = await diagnosticsOf(server, path);
    fresh.set(
      path,
      report.filter(({ severity, code }) => severity === ERROR_SEVERITY || code === UNREACHABLE),
    );
  }
  await save(entry, workspace, server, fresh);
  return new Map([...known, ...fresh]);
}
