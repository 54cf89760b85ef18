// clangd keeps one reading of each header. Of the build's C++ standards, the newest turns most of its code on.
import { run } from "../../../base/processes";
import type { Job } from "./settings";

function yearOf(flag: string): number {
  const digits = Number(/^-std=\D+(\d\w)/.exec(flag)?.[1]?.replace(/[a-z]/, "3"));
  return digits ? (digits + 20) % 100 : 0;
}

/** clangd's own default may be older than the compiler's. */
async function defaultOf(program: string): Promise<string[]> {
  const { stdout } = await run(program, ["-x", "c++", "-dM", "-E", "/dev/null"], { cwd: "/" });
  const year = /__cplusplus 20(\d\d)/.exec(stdout)?.[1];
  return year ? [`-std=gnu++${year}`] : [];
}

export async function inNewestStandard(jobs: Job[]): Promise<Job[]> {
  const flagOf = ({ flags }: Job): string | undefined => flags.findLast((flag) => flag.startsWith("-std="));
  const cpp = jobs.filter(({ language }) => language === "cpp");
  const unflagged = new Set(cpp.filter((job) => !flagOf(job)).map(({ program }) => program));
  const defaults = await Promise.all([...unflagged].map(defaultOf));
  const [newest] = [...cpp.flatMap((job) => flagOf(job) ?? []), ...defaults.flat()].sort(
    (a, b) => yearOf(b) - yearOf(a),
  );
  return jobs.map((job) =>
    newest && job.language === "cpp" ? { ...job, flags: [...job.flags, newest] } : job,
  );
}
