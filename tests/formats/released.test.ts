// 0.1.0.json is what that release stored. It is never regenerated: a new format gets a new sample.
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logEvent } from "../../src/agents/event-log";
import { sharedFolder, worktreeKey } from "../../src/plan/worktree";
import { beads, loadBeads, useBeadStore } from "../beads/store";
import { execute, op, read, snapshot } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";
import released from "./0.1.0.json";

useBeadStore();

const BEFORE = { "a.txt": "\ufeffone\r\ntwo\r\n", "b.txt": "gone\n" };
const AFTER = { "a.txt": "\ufeffone\r\nthree\r\n", "d/c.txt": "new\n" };
const EDITED = { ...BEFORE, "a.txt": "\ufeffone\r\nтри\r\n" };

/** A project with the sample's plan, beads and state, each passed through `alter`. */
function stored(files, alter = (text) => text) {
  const dir = project(files);
  chmodSync(join(dir, "a.txt"), 0o755);
  for (const [name, text] of Object.entries(released.state))
    writeFiles(process.env.AST_LENS_STATE_DIR, { [name.replace("WORKTREE", worktreeKey(dir))]: alter(text) });
  loadBeads(alter(JSON.stringify(released.beads)));
  return { dir, run: (line) => op(dir, line.split(" "), alter(released.plan)) };
}

test.each([
  ["apply! -", EDITED],
  ["apply! --bead al-1", EDITED],
  ["apply! --bead al-2", { ...BEFORE, "n.txt": "line\n".repeat(1000) }],
])("%s writes the released plan", async (line, expected) => {
  const { dir, run } = stored(BEFORE);
  expect(await run(line)).toMatchObject({ code: 0, written: true });
  expect(snapshot(dir)).toEqual(expected);
});

test.each(["undo! cea89fe5e", "restore! start --now"])("%s brings back every byte and mode", async (line) => {
  const { dir, run } = stored(AFTER);
  expect(await run("history")).toMatchObject({
    changes: [{ id: "cea89fe5e", op: "apply-patch", files: ["a.txt", "b.txt", "d/c.txt"] }],
    checkpoints: ["start"],
  });
  expect(await run(line)).toMatchObject({ code: 0, written: true });
  expect(snapshot(dir)).toEqual(BEFORE);
  expect(Object.keys(BEFORE).map((name) => statSync(join(dir, name)).mode & 0o777)).toEqual([0o755, 0o600]);
});

test("stats counts the released event log", async () => {
  const { stdout } = await astLens(stored(BEFORE).dir, "stats", "--format", "json");
  expect(JSON.parse(stdout)).toMatchObject({
    events: 4,
    replaced: 1,
    readBacks: 1,
    withheldTokens: 6182,
    netTokens: -462,
  });
});

test.each(["apply! -", "apply! --bead al-1", "history", "undo! cea89fe5e", "restore! start --now"])(
  "%s refuses a later format",
  async (line) => {
    const { dir, run } = stored(AFTER, (text) => text.replace(/(version":"?v?)1/, "$12"));
    expect(await run(line)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/version v?2; upgrade ast-lens/),
    });
    expect(snapshot(dir)).toEqual(AFTER);
  },
);

test("a later release's journal is left for that release to finish", async () => {
  const { dir, run } = stored(AFTER);
  writeFiles(sharedFolder(dir), { "committed.json": '{"version":2}' });
  expect(await run("undo! cea89fe5e")).toMatchObject({ code: 2, stderr: expect.stringContaining("upgrade") });
  expect(read(sharedFolder(dir), "committed.json")).toBe('{"version":2}');
});

test("all that is stored today carries its version", async () => {
  const [dir, state] = [project(BEFORE), process.env.AST_LENS_STATE_DIR];
  const edit = ["edit", "a.txt", "--old", "two", "--new", "2"];
  expect((await op(dir, [...edit, "--bead"])).version).toBe(1);
  expect(beads()["al-1"].metadata["ast_lens.version"]).toBe("v1");
  await op(dir, ["checkpoint", "a"]);
  await execute(dir, edit);
  logEvent("1", { action: "passed" });
  const names = readdirSync(state, { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
  const starts = names.sort().map((name) => readFileSync(join(state, name), "utf8").split(",")[0]);
  expect(starts).toEqual(['{"version":1', '{"v":1', '{"version":1']);
});
