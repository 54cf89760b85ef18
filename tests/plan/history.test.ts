import { chmodSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, op, read, repository, snapshot } from "../support/ops";
import { astLens, writeFiles } from "../support/project";

const edit = (dir, file, old, replacement, ...flags) =>
  execute(dir, ["edit", file, "--old", old, "--new", replacement, ...flags]);

test("undo takes back the named change alone, and can be undone", async () => {
  const dir = repository({ "a.md": "\ufeffa\r\n", "b.md": "b" });
  const first = await edit(dir, "a.md", "a", "A");
  const second = await edit(dir, "b.md", "b", "B");
  expect((await astLens(dir, "op", "undo", first.id)).stdout).toContain(`ast-lens op undo! ${first.id}`);
  const undone = await op(dir, ["undo!", first.id]);
  expect(snapshot(dir)).toEqual({ "a.md": "\ufeffa\r\n", "b.md": "B" });
  expect((await op(dir, ["undo!", first.id])).code).toBe(3);
  expect((await op(dir, ["history"])).changes.map(({ id }) => id)).toEqual([undone.id, second.id, first.id]);
  expect((await astLens(dir, "op", "history", "--limit", "1")).stdout).toMatch(/undo change c.*\n- 2 more/);
  expect((await astLens(dir, "op", "history", "--limit", "0")).stdout).toMatch(/^(- c.*\n){3}$/);
  await op(dir, ["undo!", undone.id]);
  expect(read(dir, "a.md")).toBe("\ufeffA\r\n");
});

test("history is per worktree", async () => {
  const { id } = await edit(repository({ "a.md": "a" }), "a.md", "a", "A");
  const other = repository({ "a.md": "A" });
  expect((await op(other, ["undo!", id])).code).toBe(2);
  expect((await astLens(other, "op", "history")).stdout).toContain("No changes");
});

test("undoing a new file removes its folders, and needs no checker", async () => {
  const dir = repository();
  const { id } = await execute(dir, ["write", "a/b/c.cobol", "--check", "true"], "x");
  expect((await op(dir, ["undo!", id])).code).toBe(0);
  expect(existsSync(join(dir, "a"))).toBe(false);
});

test("undo may bring back an error that the change fixed", async () => {
  const dir = repository({ "a.json": "[1,]" });
  const { id } = await edit(dir, "a.json", ",", "");
  expect(await op(dir, ["undo!", id])).toMatchObject({
    code: 0,
    warnings: [expect.stringContaining("brings back a.json:1:4")],
  });
});

test.each([
  ["an op", (dir, text) => execute(dir, ["write", "b.ts"], text)],
  ["hand", (dir, text) => writeFiles(dir, { "b.ts": text })],
])("undo is rejected when code added since by %s needs the change", async (_name, add) => {
  const dir = repository({ "tsconfig.json": "{}", "a.ts": "export const a = 1;\n" });
  const { id } = await edit(dir, "a.ts", "1", "1, b = 2");
  await new Promise((resolve) => setTimeout(resolve, 20));
  await add(dir, 'import { b } from "./a.js";\nexport const c = b;\n');
  expect(await op(dir, ["undo!", id])).toMatchObject({ code: 1, verdict: { errors: [{ path: "b.ts" }] } });
});

test("restore brings back every file, spares ignored ones, and can be undone", async () => {
  const binary = Buffer.from([0, 255, 1]);
  const dir = repository({
    ".gitignore": ".env\nout/\n",
    ".env": "secret",
    "out/x": "x",
    "a.md": "a",
    "run.x": binary,
    "sub/b.md": "b",
  });
  chmodSync(join(dir, "run.x"), 0o755);
  const before = snapshot(dir);
  expect(await op(dir, ["checkpoint", "start"])).toMatchObject({ code: 0, files: 4 });
  rmSync(join(dir, "run.x"));
  writeFiles(dir, { ".gitignore": "", "a.md": "changed", "new/c.md": "c" });
  const changed = snapshot(dir);

  const plan = await op(dir, ["restore", "start"]);
  expect(plan.files).toEqual([".gitignore", "a.md", "new/c.md", "run.x"]);
  expect((await astLens(dir, "op", "restore", "start")).stdout).toContain(`op restore! start ${plan.token}`);
  expect((await op(dir, ["restore!", "start", "t0000000000000000"])).code).toBe(3);
  const { id } = await op(dir, ["restore!", "start", plan.token]);
  expect([snapshot(dir), statSync(join(dir, "run.x")).mode & 0o777]).toEqual([before, 0o755]);
  await op(dir, ["undo!", id]);
  expect(snapshot(dir)).toEqual(changed);
});

test("a checkpoint is never overwritten, and goes only when it is deleted", async () => {
  const dir = repository({ "a.md": "a" });
  expect((await astLens(dir, "op", "checkpoint", "my start")).stdout).toContain("op restore 'my start'");
  expect((await op(dir, ["checkpoint", "my start"])).stderr).toContain("exists");
  expect((await op(dir, ["checkpoint", "../x"])).stderr).toContain("not a checkpoint name");
  expect((await astLens(dir, "op", "history")).stdout).toContain("Checkpoints: my start");
  expect((await op(dir, ["checkpoint", "my start", "--delete"])).deleted).toBe(true);
  expect((await op(dir, ["restore", "my start"])).stderr).toContain("no checkpoint");
});
