// Runs Check.java, which drives javac, and reads what it prints.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { MissingTool } from "../../../base/errors";
import { packageRoot } from "../../../base/folders";
import type { Range } from "../../../base/lines";
import { findTools, run } from "../../../base/processes";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { ENV } from "../program";
import { JAVAC } from "../tools";

const CHECK = join(packageRoot, "src", "toolchains", "compilers", "java", "Check.java");
/** A run is too short for the optimising compiler to pay off. */
const JVM_FLAGS = [
  "-XX:TieredStopAtLevel=1",
  "-XX:+UseSerialGC",
  "-XX:-UsePerfData",
  "-Xshare:auto",
  "-Xss16m",
];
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
  options: string[];
}

export async function findJdk(cwd: string): Promise<Jdk> {
  for (const javac of findTools("javac")) {
    const beside = join(dirname(realpathSync(javac)), "java");
    const java = existsSync(beside) ? beside : join(dirname(javac), "java");
    const { stdout } = await run(java, ["--version"], { cwd });
    const version = Number(/^\w+ (\d+)/m.exec(stdout)?.[1]);
    if (version >= 11) return { java, version };
  }
  throw new MissingTool("javac", JAVAC.howToInstall);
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

/** Each request on `workspace`, and then on `baseline` if it has errors. One JVM does all, since its start is dear. */
export function compile(
  jdk: Jdk,
  requests: Request[],
  workspace: Workspace,
  baseline?: Workspace,
): Promise<{ after: Report; before: Report }[]> {
  return withScratchFolder("gate", async (scratch) => {
    const libraries = process.env.CLASSPATH?.split(delimiter).map((entry) => resolve(workspace.root, entry));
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
          version?.exists(path) ? `${path}\t${placeOf(version, path, side)}` : [],
        );
        // Without a source path, javac would look for sources on the class path too.
        const options = [...OPTIONS, "-sourcepath", scratch, ...request.options];
        const file = join(scratch, `request-${index}-${side}`);
        writeFileSync(file, [options.join("\t"), ...sources].join("\n"));
        return file;
      }),
    );
    const env = { ...ENV, CLASSPATH: libraries?.join(delimiter) ?? scratch };
    const { code, stdout, stderr } = await run(jdk.java, [...JVM_FLAGS, CHECK, ...files], {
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
