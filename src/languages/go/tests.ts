// Which packages' tests a change can reach, as `go list` tells, and how they are run.
import { existsSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../../base/errors";
import { type Finished, requireTool, run } from "../../base/processes";
import { relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { changedData, nearestOf, reachOf, reasonFor, wholeFor } from "../../testing/reach";
import { withExit } from "../../testing/reports";
import type { FailedTest, Outcome, Selection, SelectTests, Stage, Suite } from "../../testing/runner";
import { INSTALL_GO } from "./tools";

const SOURCE = /\.go$/;
const MAX_RESTARTS = 3;
const LISTED =
  '{{.ImportPath}}\t{{.Dir}}\t{{join .Imports " "}}\t{{join .TestImports " "}} {{join .XTestImports " "}}\t{{len .TestGoFiles}}{{len .XTestGoFiles}}';

interface Package {
  name: string;
  folder: string;
  module: string;
  imports: string[];
  testImports: string[];
  hasTests: boolean;
}

interface Event {
  Action: string;
  Package?: string;
  ImportPath?: string;
  FailedBuild?: string;
  Test?: string;
  Output?: string;
}

/** Go reads pending sources through this flag, and keeps its build cache. */
function overlayFlag(workspace: Workspace, scratch: string): string {
  const files = workspace.changed.map((path, i) => {
    const state = workspace.state(path);
    if (state) writeFileSync(join(scratch, `${i}.go`), state.bytes);
    return [workspace.absolute(path), state ? join(scratch, `${i}.go`) : ""];
  });
  writeFileSync(join(scratch, "overlay.json"), JSON.stringify({ Replace: Object.fromEntries(files) }));
  return `-overlay=${join(scratch, "overlay.json")}`;
}

async function packagesIn(workspace: Workspace, module: string): Promise<Package[] | undefined> {
  const { code, stdout } = await run(requireTool("go", INSTALL_GO), ["list", "-e", "-f", LISTED, "./..."], {
    cwd: workspace.absolute(module),
  });
  if (code !== 0) return undefined;
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [name = "", dir = "", imports = "", testImports = "", counts] = line.split("\t");
      const folder = relativeWithin(workspace.root, dir) ?? dir;
      return {
        name,
        folder,
        module,
        imports: imports.split(" "),
        testImports: testImports.split(" "),
        hasTests: counts !== "00",
      };
    });
}

/** A panic ends its package's run, so the tests after it are run without those that have had their turn. */
async function eventsOf(
  stage: Stage,
  module: string,
  { units = ["./..."], filters }: Selection,
  done: string[] = [],
  rounds: number = 0,
): Promise<{ events: Event[]; finished: Finished }> {
  const flagFor = (name: string, tests?: string[]): string[] =>
    tests?.length ? [`-${name}=^(${tests.join("|")})$`] : [];
  const picked = [...flagFor("run", filters), ...flagFor("skip", done)];
  // Vet looks at whole packages, so the run of all their tests is enough.
  const flags = [...(stage.args ?? []), ...picked, ...(picked.length ? ["-vet=off"] : [])];
  const finished = await run(requireTool("go", INSTALL_GO), ["test", "-json", ...flags, ...units], {
    cwd: join(stage.root, module),
    env: stage.env,
  });
  const own = finished.stdout
    .split("\n")
    .flatMap((line): Event | [] => attempt(() => JSON.parse(line)) ?? []);
  const panics = own.filter(({ Test, Output = "" }) => Test && /^panic: (?!test timed out)/.test(Output));
  let events = own;
  for (const unit of new Set(panics.map(({ Package = "" }) => Package))) {
    const ended = own.flatMap(({ Package, Action, Test = "" }) =>
      Package === unit && /^(pass|fail|skip)$/.test(Action) && /^[^/]+$/.test(Test) ? Test : [],
    );
    // Where most tests panic, a run for each would tell nothing more.
    if (!ended.length || rounds === MAX_RESTARTS) continue;
    const rest = await eventsOf(stage, module, { units: [unit], filters }, [...done, ...ended], rounds + 1);
    events = events.concat(rest.events);
  }
  return { events, finished };
}

