// What the names in Java files mean, from a javac that stays loaded for the command.
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Context } from "../../base/context";
import { remembered } from "../../base/maps";
import { keyOf, type Place } from "../../base/places";
import { type Child, start } from "../../base/processes";
import { makeScratchFolder, type ScratchFolder } from "../../base/scratch";
import type { Resource } from "../../base/session";
import { TimedOut, timeLimitMs } from "../../base/time-limit";
import type { Workspace } from "../../base/workspace";
import { ENV } from "../../checking/run-compiler";
import { Builds } from "./build/source-sets";
import { type Compilation, isLombok, librariesOf, writeRequest } from "./compilation";
import { findJdk, helperArguments } from "./jdk";
import { type Project, projectOf, sourceSetOf } from "./project";

export interface Occurrence extends Place {
  name: string;
  role: "declaration" | "import" | "use" | "doc" | "unknown";
  /** `keyOf` the place where it is declared, or else its qualified name. */
  symbol: string;
  /** javac's `ElementKind`. */
  kind: string;
  /** A type's qualified name. For an unknown name, those of the JDK's classes that have it, with spaces between. */
  qualified: string;
}

export interface Meanings {
  /** A place has several where it names a constructor and its class, or imports overloads. */
  occurrences: Occurrence[];
  /** Each overriding method or subtype, with a method or type of the name that is above it. */
  below: [lower: string, upper: string][];
}

/** Undefined for a symbol that no source declares. */
export function placeOf(symbol: string): Place | undefined {
  const [, offset, path] = /^(\d+) (.+)/s.exec(symbol) ?? [];
  return path ? { path, offset: Number(offset) } : undefined;
}

class Helper implements Resource {
  private readonly lines: AsyncIterator<string>;
  private lastWords = "";
  private last: Promise<unknown> = Promise.resolve();
  private count = 0;

  constructor(
    private readonly child: Child,
    private readonly scratch: ScratchFolder,
  ) {
    this.lines = createInterface({ input: child.process.stdout })[Symbol.asyncIterator]();
    child.process.stderr.on("data", (chunk) => {
      this.lastWords = (this.lastWords + chunk).slice(0, 300);
    });
  }

  static async start(root: string): Promise<Helper> {
    const [jdk, scratch] = [await findJdk(root), makeScratchFolder("names")];
    const args = await helperArguments(jdk, "Names", scratch.path);
    return new Helper(start(jdk.java, args, { cwd: scratch.path, env: ENV }), scratch);
  }

  requestFor(compilation: Compilation, workspace: Workspace): string {
    return writeRequest(compilation, workspace, join(this.scratch.path, String(this.count++)));
  }

  /** It answers one question at a time. */
  ask(fields: string[]): Promise<string[][]> {
    const answer = this.last.then(() => this.exchange(fields));
    this.last = answer.catch(() => {});
    return answer;
  }

  close(): void {
    this.child.stop();
    this.scratch.remove();
  }

  private async exchange(fields: string[]): Promise<string[][]> {
    let failure: Error | undefined;
    const timer = setTimeout(() => {
      failure = new TimedOut("javac");
      this.child.stop();
    }, timeLimitMs());
    this.child.process.stdin.write(`${fields.join("\t")}\n`);
    const records: string[][] = [];
    let line = await this.lines.next();
    for (; !line.done && line.value !== "end"; line = await this.lines.next())
      records.push(line.value.split("\t"));
    clearTimeout(timer);
    if (line.done) throw failure ?? new Error(`javac stopped: ${this.lastWords.trim()}`);
    return records;
  }
}

/** One version of a project. With `asksBuild` it has the build's libraries, for which the project's code may run. */
export class Names {
  private readonly project: Promise<Project>;
  private readonly builds: Builds;
  private readonly requests: { files: Set<string>; file: Promise<string> }[] = [];

  constructor(
    private readonly context: Context,
    private readonly asksBuild: boolean,
  ) {
    this.project = projectOf(context.workspace);
    this.builds = new Builds(context.workspace);
  }

  /** Every place that spells `name`, in the files that can be compiled with `path` or use its classes. */
  async of(name: string, path: string): Promise<Meanings> {
    const paths = (await this.context.workspace.filesContaining(name)).filter((each) =>
      each.endsWith(".java"),
    );
    return this.ask(name, [path, ...paths]);
  }

  /** Every name in these files. */
  async in(paths: string[]): Promise<Occurrence[]> {
    return (await this.ask("", paths)).occurrences;
  }

  private async ask(name: string, paths: string[]): Promise<Meanings> {
    const { session, workspace } = this.context;
    const helper = await session.resource(`javac ${workspace.root}`, () => Helper.start(workspace.root));
    const project = await this.project;
    const left = new Set(paths);
    const records: string[][] = [];
    // Most projects are one compilation. Roots that declare a class twice take another.
    for (const path of left) {
      const file = project.files.find((each) => each.path === path);
      if (!file) continue;
      let request = this.requests.find(({ files }) => files.has(path));
      if (!request) {
        const files = sourceSetOf(project, file.root).files.map((each) => each.path);
        request = {
          files: new Set(files),
          file: this.compilationOf(path, files).then((each) => helper.requestFor(each, workspace)),
        };
        this.requests.push(request);
      }
      const asked = [...left].filter((each) => request.files.has(each) && left.delete(each));
      for (const record of await helper.ask([await request.file, name, ...asked])) records.push(record);
    }
    const found = records.filter(([record]) => record === "name");
    const occurrences = found.map(
      ([, path = "", offset, name = "", role, symbol = "", kind = "", qualified = ""]) => ({
        path,
        offset: Number(offset),
        name,
        role: role as Occurrence["role"],
        symbol,
        kind,
        qualified,
      }),
    );
    return {
      occurrences: [...new Map(occurrences.map((each) => [`${keyOf(each)} ${each.symbol}`, each])).values()],
      below: records.flatMap(([record, lower = "", upper = ""]) =>
        record === "below" ? [[lower, upper]] : [],
      ),
    };
  }

  private async compilationOf(path: string, files: string[]): Promise<Compilation> {
    const build = this.asksBuild ? await this.builds.of(path) : undefined;
    if (!build || "cause" in build) return { files, options: [] };
    const all = (kind: "library" | "processor"): string[] =>
      librariesOf(
        build,
        build.sets.flatMap((set) => set[kind]),
      );
    // What other processors generated is among the files.
    return { files, options: [], libraries: all("library"), processors: all("processor").filter(isLombok) };
  }
}

const known = [new WeakMap<Workspace, Names>(), new WeakMap<Workspace, Names>()] as const;

export function namesOf(context: Context, asksBuild: boolean): Names {
  return remembered(known[asksBuild ? 1 : 0], context.workspace, () => new Names(context, asksBuild));
}

/** `symbols` with all that override them, and with `isWhole` also all that they override. */
export function familyOf({ below }: Meanings, symbols: string[], isWhole: boolean): Set<string> {
  const family = new Set(symbols);
  for (const symbol of family)
    for (const [lower, upper] of below) {
      if (upper === symbol) family.add(lower);
      if (lower === symbol && isWhole) family.add(upper);
    }
  return family;
}

/** What the name at `place` means above all: the constructor, where it names its class too. */
export const occurrenceAt = (occurrences: Occurrence[], { path, offset }: Place): Occurrence | undefined =>
  occurrences.find((each) => each.offset === offset && each.path === path);
