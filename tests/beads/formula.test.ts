import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { git } from "../support/git";
import { op, read } from "../support/ops";
import { writeFiles } from "../support/project";
import { formulaBlocks } from "./formula";
import { beads, cloneOf, committed, enterCity, useBeadStore } from "./store";

useBeadStore();

const shell = (cwd, script) => spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" });

test.each([
  [{}, "trunk"],
  [{ base_branch: "release/1" }, "release/1"],
])("with %j its commands hand the refinery a branch for %s", async (vars, target) => {
  const origin = committed({ "a.txt": "one\n" });
  git(origin, "branch", "release/1");
  const polecat = cloneOf(origin);
  const city = enterCity("shop");
  await op(origin, ["write", "b.txt", "--bead"], "two\n");
  const [start, apply, handOver, end] = formulaBlocks({ plan: "al-1", ...vars });

  expect(shell(polecat, start).status).toBe(0);
  expect((await op(polecat, apply.replaceAll("'", "").split(" ").slice(2))).written).toBe(true);
  expect(shell(polecat, handOver).status).toBe(0);

  expect(shell(polecat, end).status).toBe(0);
  expect(read(city, "gc.log")).toMatch(
    /^session wake shop\/gastown.refinery\nsession nudge shop\/gastown.refinery .*al-1.*\nruntime drain-ack\n$/,
  );

  expect(git(origin, "show", "polecat/al-1:b.txt")).toBe("two\n");
  expect(beads("shop")["al-1"]).toMatchObject({
    status: "open",
    assignee: "shop/gastown.refinery",
    metadata: { branch: "polecat/al-1", target, "ast_lens.outcome": "applied" },
  });
});

test("it does not start in a worktree with other work in it", () => {
  const polecat = cloneOf(committed({ "a.txt": "one\n" }));
  writeFiles(polecat, { "mine.txt": "draft" });
  expect(shell(polecat, formulaBlocks({ plan: "al-1" })[0]).status).toBe(1);
  expect(git(polecat, "branch", "--show-current")).toBe("trunk\n");
});
