import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { pathFrom } from "../../src/install/client-parts";
import { rebuild } from "../../src/install/doctor/finding";
import { enterEmptyHome, gitProject } from "../support/home";
import { read, snapshot } from "../support/ops";
import { longModule } from "../support/outlines";
import { astLens, checkout, programs, writeFiles } from "../support/project";

const SETTINGS = ".claude/settings.json";
const CLAUDE = ["--agent", "claude"];
let home = "";

beforeEach(() => {
  home = enterEmptyHome();
});

const clientSays = (version) => programs({ claude: `echo "${version} (Claude Code)"` }, join(home, "bin"));
const doctor = async (dir, ...flags) => {
  const { stdout, code } = await astLens(dir, "doctor", "--format", "json", ...flags);
  return {
    code,
    ...Object.fromEntries(JSON.parse(stdout).findings.map((finding) => [finding.name, finding])),
  };
};

test.each([
  [{}],
  [{ [SETTINGS]: "" }],
  [{ [SETTINGS]: '\ufeff{\r\n  // mine\r\n  "hooks": {"PreToolUse": []}\r\n}' }],
])("install is idempotent, and uninstall leaves %j byte for byte", async (files) => {
  const dir = gitProject(files);
  expect((await astLens(dir, "install", ...CLAUDE, "--dry-run")).stdout).toMatch(
    /```diff.*\+ +"matcher".*\+link/s,
  );
  expect(snapshot(dir)).toEqual(files);
  expect((await astLens(dir, "install", ...CLAUDE)).code).toBe(0);
  expect(read(dir, ".claude/skills/symbolic-edits/SKILL.md")).toContain("ast-lens op");
  expect((await astLens(dir, "install", ...CLAUDE)).stdout).toContain("Nothing to change");
  await astLens(dir, "uninstall", ...CLAUDE);
  expect(snapshot(dir)).toEqual(files);
  expect(existsSync(join(dir, ".claude"))).toBe(SETTINGS in files);
});

test("--user edits through a symlink, backs up, and keeps an edit made in between", async () => {
  writeFiles(home, { "dotfiles/s.json": '{\n  "model": "a"\n}\n', ".claude/.keep": "" });
  symlinkSync("../dotfiles/s.json", join(home, SETTINGS));
  const dir = gitProject();
  const backup = /backed up as (.*)/.exec((await astLens(dir, "install", ...CLAUDE, "--user")).stdout)[1];
  expect(read("/", backup)).toBe('{\n  "model": "a"\n}\n');
  writeFileSync(join(home, SETTINGS), read(home, SETTINGS).replace('"a"', '"b"'));
  await astLens(dir, "uninstall", ...CLAUDE, "--user");
  expect([read(home, "dotfiles/s.json"), lstatSync(join(home, SETTINGS)).isSymbolicLink()]).toEqual([
    '{\n  "model": "b"\n}\n',
    true,
  ]);
});

test.each([
  [{ [SETTINGS]: '{\n"a": }' }, CLAUDE, "settings.json:2: not valid JSON"],
  [{ [SETTINGS]: '{"hooks": {"Stop": 1}}' }, CLAUDE, "holds lists"],
  [{ ".claude/skills/read-with-outline/SKILL.md": "mine" }, CLAUDE, "is not a symlink"],
  [{}, [], "say where"],
  [{}, [...CLAUDE, "--town"], "say where"],
  [{}, [...CLAUDE, "--city", "."], "--city goes with"],
  [{}, ["--town", "--user"], "go with --agent"],
])("%j with %j exits 2 and changes nothing", async (files, flags, message) => {
  const dir = gitProject(files);
  expect(await astLens(dir, "install", ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(snapshot(dir)).toEqual(files);
});

test("a config keeps its mode, whatever the umask", async () => {
  const dir = gitProject({ [SETTINGS]: "{}" });
  chmodSync(join(dir, SETTINGS), 0o666);
  await astLens(dir, "install", ...CLAUDE);
  expect(statSync(join(dir, SETTINGS)).mode & 0o777).toBe(0o666);
});

test("a relative link to a package in the project starts where a linked folder really lies", () => {
  writeFiles(home, { "a/b/c/.keep": "" });
  symlinkSync("a/b/c", join(home, ".claude"));
  const target = pathFrom(join(home, ".claude/skills"), "hooks", { cwd: checkout });
  expect(resolve(home, "a/b/c/skills", target)).toBe(join(checkout, "hooks"));
});

test("a rebuild that fails is not called done", async () => {
  programs({ "setup.sh": "exit 1" }, home);
  await expect(rebuild(home).apply()).rejects.toThrow("failed; run it by itself");
});

test("a client too old to replace a result is offered prepend", async () => {
  clientSays("2.1.99");
  const dir = gitProject();
  expect(await astLens(dir, "install", ...CLAUDE)).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/2\.1\.99 is too old.*--mode prepend/),
  });
  expect((await astLens(dir, "install", ...CLAUDE, "--mode", "prepend")).code).toBe(0);
  expect((await doctor(dir))[`hook in ${join(dir, SETTINGS)}`].status).toBe("ok");
  clientSays("2.1.121");
  expect((await astLens(dir, "install", ...CLAUDE)).code).toBe(0);
  expect(read(dir, SETTINGS)).not.toContain("prepend");
});

test("doctor gives each language's gate, finds a dead hook and fixes it", async () => {
  const dir = gitProject();
  await astLens(dir, "install", ...CLAUDE);
  writeFileSync(join(dir, SETTINGS), read(dir, SETTINGS).replaceAll("h='/", "h='/moved/"));
  const hook = `hook in ${join(dir, SETTINGS)}`;
  // The user's limits must not make the sample look too small.
  for (const name of ["AST_LENS_THRESHOLD", "AST_LENS_MIN_SAVING"]) vi.stubEnv(name, "90000");
  expect(await doctor(dir)).toMatchObject({
    code: 1,
    grammars: { status: "ok" },
    typescript: { detail: "gate level types" },
    javascript: { detail: "gate level types" },
    markdown: { detail: "gate level text" },
    json: { detail: "gate level syntax" },
    go: {
      status: "note",
      detail: expect.stringContaining("no gate without --check"),
      fix: expect.stringContaining("go.dev"),
    },
    [hook]: { status: "problem", fix: "run ast-lens install --agent claude" },
  });
  expect(await doctor(dir, "--fix")).toMatchObject({ code: 0, [hook]: { status: "ok" } });
});

test("doctor names a config that does not parse, and a folder that it cannot write", async () => {
  vi.stubEnv("AST_LENS_CACHE_DIR", "/dev/null/x");
  const { stdout, code } = await astLens(
    gitProject({ ".ast-lens.yml": "hook: on", [SETTINGS]: "{" }),
    "doctor",
  );
  expect([stdout.match(/^- problem: \w+/gm), code]).toEqual([
    ["- problem: cache", "- problem: settings", "- problem: hook"],
    1,
  ]);
});

test("doctor says when no client is set up", async () => {
  const dir = gitProject();
  expect((await doctor(dir)).clients).toMatchObject({ status: "note", fix: "run ast-lens install" });
  await astLens(dir, "install", "--agent", "claude");
  expect((await doctor(dir)).clients).toBeUndefined();
});

test("cache clear and --purge delete only what is ours, and no checkpoint", async () => {
  const { AST_LENS_CACHE_DIR: cache, AST_LENS_STATE_DIR: state } = process.env;
  const dir = gitProject({ "a.ts": longModule(30), "b.py": "x = 1\n" });
  writeFiles(cache, { theirs: "" });
  await astLens(dir, "outline", "a.ts");
  await astLens(dir, "check", "b.py");
  expect(readdirSync(cache)).toContain("python");
  expect((await astLens(dir, "cache", "clear")).code).toBe(0);
  expect(readdirSync(cache)).toEqual(["theirs"]);
  await astLens(dir, "op", "checkpoint", "kept");
  await astLens(dir, "install", ...CLAUDE);
  await astLens(dir, "uninstall", ...CLAUDE, "--purge");
  expect(readdirSync(state)).toEqual(["checkpoints"]);
});
