// The files that Rust code reads while it is compiled: through `include!` and its kin, or in a build script.
import { basename, dirname, join } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove, isUnder } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { endOfGroup, lex } from "../lexical";
import { buildScriptOf, parseManifest } from "../project/manifest";

const INCLUDE = /(\bdoc\s*=\s*)?\binclude(_str|_bytes)?!\s*[([{]/g;
const PIECE = /env!\s*\(\s*"(\w+)"\s*\)|(?:r#*)?"([^"]*)"|stringify!|\$\w+/g;

export interface Embedding {
  offset: number;
  /** A `*` stands for a part that a macro fills in. */
  path: string;
  kind: "code" | "data" | "documentation";
}

/** The paths are relative or absolute, as `file` and `packageFolder` are. */
export function embeddingsIn(text: string, file: string, packageFolder: string): Embedding[] {
  if (!/\binclude(_str|_bytes)?!/.test(text)) return [];
  const { code, bare } = lex(text);
  return [...bare.matchAll(INCLUDE)].flatMap(({ index: offset, 0: opening, 1: isDoc, 2: isData }) => {
    const pieces = [...code.slice(offset + opening.length, endOfGroup(bare, offset)).matchAll(PIECE)];
    const variable = pieces[0]?.[1];
    const rest = pieces.slice(variable ? 1 : 0).map((piece) => piece[2] ?? "*");
    const written = rest.join("");
    if (variable ? variable !== "CARGO_MANIFEST_DIR" : written.startsWith("/")) return [];
    const path = join(variable ? packageFolder : dirname(file), written);
    return /[^*]/.test(written)
      ? { offset, path, kind: isDoc ? "documentation" : isData ? "data" : "code" }
      : [];
  });
}

export function matchesPattern(pattern: string, path: string): boolean {
  if (!pattern.includes("*")) return pattern === path;
  return new RegExp(`^${pattern.split("*").map(escapeRegExp).join(".*")}$`).test(path);
}

/** What the strings in this code would name, as relative paths. Most name nothing that exists. */
export function pathsSpeltIn(text: string): string[] {
  const paths = lex(text).strings.map((string) =>
    string.replace(/^cargo::?rerun-if-changed=|^(\{\w*\}|\$CARGO_MANIFEST_DIR)?\//, ""),
  );
  return [...new Set(paths.filter((path) => /^[^\n\0]{1,200}$/.test(path) && /\w/.test(path)))];
}

export interface Reader {
  /** The source file that reads `asset`. */
  path: string;
  asset: string;
  /** Unset for a build script. */
  embedding?: Embedding;
}

/** Where the project's code reads these files. */
export async function readersOf(workspace: Workspace, assets: string[]): Promise<Reader[]> {
  const files = assets.length ? await workspace.files() : [];
  const folders = new Set(files.filter((path) => basename(path) === "Cargo.toml").map(dirname));
  if (!folders.size) return [];
  const read = (path: string): string => attempt(() => workspace.read(path)) ?? "";
  const readers: Reader[] = [];
  for (const path of files.filter((file) => file.endsWith(".rs"))) {
    const folder = foldersAbove(path).find((above) => folders.has(above)) ?? ".";
    for (const embedding of embeddingsIn(read(path), path, folder))
      for (const asset of assets)
        if (matchesPattern(embedding.path, asset)) readers.push({ path, asset, embedding });
  }
  for (const folder of folders) {
    const manifest = join(folder, "Cargo.toml");
    const path = buildScriptOf(manifest, parseManifest(read(manifest)));
    const named = path ? pathsSpeltIn(read(path)).map((name) => join(folder, name, ".")) : [];
    for (const asset of assets)
      if (path && named.some((name) => name !== "." && isUnder(name, asset))) readers.push({ path, asset });
  }
  return readers;
}

/** Those of `paths` whose change can break the build. Documentation can only do so by going missing. */
export async function assetsAmong(workspace: Workspace, paths: string[]): Promise<string[]> {
  return (await readersOf(workspace, paths))
    .filter(({ asset, embedding }) => embedding?.kind !== "documentation" || !workspace.exists(asset))
    .map(({ asset }) => asset);
}
