// The `go` command, set up to download nothing and to write nothing into the project.

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { remembered } from "../../base/maps";
import { type Finished, requireTool, run } from "../../base/processes";
import { folderHolding } from "../../base/project";
import type { Session } from "../../base/session";
import { Sightings } from "../../base/sightings";
import type { Workspace } from "../../base/workspace";
import { type Configuration, Targets } from "./constraints";
import type { Layout } from "./layout";
import type { Module } from "./modules";
import { INSTALL_GO } from "./tools";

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
] as const;
type Settings = Record<(typeof SETTINGS)[number], string>;

/** GOPRIVATE modules bypass GOPROXY unless GONOPROXY says otherwise. */
const OFFLINE = { GOPROXY: "off", GONOPROXY: "none", GOSUMDB: "off", GOTOOLCHAIN: "local" };
const LOCAL_PATH = /"(\.\.?(?:\/[^"]*)?)"|(?<=[\s(>])(\.\.?(?:\/[^\s)]*)?)(?=[\s)]|$)/g;

export class Go {
  readonly targets: Targets;
  private readonly scratch = mkdtempSync(join(tmpdir(), "ast-lens-go-"));
  /** By the path that each stands for, and its text. */
  private readonly copies = new Map<string, string>();

  private readonly installation = new Sightings(/^/);

  private constructor(
    readonly path: string,
    readonly settings: Settings,
    platforms: string[],
  ) {
    const { GOOS: os, GOARCH: arch, CGO_ENABLED, GOFLAGS, GOVERSION } = settings;
    this.installation.watch(settings.GOENV).watch(join(settings.GOROOT, "VERSION"));
    const tags = /-tags=(\S+)/.exec(GOFLAGS)?.[1]?.split(",") ?? [];
    const host = { os, arch, hasCgo: CGO_ENABLED === "1", tags };
    this.targets = new Targets(host, platforms, Number(/go1\.(\d+)/.exec(GOVERSION)?.[1]));
  }

  static of(session: Session): Promise<Go> {
    return session.resource("go", async () => {
      const path = requireTool("go", INSTALL_GO);
      const ask = async (...args: string[]): Promise<string> =>
        outputOf("go", await run(path, args, { cwd: "/", env: OFFLINE }));
      const [settings, platforms] = await Promise.all([
        ask("env", "-json", ...SETTINGS),
        ask("tool", "dist", "list"),
      ]);
      return new Go(path, JSON.parse(settings), platforms.trim().split("\n"));
    });
  }

  /** A temporary file, alone in its folder. Go names it in errors, so two paths never share one. */
  copy(path: string, content: Buffer | string): string {
    return remembered(this.copies, `${path}\0${content.toString("latin1")}`, () => {
      const copy = join(mkdtempSync(join(this.scratch, "copy-")), basename(path));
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
      ...OFFLINE,
      GOOS: os,
      GOARCH: arch,
      CGO_ENABLED: hasCgo ? "1" : "0",
      GOFLAGS: `${kept} -buildvcs=false -tags=${tags.join(",")}`.trim(),
      GO111MODULE: module.manifest ? "on" : "off",
      GOWORK: module.work ? this.workFile(layout, module.work) : this.soleWorkFile(layout, module),
    };
  }

  /** The environment for building a program of our own. */
  get ownEnvironment(): Environment {
    const { GOHOSTOS: GOOS, GOHOSTARCH: GOARCH } = this.settings;
    return { ...OFFLINE, GOOS, GOARCH, GOFLAGS: "-buildvcs=false", GO111MODULE: "off", GOWORK: "off" };
  }

  /** Runs `go list -e` in a module, with the pending changes in place. */
  list(
    layout: Layout,
    module: Module,
    configuration: Configuration,
    args: string[],
    overlay: Record<string, string> = this.overlay(layout.workspace),
  ): Promise<Finished> {
    const { workspace } = layout;
    const overlayFile = this.copy("overlay.json", JSON.stringify({ Replace: overlay }));
    return run(this.path, ["list", "-e", `-overlay=${overlayFile}`, ...args], {
      cwd: this.folderFor(workspace, module),
      env: this.environment(layout, module, configuration),
    });
  }

  /** A module that exists only in the overlay has no folder to run in. */
  folderFor(workspace: Workspace, module: Module): string {
    return folderHolding(workspace.absolute(module.folder), ["."]) as string;
  }

  /** Go updates the go.work.sum beside a go.work even when it only reads, so it is given a copy. */
  private workFile({ workspace, modules }: Layout, work: string): string {
    const folder = dirname(workspace.absolute(work));
    if (modules.read(join(dirname(work), "vendor/modules.txt"))?.startsWith("## workspace"))
      return workspace.absolute(work);
    const anchored = (modules.read(work) as string).replace(LOCAL_PATH, (_, quoted, bare) =>
      JSON.stringify(resolve(folder, quoted ?? bare)),
    );
    const copy = this.copy("go.work", anchored);
    writeFileSync(`${copy}.sum`, modules.read(`${work}.sum`) ?? "");
    return copy;
  }

  /** Leads Go to a module whose folder is still to be made. */
  private soleWorkFile({ workspace }: Layout, module: Module): string {
    const folder = workspace.absolute(module.folder);
    if (existsSync(folder)) return "off";
    const version = /[\d.]+(rc\d+)?/.exec(this.settings.GOVERSION)?.[0];
    return this.copy("go.work", `go ${version}\nuse ${JSON.stringify(folder)}\n`);
  }

  /** A gopls may still need its go.work. */
  catchUp(): boolean {
    for (const [key, path] of this.copies) {
      if (basename(path) === "go.work" && existsSync(path)) continue;
      rmSync(dirname(path), { recursive: true, force: true });
      this.copies.delete(key);
    }
    return existsSync(this.scratch) && this.installation.edited()?.length === 0;
  }

  close(): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }
}

export function outputOf(name: string, { code, stdout, stderr }: Finished): string {
  if (code !== 0) throw new Error(`${name} failed: ${stderr.trim().split("\n").slice(0, 3).join(" ")}`);
  return stdout;
}
