// gopls sees one module in one configuration at a time, so each build gets its own.

import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../base/context";
import { MissingTool, Refusal } from "../../base/errors";
import type { Place } from "../../base/places";
import { findTools } from "../../base/processes";
import { Sightings } from "../../base/read-set";
import { isFit, type Session } from "../../base/session";
import type { Workspace } from "../../base/workspace";
import { LanguageServer, reasonIn } from "../../lsp/client";
import { type Build, buildsOf } from "./project/builds";
import { Go } from "./project/command";
import { Layout } from "./project/layout";
import { INSTALL_GOPLS } from "./tools";

/** Each holds its packages in memory, and a package can have files for dozens of platforms. */
const MAX_SERVERS = 4;
const READ_BY_GOPLS = /\.go$|^(go\.(mod|sum|work)|modules\.txt)$/;

class Servers {
  readonly running = new Map<string, LanguageServer>();

  async catchUp(): Promise<boolean> {
    for (const [key, server] of this.running) if (!(await isFit(server))) this.running.delete(key);
    return true;
  }

  async close(): Promise<void> {
    await Promise.all([...this.running.values()].map((server) => server.close()));
  }
}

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
  const { running } = await session.resource("gopls", async () => new Servers());
  const cwd = go.folderFor(workspace, build.module);
  const env = go.environment(layout, build.module, build.configuration);
  const key = JSON.stringify([cwd, env]);
  if (!running.has(key)) {
    for (const [newest, server] of [...running].slice(MAX_SERVERS - 1)) {
      running.delete(newest);
      await server.close();
    }
    // The delay keeps it from analysing code for diagnostics that nobody reads.
    const settings = { env, diagnosticsDelay: "1h" };
    const seen = session.isLasting ? new Sightings(READ_BY_GOPLS).survey(workspace.root) : undefined;
    const server = await LanguageServer.start({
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
    running.set(key, server);
  }
  const server = running.get(key) as LanguageServer;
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
  if (!build) throw new Refusal(`no build compiles ${path}, so gopls knows no types in it; use edit`);
  return serverFor(context, layout, build);
}

/** Empty for a name that does not resolve. */
export async function locate(
  server: LanguageServer,
  workspace: Workspace,
  question: "definition" | "implementation",
  place: Place,
): Promise<Lsp.Location[]> {
  const locations = await server
    .request<Lsp.Location[] | null>(`textDocument/${question}`, server.at(workspace, place))
    .catch((error) => void reasonIn(error, workspace));
  return locations ?? [];
}
