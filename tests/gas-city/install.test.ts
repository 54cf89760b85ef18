import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, it, vi } from "vitest";
import { commit, git } from "../support/git";
import { read } from "../support/ops";
import { astLens, checkout, programs, writeFiles } from "../support/project";
import { commitRig, contents, SETTINGS, scratchCity } from "./scratch-city";

const [TOWN, ONE, TWO] = [["--town"], ["--rig", "one"], ["--rig", "two"]];
const RIGS = '[[rigs]]\nname = "one"\n\n[[rigs]]\nname = "two"\n';
const IMPORT = { "ast-lens": { source: "packs/ast-lens-pack" } };
const MARKER = ".claude/ast-lens-pack";
const SKILL = ".claude/skills/ast-lens.symbolic-edits";

function quickCity(files) {
  const city = scratchCity(files, { withGc: false });
  const each =
    (command) =>
    async (...scopes) => {
      for (const scope of scopes) expect(await city.astLens(command, ...scope)).toMatchObject({ code: 0 });
    };
  return { ...city, install: each("install"), uninstall: each("uninstall") };
}
const loseBackups = () => rmSync(process.env.AST_LENS_STATE_DIR, { recursive: true, force: true });

function startSession(folder) {
  cpSync(join(checkout, "overlay/per-provider/claude"), folder, { recursive: true });
  mkdirSync(join(folder, ".claude/skills"), { recursive: true });
  symlinkSync(join(checkout, "skills/symbolic-edits"), join(folder, SKILL));
}

const CITIES = {
  plain: RIGS,
  "BOM, CRLF and no final newline": `\ufeff# Mine\n${RIGS}# end`.replaceAll("\n", "\r\n"),
  inline: 'agent_defaults = { model = "m" }\nrigs = [{ name = "one" }, { name = "two", imports = {} }]\n',
  "the fragment already listed": `[agent_defaults]\nappend_fragments = ["read-with-outline"]\n${RIGS}`,
};
const ORDERS = [
  [TOWN, ONE, TWO],
  [TOWN, TWO, ONE],
  [ONE, TOWN, TWO],
  [ONE, TWO, TOWN],
  [TWO, TOWN, ONE],
  [TWO, ONE, TOWN],
];

it.each(Object.keys(CITIES))("scopes come and go in any order, with or without backups: %s", async (name) => {
  const city = quickCity({ "city.toml": CITIES[name] });
  const before = contents(city.top);
  for (const [index, removal] of ORDERS.entries()) {
    await city.install(...ORDERS[index < 3 ? 0 : 4]);
    const config = parse(read(city.root, "city.toml").replace("\ufeff", ""));
    expect(config.rigs.map((rig) => rig.imports)).toEqual([IMPORT, IMPORT]);
    expect(config.agent_defaults.append_fragments).toEqual(["read-with-outline"]);
    expect(parse(read(city.root, "pack.toml")).imports).toEqual(IMPORT);
    if (index % 2) loseBackups();
    await city.uninstall(...removal.slice(0, 2));
    expect(realpathSync(join(city.root, "packs/ast-lens"))).toBe(realpathSync(checkout));
    await city.uninstall(removal[2]);
    expect(contents(city.top)).toEqual(before);
  }
});

it("edits made in between survive", async () => {
  const city = quickCity({ "city.toml": RIGS });
  const edit = (text) => `[[rigs]]\nname = "new"\n\n${text.replace('"one"', '"one" # mine')}\n[daemon]\n`;
  await city.install(TOWN, TWO);
  writeFiles(city.root, { "city.toml": edit(read(city.root, "city.toml")) });
  await city.uninstall(TWO, TOWN);
  expect(read(city.root, "city.toml")).toBe(edit(RIGS));
});

it("a dry run shows a diff, and a second install changes nothing", async () => {
  const city = quickCity();
  const before = contents(city.top);
  expect((await city.astLens("install", ...ONE, "--dry-run")).stdout).toContain("+[rigs.imports.ast-lens]");
  expect(contents(city.top)).toEqual(before);
  await city.install(ONE);
  expect((await city.astLens("install", ...ONE)).stdout).toContain("Nothing to change");
});

