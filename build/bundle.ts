// Builds dist/: one bundle for each executable, the grammars and the engines.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { copyEngines } from "./engines";
import { grammarFiles } from "./grammars";
import { licenceNotices } from "./licences";

const root = join(__dirname, "..");
const dist = join(root, "dist");
const entries: Record<string, string> = {
  outline: "src/cli/entries/outline.ts",
  "ast-lens": "src/cli/entries/ast-lens.ts",
  hook: "src/cli/entries/hook.ts",
  "shell-hook": "src/cli/entries/shell-hook.ts",
  worker: "src/navigate/worker.ts",
  basedpyright: "src/languages/python/server/launcher/main.ts",
  prettier: "src/languages/typescript/prettier-process.ts",
  patterns: "src/ops/patterns/engine-process.ts",
  // A bundle of its own, so that it can be loaded afresh after the wasm runtime aborts.
  "tree-sitter": "node_modules/web-tree-sitter/web-tree-sitter.cjs",
};
/** These hold binaries or data of their own, so they are installed beside the bundles. */
const installed = Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies);

/**
 * Only `ast-lens` itself checks and changes code. Leaving that out of the other bundles keeps their start-up path in
 * few files, because a module that both sides use would get a chunk of its own.
 */
const withoutWriteSide: Plugin = {
  name: "without-write-side",
  resolveDynamicImport(id, importer = "") {
    const isDescriptor = /src\/(languages\/(\w+\/index|registry)|checking\/compiler)\.ts$/.test(importer);
    const isReadSide = importer.endsWith("registry.ts")
      ? !/checker|toml|user-server/.test(id)
      : /^\.\/(outline|indexing|modules|inspection)$/.test(id);
    return isDescriptor && !isReadSide ? { id, external: true } : null;
  },
};

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/** Cached answers are keyed by this, so it covers all that can change an answer. */
function buildId(): string {
  const hash = createHash("sha256");
  const manifests = ["package.json", "package-lock.json"].map((name) => join(root, name));
  for (const file of [...filesUnder(join(root, "src")), ...filesUnder(__dirname), ...manifests])
    hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

async function main(): Promise<void> {
  const outputs = new Map<string, string | Buffer>();
  const sources = new Set<string>();
  const define = { BUILD_ID: JSON.stringify(buildId()) };
  // Entries share no chunks: every extra file on the start-up path costs time.
  for (const [name, input] of Object.entries(entries)) {
    const bundle = await rolldown({
      cwd: root,
      input: { [name]: input },
      platform: "node",
      plugins: name === "ast-lens" ? [] : [withoutWriteSide],
      external: (id) =>
        id === "typescript6" || installed.some((name) => id === name || id.startsWith(`${name}/`)),
      resolve: { mainFields: ["module", "main"] },
      // TypeScript's API uses import.meta only to find its own server, which ast-lens starts itself.
      checks: { eval: false, emptyImportMeta: false },
      preserveEntrySignatures: "allow-extension",
      transform: { define, target: "node20" },
    });
    const { output } = await bundle.generate({
      format: "cjs",
      dynamicImportInCjs: false,
      minify: true,
      paths: { typescript6: "../engines/typescript6/lib/typescript.js" },
      chunkFileNames: `${name}.[name].js`,
    });
    for (const chunk of output) {
      if (chunk.type !== "chunk") continue;
      outputs.set(join(dist, "js", chunk.fileName), chunk.code);
      for (const id of chunk.moduleIds) sources.add(id);
    }
  }
  for (const [name, source] of Object.entries(grammarFiles)) {
    const path = join(root, "node_modules", source);
    outputs.set(join(dist, "grammars", `${name}.wasm`), readFileSync(path));
    sources.add(path);
  }
  outputs.set(join(dist, "LICENSES.txt"), licenceNotices(sources));

  copyEngines(join(root, "node_modules"), join(dist, "engines"));
  // A hook may be running from dist/ right now, so each file is swapped in whole.
  for (const [path, content] of outputs) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}.tmp`, content);
    renameSync(`${path}.${process.pid}.tmp`, path);
  }
  for (const path of ["js", "grammars"].flatMap((folder) => filesUnder(join(dist, folder))))
    if (!outputs.has(path) && !path.endsWith(".tmp")) rmSync(path);
}

void main();
