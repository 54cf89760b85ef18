// A plan's whole way through a city, with the real gc and the real bd where they are named.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { formulaBlocks } from "../beads/formula";
import { BD_SCRIPT, createStore } from "../beads/store";
import { git } from "../support/git";
import { programs, writeFiles } from "../support/project";
import { commitRig, SETTINGS, scratchCity } from "./scratch-city";

/** What Gas Town's refinery does with a branch. */
const MERGE = `set -e
git fetch --quiet --prune origin
git checkout --quiet -b temp "origin/$BRANCH"
git rebase --quiet "origin/$TARGET"
git push --quiet origin "temp:$TARGET"
git checkout --quiet --detach
git branch --quiet -D temp
git push --quiet origin --delete "$BRANCH"
"$GC_BIN" bd --rig="$GC_RIG" close al-1 --reason Merged`;

it("a plan is filed, applied by the formula and merged by the refinery, and every worktree stays clean", async () => {
  const city = scratchCity();
  commitRig(city.one, {
    [SETTINGS]: '{ "permissions": { "allow": [] } }\n',
    "ledger.ts": "export function post(): void {}\n",
    "shop.ts": 'import { post } from "./ledger";\npost();\n',
  });
  const origin = join(city.top, "origin.git");
  git(city.top, "clone", "--bare", city.one, origin);
  git(city.one, "remote", "add", "origin", origin);
  writeFiles(city.home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  createStore(city.one);
  const folders = [city.one, ...["planner", "polecat", "refinery"].map((name) => city.addAgent("one", name))];
  const expectClean = () =>
    expect(folders.map((folder) => git(folder, "status", "--porcelain")).join("")).toBe("");

  await city.astLens("install", "--rig", "one");
  await city.startAgents();
  const { planner, polecat, refinery } = await city.startAgents();
  expectClean();

  // These report to a running city.
  rmSync(join(city.one, ".beads/hooks"), { recursive: true, force: true });
  const bd = programs({ bd: BD_SCRIPT });
  function step({ env }, script, more = {}) {
    // The controller ran on a store of files, which needs no Dolt server.
    const PATH = `${bd}:${env.PATH}:${city.root}/packs/ast-lens/bin`;
    const result = city.spawn("sh", ["-c", script], {
      cwd: env.GC_DIR,
      env: { ...env, PATH, GC_BEADS: "bd", GC_DOLT: "skip", ...more },
    });
    expect(result, `${script}\n${result.stderr}`).toMatchObject({ code: 0 });
    expectClean();
    return result.stdout;
  }

  expect(step(planner, "ast-lens op rename-symbol ledger.ts post record --bead")).toContain("bead al-1");
  const [start, apply, handOver] = formulaBlocks({ plan: "al-1", refinery: "refinery" });
  step(polecat, start);
  step(polecat, `${apply} &&\n${handOver}`);
  step(
    planner,
    "echo more >notes.txt && git add notes.txt && git commit -qm Notes && git push -q origin HEAD:main",
  );

  const [work] = JSON.parse(
    step(refinery, '"$GC_BIN" bd --rig="$GC_RIG" list --assignee="$GC_AGENT" --status=open --json'),
  );
  expect(work.metadata).toMatchObject({
    branch: "polecat/al-1",
    target: "main",
    "ast_lens.outcome": "applied",
  });
  step(refinery, MERGE, { BRANCH: work.metadata.branch, TARGET: work.metadata.target });
  expect(git(origin, "log", "--format=%s", "-2", "main")).toBe("Apply ast-lens plan al-1\nNotes\n");
  expect(git(origin, "show", "main:shop.ts")).toBe('import { record } from "./ledger";\nrecord();\n');

  expect(await city.astLens("uninstall", "--rig", "one")).toMatchObject({ code: 0 });
  expectClean();
});
