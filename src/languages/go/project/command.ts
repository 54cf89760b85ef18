// The `go` command, set up to download nothing and to write nothing into the project.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { remembered } from "../../../base/maps";
import { type Finished, requireTool, run } from "../../../base/processes";
import { folderHolding, relativeWithin } from "../../../base/project";
import { ReadSet } from "../../../base/read-set";
import { makeScratchFolder, withScratchFolder } from "../../../base/scratch";
import type { Session } from "../../../base/session";
import type { Workspace } from "../../../base/workspace";
import { mirror } from "../check/mirror";
import { INSTALL_GO } from "../tools";
import { type Configuration, Targets } from "./constraints";
import type { Layout } from "./layout";
import { type Module, withPaths } from "./modules";
import { isAtLeast, newerToolchain } from "./versions";

type Environment = Record<string, string>;
/** Asked for by name: for the full list, `go env` starts the C compiler. */
const SETTINGS = [
  "GOOS",
  "GOARCH",
  "GOHOSTOS",
  "GOHOSTARCH",
  "CGO_ENABLED",
  "GOFLAGS",
  "GOVERSION",
  "GOROOT",
  "GOPATH",
  "GOBIN",
  "GOENV",
  "GOMODCACHE",
  "GOCACHE",
] as const;
export type Settings = Record<(typeof SETTINGS)[number], string>;

/** GOPRIVATE modules bypass GOPROXY unless GONOPROXY says otherwise. */
const OFFLINE = { GOPROXY: "off", GONOPROXY: "none", GOSUMDB: "off", GOTOOLCHAIN: "local" };

export class Go {
  readonly targets: Targets;
  private readonly scratch = makeScratchFolder("go");
  /** By the path that each stands for, and its text. */
  private readonly copies = new Map<string, string>();

  private readonly installation = new ReadSet(/^/);

  private constructor(
    readonly path: string,
    readonly settings: Settings,
    platforms: string[],
    /** For every run of it. */
    private readonly base: Environment,
  ) {
    const { GOOS: os, GOARCH: arch, CGO_ENABLED, GOFLAGS, GOVERSION } = settings;
    this.installation.watch(settings.GOENV).watch(join(settings.GOROOT, "VERSION"));
    const tags = /-tags=(\S+)/.exec(GOFLAGS)?.[1]?.split(",") ?? [];
    const host = { os, arch, hasCgo: CGO_ENABLED === "1", tags };
    this.targets = new Targets(host, platforms, Number(/go1\.(\d+)/.exec(GOVERSION)?.[1]));
  }

  static of(session: Session): Promise<Go> {
    return session.resource("go", async () => Go.start(requireTool("go", INSTALL_GO), OFFLINE));
  }

  /** The one that Go would switch to for a module. Its own switching may download, and fails without a checksum server. */
  static async for(session: Session, module: Module): Promise<Go> {
    const usual = await Go.of(session);
    const wanted = [module.version, module.toolchain];
    if (wanted.every((version) => !version || isAtLeast(usual.settings.GOVERSION, version))) return usual;
    const root = await newerToolchain(usual.settings, module, OFFLINE);
    if (!root) return usual;
    const PATH = [join(root, "bin"), process.env.PATH].join(delimiter);
    return session.resource(`newer-go ${root}`, () =>
      Go.start(join(root, "bin", "go"), { ...OFFLINE, GOROOT: root, PATH }),
    );
  }

  private static async start(path: string, env: Environment): Promise<Go> {
    const ask = async (...args: string[]): Promise<string> =>
      outputOf("go", await run(path, args, { cwd: "/", env }));
    const [settings, platforms] = await Promise.all([
      ask("env", "-json", ...SETTINGS),
      ask("tool", "dist", "list"),
    ]);
    return new Go(path, JSON.parse(settings), platforms.trim().split("\n"), env);
  }

  /** A temporary file, alone in its folder. Go names it in errors, so two paths never share one. */
  copy(path: string, content: Buffer | string): string {
    return remembered(this.copies, `${path}\0${content.toString("latin1")}`, () => {
      const copy = join(mkdtempSync(join(this.scratch.path, "copy-")), basename(path));
      writeFileSync(copy, content);
      return copy;
    });
  }

  /** By absolute path, the file that holds each pending text, or "" for one that is removed. */
  overlay(workspace: Workspace): Record<string, string> {
    return Object.fromEntries(
      workspace.changed.map((path) => {
        const state = workspace.state(path);
        return [workspace.absolute(path), state ? this.copy(path, state.bytes) : ""];
      }),
    );
  }

  environment(layout: Layout, module: Module, { os, arch, hasCgo, tags }: Configuration): Environment {
    const kept = this.settings.GOFLAGS.replace(/--?(mod=mod|(tags|buildvcs|overlay)=\S*)/g, "");
    return {
      ...this.base,
      GOOS: os,
      GOARCH: arch,
      CGO_ENABLED: hasCgo ? "1" : "0",
      GOFLAGS: `${kept} -buildvcs=false -tags=${tags.join(",")}`.trim(),
      GO111MODULE: module.manifest ? "on" : "off",
      GOWORK: this.workFile(layout, module),
    };
  }