it("an older city has no pack.toml, includes its rigs, and says [agents]", async () => {
  const city = quickCity({ "city.toml": 'include = ["rigs.toml"]\n[agents]\n', "rigs.toml": RIGS });
  for (const name of ["pack.toml", ".gc/site.toml"]) rmSync(join(city.root, name));
  const before = contents(city.top);
  await city.install(TOWN, ONE);
  expect(parse(read(city.root, "city.toml"))).toMatchObject({
    imports: IMPORT,
    agents: { append_fragments: ["read-with-outline"] },
  });
  expect(parse(read(city.root, "rigs.toml")).rigs[0].imports).toEqual(IMPORT);
  loseBackups();
  await city.uninstall(TOWN, ONE);
  expect(contents(city.top)).toEqual(before);
});

it("an import by URL under another name is not doubled, and is removed", async () => {
  const imported = `${RIGS}\n[rigs.imports.lens]\nsource = "https://example.com/ast-lens.git"\n`;
  const city = quickCity({ "city.toml": imported });
  await city.install(TWO);
  expect(read(city.root, "city.toml")).toBe(imported);
  expect((await city.astLens("uninstall", ...TWO)).stdout).toContain("gc import install");
  expect(read(city.root, "city.toml")).toBe(RIGS);
});

it.each([
  ["install", ["--rig", "three"], {}, 'has no rig "three"; its rigs are one, two'],
  ["uninstall", ONE, { "city.toml": "" }, "add one with gc rig add"],
  ["install", TOWN, { "city.toml": "a = 1\n[b" }, "city.toml:2: not valid TOML"],
  ["uninstall", ONE, { "pack.toml": "a = 1\na = 2" }, "pack.toml:2: not valid TOML"],
  ["install", TOWN, { "packs/ast-lens/notes": "" }, "is not the ast-lens pack"],
  ["install", TOWN, { "packs/ast-lens-pack/notes": "" }, "was not written by ast-lens"],
  ["install", TOWN, { ".claude/settings.json": "{" }, "settings.json:1: not valid JSON"],
  ["install", [...TOWN, "--city", "agents"], {}, "has no city.toml"],
])("%s %j with %j exits 2 and changes nothing", async (command, flags, files, message) => {
  const city = quickCity(files);
  const before = contents(city.top);
  await expect(city.astLens(command, ...flags)).resolves.toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(contents(city.top)).toEqual(before);
});

it("the city is found by --city, or in a session by GC_CITY", async () => {
  const { root, one } = quickCity();
  expect((await astLens(one, "install", ...ONE)).stderr).toContain("name the city with --city");
  expect((await astLens(one, "install", ...ONE, "--city", "../my city")).stdout).toContain("Changed");
  vi.stubEnv("GC_CITY", root);
  expect((await astLens(one, "uninstall", ...ONE)).stdout).toContain("Changed");
});

it.each([
  ["copy", (path) => writeFiles(path, { "pack.toml": read(checkout, "pack.toml") })],
  ["link", (path) => symlinkSync(checkout, path)],
])("the user's own %s at packs/ast-lens is used and kept", async (_, make) => {
  const city = quickCity({ "packs/README": "" });
  make(join(city.root, "packs/ast-lens"));
  const before = contents(city.top);
  await city.install(TOWN);
  await city.uninstall(TOWN);
  expect(contents(city.top)).toEqual(before);
});

