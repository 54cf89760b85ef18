// Has Gas City's own gc check and load the edited config, where there is one.
import { Failure } from "../../base/errors";
import { findTools, run } from "../../base/processes";

/** Graphviz also installs a `gc`. */
async function findGc(cwd: string): Promise<string | undefined> {
  const { GC_BIN } = process.env;
  for (const program of [...(GC_BIN ? findTools(GC_BIN) : []), ...findTools("gc")])
    if ((await run(program, ["--help"], { cwd })).stdout.includes("Gas City")) return program;
  return undefined;
}

/** Gives notes for the user. Unless `mustLoad`, a config that gc rejects is only one of them. */
export async function checkAndReload(
  cityRoot: string,
  { mustLoad, reload }: { mustLoad: boolean; reload: boolean },
): Promise<string[]> {
  const gc = await findGc(cityRoot);
  if (!gc)
    return ["Gas City's gc is not in $GC_BIN or on PATH, so it has not checked or reloaded the config"];
  const complaintOf = async (...args: string[]): Promise<string | undefined> => {
    // In an agent's session, these may name another city.
    const env = { GC_CITY: cityRoot, GC_CITY_PATH: cityRoot, GC_RIG: undefined, GC_DIR: undefined };
    const { code, stderr } = await run(gc, args, { cwd: cityRoot, env });
    return code === 0 ? undefined : stderr.trim().split("\n").at(-1) || `exit ${code}`;
  };

  const invalid = await complaintOf("config", "show", "--validate");
  if (invalid) {
    const problem = `gc rejects the city's config (${invalid}); correct it`;
    if (mustLoad) throw new Failure(problem);
    return [problem];
  }
  if (!reload) return [];
  const failed = await complaintOf("reload");
  return [failed ? `not reloaded, which a stopped city does not need (${failed})` : "the city has reloaded"];
}
