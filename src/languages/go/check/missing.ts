// Tells the errors that mean "this machine lacks something" from those that mean "the code is wrong".
import { basename, join } from "node:path";
import type { Gap } from "../../../base/errors";
import { quote } from "../../../base/shell-words";
import type { Layout } from "../project/layout";
import type { Module } from "../project/modules";

export const NOT_DOWNLOADED = /module lookup disabled by GOPROXY=off|missing go\.sum entry/;
const NO_COMPILER = /C compiler "[^"]*" not found|exec: "[^"]*": executable file not found/;
const NO_HEADER = /fatal error: '?([^':]+)(?:: No such file or directory|' file not found)/;

/** A `go` command as it is typed at the project's root. */
export function inModule({ folder }: Module, command: string): string {
  return folder === "." ? `go ${command}` : `go -C ${quote(folder)} ${command}`;
}

export const download = (module: Module, what: string): Gap => ({
  cause: `${what} is not downloaded`,
  remedy: `run \`${inModule(module, "mod download")}\``,
});

/** What Go's `message` says is missing here. `importPath` is that of the package which it is about. */
export function gapIn(layout: Layout, module: Module, message: string, importPath?: string): Gap | undefined {
  const { workspace, modules } = layout;
  if (NOT_DOWNLOADED.test(message)) {
    if (importPath && !mayBeDownloaded(layout, module, importPath)) return undefined;
    const what = importPath
      ? `the module of ${importPath}`
      : (/\S+@v[^\s:]+/.exec(message)?.[0] ?? "a module");
    if (!message.includes("missing go.sum entry")) return download(module, what);
    // An entry that the change takes away needs no download.
    const sums = join(module.folder, "go.sum");
    const kept = new Set(modules.read(sums)?.split(/\r?\n/));
    const lost = workspace.changed.includes(sums) ? (workspace.original.read(sums) ?? "").split(/\r?\n/) : [];
    const isStillRequired = (line: string): boolean =>
      modules.read(module.manifest as string)?.includes(line.replace(/(\/go\.mod)? h1:.*/, "")) === true;
    if (
      lost.some(
        (line) =>
          line && !kept.has(line) && message.includes(line.replace(/ .*/, "")) && isStillRequired(line),
      )
    )
      return undefined;
    return { cause: `go.sum has no entry for ${what}`, remedy: `run \`${inModule(module, "mod tidy")}\`` };
  }
  const newer = /\S+ requires go >= (\S+)/.exec(message);
  if (newer) return { cause: newer[0], remedy: `install Go ${newer[1]}` };
  const program = NO_COMPILER.exec(message)?.[0].split('"')[1];
  if (program) return { cause: `cgo needs ${program}, which is not installed`, remedy: `install ${program}` };
  const library = /Package '?([^\s',]+)'?(?:, required by .*?,| was)? not found/.exec(message)?.[1];
  if (library)
    return {
      cause: `pkg-config does not find ${library}`,
      remedy: `install the development files of ${library}`,
    };
  const header = NO_HEADER.exec(message)?.[1];
  const isRemoved = (path: string): boolean =>
    basename(path) === basename(header ?? "") && !workspace.exists(path);
  if (header && !workspace.changed.some(isRemoved))
    return {
      cause: `the C header ${header} is not installed`,
      remedy: `install the package that has ${header}`,
    };
  return undefined;
}

/** Without the whole module graph, Go blames the download for any import that it cannot find. */
export function mayBeDownloaded({ modules }: Layout, module: Module, importPath: string): boolean {
  const holds = (path: string): boolean => `${importPath}/`.startsWith(`${path}/`);
  const own = module.sources.find(([path]) => holds(path))?.[0];
  if (!own) return /^[^/]+\./.test(importPath);
  const required = modules.read(module.manifest as string)?.match(/\S+(?= v\d)/g) ?? [];
  return required.some((path) => holds(path) && path.length > own.length);
}
