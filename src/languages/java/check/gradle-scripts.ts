// Gates a change to Gradle's scripts: they must load, and each source set that they alter must compile.
import { isDeepStrictEqual } from "node:util";
import { Inconclusive } from "../../../base/errors";
import type { Workspace } from "../../../base/workspace";
import type { Checker } from "../../../checking/checker";
import { type Build, Builds, owns } from "../build/source-sets";
import { javaChecker } from "./checker";

const NO_BUILD = {
  cause: "Gradle builds no Java here, so its scripts cannot be checked",
  remedy: "run the build",
};

async function buildOf(workspace: Workspace, scripts: string[]): Promise<Build> {
  const build = await new Builds(workspace).ofScript(scripts[0] as string);
  if (!build || "cause" in build) throw new Inconclusive(build ?? NO_BUILD);
  return build;
}

/** The sources of the sets whose libraries, options or folders are not what they were. */
async function alteredSources(workspace: Workspace, scripts: string[]): Promise<string[]> {
  const after = await buildOf(workspace, scripts);
  if (!after.sets.length) throw new Inconclusive(NO_BUILD);
  const before = await buildOf(workspace.original, scripts).catch(() => undefined);
  // The jar's name holds the project's version.
  const settingsOf = (set: object): object => ({ ...set, output: [] });
  const altered = after.sets.filter(
    (set) => !before?.sets.some((old) => isDeepStrictEqual(settingsOf(old), settingsOf(set))),
  );
  const [missing] = altered.flatMap((set) => set.missing);
  if (missing)
    throw new Inconclusive({
      cause: `a library is not downloaded (${missing})`,
      remedy: `run ${after.tool.prepare}`,
    });
  const paths = (await workspace.files()).filter((path) => altered.some((set) => owns(set, path)));
  if (paths.some((path) => path.endsWith(".kt")))
    throw new Inconclusive({ cause: "the scripts change how Kotlin is built", remedy: "run the build" });
  return paths;
}

export const checker: Checker = {
  level: "types",
  async check(context, { changed, only }) {
    const sources = (only ?? (await alteredSources(context.workspace, changed))).filter((path) =>
      path.endsWith(".java"),
    );
    return sources.length ? javaChecker().check(context, { changed: sources }) : [];
  },
};
