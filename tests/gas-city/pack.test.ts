// These hold for the real gc and for the fake alike.

import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { commit, git } from "../support/git";
import { read } from "../support/ops";
import { checkout, project, writeFiles } from "../support/project";
import { OVERLAY, projectOverlay, SETTINGS, scratchCity, unbuiltClone } from "./scratch-city";

const SOURCE = `export function greet(name: string) {\n${"  console.log(name, 'is greeted once more');\n".repeat(400)}}\n`;
const OUTLINE = /greet\(name: string\).*L1–402/;
const configsOf = ({ root }) => [read(root, "city.toml"), read(root, "pack.toml")];

/** A session of an agent of rig one, in a folder outside the city and the rig. */
function session(city, { linksSkillsIn } = {}) {
  const folder = project({ "long.ts": SOURCE, env: "" });
  const args = [
    "internal",
    "materialize-skills",
    "--agent",
    "one/claude",
    "--workdir",
    linksSkillsIn ?? folder,
  ];
  expect(city.gc(args).code).toBe(0);
  projectOverlay(folder);
  const env = {
    GC_CITY: city.root,
    GC_DIR: folder,
    GC_RIG_ROOT: city.one,
    CLAUDE_PROJECT_DIR: folder,
    CLAUDE_ENV_FILE: join(folder, "env"),
  };
  const shell = (command, input) => city.spawn("/bin/sh", ["-c", command], { cwd: folder, env, input });
  const fire = (name, event) => {
    const [{ command }] = JSON.parse(read(folder, SETTINGS)).hooks[name][0].hooks;
    return shell(
      command,
      JSON.stringify({ hook_event_name: name, session_id: folder, cwd: folder, ...event }),
    );
  };
  function readFile() {
    const filePath = join(folder, "long.ts");
    const call = { tool_name: "Read", tool_use_id: "call", tool_input: { file_path: filePath } };
    const file = { filePath, content: SOURCE, numLines: 403, startLine: 1, totalLines: 403 };
    fire("PreToolUse", call);
    return fire("PostToolUse", { ...call, tool_response: { type: "text", file } });
  }
  return { shell, fire, readFile };
}

it("the overlay mirrors the plugin's hooks, under matchers that nobody else has", () => {
  const hooksOf = (file, matcherOf) =>
    JSON.parse(read(checkout, file), (key, value) =>
      key === "command" ? undefined : key === "matcher" ? matcherOf(value) : value,
    );
  expect(hooksOf(OVERLAY, String)).toEqual(
    hooksOf("hooks/hooks.json", (matcher) => `${matcher.slice(0, -2)}|ast-lens)$`),
  );
  expect(new Set(read(checkout, OVERLAY).match(/"command": .*/g)).size).toBe(1);
});

it("the npm package is the same pack", () => {
  const { version, files } = JSON.parse(read(checkout, "package.json"));
  expect(parse(read(checkout, "pack.toml")).pack.version).toBe(version);
  const parts = "pack.toml overlay template-fragments skills commands doctor install.sh uninstall.sh";
  expect(files).toEqual(expect.arrayContaining(parts.split(" ")));
});

it("gc lint passes", () => {
  expect(scratchCity().gc(["lint", checkout]).code).toBe(0);
});

it.each([["--town"], ["--rig", "one"]])("%s: both skills are listed", async (...scope) => {
  const city = scratchCity();
  await city.astLens("install", ...scope);
  const listed = (agent) => city.gc(["skill", "list", "--agent", agent]).stdout.match(/^ast-lens\.[\w-]+/gm);
  const both = ["ast-lens.read-with-outline", "ast-lens.symbolic-edits"];
  expect([listed("one/claude"), listed("two/claude")]).toEqual([both, scope[1] ? null : both]);
});

it("--town: the fragment renders, and its way to find ast-lens works", async () => {
  const city = scratchCity();
  await city.astLens("install", "--town");
  const prompt = city.gc(["prime", "worker"]).stdout;
  expect(prompt).toContain("Read long source files by their outline");
  const [, prefix] = /`(export PATH.*?)`/.exec(prompt);
  expect(session(city).shell(`${prefix} ast-lens outline long.ts`).stdout).toMatch(OUTLINE);
});

