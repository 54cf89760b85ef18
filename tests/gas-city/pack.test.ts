// These hold for the real gc and for the fake alike.

import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { commit, git } from "../support/git";
import { read } from "../support/ops";
import { checkout, writeFiles } from "../support/project";
import { isAprilGc, scratchCity, unbuiltClone } from "./scratch-city";
import { OUTLINE, SOURCE } from "./session";

const configsOf = ({ root }) => [read(root, "city.toml"), read(root, "pack.toml")];

it("the npm package is the same pack", () => {
  const { version, files } = JSON.parse(read(checkout, "package.json"));
  expect(parse(read(checkout, "pack.toml")).pack.version).toBe(version);
  const parts =
    "pack.toml assets formulas overlay template-fragments skills commands doctor install.sh uninstall.sh";
  expect(files).toEqual(expect.arrayContaining(parts.split(" ")));
});

it.skipIf(isAprilGc)("gc lint passes", () => {
  expect(scratchCity().gc(["lint", checkout]).code).toBe(0);
});

it.skipIf(isAprilGc).each([["--town"], ["--rig", "one"]])("%s: both skills are listed", async (...scope) => {
  const city = scratchCity();
  await city.astLens("install", ...scope);
  const listed = (agent) => city.gc(["skill", "list", "--agent", agent]).stdout.match(/^ast-lens\.[\w-]+/gm);
  const both = ["ast-lens.read-with-outline", "ast-lens.symbolic-edits"];
  expect([listed("one/claude"), listed("two/claude")]).toEqual([both, scope[1] ? null : both]);
});

it("the imported folder holds only the pack's own files, and doctor renews it", async () => {
  const city = scratchCity();
  await city.astLens("install", "--rig", "one");
  const pack = join(city.root, parse(read(city.root, "city.toml")).rigs[0].imports["ast-lens"].source);
  const entries = city.spawn("find", ["-L", pack]).stdout.trim().split("\n");
  expect(entries.length).toBeLessThan(80);
  expect(city.gc(["doctor"]).stdout).toMatch(/ast-lens:built.*is built/);

  const skill = "skills/symbolic-edits/SKILL.md";
  writeFiles(pack, { [skill]: "An older version" });
  expect((await city.astLens("doctor")).stdout).toMatch(/problem: city.*out of date.*ast-lens-pack/);
  expect((await city.astLens("doctor", "--fix")).stdout).toMatch(
    /ok: city.*ok: hook in .*my city.*a Read gives an outline/s,
  );
  expect(read(pack, skill)).toBe(read(checkout, skill));
});

it.skipIf(isAprilGc)("--town: the fragment renders, and its way to find ast-lens works", async () => {
  const city = scratchCity({ "long.ts": SOURCE });
  await city.astLens("install", "--town");
  const [, prefix] = /by their outline.*`(export PATH.*?)`/s.exec(city.gc(["prime", "worker"]).stdout);
  const env = { GC_CITY: city.root };
  expect(city.spawn("/bin/sh", ["-c", `${prefix} ast-lens outline long.ts`], { env }).stdout).toMatch(
    OUTLINE,
  );
});

it("--town: pack commands get the folder, the arguments and the exit code", async () => {
  const city = scratchCity({ "my file.ts": SOURCE });
  await city.astLens("install", "--town");
  expect(city.gc(["ast-lens", "outline", "my file.ts"]).stdout).toMatch(OUTLINE);
  expect(city.gc(["ast-lens", "outline", "missing.ts"]).code).toBe(2);
  expect(city.gc(["ast-lens", "op", "list"]).stdout).toContain("rename-symbol");
});

it.each([
  ["inline", '[[rigs]]\nname = "one"\nimports = {}\n', "agent_defaults = {}\n"],
  ["dotted", '[[rigs]]\nname = "one"\nimports.crew.source = "crew"\n', 'agent_defaults.model = "m"\n'],
  ["inline rigs", "", '\ufeffrigs = [{ name = "one" }]\r\n'],
])("gc loads the edited config: %s", async (_, rigs, top) => {
  const city = scratchCity({ "crew/pack.toml": '[pack]\nname = "crew"\nschema = 2\n' });
  const config = top + read(city.root, "city.toml").split("[[rigs]]")[0] + rigs;
  const path = `path = "${city.one}"`;
  const withPath = config.replace('"one"\n', `"one"\n${path}\n`).replace('"one" }', `"one", ${path} }`);
  writeFiles(city.root, { "city.toml": isAprilGc ? withPath : config });
  for (const scope of [["--rig", "one"], ["--town"]])
    expect(await city.astLens("install", ...scope)).toMatchObject({ stderr: "", code: 0 });
  expect(city.gc(["ast-lens", "op", "list"]).stdout).toContain("rename-symbol");
});

