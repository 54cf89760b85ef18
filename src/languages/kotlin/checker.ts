// Compiles each source set that a change to Kotlin reaches, as Maven or Gradle describes it.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { Gap } from "../../base/errors";
import { withScratchFolder } from "../../base/scratch";
import type { Workspace } from "../../base/workspace";
import type { Checker, Diagnostic } from "../../checking/checker";
import { JVM_BUILD, USUAL_ERRORS } from "../../checking/compiler";
import { checkerOf, copyFiles, versionGap } from "../../checking/compiler-checker";
import { errorsOf, programOf } from "../../checking/run-compiler";
import { type Build, type BuildSet, Builds, dependenciesOf, owns } from "../java/build/source-sets";
import { JAVAC } from "../java/tools";
import { KOTLINC } from "./tools";

const UNRESOLVED = /^(unresolved reference|cannot access|cannot find symbol|package \S+ does not exist)/;
/** These add declarations that no source holds. */
const GENERATORS =
  /\b(compilerPlugins|kapt|ksp)\b|plugin\.(serialization|spring|allopen|noarg|jpa|compose|lombok)/;

/** The sets that it depends on are read from their sources. Java comes second, against Kotlin's classes. */
async function compile(workspace: Workspace, build: Build, set: BuildSet): Promise<Diagnostic[]> {
  const sets = [set, ...dependenciesOf(build, set)];
  const files = (await workspace.files()).filter(
    (path) => KOTLINC.reads?.test(path) && sets.some((each) => owns(each, path)),
  );
  const [target] = files.filter((path) => owns(set, path));
  if (!target) return [];
  const outputs = new Set(build.sets.flatMap(({ output }) => output));
  const libraries = [...new Set(sets.flatMap(({ library }) => library))]
    .filter((path) => !outputs.has(path))
    .map((path) => resolve(workspace.root, path))
    .filter(existsSync);
  const level = (set.release[0] ?? set.source[0])?.replace(/^8$/, "1.8");
  return withScratchFolder("gate", async (scratch) => {
    const [copy, output] = [join(scratch, "copy"), join(scratch, "output")];
    copyFiles(workspace, files, copy);
    const paths = files.map((path) => `./${path}`);
    const common = ["-nowarn", "-d", output, "-classpath", [output, ...libraries].join(delimiter)];
    const run = async (tool: typeof JAVAC, args: string[]): Promise<Diagnostic[]> => {
      const program = await programOf(tool, workspace.root);
      const errors = USUAL_ERRORS;
      return errorsOf({ program, args: [...common, ...args], copy, workspace, target, errors });
    };
    const options = [...set.kotlinOption, ...(level ? ["-jvm-target", level] : [])];
    const errors = await run(KOTLINC, [...options, ...paths]);
    const java = paths.filter((path) => path.endsWith(".java"));
    return errors.length || !java.length ? errors : run(JAVAC, ["-proc:none", ...java]);
  });
}

/** Why a name may be unresolved although the build would find it. */
async function lackOf(workspace: Workspace, build: Build, { missing }: BuildSet): Promise<Gap | undefined> {
  if (missing.length)
    return { cause: `${missing[0]} is not downloaded`, remedy: `run ${build.tool.prepare}` };
  const manifest = (await workspace.files()).find(
    (path) => JVM_BUILD.test(path) && GENERATORS.test(workspace.read(path) ?? ""),
  );
  return manifest
    ? { cause: `a plugin in ${manifest} may generate a missing name`, remedy: "pass the build as the check" }
    : undefined;
}

async function checkBuild(workspace: Workspace, build: Build, changed: string[]): Promise<Diagnostic[]> {
  const isChanged = (set: BuildSet): boolean => changed.some((path) => owns(set, path));
  const program = await programOf(KOTLINC, workspace.root);
  const found: Diagnostic[] = [];
  for (const set of build.sets.filter((each) => [each, ...dependenciesOf(build, each)].some(isChanged))) {
    const errors = await compile(workspace, build, set);
    if (!errors.length) continue;
    const tooOld = await versionGap({ ...KOTLINC, program }, workspace, changed);
    const lack = await lackOf(workspace, build, set);
    for (const error of errors) {
      const isUnresolved = UNRESOLVED.test(error.message);
      const hidesErrors =
        KOTLINC.stopsAfter?.test(error.message) || (isUnresolved && changed.includes(error.path));
      found.push({ ...error, gap: tooOld ?? (isUnresolved ? lack : undefined), hidesErrors });
    }
  }
  return [...new Map(found.map((error) => [`${error.path}:${error.line}:${error.column}`, error])).values()];
}

export function kotlinChecker(): Checker {
  const withoutBuild = checkerOf(KOTLINC);
  return {
    level: "types",
    async check(context, scope) {
      const { workspace } = context;
      const builds = new Builds(workspace);
      const byBuild = new Map<Build | undefined, string[]>();
      for (const path of scope.changed) {
        const build = await builds.of(path);
        const key = build && "sets" in build ? build : undefined;
        byBuild.set(key, [...(byBuild.get(key) ?? []), path]);
      }
      const errors: Diagnostic[] = [];
      for (const [build, changed] of byBuild)
        errors.push(
          ...(await (build
            ? checkBuild(workspace, build, changed)
            : withoutBuild.check(context, { ...scope, changed }))),
        );
      return errors;
    },
  };
}
