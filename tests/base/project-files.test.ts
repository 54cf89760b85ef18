import { mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { mainWorktreeOf } from "../../src/base/git";
import { listFiles } from "../../src/base/project-files";
import { Workspace } from "../../src/base/workspace";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";

function ignoreGlobally(rules) {
  const home = project({ ignore: rules });
  writeFiles(home, { config: `[core]\nexcludesFile = "${join(home, "ignore")}"\n` });
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "config"));
}

test("no command shows a file that the user's global rules ignore", async () => {
  ignoreGlobally(".env\nsecret.py\n");
  const dir = repository({ ".env": "KEY=1", "sub/secret.py": "def KEY(): pass", "a.txt": "KEY" });
  for (const argv of [
    ["grep", "KEY"],
    ["grep", "KEY", "sub"],
    ["files", "*"],
    ["search", "KEY"],
    ["outline", "."],
  ])
    expect((await astLens(dir, ...argv)).stdout, argv.join(" ")).not.toMatch(/\.env|secret/);
  expect(await listFiles(dir)).toEqual(["a.txt"]);
});

test("a tracked file is the user's, whatever rule covers it", async () => {
  const dir = repository({
    ".gitignore": "build/\n",
    "pkg/build/run.py": "fee()",
    "t/node_modules/x.js": "fee()",
  });
  git(dir, "add", "--all", "--force");
  writeFiles(dir, { "pkg/build/out.py": "fee()", "node_modules/y.js": "fee()" });
  const tracked = ["pkg/build/run.py", "t/node_modules/x.js"];
  expect(await Workspace.open(dir).filesContaining("fee")).toEqual(tracked);
  expect(JSON.parse((await astLens(dir, "grep", "fee", "--format", "json")).stdout).total).toBe(2);
});

test("a tracked path counts only while it is a regular file", async () => {
  const dir = commit(repository(), { gone: "", folder: "", "linked/a": "", link: "", "real/a": "" });
  for (const path of ["gone", "folder", "linked", "link"]) rmSync(join(dir, path), { recursive: true });
  writeFiles(dir, { "folder/b": "" });
  symlinkSync("real", join(dir, "linked"));
  symlinkSync("real/a", join(dir, "link"));
  expect(await listFiles(dir)).toEqual(["folder/b", "real/a"]);
});

test("an ignored folder is listed when it is named", async () => {
  const dir = repository({ ".gitignore": "out/\n*.log\n", "out/a.js": "", "logs/a.log": "" });
  expect([await listFiles(join(dir, "out")), await listFiles(join(dir, "logs"))]).toEqual([["a.js"], []]);
});

test("a git hook's environment does not move the listing", async () => {
  const dir = commit(repository(), { "a.txt": "", "sub/b.txt": "" });
  vi.stubEnv("GIT_DIR", join(dir, ".git"));
  expect(await listFiles(join(dir, "sub"))).toEqual(["b.txt"]);
});

test("what a build may read is sorted into ignored files, submodules and linked folders", async () => {
  const library = commit(repository(), { "lib.h": "" });
  const dir = repository({
    ".gitignore": "gen/\nbazel-out\n",
    "gen/api.h": "",
    "node_modules/x.js": "",
    ".venv/pyvenv.cfg": "",
    "other/.git": "gitdir: elsewhere",
    "other/a.c": "",
  });
  git(dir, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library, "vendor/library");
  for (const name of ["shared", "bazel-out"]) symlinkSync(project({ "s.h": "" }), join(dir, name));
  symlinkSync(".", join(dir, "loop"));
  expect(await Workspace.open(dir).buildFiles()).toEqual({
    ignored: ["gen/api.h"],
    submodules: ["vendor/library/lib.h"],
    linked: ["shared/s.h"],
  });
});

test("only a linked worktree has a main one", async () => {
  const dir = commit(repository());
  const linked = join(project(), "linked");
  mkdirSync(linked);
  git(dir, "worktree", "add", "--quiet", linked);
  expect([await mainWorktreeOf(linked), await mainWorktreeOf(dir)]).toEqual([realpathSync(dir), undefined]);
});
