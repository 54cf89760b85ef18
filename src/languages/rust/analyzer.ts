// rust-analyzer, started on the mirror so that the cargo that it runs writes no lock file into the project.

import { join, relative } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../base/context";
import { MissingTool } from "../../base/errors";
import { fingerprint } from "../../base/fingerprint";
import type { Place } from "../../base/places";
import { requireTool, workingTool } from "../../base/processes";
import { ReadSet } from "../../base/read-set";
import { Workspace } from "../../base/workspace";
import { LanguageServer } from "../../lsp/client";
import { textAfterAction, type WantedAction } from "../../lsp/code-actions";
import type { PoolRules } from "../../lsp/pool";
import { pooled } from "../../lsp/pool";
import type { Settings } from "./check/settings";
import { folderOf, membersAround } from "./project/cargo";
import type { Mirror } from "./project/mirror";
import { withMirror } from "./project/mirrors";
import { Packages } from "./project/packages";
import { standardLibrary } from "./project/standard-library";
import { INSTALL_ANALYZER, INSTALL_RUST, OFFLINE } from "./tools";

const CONTENT_MODIFIED = -32801;
const POOL: PoolRules = { name: "rust-analyzer", size: 2 };
const MAX_ATTEMPTS = 5;
const READ_BY_ANALYZER = /\.rs$|^(Cargo\.(toml|lock)|config\.toml|rust-toolchain(\.toml)?)$/;
/** Cargo takes these for targets by their place, and the server asks cargo only as it starts. */
const MAY_BE_TARGET = /(^|\/)((build|lib|main)|(bin|tests|examples|benches)\/[^/]+)\.rs$/;
const CAPABILITIES: Lsp.ClientCapabilities = {
  experimental: { serverStatusNotification: true },
  workspace: {
    // It then leaves watching to us, and does not see what later builds put in the mirror.
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
  },
};

export type Question = "definition" | "declaration" | "implementation";

export class Analyzer {
  constructor(
    readonly server: LanguageServer,
    /** Without the standard library's sources, it sees nothing in `println!` or in an iterator's closure. */
    readonly hasStandardLibrary: boolean,
    /** For one that outlasts its command: the real project, and what that held. */
    private readonly disk?: { root: string; seen: ReadSet },
  ) {}

  ask<T>(method: string, workspace: Workspace, place: Place, rest: object = {}): Promise<T> {
    return this.about(workspace, place.path, () =>
      this.server.request<T>(`textDocument/${method}`, { ...this.server.at(workspace, place), ...rest }),
    );
  }

  expandMacro(workspace: Workspace, place: Place): Promise<{ expansion: string } | null> {
    return this.about(workspace, place.path, () =>
      this.server.request("rust-analyzer/expandMacro", this.server.at(workspace, place)),
    );
  }

  textAfter(workspace: Workspace, action: WantedAction): Promise<string | undefined> {
    return this.about(workspace, action.path, () => textAfterAction(this.server, workspace, action));
  }

