import { execFileSync, spawn } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { execute, lacks, op, read, repository, snapshot } from "../support/ops";
import { checkout, project, writeFile, writeFiles } from "../support/project";

const CHANGE = ["edit", "pkg/a.cobol", "--old", "old", "--new", "new"];
const withCheck = (dir, command) => execute(dir, [...CHANGE, "--check", command]);

test("it runs only when executing, in a copy whose links lead to the changed files", async () => {
  const dir = repository({ "pkg/a.cobol": "old", "node_modules/x": "" });
  symlinkSync(join(dir, "pkg"), join(dir, "node_modules/pkg"));
  vi.stubEnv("RAN", join(project(), "ran"));
  vi.stubEnv("AST_LENS_CHECK", 'touch "$RAN" litter && grep -q new node_modules/pkg/a.cobol');
  expect(await op(dir, CHANGE)).toMatchObject({
    code: 0,
    verdict: { level: "command" },
    warnings: [expect.stringContaining("has not run")],
  });
  expect(existsSync(process.env.RAN)).toBe(false);
  expect((await execute(dir, CHANGE)).written).toBe(true);
  expect([existsSync(process.env.RAN), existsSync(join(dir, "litter"))]).toEqual([true, false]);
});

test("a check that fails rejects the change", async () => {
  const dir = repository({ "pkg/a.cobol": "old" });
  expect(await withCheck(dir, "echo boom; exit 3")).toMatchObject({
    code: 1,
    verdict: { errors: [{ message: "the check exited with 3\nboom" }] },
  });
  expect(snapshot(dir)).toEqual({ "pkg/a.cobol": "old" });
});

test.each([
  ["runs out of time", "sleep 60", "the check timed out after 1 s"],
  ["names a program that is missing", "no-such-program", "even without the change"],
])("a check that %s says nothing of the change", async (_name, command, message) => {
  vi.stubEnv("AST_LENS_TIMEOUT", "1");
  const dir = repository({ "pkg/a.cobol": "old" });
  expect(await withCheck(dir, command)).toEqual({ code: 4, stderr: expect.stringContaining(message) });
  expect(snapshot(dir)).toEqual({ "pkg/a.cobol": "old" });
});

test("absolute paths in the command, the environment and launchers lead into the copy", async () => {
  const dir = repository({ "pkg/a.cobol": "old", ".gitignore": ".venv\n", ".venv/pyvenv.cfg": "" });
  const probe = `#!/bin/sh\ngrep -q new "${dir}/pkg/a.cobol"\n`;
  for (const path of [".venv/bin/probe", "node_modules/.bin/probe"]) writeFile(join(dir, path), probe, 0o755);
  vi.stubEnv("PATH", `${dir}/.venv/bin:${process.env.PATH}`);
  const command = `probe && node_modules/.bin/probe && grep -q new '${dir}/pkg/a.cobol'`;
  expect(await withCheck(dir, command)).toMatchObject({ code: 0, written: true });
});

test("so do paths through the link by which the shell reached the project", async () => {
  const dir = repository({ "pkg/a.cobol": "old", ".gitignore": "build\n" });
  const link = join(project(), "link");
  symlinkSync(dir, link);
  writeFiles(dir, { "build/probe.sh": `grep -q new '${link}/pkg/a.cobol'` });
  vi.stubEnv("PWD", join(link, "pkg"));
  expect(await withCheck(dir, "sh build/probe.sh")).toMatchObject({ code: 0, written: true });
});

test("a build's binary that holds the project's path is not trusted", async () => {
  const dir = repository({ "pkg/a.cobol": "old", ".gitignore": "build\n" });
  writeFiles(dir, { "build/tests.dat": `\0${dir}/pkg/a.cobol` });
  expect(await withCheck(dir, "cat build/tests.dat")).toEqual({
    code: 4,
    stderr: expect.stringContaining("even without the change"),
  });
});

describe.skipIf(lacks("cmake", "cc", "make"))("with CMake", () => {
  const files = {
    ".gitignore": "build\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(x a.c)\n",
    "a.c": "int main(void) { return 0; }\n",
  };
  const edit = (dir, to, check) =>
    execute(dir, ["edit", "a.c", "--old", "0;", "--new", to, "--check", check]);

  test("a build folder that is already configured builds the change", async () => {
    const dir = repository(files);
    execFileSync("sh", ["-c", "cmake -B build && cmake --build build"], { cwd: dir });
    const check = "cmake --build build && build/x";
    expect((await edit(dir, "1;", check)).code).toBe(1);
    expect((await edit(dir, "1 - 1;", check)).code).toBe(0);
    expect(read(dir, "build/CMakeCache.txt")).not.toContain("ast-lens-check");
  });

  test("a build folder outside the project cannot", async () => {
    const [dir, build] = [repository(files), project()];
    execFileSync("cmake", ["-B", build], { cwd: dir });
    expect(await edit(dir, "1;", `cmake --build '${build}'`)).toEqual({
      code: 4,
      stderr: expect.stringContaining("builds the original"),
    });
  });
});

test.each(["SIGINT", "SIGKILL"])("the copy does not outlive a %s", async (signal) => {
  const [TMPDIR, STARTED] = [project(), join(project(), "started")];
  const child = spawn(
    join(checkout, "bin/op"),
    ["edit!", ...CHANGE.slice(1), "--now", "--check", 'touch "$STARTED"; sleep 60'],
    { cwd: repository({ "pkg/a.cobol": "old" }), env: { ...process.env, TMPDIR, STARTED } },
  );
  await vi.waitUntil(() => existsSync(STARTED), 30_000);
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  child.kill(signal);
  await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), 30_000);
});
