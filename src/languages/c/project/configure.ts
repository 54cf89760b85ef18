// Has CMake or Meson record its compile commands, for a project that has not. It runs on a copy.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { attempt } from "../../../base/errors";
import { fingerprint } from "../../../base/fingerprint";
import { keptFolder } from "../../../base/kept-folder";
import { findTools, run } from "../../../base/processes";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { copyOwnFiles } from "../../../checking/copies";
import { ENV } from "../../../checking/run-compiler";
import { BUILD_INPUTS, C_SOURCES, HEADER } from "../tools";
import { type Entry, NAME, wordsOf } from "./database";

/** Stand for the project's root and for the folder in the cache, so that worktrees can share what is stored. */
const [ROOT, KEPT] = ["/ast-lens-root", "/ast-lens-kept"];

interface Generator {
  program: string;
  manifest: string;
  /** They turn off the tool's own ways to download. */
  args(source: string, build: string): string[];
  errors: RegExp;
}

const GENERATORS: Generator[] = [
  {
    program: "cmake",
    manifest: "CMakeLists.txt",
    args: (source, build) => [
      "-S",
      source,
      "-B",
      build,
      "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
      "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
      "-DCMAKE_EXPORT_NO_PACKAGE_REGISTRY=ON",
      "-Wno-dev",
    ],
    errors: /^CMake Error at (?<path>.+?):(?<line>\d+).*\n(?<message>(?:\n? +.+\n)+)/gm,
  },
  {
    program: "meson",
    manifest: "meson.build",
    args: (source, build) => ["setup", "--wrap-mode=nodownload", build, source],
    errors: /^(?:\.\.\/source\/)?(?<path>\S+?):(?<line>\d+):\d+: ERROR: (?<message>.+)/gm,
  },
];

export interface Configured {
  /** Unset if the build files fail here. */
  entries?: Entry[];
  errors: Diagnostic[];
}

const filesUnder = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

/** Keeps the commands and the generated headers. Those that the build puts among the sources get an `-I`. */
function store(workspace: Workspace, scratch: string, kept: string): void {
  const [source, build] = [join(scratch, "source"), join(scratch, "build")];
  const isGenerated = (path: string): boolean =>
    path.startsWith("build/") || !workspace.exists(relative("source", path));
  const headers = filesUnder(scratch).filter(
    (path) => (HEADER.test(path) || /\.(inc|def)$/.test(path)) && isGenerated(path),
  );
  for (const path of headers) {
    mkdirSync(dirname(join(kept, path)), { recursive: true });
    writeFileSync(join(kept, path), readFileSync(join(scratch, path)));
  }
  const folders = new Set(headers.filter((path) => path.startsWith("source/")).map(dirname));
  const includes = [...folders].map((folder) => ` -I${KEPT}/${folder}`).join("");
  const entries: Entry[] = JSON.parse(attempt(() => readFileSync(join(build, NAME), "utf8")) ?? "[]");
  const moved = (text: string = ""): string =>
    text
      .replaceAll(source, ROOT)
      .replaceAll(build, `${KEPT}/build`)
      .replace(/(?<=^|\s|-I)\.\.\/source(?=\/|\s|$)/g, ROOT);
  const stored = entries.map(({ directory, file, command }) => ({
    directory: moved(directory),
    file: moved(file),
    arguments: wordsOf({ command: moved(command) + includes }),
  }));
  writeFileSync(join(kept, `${NAME}.${process.pid}`), JSON.stringify(stored));
  renameSync(join(kept, `${NAME}.${process.pid}`), join(kept, NAME));
}

async function generate(
  { program, manifest, args, errors }: Generator,
  workspace: Workspace,
  kept: string,
): Promise<Diagnostic[]> {
  return withScratchFolder("build", async (scratch) => {
    const source = join(scratch, "source");
    await copyOwnFiles(workspace, source);
    const { code, stdout, stderr } = await run(program, args(source, join(scratch, "build")), {
      cwd: source,
      env: ENV,
    });
    if (code === 0) {
      store(workspace, scratch, kept);
      return [];
    }
    const output = `${stderr}\n${stdout}`.replaceAll(`${source}/`, "");
    const found = Array.from(output.matchAll(errors), ({ groups = {} }) => groups);
    return (found.length ? found : [{ message: output.trim() }]).map(
      ({ path = "", line = "1", message = "" }: Record<string, string | undefined>) => {
        const text = message.replace(/\s+/g, " ").trim().slice(0, 300);
        const place = workspace.exists(path) ? { path, line: Number(line) } : { path: manifest, line: 1 };
        return { ...place, column: 1, code: "", message: text, origin: text };
      },
    );
  });
}

/** Undefined for a project that has neither, or if the program is not installed. It runs the build files' commands. */
export async function configure(workspace: Workspace): Promise<Configured | undefined> {
  const generator = GENERATORS.find(
    ({ manifest, program }) => workspace.exists(manifest) && findTools(program).length,
  );
  if (!generator) return undefined;
  const files = await workspace.files();
  // A build may list its sources by a glob.
  const inputs = files.flatMap((path) => {
    if (BUILD_INPUTS.test(path)) return `${path} ${fingerprint(workspace.state(path)?.bytes ?? "")}`;
    return C_SOURCES.test(path) ? path : [];
  });
  const { CC, CXX, CFLAGS, CXXFLAGS } = process.env;
  const kept = await keptFolder(
    "configured",
    fingerprint(JSON.stringify([inputs, CC, CXX, CFLAGS, CXXFLAGS])),
  );
  const errors = existsSync(join(kept, NAME)) ? [] : await generate(generator, workspace, kept);
  if (errors.length) return { errors };
  const real = (_: string, value: unknown): unknown =>
    typeof value === "string"
      ? value.replaceAll(ROOT, () => workspace.root).replaceAll(KEPT, () => kept)
      : value;
  return { entries: JSON.parse(readFileSync(join(kept, NAME), "utf8"), real), errors };
}