  /** The environment for building a program of our own. */
  get ownEnvironment(): Environment {
    const { GOHOSTOS: GOOS, GOHOSTARCH: GOARCH } = this.settings;
    return { ...this.base, GOOS, GOARCH, GOFLAGS: "-buildvcs=false", GO111MODULE: "off", GOWORK: "off" };
  }

  /** Runs `go list -e` in a module, with the pending changes in place. */
  list(
    layout: Layout,
    module: Module,
    configuration: Configuration,
    args: string[],
    overlay: Record<string, string> = this.overlay(layout.workspace),
  ): Promise<Finished> {
    return run(this.path, ["list", "-e", this.overlayFlag(layout, overlay), ...args], {
      cwd: this.folderFor(layout.workspace, module),
      env: this.listEnvironment(layout, module, configuration),
    });
  }

  /** The same in a copy of the project. The answer names the real files. */
  listInCopy(
    layout: Layout,
    module: Module,
    configuration: Configuration,
    args: string[],
    overlay: Record<string, string>,
  ): Promise<Finished> {
    const { workspace } = layout;
    return withScratchFolder("go-copy", async (prefix) => {
      await mirror(layout, module, overlay, prefix);
      const env = this.listEnvironment(layout, module, configuration);
      const work = env.GOWORK as string;
      if (work.startsWith(this.scratch.path)) {
        const moved = readFileSync(work, "utf8").replace(/"(\/.*?)"/g, (text, path) =>
          relativeWithin(workspace.root, path) ? `"${prefix}${path}"` : text,
        );
        env.GOWORK = this.workCopy(layout, module, moved);
      } else if (work !== "off") env.GOWORK = prefix + work;
      const cwd = prefix + this.folderFor(workspace, module);
      const { code, stdout, stderr } = await run(
        this.path,
        ["list", "-e", this.overlayFlag(layout, {}), ...args],
        { cwd, env },
      );
      return { code, stdout: stdout.replaceAll(prefix, ""), stderr: stderr.replaceAll(prefix, "") };
    });
  }

  private overlayFlag({ borrowed }: Layout, overlay: Record<string, string>): string {
    const manifests = [...borrowed.overlay].map(([path, text]) => [path, this.copy(path, text)]);
    return `-overlay=${this.copy("overlay.json", JSON.stringify({ Replace: { ...Object.fromEntries(manifests), ...overlay } }))}`;
  }

  /** Unlike gopls, `go list` can be led to the main worktree's vendor folder. */
  private listEnvironment(layout: Layout, module: Module, configuration: Configuration): Environment {
    const env = this.environment(layout, module, configuration);
    const replacements = layout.borrowed.replacements.get(module.work ? dirname(module.work) : module.folder);
    if (!replacements) return env;
    const GOWORK = this.workCopy(layout, module, `${this.workText(layout, module)}\n${replacements}`);
    return { ...env, GOWORK, GOFLAGS: `${env.GOFLAGS} -mod=readonly` };
  }

  /** A module that exists only in the overlay has no folder to run in. */
  folderFor(workspace: Workspace, module: Module): string {
    return folderHolding(workspace.absolute(module.folder), ["."]) as string;
  }

  private workFile(layout: Layout, module: Module): string {
    const { workspace, modules } = layout;
    const { work, folder } = module;
    // Only a go.work can lead Go to a module whose folder is still to be made.
    if (!work && !module.isLoose && existsSync(workspace.absolute(folder))) return "off";
    const isVendored =
      work && modules.read(join(dirname(work), "vendor/modules.txt"))?.startsWith("## workspace");
    return isVendored
      ? workspace.absolute(work)
      : this.workCopy(layout, module, this.workText(layout, module));
  }

  /** The module's go.work with absolute paths, or one that uses it alone. */
  private workText({ workspace, modules }: Layout, { work, folder }: Module): string {
    if (work)
      return withPaths(modules.read(work) as string, (path) =>
        resolve(dirname(workspace.absolute(work)), path),
      );
    const version = /[\d.]+(rc\d+)?/.exec(this.settings.GOVERSION)?.[0];
    return `go ${version}\nuse ${JSON.stringify(workspace.absolute(folder))}\n`;
  }

  /** Go updates the go.work.sum beside a go.work even when it only reads, so it is given a copy. */
  private workCopy({ modules }: Layout, { work }: Module, text: string): string {
    const copy = this.copy("go.work", text);
    writeFileSync(`${copy}.sum`, (work && modules.read(`${work}.sum`)) ?? "");
    return copy;
  }

  /** A gopls may still need its go.work. */
  catchUp(): boolean {
    for (const [key, path] of this.copies) {
      if (basename(path) === "go.work" && existsSync(path)) continue;
      rmSync(dirname(path), { recursive: true, force: true });
      this.copies.delete(key);
    }
    return existsSync(this.scratch.path) && this.installation.edited()?.length === 0;
  }

  close(): void {
    this.scratch.remove();
  }
}

export function outputOf(name: string, { code, stdout, stderr }: Finished): string {
  if (code !== 0) throw new Error(`${name} failed: ${stderr.trim().split("\n").slice(0, 3).join(" ")}`);
  return stdout;
}
