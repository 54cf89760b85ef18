// What agents get when gc starts them, and what that leaves in the rigs. For the real gc and the fake alike.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { git } from "../support/git";
import { read } from "../support/ops";
import { checkout, writeFiles } from "../support/project";
import { commitRig, PROVIDERS, SETTINGS, scratchCity } from "./scratch-city";
import { hookEntries, OUTLINE, readThroughHook, SOURCE } from "./session";

const THEIR_HOOKS = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}\n';
const CLIENT_SETTINGS = {
  [SETTINGS]: THEIR_HOOKS,
  ".codex/hooks.json": THEIR_HOOKS,
  ".gemini/settings.json": THEIR_HOOKS,
  ".opencode/plugins/theirs.js": "",
  ".pi/settings.json": "{}\n",
};
/** Gas City writes its own hooks into these, with or without any pack. */
const GCS_OWN = /^.. (\.codex\/hooks\.json|\.gemini\/settings\.json|.*\/(gascity|gc-hooks)\.js)$/;

function statusOf(folders) {
  const linesOf = (folder) =>
    git(folder, "status", "--porcelain", "--untracked-files=all")
      .split(/(?<=\n)/)
      .filter(
        (line) => !GCS_OWN.test(line.trimEnd()) || read(folder, line.slice(3, -1)).includes("ast-lens"),
      );
  return folders.flatMap(linesOf).join("");
}

it.each([
  ["tracks", CLIENT_SETTINGS],
  ["does not track", {}],
])(
  "a rig that %s the clients' settings stays clean, and has the hook from the first start",
  async (_, files) => {
    const city = scratchCity();
    commitRig(city.one, { "long.ts": SOURCE, ...files });
    commitRig(city.two, { "long.ts": SOURCE });
    const folders = [
      city.one,
      ...PROVIDERS.map((provider) => city.addAgent("one", `uses-${provider}`, provider)),
    ];
    city.addAgent("two", "elsewhere");
    expect(await city.astLens("install", "--rig", "one")).toMatchObject({ code: 0 });

    for (const _start of [1, 2]) {
      const sessions = await city.startAgents();
      expect(statusOf(folders)).toBe("");
      for (const provider of PROVIDERS)
        expect(readThroughHook(city, provider, sessions[`uses-${provider}`]), provider).toMatch(OUTLINE);
      expect(readThroughHook(city, "claude", sessions.elsewhere)).toBe("");
      for (const provider of ["claude", "codex", "gemini"])
        expect(hookEntries(provider, sessions[`uses-${provider}`]).map(({ event }) => event)).toHaveLength(5);
    }

    await city.astLens("uninstall", "--rig", "one");
    expect(statusOf(folders)).toBe("");
    const left = city.spawn("grep", [
      "-rl",
      "-e",
      "outline-on-read",
      "-e",
      "by ast-lens",
      city.root,
      city.one,
      city.home,
    ]);
    expect(left.stdout).toBe("");
  },
);

it("--town: a rig that is added later stays clean", async () => {
  const city = scratchCity();
  await city.astLens("install", "--town");
  commitRig(city.two, { "long.ts": SOURCE });
  const folder = city.addAgent("two", "late", "pi");
  await city.startAgents();
  expect([statusOf([folder]), existsSync(join(folder, ".pi/extensions/ast-lens-pack.ts"))]).toEqual([
    "",
    true,
  ]);
});

it.each(["install", "uninstall"])("%s takes out what release 0.1.0 left in a rig", async (command) => {
  const city = scratchCity();
  const theirs = '{\n\t"permissions": { "allow": [] }\n}\n';
  commitRig(city.one, { "long.ts": SOURCE, [SETTINGS]: theirs });
  const folder = city.addAgent("one", "polecat");
  const config = read(city.root, "city.toml");
  // That release's import, and a pack with its overlay.
  const oldPack = join(city.root, "packs/ast-lens");
  writeFiles(oldPack, {
    "pack.toml": '[pack]\nname = "ast-lens"\nschema = 2\n',
    [`overlay/per-provider/claude/${SETTINGS}`]: read(__dirname, "release-0.1.0/claude-overlay.json"),
  });
  const imported = '[rigs.imports.ast-lens]\nsource = "packs/ast-lens"\n\n[[rigs]]\nname = "two"';
  writeFiles(city.root, { "city.toml": config.replace('[[rigs]]\nname = "two"', imported) });
  for (const _start of [1, 2]) await city.startAgents();
  expect(statusOf([folder])).toBe(` M ${SETTINGS}\n`);
  cpSync(join(__dirname, "release-0.1.0/codex-overlay.json"), join(city.one, ".codex/hooks.json"));
  city.spawn("sh", ["-c", 'rm -r "$0" && ln -s "$1/." "$0"', oldPack, checkout]);

  expect(await city.astLens(command, "--rig", "one")).toMatchObject({ code: 0 });
  expect([statusOf([city.one, folder]), read(folder, SETTINGS)]).toEqual(["", theirs]);
  expect(existsSync(join(city.one, ".codex"))).toBe(false);
  expect(read(city.root, "city.toml").includes('"packs/ast-lens-pack"')).toBe(command === "install");
  const { polecat } = await city.startAgents();
  expect(OUTLINE.test(readThroughHook(city, "claude", polecat))).toBe(command === "install");
  expect(statusOf([folder])).toBe("");
});