  private async about<T>(workspace: Workspace, path: string, request: () => Promise<T>): Promise<T> {
    const changed = workspace.changed.filter((file) => file.endsWith(".rs"));
    this.server.show(workspace, [...changed, path]);
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if ((error as { code?: number }).code !== CONTENT_MODIFIED || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  async uses(workspace: Workspace, place: Place): Promise<Place[]> {
    const context = { includeDeclaration: true };
    return this.server.placesOf(workspace, await this.ask("references", workspace, place, { context }));
  }

  async locate(
    workspace: Workspace,
    place: Place,
    question: Question = "definition",
  ): Promise<Lsp.Location[]> {
    return [(await this.ask<Lsp.Location[] | null>(question, workspace, place)) ?? []].flat();
  }

  /** A method of a foreign trait is declared there, not in the project's implementation. */
  async isForeign(workspace: Workspace, place: Place): Promise<boolean> {
    const found = await this.locate(workspace, place, "declaration");
    return found.length > 0 && !this.server.placesOf(workspace, found).length;
  }

  /** A start costs many seconds, so modules that came or went are shown to it like edited ones. */
  catchUp(): boolean {
    const { server, disk } = this;
    if (!disk || !server.catchUp()) return false;
    const { edited, cameOrWent } = disk.seen.resurvey(disk.root);
    const inProject = (path: string): string => relative(disk.root, path);
    const changed = [...edited, ...cameOrWent].map(inProject);
    if (!changed.every((path) => path.endsWith(".rs"))) return false;
    if (cameOrWent.some((path) => MAY_BE_TARGET.test(inProject(path)))) return false;
    const workspace = Workspace.open(disk.root);
    // A file that went is shown as empty, and an empty `a.rs` would hide `a/mod.rs`.
    const hidesFolder = (path: string): boolean =>
      !workspace.exists(path) && workspace.exists(path.replace(/\.rs$/, "/mod.rs"));
    if ([...changed, ...server.documents.keys()].some(hidesFolder)) return false;
    server.show(workspace, changed);
    return true;
  }

  close(): Promise<void> {
    return this.server.close();
  }
}

/** One manifest for each Cargo workspace that these packages belong to. */
async function workspaceManifests(mirror: Mirror, folders: string[]): Promise<string[]> {
  const pending = new Set(folders);
  const manifests: string[] = [];
  for (const folder of pending) {
    const members = await membersAround(mirror, folder);
    if ("problem" in members) continue;
    manifests.push(join(members.workspace_root, "Cargo.toml"));
    for (const member of members.packages) pending.delete(folderOf(mirror, member));
  }
  return [...new Set(manifests)];
}

export async function findAnalyzer(cwd: string): Promise<string> {
  const path = await workingTool("rust-analyzer", { cwd });
  if (!path) throw new MissingTool("rust-analyzer", INSTALL_ANALYZER);
  return path;
}

function cargoOptions(build: Settings | undefined): object {
  if (!build) return { features: "all" };
  const { added, hasDefaults, target, isRelease, atoms = [] } = build;
  const cfgs = [`${isRelease ? "!" : ""}debug_assertions`, ...atoms.map((atom) => atom.replaceAll('"', ""))];
  return { features: added, noDefaultFeatures: !hasDefaults, target, cfgs };
}

async function startAnalyzer(
  mirror: Mirror,
  workspace: Workspace,
  folders: string[],
  build: Settings | undefined,
  seen?: ReadSet,
): Promise<Analyzer> {
  const command = await findAnalyzer(mirror.root);
  const sysrootSrc = await standardLibrary(mirror);
  const settings = {
    linkedProjects: await workspaceManifests(mirror, folders),
    // No code of the project runs in the server. The compiler finds the uses that this hides.
    cargo: { ...cargoOptions(build), sysrootSrc, buildScripts: { enable: false } },
    procMacro: { enable: false },
    checkOnSave: false,
    cachePriming: { enable: false },
    rename: { showConflicts: false },
  };
  let onLoaded: () => void;
  const loaded = new Promise<void>((resolve) => {
    onLoaded = resolve;
  });
  const server = await LanguageServer.start({
    name: "rust-analyzer",
    command,
    args: [],
    cwd: mirror.root,
    root: mirror.root,
    env: { ...OFFLINE, CARGO_TARGET_DIR: mirror.targetFolder("rust-analyzer") },
    languageId: () => "rust",
    capabilities: CAPABILITIES,
    initializationOptions: settings,
    configuration: () => settings,
    onNotification(method, params) {
      if (method === "experimental/serverStatus" && (params as { quiescent: boolean }).quiescent) onLoaded();
    },
  });
  try {
    await server.wait(loaded);
    // It has read these from the mirror; open, they follow the workspace even when it drops the changes.
    server.show(
      workspace,
      workspace.changed.filter((path) => path.endsWith(".rs")),
    );
    return new Analyzer(server, sysrootSrc !== undefined, seen && { root: workspace.root, seen });
  } catch (error) {
    await server.close();
    throw error;
  }
}

/** A server that has loaded every package that could use what `path` declares or names. */
export async function analyzerFor(context: Context, name: string, path: string): Promise<Analyzer> {
  return analyzerWith(context, [path, ...(await context.workspace.filesContaining(name))]);
}

/** One server for many questions. */
export async function analyzerForAll(context: Context): Promise<Analyzer> {
  return analyzerWith(context, await context.workspace.files());
}

/** By default it sees the code for this platform with all features on. */
export async function analyzerWith(
  { workspace, session }: Context,
  paths: string[],
  build?: Settings,
): Promise<Analyzer> {
  requireTool("cargo", INSTALL_RUST);
  const packages = await Packages.of(workspace);
  // A server loads whole Cargo workspaces, so one serves all of their members.
  const folders = packages.withFellows(packages.holding(paths.filter((path) => path.endsWith(".rs")))).sort();
  const manifests = workspace.changed.filter((file) => file.endsWith("Cargo.toml"));
  const key = fingerprint(JSON.stringify([folders, build, manifests.map((file) => workspace.read(file))]));
  return pooled(session, POOL, `${workspace.root} ${key}`, () => {
    const seen = session.isLasting ? new ReadSet(READ_BY_ANALYZER).survey(workspace.root) : undefined;
    return withMirror(workspace, (mirror) => startAnalyzer(mirror, workspace, folders, build, seen));
  });
}