it("markers and skill links leave each work folder with the last import that serves it", async () => {
  const city = quickCity({
    "city.toml": `${RIGS}[rigs.imports.crew]\nsource = "crew"\n[[patches.agent]]\ndir = "one"\nwork_dir = "../fixed"\n`,
    "crew/agents/a/agent.toml": 'work_dir = "../crew/at-{{ .AgentBase }}"\n',
    "agents/worker/agent.toml": 'work_dir = "{{.CityRoot}}/../desks/{{.Rig}}/desk"\n',
  });
  git(city.one, "init");
  git(commit(city.one), "worktree", "add", "--detach", "../a tree");
  const served = {
    town: ["my city", "my city/.gc/agents/mayor", "my city/.gc/agents/dogs/rex"],
    one: ["rig one", "a tree", "fixed", "desks/one/desk", "my city/.gc/worktrees/one/polecats/ann"],
    two: ["rig two", "crew/at-bob", "desks/two/desk", "my city/.gc/agents/two/witness"],
  };
  const all = Object.values(served).flat();
  const holding = (name) => all.filter((folder) => existsSync(join(city.top, folder, name)));
  await city.install(TOWN, ONE, TWO);
  for (const folder of all) startSession(join(city.top, folder));
  writeFiles(city.root, { ".gc/settings.json": read(city.root, SETTINGS) });

  await city.uninstall(ONE);
  expect(holding(MARKER)).toEqual(all);
  await city.install(ONE);
  for (const [scope, left] of [
    [TOWN, [...served.one, ...served.two]],
    [TWO, served.one],
    [ONE, []],
  ]) {
    await city.uninstall(scope);
    expect([holding(MARKER), holding(SKILL)]).toEqual([left, left]);
  }
  expect(existsSync(join(city.root, ".gc/settings.json"))).toBe(false);
});

it.each([SETTINGS, "hooks/claude.json"])("the hook joins the city's own in %s", async (file) => {
  const entry = (matcher, command) => ({ matcher, hooks: [{ type: "command", command }] });
  const own = [entry("Read", "mine"), entry("^(Read|Write)$", "/opt/ast-lens/hooks/outline-on-read.sh")];
  const city = quickCity({ [file]: `${JSON.stringify({ hooks: { PreToolUse: own } }, null, 2)}\n` });
  const before = contents(city.top);
  await city.install(ONE);
  const matchers = JSON.parse(read(city.root, file)).hooks.PreToolUse.map(({ matcher }) => matcher);
  expect(matchers).toEqual(["Read", "^(Read|Write)$", "^(Read|Write|ast-lens)$"]);
  expect(existsSync(join(city.root, SETTINGS))).toBe(file === SETTINGS);
  loseBackups();
  await city.uninstall(ONE);
  expect(contents(city.top)).toEqual(before);
});

it("the user's Codex settings keep each city's entries apart from another's and from the user's own install", async () => {
  const usingCodex = { "city.toml": `[workspace]\nprovider = "codex"\n${RIGS}` };
  const [other, city] = [quickCity(usingCodex), quickCity(usingCodex)];
  const count = () => JSON.parse(read(city.home, ".codex/hooks.json")).hooks.PostToolUse.length;
  expect((await city.astLens("install", ...ONE)).stdout).toContain("trust the ast-lens hooks");
  await other.install(TOWN);
  await city.install(["--agent", "codex", "--user"], TWO);
  expect([count(), existsSync(join(city.home, ".gemini"))]).toEqual([3, false]);
  await city.uninstall(["--agent", "codex", "--user"]);
  expect(count()).toBe(2);
  await city.uninstall(ONE, TWO);
  expect(read(city.home, ".codex/hooks.json")).toContain(other.root);
  await other.uninstall(TOWN);
  expect(contents(city.home)).toEqual({});
});

it("an old entry that a rig has committed is named, and left", async () => {
  const city = quickCity();
  commitRig(city.one, { [SETTINGS]: read(__dirname, "release-0.1.0/claude-overlay.json") });
  expect((await city.astLens("install", ...ONE)).stdout).toMatch(/settings.json is committed/);
  expect(git(city.one, "status", "--porcelain")).toBe("");
});

it("Graphviz's gc is passed over, and only a change reloads the city", async () => {
  const city = quickCity();
  const [graphviz, gasCity] = ["echo Usage: gc", 'echo Gas City; echo "$*" >> "$0.log"'].map((gc) =>
    programs({ gc }),
  );
  vi.stubEnv("PATH", `${graphviz}:${gasCity}:${process.env.PATH}`);
  await city.install(ONE, ONE, [...TWO, "--no-reload"]);
  const check = "--help\nconfig show --validate\n";
  expect(read(gasCity, "gc.log")).toBe(`${check}reload\n${check}${check}`);
});