it("--town: pack commands get the folder, the arguments and the exit code", async () => {
  const city = scratchCity({ "my file.ts": SOURCE });
  await city.astLens("install", "--town");
  expect(city.gc(["ast-lens", "outline", "my file.ts"]).stdout).toMatch(OUTLINE);
  expect(city.gc(["ast-lens", "outline", "missing.ts"]).code).toBe(2);
  expect(city.gc(["ast-lens", "op", "list"]).stdout).toContain("rename-symbol");
});

it.each([["--town"], ["--rig", "one"]])("%s: an agent outside the city gets outlines", async (...scope) => {
  const city = scratchCity();
  await city.astLens("install", ...scope);
  const agent = session(city);
  expect(agent.readFile().stdout).toMatch(OUTLINE);
  agent.fire("SessionStart", { source: "startup" });
  expect(agent.shell('. "$CLAUDE_ENV_FILE"; ast-lens outline long.ts').stdout).toMatch(OUTLINE);
});

it("the hook is found by the work folder's skill link, the rig's, or packs/ast-lens alone", async () => {
  const city = scratchCity();
  await city.astLens("install", "--rig", "one");
  const unlinked = session(city, { linksSkillsIn: project() });
  expect(unlinked.readFile().stdout).toMatch(OUTLINE);

  const direct = read(city.root, "city.toml").replace("packs/ast-lens", checkout);
  writeFiles(city.root, { "city.toml": direct });
  rmSync(join(city.root, "packs/ast-lens"));
  expect(unlinked.readFile()).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(session(city).readFile().stdout).toMatch(OUTLINE);
  expect(session(city, { linksSkillsIn: city.one }).readFile().stdout).toMatch(OUTLINE);
});

it.each([
  ["inline", '[[rigs]]\nname = "one"\nimports = {}\n', "agent_defaults = {}\n"],
  ["dotted", '[[rigs]]\nname = "one"\nimports.crew.source = "crew"\n', 'agent_defaults.model = "m"\n'],
  ["inline rigs", "", '\ufeffrigs = [{ name = "one" }]\r\n'],
])("gc loads the edited config: %s", async (_, rigs, top) => {
  const city = scratchCity({ "crew/pack.toml": '[pack]\nname = "crew"\nschema = 2\n' });
  writeFiles(city.root, { "city.toml": top + read(city.root, "city.toml").split("[[rigs]]")[0] + rigs });
  for (const scope of [["--rig", "one"], ["--town"]])
    expect(await city.astLens("install", ...scope)).toMatchObject({ stderr: "", code: 0 });
  expect(city.gc(["prime", "worker"]).stdout).toContain("by their outline");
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
  expect(session(city).readFile().stdout).toMatch(OUTLINE);

  // As after `cd packs/ast-lens`.
  const cwd = join(city.root, "packs/ast-lens");
  const removed = city.spawn("./uninstall.sh", ["--rig", "one", "--purge"], { cwd, env: { PWD: cwd } });
  expect(removed).toMatchObject({ code: 0 });
  expect(configsOf(city)).toEqual(before);
  expect([existsSync(join(pack, "pack.toml")), existsSync(cwd)]).toEqual([true, pack === cwd]);
});

it("a pack imported by git URL is silent until gc doctor --fix has set it up", () => {
  const city = scratchCity();
  const remote = unbuiltClone(join(process.env.TEST_SCRATCH, "ast-lens"));
  git(remote, "init");
  commit(remote);
  const pin = ["--version", `sha:${git(remote, "rev-parse", "HEAD").trim()}`];
  expect(city.gc(["import", "add", pathToFileURL(remote).href, "--name", "ast-lens", ...pin]).code).toBe(0);

  expect(session(city).readFile()).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(city.gc(["doctor"]).stdout).toMatch(/ast-lens:built.*not built/);
  const fixed = city.gc(["doctor", "--fix"]).stdout;
  expect(fixed).toMatch(/ast-lens:built.*is built/);
  expect(fixed).toMatch(/ast-lens:health.*ast-lens doctor found/);
  expect(session(city).readFile().stdout).toMatch(OUTLINE);
  expect(existsSync(join(city.root, "packs/ast-lens/bin/ast-lens"))).toBe(true);
});
