// Runs Check.java, which drives javac, and reads what it prints.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { remember } from "../../../base/cache";
import { attempt, MissingTool } from "../../../base/errors";
import { packageRoot } from "../../../base/folders";
import type { Range } from "../../../base/lines";
import { findTools, run } from "../../../base/processes";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { ENV } from "../../../checking/run-compiler";
import { JAVAC } from "../tools";

const CHECK = join(packageRoot, "src/languages/java/check/Check.java");
/** A run is too short for the optimising compiler to pay off. */
const JVM_FLAGS = [
  "-XX:TieredStopAtLevel=1",
  "-XX:+UseSerialGC",
  "-XX:-UsePerfData",

  "-Xss16m",
];
const EXPORTS = "--add-opens=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED";
const OPTIONS = [
  ...["-encoding", "UTF-8", "-proc:none", "-implicit:none", "-nowarn"],
  ...["-Xmaxerrs", "1000000", "-XDshould-stop.ifError=FLOW"],
];

export interface Jdk {
  java: string;
  version: number;
}

export interface JavaError {
  path: string;
  offset: number;
  code: string;
  /**
   * - `import`, `name` and `qualified`: the `subject` was not found. A `jdk-name` is one that the JDK has.
   * - `own-member`: one of the project's classes lacks the member, and javac sees all of that class.
   * - `open`: it involves a type that javac sees only in part.
   */
  kind: "syntax" | "import" | "name" | "jdk-name" | "qualified" | "own-member" | "open" | "other";
  subject: string;
  message: string;
}

export interface Declaration {
  path: string;
  /** Empty for an exception that `method` catches or passes on. */
  name: string;
  isPrivate: boolean;
  /** Set for what only this method can see. */
  method: string;
  signature: string;
}

export interface Report {
  errors: JavaError[];
  /** Code that uses a type which javac did not find, so that it could hold any error. */
  unchecked: (Range & { path: string; method: string })[];
  declarations: Declaration[];
}

export interface Request {
  files: string[];
  /** Of the other files, only the declarations are checked. By default it is all. */
  reached?: Set<string>;
  options: string[];
}

export async function findJdk(cwd: string): Promise<Jdk> {
  for (const javac of findTools("javac")) {
    const beside = join(dirname(realpathSync(javac)), "java");
    const java = existsSync(beside) ? beside : join(dirname(javac), "java");
    // A version manager's shim has no release file, and starting a JVM to ask is slow.
    const release = attempt(() => readFileSync(join(dirname(java), "..", "release"), "utf8"));
    const said = release ?? (await run(java, ["--version"], { cwd })).stdout;
    const version = Number(/^(?:JAVA_VERSION="|[a-z]+ )(\d+)/m.exec(said)?.[1]);
    if (version >= 11) return { java, version };
  }
  throw new MissingTool("javac", JAVAC.howToInstall);
}

/** Compiling Check.java takes longer than checking a small project, so its classes are remembered. */
async function writeClasses({ java, version }: Jdk, folder: string): Promise<void> {
  mkdirSync(folder);
  const classes = await remember(readFileSync(CHECK), ["java classes", version], async () => {
    const args = [
      ...JVM_FLAGS,
      "-m",
      "jdk.compiler/com.sun.tools.javac.Main",
      "-proc:none",
      "-d",
      folder,
      CHECK,
    ];
    const { code, stderr } = await run(java, args, { cwd: folder, env: { CLASSPATH: undefined } });
    if (code !== 0) throw new Error(`javac exited with ${code}: ${stderr.trim().slice(0, 300)}`);
    return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "base64")] as const);
  });
  for (const [name, bytes] of classes) writeFileSync(join(folder, name), bytes, "base64");
}

/** With `lib/*` spelt out, which javac's API leaves to its caller. */
function classPath(root: string): string[] {
  return (process.env.CLASSPATH?.split(delimiter) ?? []).flatMap((entry) => {
    const path = resolve(root, entry);
    if (basename(path) !== "*") return path;
    const names = attempt(() => readdirSync(dirname(path))) ?? [];
    return names.filter((name) => /\.jar$/i.test(name)).map((name) => join(dirname(path), name));
  });
}

function readReports(output: string, count: number): Report[] {
  const reports = Array.from(
    { length: count },
    (): Report => ({ errors: [], unchecked: [], declarations: [] }),
  );
  for (const line of output.split("\n")) {
    const [request, record, path = "", a = "", b = "", c = "", d = "", message = ""] = line.split("\t");
    const report = reports[Number(request)];
    if (record === "error")
      report?.errors.push({
        path,
        offset: Number(a),
        code: b,
        kind: c as JavaError["kind"],
        subject: d,
        message,
      });
    if (record === "unchecked") report?.unchecked.push({ path, start: Number(a), end: Number(b), method: c });
    if (record === "declared")
      report?.declarations.push({ path, name: a, isPrivate: b === "true", method: c, signature: d });
  }
  return reports;
}

/** Each request on `workspace`, and then on `baseline` if that leaves doubt. One JVM does all, since its start is dear. */
export function compile(
  jdk: Jdk,
  requests: Request[],
  workspace: Workspace,
  baseline?: Workspace,
): Promise<{ after: Report; before: Report }[]> {
  return withScratchFolder("gate", async (scratch) => {
    const libraries = [scratch, ...classPath(workspace.root)];
    const placeOf = (version: Workspace, path: string, side: number): string => {
      if (!version.changed.includes(path)) return version.absolute(path);
      const copy = join(scratch, `copy-${side}`, path);
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, version.state(path)?.bytes ?? "");
      return copy;
    };
    const files = requests.flatMap((request, index) =>
      [workspace, baseline].map((version, side) => {
        const sources = request.files.flatMap((path) =>
          version?.exists(path)
            ? `${path}\t${placeOf(version, path, side)}\t${request.reached?.has(path) ?? true}`
            : [],
        );
        // Without a source path, javac would look for sources on the class path too.
        const options = [
          ...OPTIONS,
          "-sourcepath",
          scratch,
          "-classpath",
          libraries.join(delimiter),
          ...request.options,
        ];
        const file = join(scratch, `request-${index}-${side}`);
        writeFileSync(file, [options.join("\t"), ...sources].join("\n"));
        return file;
      }),
    );
    const classes = join(scratch, "classes");
    await writeClasses(jdk, classes);
    const env = { ...ENV, CLASSPATH: classes };
    const { code, stdout, stderr } = await run(jdk.java, [...JVM_FLAGS, EXPORTS, "Check", ...files], {
      cwd: scratch,
      env,
    });
    if (code !== 0) throw new Error(`javac exited with ${code}: ${stderr.trim().slice(0, 300)}`);
    const reports = readReports(stdout, files.length);
    return requests.map((_, index) => ({
      after: reports[2 * index] as Report,
      before: reports[2 * index + 1] as Report,
    }));
  });
}