async function runGoTest(stage: Stage, module: string, selection: Selection): Promise<Outcome> {
  const { events, finished } = await eventsOf(stage, module, selection);
  const output = new Map<string, string>();
  const nameOf = ({ Package, ImportPath, Test }: Event): string =>
    [ImportPath ?? Package, Test].filter(Boolean).join(" ");
  for (const event of events)
    if (event.Output && !/^\s*(=== |--- FAIL|FAIL\b)/.test(event.Output))
      output.set(nameOf(event), (output.get(nameOf(event)) ?? "") + event.Output);
  const failures = events.filter(({ Action }) => Action === "fail");
  // A package fails with its tests, and a test with its subtests.
  const failed = failures
    .filter(
      (event) =>
        !failures.some((other) => nameOf(other).startsWith(nameOf(event) + (event.Test ? "/" : " "))),
    )
    .map(
      (event): FailedTest => ({
        name: nameOf(event),
        unit: event.Package,
        filter: event.Test?.split("/")[0],
        message:
          output.get(event.FailedBuild ?? nameOf(event)) ??
          output.get(nameOf({ ...event, Test: event.Test?.split("/")[0] })) ??
          finished.stderr,
      }),
    );
  return withExit(
    { passed: events.filter(({ Action, Test }) => Action === "pass" && Test).length, failed },
    finished,
  );
}

/** A package may hold most of a project's tests, so they are picked by the files that declare them. */
function nearestIn(workspace: Workspace, files: string[], reached: Package[]): Selection | undefined {
  const names = new Map(reached.map(({ folder, name }) => [folder, name]));
  const tests = files.filter((path) => path.endsWith("_test.go") && names.has(posix.dirname(path)));
  const nearest = nearestOf(tests, workspace.changed) ?? [];
  const filters = nearest.flatMap(
    (path) => workspace.read(path)?.match(/(?<=^func )(Test|Example)\w*/gm) ?? [],
  );
  const units = [...new Set(nearest.map((path) => names.get(posix.dirname(path)) as string))];
  return filters.length ? { units, filters } : undefined;
}

export const selectTests: SelectTests = async ({ workspace }) => {
  const files = await workspace.files();
  const modules = files
    .filter((path) => /(^|\/)go\.mod$/.test(path) && !path.includes("testdata/"))
    .map((path) => posix.dirname(path));
  if (!modules.length) return [];
  const data = [
    ...(await changedData(workspace, SOURCE)),
    ...workspace.changed.filter((path) => path.includes("testdata/")),
  ];
  const listings = new Map(
    await Promise.all(modules.map(async (module) => [module, await packagesIn(workspace, module)] as const)),
  );
  const packages = new Map(
    [...listings.values()].flatMap((all) => all ?? []).map((each) => [each.name, each]),
  );
  const changedIn = ({ folder }: Package, areTests: boolean): string[] =>
    workspace.changed.filter(
      (path) => SOURCE.test(path) && posix.dirname(path) === folder && path.endsWith("_test.go") === areTests,
    );
  const starters = new Set(
    (await workspace.filesContaining("exec.Command"))
      .filter((path) => path.endsWith("_test.go"))
      .map((path) => posix.dirname(path)),
  );
  const changed = workspace.changed.filter((path) => SOURCE.test(path));
  const TESTS = " [tests]";
  const reach = reachOf(changed, {
    sources: [...packages.keys()].flatMap((name) => [name, name + TESTS]),
    loadsOf(node) {
      const own = packages.get(node.replace(TESTS, "")) as Package;
      // A test that starts a program may have built it from any package.
      const started = starters.has(own.folder) ? changed.filter((path) => !path.endsWith("_test.go")) : [];
      const paths = node.endsWith(TESTS)
        ? [...changedIn(own, true), ...changedIn(own, false), own.name, ...own.testImports, ...started]
        : [...changedIn(own, false), ...own.imports];
      return { paths };
    },
  });
  return modules.map((module): Suite => {
    const listed = listings.get(module);
    const reached = (listed ?? []).filter(
      (each) => (each.hasTests || changedIn(each, true).length) && reach.has(each.name + TESTS),
    );
    const unlisted = changed.find(
      (path) =>
        wholeFor(module, [path]) &&
        ![...packages.values()].some(({ folder }) => folder === posix.dirname(path)),
    );
    return {
      runner: "go test",
      folder: module,
      units: new Map(reached.map(({ name }) => [name, reasonFor(reach, name + TESTS)])),
      whole: wholeFor(module, data) ?? (unlisted && `${unlisted} is in no package that go lists`),
      nearest: nearestIn(workspace, files, reached),
      run: (stage, selection) => runGoTest(stage, module, selection),
      staged: (pending, scratch, work) =>
        pending.changed.every(
          (path) =>
            SOURCE.test(path) &&
            !path.includes("testdata/") &&
            existsSync(pending.absolute(posix.dirname(path))),
        )
          ? work({ root: pending.root, env: {}, scratch, args: [overlayFlag(pending, scratch)] })
          : undefined,
    };
  });
};
