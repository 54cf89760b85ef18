// What Maven or Gradle compiles, and with what. The build is asked on a copy, once for each content of its files.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import picomatch from "picomatch";
import { CacheEntry } from "../../../base/cache";
import { type Gap, Inconclusive, messageOf } from "../../../base/errors";
import { fingerprint } from "../../../base/fingerprint";
import { remembered } from "../../../base/maps";
import { run } from "../../../base/processes";
import { foldersAbove, isUnder, relativeWithin } from "../../../base/project";
import { withScratchFolder } from "../../../base/scratch";
import { TimedOut } from "../../../base/time-limit";
import type { Workspace } from "../../../base/workspace";
import { copyOwnFiles } from "../../../checking/copies";
import { BUILD_TOOLS, type BuildTool } from "./tools";

/** Set by the bundler. */
declare const BUILD_ID: string;

const MAX_CACHE_BYTES = 32 * 1024 * 1024;
/** The processors write these anew. */
const PROCESSED = /\/generated-(test-)?sources\/(test-)?annotations\//;

/**
 * The build writes one record a line: one of these names, a tab and a value. A `set` record starts each source set.
 * A `library` that is another set's `output` stands for that set's sources. Paths in the project are root-relative.
 */
export type BuildSet = Record<
  | "set"
  | "root"
  | "include"
  | "exclude"
  | "output"
  | "library"
  | "processor"
  | "option"
  | "kotlinOption"
  | "release"
  | "source"
  | "missing",
  string[]
>;

export interface Build {
  tool: BuildTool;
  /** The file at its top. */
  manifest: string;
  sets: BuildSet[];
}

function setsIn(records: string, copy: string): BuildSet[] {
  const sets: BuildSet[] = [];
  for (const line of records.split("\n")) {
    const [name, value = ""] = line.split("\t") as [keyof BuildSet, string?];
    if (name === "set")
      sets.push({
        set: [],
        root: [],
        include: [],
        exclude: [],
        output: [],
        library: [],
        processor: [],
        option: [],
        kotlinOption: [],
        release: [],
        source: [],
        missing: [],
      });
    sets.at(-1)?.[name]?.push((value.startsWith("/") && relativeWithin(copy, resolve(value))) || value);
  }
  return sets;
}

async function ask(tool: BuildTool, manifest: string, workspace: Workspace): Promise<BuildSet[]> {
  return withScratchFolder("build", async (scratch) => {
    // Gradle names a project after its folder.
    const [copy, model] = [join(scratch, "copy", posix.basename(workspace.root)), join(scratch, "model")];
    await copyOwnFiles(workspace, copy);
    const cwd = join(copy, dirname(manifest));
    const [program, ...args] = await tool.command(cwd, scratch);
    writeFileSync(model, "");
    const { code, stdout, stderr } = await run(program, [...args, `-DastLens.model=${model}`], { cwd });
    if (code === 0) return setsIn(readFileSync(model, "utf8"), copy);
    const reason =
      /(?:What went wrong:\s*|^\[(?:FATAL|ERROR)\] (?!.*(?:problems were|could not read)))(.+)/m.exec(
        stdout + stderr,
      )?.[1];
    throw new Inconclusive({
      cause: `${tool.name} cannot read ${manifest} offline: ${(reason ?? stderr.trim()).replaceAll(`${copy}/`, "").slice(0, 200)}`,
      remedy: `run ${tool.prepare}`,
    });
  });
}

export function owns({ root, include, exclude }: BuildSet, path: string): boolean {
  const folder = root.find((each) => isUnder(each, path));
  if (folder === undefined || PROCESSED.test(path)) return false;
  // In Ant's patterns, a final slash takes in all below it.
  const matches = (pattern: string): boolean =>
    picomatch.isMatch(posix.relative(folder, path), pattern.replace(/\/$/, "/**"));
  return (!include.length || include.some(matches)) && !exclude.some(matches);
}

/** The builds of one workspace. Running one may run the project's code. */
export class Builds {
  private readonly asked = new Map<string, Promise<Build | Gap>>();

  constructor(private readonly workspace: Workspace) {}

  /** The outermost build that compiles the file, or else why one could not be asked. */
  async of(path: string): Promise<Build | Gap | undefined> {
    let gap: Gap | undefined;
    for (const tool of BUILD_TOOLS)
      for (const folder of foldersAbove(path).toReversed()) {
        const manifest = this.manifestIn(tool, folder);
        if (!manifest) continue;
        const build = await remembered(this.asked, manifest, () => this.read(tool, manifest, path));
        if ("cause" in build) gap ??= build;
        else if (build.sets.some((set) => owns(set, path))) return build;
      }
    return gap;
  }

  /** The outermost build whose settings the file is among. */
  async ofScript(path: string): Promise<Build | Gap | undefined> {
    for (const tool of BUILD_TOOLS.filter(({ inputs }) => inputs.test(path)))
      for (const folder of foldersAbove(path).toReversed()) {
        const manifest = this.manifestIn(tool, folder);
        if (manifest) return this.read(tool, manifest);
      }
    return undefined;
  }

  private manifestIn({ markers }: BuildTool, folder: string): string | undefined {
    return markers.map((name) => posix.join(folder, name)).find((each) => this.workspace.exists(each));
  }

  private async read(tool: BuildTool, manifest: string, path?: string): Promise<Build | Gap> {
    const { workspace } = this;
    const inputs = (await workspace.files()).filter((each) => tool.inputs.test(each));
    const contents = inputs.map((each) => [each, fingerprint(workspace.state(each)?.bytes ?? "")]);
    const entry = new CacheEntry(
      "builds",
      fingerprint(JSON.stringify([BUILD_ID, manifest, contents])),
      MAX_CACHE_BYTES,
    );
    const stored: BuildSet[] | undefined = JSON.parse(entry.read()?.toString() ?? "null") ?? undefined;
    // What was missing may have been downloaded since.
    if (stored?.every((set) => !set.missing.length || (path && !owns(set, path))))
      return { tool, manifest, sets: stored };
    try {
      const sets = await ask(tool, manifest, workspace);
      entry.write(Buffer.from(JSON.stringify(sets)));
      return { tool, manifest, sets };
    } catch (error) {
      if (error instanceof Inconclusive) return error.gap;
      if (error instanceof TimedOut) throw error;
      return {
        cause: `${tool.name} cannot be asked: ${messageOf(error)}`,
        remedy: "put the project's libraries on CLASSPATH",
      };
    }
  }
}

/** The other sets whose classes it is compiled against. */
export function dependenciesOf({ sets }: Build, set: BuildSet): BuildSet[] {
  // Of several sets with one output, as in a multi-release jar, each sees only those before it.
  const isEarlier = (other: BuildSet): boolean =>
    other.output[0] !== set.output[0] || sets.indexOf(other) < sets.indexOf(set);
  return sets.filter(
    (other) => isEarlier(other) && other.output.some((output) => set.library.includes(output)),
  );
}
