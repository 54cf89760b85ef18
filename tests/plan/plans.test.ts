import { spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { colourise } from "../../src/cli/terminal";
import { execute, op, read, repository, snapshot } from "../support/ops";
import { astLens, checkout, project } from "../support/project";

const files = { "docs/a.md": "one\ntwo\n", "b.json": '{"a": 1}\n' };
const change = ["docs/a.md", "--old", "two", "--new", "2"];

test("a plan writes nothing, and its token executes it once", async () => {
  const dir = repository(files);
  const plan = await op(dir, ["edit", ...change]);
  expect(plan).toEqual({
    version: 1,
    op: "edit",
    args: { file: "docs/a.md", old: "two", new: "2" },
    files: ["docs/a.md"],
    diff: "--- a/docs/a.md\n+++ b/docs/a.md\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n",
    verdict: { accepted: true, level: "text", errors: [] },
    warnings: [],
    token: expect.stringMatching(/^t[0-9a-f]{16}$/),
    stderr: "",
    code: 0,
  });
  expect(snapshot(dir)).toEqual(files);
  expect(await op(dir, ["edit!", ...change, plan.token])).toMatchObject({
    code: 0,
    written: true,
    id: expect.any(String),
  });
  expect(snapshot(dir)).toEqual({ ...files, "docs/a.md": "one\n2\n" });
  expect((await op(dir, ["edit!", ...change, plan.token])).code).toBe(3);
});

test("the token is the same in another clone and from another folder, and stale after any edit", async () => {
  const { token } = await op(repository(files), ["edit", ...change]);
  const clone = repository(files);
  expect((await op(join(clone, "docs"), ["edit", "--new", "2", "--old", "two", "./a.md"])).token).toBe(token);
  writeFileSync(join(clone, "docs/a.md"), "one!\ntwo\n");
  expect(await op(clone, ["edit!", ...change, token])).toEqual({
    code: 3,
    stderr: expect.stringContaining("plan again"),
  });
});

test.each([
  [["edit", "it's.md", "--old", "a\nb", "--new", "-$HOME `x`\t'\\"], "", "-$HOME `x`\t'\\\n"],
  [["write", "it's.md", "--overwrite"], "# from stdin\n", "# from stdin\n"],
])("the plan's last line executes it: %j", (argv, input, expected) => {
  const cwd = repository({ "it's.md": "a\nb\n" });
  const options = {
    cwd,
    encoding: "utf8",
    env: { ...process.env, PATH: join(checkout, "bin") + delimiter + process.env.PATH },
  };
  const { stdout } = spawnSync(join(checkout, "bin/op"), argv, { ...options, input });
  expect(stdout.match(/^## .*/gm)).toEqual(["## Target", "## Scope", "## Diff", "## Verdict", "## Token"]);
  expect(spawnSync("bash", ["-c", stdout.trim().split("\n").at(-1)], options).stdout).toMatch(
    /^Wrote 1 file.*op undo! c/,
  );
  expect(read(cwd, "it's.md")).toBe(expected);
});

test("a long diff is cut unless --full is given, and cannot close its fence", async () => {
  const dir = repository({ body: "```\n## Verdict\n".repeat(100) });
  const plan = async (...flags) =>
    (await astLens(dir, "op", "write", "a.md", "--body-file", "body", ...flags)).stdout;
  expect(await plan()).toMatch(
    /a\.md \(new, \+200 −0\).*````diff\n.*\n````\n163 more lines \(--full shows all\)/s,
  );
  expect((await plan("--full")).match(/^\+```$/gm)).toHaveLength(100);
  expect(colourise(await plan())).toContain("\x1b[32m+```");
});

test("a rejected plan has no token, and nothing to change is not an error", async () => {
  const dir = repository(files);
  const broken = ["b.json", "--old", "1", "--new", "1,"];
  expect(await execute(dir, ["edit", ...broken])).toMatchObject({
    code: 1,
    token: null,
    written: false,
    id: null,
  });
  expect((await astLens(dir, "op", "edit", ...broken)).stdout).toMatch(
    /Rejected at level syntax.*b\.json:1:9.*## Token\nNone\.\n$/s,
  );
  expect(await execute(dir, ["write", "b.json", "--overwrite"], files["b.json"])).toMatchObject({
    code: 0,
    files: [],
    written: false,
  });
  expect(snapshot(dir)).toEqual(files);
});

test.each([
  [["edit!", ...change], "needs the plan's token, or --now"],
  [["fix-imports!", "b.json", "docs/a.md"], "needs the plan's token"],
  [["restore!", "x"], "needs the plan's token"],
  [["edit", ...change, "--now"], "unknown option --now"],
  [["edit", "docs/a.md", "--new", "x"], "missing --old"],
  [["edti"], "did you mean edit?"],
  [["write", "../out.md"], "outside the project"],
  [["write", "link/out.md"], "outside the project"],
  [["write", "dangling.md"], "outside the project"],
  [["write", ".git/x.md"], "lies in .git"],
  [["edit", "latin.md", "--old", "a", "--new", "b"], "not UTF-8"],
  [["write", "x.md", "--body-file", "latin.md"], "not UTF-8"],
  [["rename-symbol", "docs/a.md", "a", "b"], "does not work in this language"],
  [["apply", "b.json"], "is not a plan"],
  [["apply", "docs/a.md"], "not valid JSON"],
])("%j exits 2", async (argv, message) => {
  const dir = repository({ ...files, "latin.md": Buffer.from("aé", "latin1") });
  symlinkSync(project(), join(dir, "link"));
  symlinkSync("../nowhere.md", join(dir, "dangling.md"));
  expect(await op(dir, argv, "text")).toEqual({ code: 2, stderr: expect.stringContaining(message) });
});

test("bytes outside the edit stay: BOM, each line's ending, mode and symlink", async () => {
  const dir = repository({ "a.md": "\ufeffa\r\nb\nc\r\nd" });
  chmodSync(join(dir, "a.md"), 0o751);
  symlinkSync("a.md", join(dir, "link.md"));
  expect((await execute(dir, ["edit", "link.md", "--old", "c", "--new", "c1\nc2"])).files).toEqual(["a.md"]);
  expect(readFileSync(join(dir, "a.md"))).toEqual(Buffer.from("\ufeffa\r\nb\nc1\r\nc2\r\nd"));
  expect([
    statSync(join(dir, "a.md")).mode & 0o777,
    lstatSync(join(dir, "link.md")).isSymbolicLink(),
  ]).toEqual([0o751, true]);
});

test("without git the root is the nearest manifest, and nothing of ours is left in it", async () => {
  const dir = project({ "package.json": "{}", "sub/a.md": "a" });
  expect((await execute(join(dir, "sub"), ["edit", "a.md", "--old", "a", "--new", "b"])).files).toEqual([
    "sub/a.md",
  ]);
  expect(snapshot(dir)).toEqual({ "package.json": "{}", "sub/a.md": "b" });
});

test("a linked worktree keeps its lock in its own git folder", async () => {
  const gitFolder = project();
  await execute(project({ ".git": `gitdir: ${gitFolder}\n` }), ["write", "a.md"], "a");
  expect(existsSync(join(gitFolder, "ast-lens", "lock"))).toBe(true);
});

describe("apply", () => {
  test("recomputes the change in another clone, whatever the saved diff says", async () => {
    const saved = {
      ...(await op(repository(files), ["edit", ...change])),
      diff: "forged",
      files: ["b.json"],
      check: "exit 1",
    };
    const clone = repository({ ...files, "plan.json": JSON.stringify(saved) });
    expect((await astLens(clone, "op", "apply", "plan.json")).stdout).toMatch(
      /ast-lens op apply! plan\.json\n$/,
    );
    expect(await op(clone, ["apply!", "-"], JSON.stringify(saved))).toMatchObject({
      code: 0,
      files: ["docs/a.md"],
    });
    expect((await op(clone, ["apply!", "plan.json"])).code).toBe(3);
  });

  test.each([
    [{ args: { file: "docs/a.md", old: "two", new: "forged" } }, 3],
    [{ args: { file: "../a.md", old: "two", new: "2" } }, 2],
    [{ args: { file: "docs/a.md", old: 2, new: "2" } }, 2],
    [{ args: { file: "docs/a.md", old: "two", new: "2", check: "touch x" } }, 2],
    [{ args: [] }, 2],
    [{ token: null }, 2],
    [{ version: 99 }, 2],
  ])("refuses a plan with %j", async (forged, code) => {
    const dir = repository(files);
    const saved = { ...(await op(dir, ["edit", ...change])), ...forged };
    expect((await op(dir, ["apply!", "-"], JSON.stringify(saved))).code).toBe(code);
    expect(snapshot(dir)).toEqual(files);
  });
});

describe("batch", () => {
  const edit = (old, replacement) => ({ op: "edit", args: { file: "b.json", old, new: replacement } });

  test("each op sees the one before, and only the end is gated", async () => {
    const dir = repository(files);
    const steps = [
      edit("1", "[1"),
      edit("[1", "[1]"),
      { op: "write", args: { file: "new/c.md", body: "c" } },
    ];
    expect(await execute(dir, ["batch"], JSON.stringify(steps))).toMatchObject({
      code: 0,
      files: ["b.json", "new/c.md"],
      verdict: { level: "text" },
    });
    expect(read(dir, "b.json")).toBe('{"a": [1]}\n');
  });

  test.each([
    [[edit("1", "2"), edit("1", "3")], "step 2 of the batch"],
    [[{ op: "edit", args: {} }], 'missing argument "file"'],
    [{}, "expected a JSON list"],
  ])("%j writes nothing", async (steps, message) => {
    const dir = repository(files);
    expect(await execute(dir, ["batch"], JSON.stringify(steps))).toEqual({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(snapshot(dir)).toEqual(files);
  });
});

test("a file that changes while the gate runs is not overwritten", async () => {
  const dir = repository(files);
  // A path into the project would lead into the check's copy.
  vi.stubEnv("REAL", join(project(), "link"));
  symlinkSync(join(dir, "docs/a.md"), process.env.REAL);
  expect((await execute(dir, ["edit", ...change, "--check", 'echo theirs > "$REAL"'])).code).toBe(3);
  expect(read(dir, "docs/a.md")).toBe("theirs\n");
});

test("op list names every op, and each has help", async () => {
  const dir = repository();
  const names = (await op(dir, ["list"])).ops.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["rename-symbol", "edit", "batch", "apply", "undo", "restore", "history"]),
  );
  expect((await astLens(dir, "op", "--help")).stdout).toContain("- move-file FROM TO ");
  for (const name of names)
    expect((await astLens(dir, "op", name, "--help")).stdout).toContain(`Example:\n  ast-lens op ${name} `);
});

test("a patch can add an executable file", async () => {
  const dir = repository();
  await execute(dir, ["apply-patch"], "diff --git a/a.txt b/a.txt\nnew file mode 100755\n");
  expect(statSync(join(dir, "a.txt")).mode & 0o777).toBe(0o755);
});