it("a config that gc rejects undoes an install, and does not stop an uninstall", async () => {
  const city = scratchCity();
  await city.astLens("install", "--rig", "one");
  appendFileSync(join(city.root, "pack.toml"), '[imports.gone]\nsource = "gone"\n');
  const before = configsOf(city);
  const refused = await city.astLens("install", "--town");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("gc rejects") });
  expect(configsOf(city)).toEqual(before);
  expect((await city.astLens("uninstall", "--rig", "one")).stdout).toContain("gc rejects");
  expect(read(city.root, "city.toml")).not.toContain("imports.ast-lens");
});

it.each([
  ["a clone at packs/ast-lens", "my city/packs/ast-lens", false],
  ["a clone elsewhere", "my tools/lens", false],
  ["the npm package", "lib/node_modules/ast-lens", true],
])("the scripts work from %s", (_, place, isPackage) => {
  const city = scratchCity();
  const pack = unbuiltClone(join(city.top, place));
  if (isPackage) {
    city.spawn(join(pack, "setup.sh"), []);
    rmSync(join(pack, "setup.sh"));
  }
  const before = configsOf(city);
  const flags = ["--rig", "one", ...(pack.startsWith(city.root) ? [] : ["--city", city.root])];
  expect(city.spawn("./install.sh", flags, { cwd: pack })).toMatchObject({ code: 0 });
  expect(city.gc(["doctor"]).stdout).toMatch(/ast-lens:built.*is built/);

  // As after `cd packs/ast-lens`.
  const cwd = join(city.root, "packs/ast-lens");
  const removed = city.spawn("./uninstall.sh", ["--rig", "one", "--purge"], { cwd, env: { PWD: cwd } });
  expect(removed).toMatchObject({ code: 0 });
  expect(configsOf(city)).toEqual(before);
  expect([existsSync(join(pack, "pack.toml")), existsSync(cwd)]).toEqual([true, pack === cwd]);
});

function cityWithGitImport(setupStart) {
  const city = scratchCity({ "long.ts": SOURCE });
  const remote = unbuiltClone(join(city.top, "ast-lens"), setupStart);
  git(remote, "init");
  commit(remote);
  const pin = ["--version", `sha:${git(remote, "rev-parse", "HEAD").trim()}`];
  expect(city.gc(["import", "add", pathToFileURL(remote).href, "--name", "ast-lens", ...pin]).code).toBe(0);
  expect(city.gc(["doctor"]).stdout).toMatch(/ast-lens:built.*not built/);
  const cache = join(city.home, ".gc/cache/repos");
  const clone = readdirSync(cache)
    .map((name) => join(cache, name))
    .find((folder) => existsSync(join(folder, "setup.sh")));
  const script = (name, more = {}) =>
    city.spawn(join(clone, "doctor", name), [], {
      env: { GC_PACK_DIR: clone, GC_CITY_PATH: city.root, ...more },
    });
  return { ...city, clone, script };
}

it.skipIf(isAprilGc)("gc doctor --fix sets up a pack that was imported by git URL", () => {
  const city = cityWithGitImport();
  const fixed = city.gc(["doctor", "--fix"]).stdout;
  expect(fixed).toMatch(/ast-lens:built.*is built/);
  expect(read(city.root, ".claude/settings.json")).toContain("outline-on-read");
});

it("a fix ends in time, builds outside gc's clone, and the next fix takes up its result", async () => {
  const city = cityWithGitImport('until [ -e "$GC_CITY_PATH/go-on" ]; do sleep 0.1; done');
  for (const _attempt of [1, 2])
    expect(city.script("built/fix.sh", { AST_LENS_FIX_SECONDS: "1" })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("goes on in the background"),
    });
  writeFiles(city.root, { "go-on": "" });
  expect(city.script("built/fix.sh").code).toBe(0);
  expect(city.gc(["doctor"]).stdout).toMatch(/ast-lens:built.*is built/);
  expect(city.gc(["ast-lens", "outline", "long.ts"]).stdout).toMatch(OUTLINE);
  expect(git(city.clone, "status", "--porcelain", "--ignored")).toBe("");

  await city.astLens("uninstall", "--town");
  expect(existsSync(join(city.root, ".gc/runtime/packs/ast-lens"))).toBe(false);
});
