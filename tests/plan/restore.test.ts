import { existsSync, mkdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/git";
import { execute, op, read, repository, snapshot } from "../support/ops";
import { project, writeFiles } from "../support/project";

const restore = (dir) => execute(dir, ["restore", "start"]);

async function withCheckpoint(files, prepare = () => {}) {
  const dir = repository(files);
  prepare(dir);
  await op(dir, ["checkpoint", "start"]);
  return dir;
}

test("a file that is ignored now stays", async () => {
  const dir = await withCheckpoint({ "a.md": "a" });
  git(dir, "config", "core.excludesFile", join(project({ ignore: ".env" }), "ignore"));
  writeFiles(dir, { ".env": "KEY=1", "b.md": "b" });
  await restore(dir);
  expect(snapshot(dir)).toEqual({ "a.md": "a", ".env": "KEY=1" });
});

test("a new file stays if the rules of the time would have ignored it", async () => {
  const rules = project({ ignore: "*.key" });
  const dir = await withCheckpoint({ "sub/.gitignore": ".env", "a.md": "a" }, (root) =>
    git(root, "config", "core.excludesFile", join(rules, "ignore")),
  );
  writeFiles(rules, { ignore: "" });
  writeFiles(dir, { "sub/.gitignore": "", "sub/.env": "KEY=1", "id.key": "k", "b.md": "b" });
  expect((await restore(dir)).files).toEqual(["b.md", "sub/.gitignore"]);
});

test("a kept file that is ignored now is neither shown nor overwritten", async () => {
  const dir = await withCheckpoint({ ".env": "KEY=old", "a.md": "a" });
  writeFiles(dir, { ".git/info/exclude": ".env", ".env": "KEY=new", "a.md": "b" });
  const { diff, warnings } = await restore(dir);
  expect([diff.includes("KEY"), warnings]).toEqual([false, ["ignored now, and so left as they are: .env"]]);
  expect(snapshot(dir)).toEqual({ ".env": "KEY=new", "a.md": "a" });
});

test("a tracked file that a rule covers is kept and restored", async () => {
  const dir = await withCheckpoint({ ".gitignore": "build/", "build/run.md": "a" }, (root) =>
    git(root, "add", "--all", "--force"),
  );
  writeFiles(dir, { "build/run.md": "b" });
  await restore(dir);
  expect(read(dir, "build/run.md")).toBe("a");
});

test("a file that became a folder, and the reverse, go back, and that can be undone", async () => {
  const before = { util: "file", "lib/deep/a.md": "a" };
  const after = { "util/deep/b.md": "b", lib: "file" };
  const dir = await withCheckpoint(before);
  for (const name of ["util", "lib"]) rmSync(join(dir, name), { recursive: true });
  writeFiles(dir, after);
  mkdirSync(join(dir, "util/empty"));
  const { id } = await restore(dir);
  expect(snapshot(dir)).toEqual(before);
  await op(dir, ["undo!", id]);
  expect(snapshot(dir)).toEqual(after);
});

test("a folder that holds an ignored file is not replaced", async () => {
  const dir = await withCheckpoint({ ".gitignore": ".env", util: "file" });
  rmSync(join(dir, "util"));
  writeFiles(dir, { "util/.env": "KEY=1", "util/a.md": "a" });
  expect(await restore(dir)).toMatchObject({ code: 2, stderr: expect.stringContaining("holds util/.env") });
  expect(existsSync(join(dir, "util/a.md"))).toBe(true);
});

test("a file that has grown past the size limit goes back, and that can be undone", async () => {
  const dir = await withCheckpoint({ "log.txt": "x" });
  truncateSync(join(dir, "log.txt"), 17 * 2 ** 20);
  const { id } = await restore(dir);
  expect(read(dir, "log.txt")).toBe("x");
  await op(dir, ["undo!", id]);
  expect(statSync(join(dir, "log.txt")).size).toBe(17 * 2 ** 20);

  truncateSync(join(dir, "log.txt"), 300 * 2 ** 20);
  expect((await restore(dir)).stderr).toBe("log.txt: is over the 256 MiB limit; move it away first");
});
