import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Spellings } from "../../src/base/letter-case";
import { run } from "../../src/base/processes";
import { git } from "../support/git";
import { op, read } from "../support/ops";
import { checkout, project, writeFiles } from "../support/project";

test.each(["ast-lens", "outline", "op"])("on native Windows, %s says in one line to use WSL", (name) => {
  const script = 'Object.defineProperty(process, "platform", { value: "win32" }); require(process.argv[1])';
  const result = spawnSync(process.execPath, ["-e", script, join(checkout, "bin", name)], {
    encoding: "utf8",
  });
  expect(result).toMatchObject({ status: 4, stderr: expect.stringMatching(/^[^\n]*WSL\n$/) });
});

describe("in Codex's sandbox", () => {
  test("a child gets real pipes, and keeps its streams and exit code", async () => {
    vi.stubEnv("CODEX_SANDBOX_NETWORK_DISABLED", "1");
    const script =
      "[ $(uname) != Linux ] || [ -p /dev/stdin -a -p /dev/stdout ] || exit 9; cat; echo err >&2; exit 3";
    expect(await run("sh", ["-c", script], { cwd: "/", input: "in" })).toEqual({
      code: 3,
      stdout: "in",
      stderr: "err\n",
    });
  });
});

describe("on a disk that ignores case", () => {
  // AST_LENS_TEST_CASELESS names a folder on a real one.
  function caseless(files) {
    const real = process.env.AST_LENS_TEST_CASELESS;
    if (!real) vi.spyOn(Spellings.prototype, "ignoresCase", "get").mockReturnValue(true);
    const dir = real ? mkdtempSync(join(real, "project-")) : project();
    writeFiles(dir, files);
    git(dir, "init");
    return dir;
  }
  const namesIn = (dir) =>
    readdirSync(dir)
      .filter((name) => name !== ".git")
      .sort();

  test.each([
    [
      "a.ts",
      "A.ts",
      "b.ts",
      "export const x = 1;\n",
      'export { x } from "./a";\n',
      'export { x } from "./A";\n',
    ],
    ["a.py", "A.py", "b.py", "x = 1\n", "from a import x\n", "from A import x\n"],
  ])("move-file %s %s is written, and undone", async (from, to, user, text, before, after) => {
    const dir = caseless({ [from]: text, [user]: before });
    const moved = await op(dir, ["move-file!", from, to, "--now"]);
    expect(moved).toMatchObject({ code: 0, warnings: [expect.stringContaining(`git rm --cached ${from}`)] });
    expect([namesIn(dir), read(dir, to), read(dir, user)]).toEqual([[to, user], text, after]);
    expect((await op(dir, ["undo!", moved.id])).code).toBe(0);
    expect([namesIn(dir), read(dir, from), read(dir, user)]).toEqual([[from, user], text, before]);
  });

  test("a new file does not replace one that differs in case alone", async () => {
    const dir = caseless({ "notes.txt": "mine\n" });
    const result = await op(dir, ["write!", "Notes.txt", "--now"], "new\n");
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("would replace notes.txt") });
    expect(read(dir, "notes.txt")).toBe("mine\n");
  });
});
