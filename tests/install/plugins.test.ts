// OpenCode, Pi, and install with no flags.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { install } from "../../src/commands/install";
import { contents, scratchCity } from "../gas-city/scratch-city";
import { enterEmptyHome, gitProject } from "../support/home";
import { read } from "../support/ops";
import { astLens, checkout, writeFiles } from "../support/project";

const FILES = { opencode: ".opencode/plugins/ast-lens.js", pi: ".pi/extensions/ast-lens.js" };
const USER_FILES = {
  opencode: ".config/opencode/plugins/ast-lens.js",
  pi: ".pi/agent/extensions/ast-lens.js",
};
const { PATH } = process.env;
let home = "";

beforeEach(() => {
  home = enterEmptyHome();
});

const putOnPath = (...names) => {
  for (const name of names) writeFileSync(join(home, "bin", name), "#!/bin/sh\n", { mode: 0o755 });
};
async function findingOn(dir, path, ...flags) {
  const { findings } = JSON.parse((await astLens(dir, "doctor", "--format", "json", ...flags)).stdout);
  return findings.find(({ name }) => name === `hook in ${path}`);
}

describe.each(Object.entries(FILES))("%s", (agent, file) => {
  test.each([[[]], [["--user"]]])("install %j is idempotent, and uninstall leaves nothing", async (flags) => {
    const dir = gitProject();
    const before = [contents(dir), contents(home)];
    await astLens(dir, "install", "--agent", agent, ...flags);
    expect(flags.length ? read(home, USER_FILES[agent]) : read(dir, file)).toContain(`hooks/${agent}.mjs`);
    expect((await astLens(dir, "install", "--agent", agent, ...flags)).stdout).toContain("Nothing to change");
    await astLens(dir, "install", "--agent", agent, "--mode", "prepend", ...flags);
    await astLens(dir, "uninstall", "--agent", agent, ...flags);
    expect([contents(dir), contents(home)]).toEqual(before);
  });

  test.each(["", "// mine\n"])("a user's own file %j stays", async (text) => {
    const dir = gitProject({ [file]: text });
    const before = contents(dir);
    expect(await astLens(dir, "install", "--agent", agent)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("move it away"),
    });
    await astLens(dir, "uninstall", "--agent", agent);
    expect(contents(dir)).toEqual(before);
  });

  test("doctor runs the installed file, and mends one whose package has moved", async () => {
    const dir = gitProject({ "package.json": '{"type":"commonjs"}' });
    await astLens(dir, "install", "--agent", agent, "--mode", "prepend");
    const good = read(dir, file);
    writeFiles(dir, { [file]: good.replace(checkout, "/gone") });
    expect(await findingOn(dir, join(dir, file))).toMatchObject({ status: "problem" });
    expect(await findingOn(dir, join(dir, file), "--fix")).toMatchObject({ status: "ok" });
    expect(read(dir, file)).toBe(good);
  });

  test("doctor tests what the Gas City overlay copied, and uninstall takes it out", async () => {
    const city = scratchCity({}, { withGc: false });
    await city.astLens("install", "--rig", "one");
    cpSync(join(checkout, "overlay/per-provider", agent), city.one, { recursive: true });
    const copy = join(city.one, file.replace(".js", "-pack.ts"));
    expect(await findingOn(city.root, copy)).toMatchObject({ status: "ok" });
    await city.astLens("uninstall", "--rig", "one");
    expect(readdirSync(city.one)).toEqual([]);
  });
});

test.each([
  ["opencode", "XDG_CONFIG_HOME", "opencode/plugins/ast-lens.js"],
  ["pi", "PI_CODING_AGENT_DIR", "extensions/ast-lens.js"],
])("%s --user follows %s", async (agent, variable, file) => {
  vi.stubEnv(variable, join(home, "elsewhere"));
  await astLens(gitProject(), "install", "--agent", agent, "--user");
  expect(existsSync(join(home, "elsewhere", file))).toBe(true);
});

describe("install with no flags", () => {
  const answering = (cwd, answer, args = {}) =>
    install.run(args, { cwd, format: "md", ask: async () => answer });

  test.each([
    ["", []],
    ["2", [".pi"]],
    ["Pi, 1 pi", [".opencode", ".pi"]],
    ["all", [".opencode", ".pi"]],
  ])("the answer %j sets up %j", async (answer, folders) => {
    putOnPath("opencode", "pi");
    const dir = gitProject();
    await answering(dir, answer);
    expect(readdirSync(dir)).toEqual([".git", ...folders]);
  });

  test.each([
    ["1 3", {}, "3 is not in the list"],
    ["all", { [FILES.pi]: "mine" }, "move it away"],
    [undefined, {}, "run ast-lens install --agent opencode --user, or ast-lens install --agent pi --user"],
  ])("the answer %j with %j changes nothing", async (answer, files, message) => {
    putOnPath("opencode", "pi");
    const dir = gitProject(files);
    const before = contents(dir);
    await expect(answering(dir, answer, { user: answer === undefined })).rejects.toThrow(message);
    expect(contents(dir)).toEqual(before);
  });

  test("without a terminal, or without a client, it exits 2", async () => {
    expect(await astLens(gitProject(), "install")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("found none of"),
    });
    putOnPath("pi");
    const { status, stderr } = spawnSync(join(checkout, "bin/ast-lens"), ["install"], {
      cwd: gitProject(),
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining("run ast-lens install --agent pi")]);
  });

  test("on a terminal it asks", () => {
    putOnPath("pi");
    const cwd = gitProject();
    const onTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", "env", `PATH=${process.env.PATH}`];
    const { stdout } = spawnSync("python3", [...onTerminal, join(checkout, "bin/ast-lens"), "install"], {
      cwd,
      env: { ...process.env, PATH },
      input: "1\n",
      encoding: "utf8",
      timeout: 60_000,
    });
    expect(stdout).toMatch(/1\. pi\s+Set up which.*Changed/s);
    expect(existsSync(join(cwd, FILES.pi))).toBe(true);
  });
});
