// Runs Check.java, which drives javac, and reads what it prints.
import { join } from "node:path";
import type { Range } from "../../../base/lines";
import { run } from "../../../base/processes";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { ENV } from "../../../checking/run-compiler";
import { type Compilation, writeRequest } from "../compilation";
import { helperArguments, type Jdk } from "../jdk";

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
  requests: Compilation[],
  workspace: Workspace,
  baseline?: Workspace,
): Promise<{ after: Report; before: Report }[]> {
  return withScratchFolder("gate", async (scratch) => {
    const files = requests.flatMap((request, index) =>
      [workspace, baseline].map((version, side) =>
        writeRequest(request, version, join(scratch, `${index}-${side}`)),
      ),
    );
    const args = [...(await helperArguments(jdk, "Check", scratch)), ...files];
    const { code, stdout, stderr } = await run(jdk.java, args, { cwd: scratch, env: ENV });
    if (code !== 0) throw new Error(`javac exited with ${code}: ${stderr.trim().slice(0, 300)}`);
    const reports = readReports(stdout, files.length);
    return requests.map((_, index) => ({
      after: reports[2 * index] as Report,
      before: reports[2 * index + 1] as Report,
    }));
  });
}
