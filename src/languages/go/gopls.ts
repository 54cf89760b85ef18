// gopls sees one module in one configuration at a time, so each build gets its own.

import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Context } from "../../base/context";
import { MissingTool, Refusal } from "../../base/errors";
import { pathText, say } from "../../base/message";
import { findTools } from "../../base/processes";
import { ReadSet } from "../../base/read-set";
import type { Session } from "../../base/session";
import { LanguageServer } from "../../lsp/client";
import type { PoolRules } from "../../lsp/pool";
import { pooled } from "../../lsp/pool";
import { type Build, buildsOf } from "./project/builds";
import { Go } from "./project/command";
import { Layout } from "./project/layout";
import { INSTALL_GOPLS } from "./tools";

/** Each holds its packages in memory, and a package can have files for dozens of platforms. */
const POOL: PoolRules = { name: "gopls", size: 4, closesNewest: true };
const READ_BY_GOPLS = /\.go$|^(go\.(mod|sum|work)|modules\.txt)$/;

/** On PATH, or else where `go install` puts it. */
export async function findGopls(session: Session): Promise<string> {
  const [listed] = findTools("gopls");
  if (listed) return listed;
  const { GOBIN, GOPATH } = (await Go.of(session)).settings;
  const folders = [GOBIN, join(GOPATH.split(delimiter)[0] as string, "bin")].filter(isAbsolute);
  const path = folders.map((folder) => join(folder, "gopls")).find(existsSync);
  if (!path) throw new MissingTool("gopls", INSTALL_GOPLS);
  return path;
}

/** A server that shows the build's files and the pending changes. It lasts until the next call. */
export async function serverFor({ session }: Context, layout: Layout, build: Build): Promise<LanguageServer> {
  const { workspace } = layout;
  const go = await Go.for(session, build.module);
  const cwd = go.folderFor(workspace, build.module);
  const env = go.environment(layout, build.module, build.configuration);
  const server = await pooled(session, POOL, JSON.stringify([cwd, env]), async () => {
    // The delay keeps it from analysing code for diagnostics that nobody reads.
    const settings = { env, diagnosticsDelay: "1h" };
    const seen = session.isLasting ? new ReadSet(READ_BY_GOPLS).survey(workspace.root) : undefined;
    return LanguageServer.start({
      name: "gopls",
      command: await findGopls(session),
      args: ["serve"],
      cwd,
      env,
      root: workspace.root,
      languageId: (path) => /go\.(mod|sum|work)$/.exec(path)?.[0] ?? "go",
      initializationOptions: settings,
      configuration: () => settings,
      disk: seen && { seen, sources: /\.go$/, rereads: true },
    });
  });
  // An open file of another platform would make it load that platform too.
  const pending = workspace.changed.filter((path) => {
    const file = path.endsWith(".go") ? layout.file(path) : undefined;
    return file ? go.targets.builds(build.configuration, file.constraint) : /\.go$|(^|\/)go\.mod$/.test(path);
  });
  server.show(workspace, [...pending, ...build.files.map((file) => file.path)]);
  return server;
}

/** A server for a build that compiles the file. */
export async function serverForFile(context: Context, path: string): Promise<LanguageServer> {
  const layout = await Layout.of(context.workspace);
  const file = layout.file(path);
  const { targets } = await Go.for(context.session, layout.modules.holding(dirname(path)));
  const [build] = buildsOf(layout, targets, file ? [file] : []);
  if (!build)
    throw new Refusal(say`no build compiles ${pathText(path)}, so gopls knows no types in it; use edit`);
  return serverFor(context, layout, build);
}
