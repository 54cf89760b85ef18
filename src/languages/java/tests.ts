// Which test classes of a Maven or Gradle build a change can reach, and how they are run.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../../base/errors";
import { append } from "../../base/maps";
import { run } from "../../base/processes";
import { foldersAbove, isUnder } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { withoutComments } from "../../checking/changed-code";
import { JVM_BUILD } from "../../checking/compiler";
import { changedData, type Loading, nearestOf, reachOf, reasonFor, wholeFor } from "../../testing/reach";
import { readJUnit, withExit } from "../../testing/reports";
import type { Outcome, SelectTests, Stage, Suite } from "../../testing/runner";
import { BUILD_TOOLS, type BuildTool } from "./build/tools";

const SOURCE = /\.(java|kt)$/;
const IN_TESTS = /(^|\/)src\/test\//;
/** Surefire's own defaults. Naming any other class would run what the build does not. */
const MAVEN_TEST = /^Test|(Tests?|TestCase)$/;
const DECLARED =
  /\b(?:class|interface|enum|record|object|typealias)\s+(\w+)|^(?:\w+ )*(?:fun|va[lr]) (?:<[^>]*> )?(?:[\w.<>?]+\.)?(\w+)/gm;
/** A framework may find a class by such an annotation, with no code that names it. */
const DISCOVERED =
  /^@(?!(Deprecated|SuppressWarnings|FunctionalInterface|Target|Retention|Documented|Inherited|NullMarked|file|\w*Immutable|\w*ThreadSafe)\b)\w/m;
const REPORTS = ["target/surefire-reports", "build/test-results/test"];
const LENIENT_FILTER =
  "allprojects { tasks.withType(Test).configureEach { filter.failOnNoMatchingTests = false } }\n";

const classOf = (path: string): string => posix.parse(path).name;

/** A class reaches those whose simple names it spells. */
function loadingOf(workspace: Workspace, sources: string[]): Loading {
  const codeOf = (path: string): string =>
    withoutComments(attempt(() => workspace.read(path) ?? workspace.original.read(path)) ?? "");
  const homes = new Map<string, string[]>();
  for (const path of new Set([...sources, ...workspace.changed.filter((each) => SOURCE.test(each))])) {
    const declared = Array.from(codeOf(path).matchAll(DECLARED), ([, type, other]) => type ?? other ?? "");
    // A nested class of Java is reached by way of the outer one's name.
    const names = path.endsWith(".kt")
      ? [`${classOf(path)}Kt`, ...declared]
      : [
          classOf(path),
          ...(codeOf(path).match(/(?<=^(?:final |abstract )?(?:class|interface|enum|record) )\w+/gm) ?? []),
        ];
    for (const name of new Set(names)) append(homes, name, path);
  }
  return {
    sources,
    loadsOf: (path) => ({
      paths: [...new Set(codeOf(path).match(/\w+/g))].flatMap((word) => homes.get(word) ?? []),
    }),
  };
}

async function runBuild(
  workspace: Workspace,
  tool: BuildTool,
  stage: Stage,
  folder: string,
  units: string[] = [],
): Promise<Outcome> {
  const cwd = join(stage.root, folder);
  const script = join(stage.scratch, "lenient.gradle");
  // Its time is the file system's own, which may lag behind the clock.
  writeFileSync(script, LENIENT_FILTER);
  const args =
    tool.name === "Maven"
      ? [
          "--batch-mode",
          "--quiet",
          "test",
          "-Dmaven.test.failure.ignore",
          "-Dsurefire.failIfNoSpecifiedTests=false",
          ...(units.length ? [`-Dtest=${units}`] : []),
        ]
      : [
          "--quiet",
          "--no-daemon",
          "--continue",
          "--init-script",
          script,
          "cleanTest",
          "test",
          ...units.flatMap((name) => ["--tests", name]),
        ];
  const finished = await run(tool.programIn(cwd), args, { cwd, env: stage.env });
  const modules = new Set(
    (await workspace.files())
      .filter((path) => JVM_BUILD.test(path) || /\.gradle(\.kts)?$/.test(path))
      .map((path) => posix.dirname(path)),
  );
  const reports = [...modules]
    .flatMap((module) => REPORTS.map((name) => join(stage.root, module, name)))
    .flatMap((reported) => (attempt(() => readdirSync(reported)) ?? []).map((name) => join(reported, name)))
    .filter((path) => /\/TEST-[^/]*\.xml$/.test(path) && statSync(path).mtimeMs >= statSync(script).mtimeMs);
  const outcome = readJUnit(reports, ({ classname = "", name }) => ({
    name: `${classname}.${name}`,
    unit: /(\w+)(\$.*)?$/.exec(classname)?.[1],
  }));
  return withExit(outcome, finished);
}

export const selectTests: SelectTests = async ({ workspace }) => {
  const sources = (await workspace.files()).filter((path) => SOURCE.test(path));
  const builds = new Map<string, BuildTool>();
  for (const home of new Set(
    sources.filter((path) => IN_TESTS.test(path)).map((path) => path.slice(0, path.search(IN_TESTS))),
  )) {
    const folders = foldersAbove(posix.join(home, "src")).toReversed();
    const [build] = folders.flatMap((folder) =>
      BUILD_TOOLS.filter(({ markers }) =>
        markers.some((name) => workspace.exists(posix.join(folder, name))),
      ).map((tool) => [folder, tool] as const),
    );
    if (build) builds.set(...build);
  }
  if (!builds.size) return [];
  const data = await changedData(workspace, SOURCE);
  const reach = reachOf(
    workspace.changed.filter((path) => SOURCE.test(path)),
    loadingOf(workspace, sources),
  );
  const services = (await workspace.files()).filter((path) =>
    /\/resources\/(META-INF\/|.*\.(xml|properties|ya?ml)$)/.test(path),
  );
  const listed = new Set(
    services.flatMap((path) => attempt(() => workspace.read(path))?.match(/(?<=\.)[A-Z]\w+/g) ?? []),
  );
  const discovered = [...reach.keys()].filter(
    (path) =>
      listed.has(classOf(path)) ||
      (!IN_TESTS.test(path) && DISCOVERED.test(attempt(() => workspace.read(path)) ?? "")),
  );
  return [...builds].map(([folder, tool]): Suite => {
    const tests = sources.filter(
      (path) =>
        reach.has(path) &&
        isUnder(folder, path) &&
        IN_TESTS.test(path) &&
        (tool.name !== "Maven" || MAVEN_TEST.test(classOf(path))),
    );
    const found = discovered.find((path) => isUnder(folder, path));
    const nearest = nearestOf(tests, workspace.changed, reach);
    return {
      runner: tool.name,
      folder,
      units: new Map(tests.map((path) => [classOf(path), reasonFor(reach, path)])),
      whole:
        wholeFor(folder, data) ??
        (found && `a framework may find ${found} by itself, and ${reasonFor(reach, found)}`),
      nearest: nearest && { units: nearest.map(classOf) },
      run: (stage, { units }) => runBuild(workspace, tool, stage, folder, units),
    };
  });
};
