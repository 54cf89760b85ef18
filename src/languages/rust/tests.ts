// Which packages' tests a change can reach, as `cargo metadata` tells, and how they are run.
import { dirname, join, posix } from "node:path";
import { requireTool, run } from "../../base/processes";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { changedData, reachOf, reasonFor, wholeFor } from "../../testing/reach";
import { withExit } from "../../testing/reports";
import type { FailedTest, Outcome, SelectTests, Stage, Suite } from "../../testing/runner";
import type { Members } from "./project/cargo";
import { withMirror } from "./project/mirrors";
import { INSTALL_RUST, OFFLINE } from "./tools";

const SOURCE = /\.rs$/;
/** Only the first test that panics gets it. */
const BACKTRACE_HINT = /^note: run with `RUST_BACKTRACE.*/m;
/** What no other package is built from. */
const OWN_TESTS = /^(tests|benches|examples)\//;

async function workspacesIn(workspace: Workspace): Promise<Members[]> {
  const manifests = (await workspace.files()).filter((path) => /(^|\/)Cargo\.toml$/.test(path));
  const found: Members[] = [];
  for (const manifest of manifests.sort((a, b) => a.length - b.length)) {
    const isKnown = found.some(({ packages }) =>
      packages.some((each) => each.manifest_path === workspace.absolute(manifest)),
    );
    // A package that a workspace around it leaves out, such as a fuzzer, counts only if it changes.
    const isAside =
      found.some(({ workspace_root }) => relativeWithin(workspace_root, workspace.absolute(manifest))) &&
      !workspace.changed.some((path) => path.startsWith(`${dirname(manifest)}/`));
    if (isKnown || isAside) continue;
    const args = ["metadata", "--offline", "--no-deps", "--format-version=1"];
    const { code, stdout } = await run(requireTool("cargo", INSTALL_RUST), args, {
      cwd: workspace.absolute(dirname(manifest)),
      env: OFFLINE,
    });
    found.push(
      code === 0
        ? JSON.parse(stdout)
        : { workspace_root: workspace.absolute(dirname(manifest)), packages: [] },
    );
  }
  return found;
}

async function runCargoTest(stage: Stage, folder: string, units?: string[]): Promise<Outcome> {
  const selection = units?.map((name) => `--package=${name}`) ?? ["--workspace"];
  const finished = await run(
    requireTool("cargo", INSTALL_RUST),
    ["test", "--quiet", "--no-fail-fast", "--color=never", ...selection],
    {
      cwd: join(stage.root, folder),
      env: { ...OFFLINE, ...stage.env, RUST_BACKTRACE: "0" },
    },
  );
  const { stdout } = finished;
  const messages = new Map(
    Array.from(
      stdout.matchAll(/^---- (.+) stdout ----\n([\s\S]*?)(?=^---- |^failures:$)/gm),
      ([, name, text = ""]) => [name, text.replace(BACKTRACE_HINT, "").trim()],
    ),
  );
  const failed = Array.from(stdout.matchAll(/^failures:\n((?: {4}.+\n)+)/gm), ([, list = ""]) =>
    list.trim().split(/\n\s*/),
  )
    .flat()
    // A doc-test's line moves with every edit above it.
    .map(
      (name): FailedTest => ({ name: name.replace(/ \(line \d+\)/, ""), message: messages.get(name) ?? "" }),
    );
  const passed = Array.from(stdout.matchAll(/^test result: \w+\. (\d+) passed/gm), ([, count]) =>
    Number(count),
  );
  return withExit({ passed: passed.reduce((sum, count) => sum + count, 0), failed }, finished);
}

export const selectTests: SelectTests = async ({ workspace }) => {
  const workspaces = await workspacesIn(workspace);
  if (!workspaces.length) return [];
  const inProject = (absolute: string): string => relativeWithin(workspace.root, absolute) ?? absolute;
  const packages = new Map(workspaces.flatMap((each) => each.packages).map((each) => [each.name, each]));
  const folders = new Map(
    [...packages].map(([name, each]) => [inProject(dirname(each.manifest_path)), name]),
  );
  const changed = workspace.changed.filter((path) => SOURCE.test(path));
  const homeOf = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => folders.has(folder));
  const isOwnTest = (path: string): boolean => OWN_TESTS.test(posix.relative(homeOf(path) ?? ".", path));
  const changedIn = (name: string): string[] =>
    changed.filter((path) => folders.get(homeOf(path) ?? "") === name);
  const reach = reachOf(changed, {
    sources: [...packages.keys()],
    loadsOf: (name) => ({
      paths: [
        ...changedIn(name).filter((path) => !isOwnTest(path)),
        ...(packages.get(name)?.dependencies.map((each) => each.name) ?? []),
      ],
    }),
  });
  const data = [
    ...(await changedData(workspace, SOURCE)),
    ...changed.filter((path) => homeOf(path) === undefined),
  ];
  return workspaces.map((members): Suite => {
    const folder = inProject(members.workspace_root);
    const units = members.packages.flatMap(({ name }): [string, string][] => {
      const [own] = changedIn(name);
      return own ? [[name, `${own} changed`]] : reach.has(name) ? [[name, reasonFor(reach, name)]] : [];
    });
    return {
      runner: "cargo test",
      folder,
      units: new Map(units),
      whole: wholeFor(folder, data),
      run: (stage, selection) => runCargoTest(stage, folder, selection.units),
      // The gate's own copy keeps its build output, so only the first run is a cold one.
      staged: (pending, scratch, work) =>
        withMirror(pending, (mirror) => {
          const target = mirror.targetFolder(join(mirror.root, folder));
          return work({
            root: mirror.root,
            scratch,
            env: { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target },
          });
        }),
    };
  });
};
