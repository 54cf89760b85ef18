// A city with two rigs outside it, a scratch HOME, and the real gc where there is one.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { read } from "../support/ops";
import { astLens, checkout, project, writeFiles } from "../support/project";

const pinned = join(checkout, ".tools/bin/gc");
const GC = process.env.AST_LENS_TEST_GC || (existsSync(pinned) ? pinned : join(__dirname, "fake-gc.mjs"));
export const OVERLAY = "overlay/per-provider/claude/.claude/settings.json";
export const SETTINGS = ".claude/settings.json";

const CITY_TOML = `# My city
[workspace]
provider = "claude"

[providers.claude]
base = "builtin:claude"

[beads]
provider = "file"

[[rigs]]
name = "one"

[[rigs]]
name = "two" # the second
`;

/** Every file's text and link's target. */
export function contents(folder) {
  return Object.fromEntries(
    readdirSync(folder).map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (stats.isSymbolicLink()) return [name, `-> ${readlinkSync(path)}`];
      return [name, stats.isDirectory() ? contents(path) : read(folder, name)];
    }),
  );
}

/** As gc does it when a session starts: within an event, an entry replaces the one with its matcher. */
export function projectOverlay(workFolder) {
  const settings = existsSync(join(workFolder, SETTINGS)) ? JSON.parse(read(workFolder, SETTINGS)) : {};
  settings.hooks ??= {};
  for (const [event, entries] of Object.entries(JSON.parse(read(checkout, OVERLAY)).hooks)) {
    const all = [...(settings.hooks[event] ?? []), ...entries];
    settings.hooks[event] = [...new Map(all.map((entry) => [entry.matcher, entry])).values()];
  }
  writeFiles(workFolder, { [SETTINGS]: `${JSON.stringify(settings, null, 2)}\n` });
}

/** The pack as a clone holds it. Its setup.sh takes the checkout's build, which is quicker than its own. */
export function unbuiltClone(folder) {
  const parts = "pack.toml package.json install.sh uninstall.sh bin commands doctor hooks overlay skills";
  for (const part of parts.split(" ")) cpSync(join(checkout, part), join(folder, part), { recursive: true });
  cpSync(join(checkout, "setup.sh"), join(folder, "setup.sh"));
  writeFiles(folder, {
    ".gitignore": "/dist\n/node_modules\n",
    "setup.sh": '#!/bin/sh\ncd "$(dirname "$0")" && cp -R "$BUILT/dist" . && ln -s "$BUILT/node_modules" .\n',
  });
  return folder;
}

/** With `withGc: false` the installer finds none, which keeps tests of its own logic quick. */
export function scratchCity(files = {}, { withGc = true } = {}) {
  const top = project();
  const [root, home, one, two] = ["my city", "home", "rig one", "rig two"].map((name) => join(top, name));
  for (const folder of [home, one, two]) mkdirSync(folder);
  writeFiles(root, {
    "pack.toml": '[pack]\nname = "my-city"\nschema = 2\n',
    "city.toml": CITY_TOML,
    ".gc/site.toml": `[[rig]]\nname = "one"\npath = "${one}"\n\n[[rig]]\nname = "two"\npath = "${two}"\n`,
    "agents/worker/prompt.template.md": "You are a worker.\n",
    ...files,
  });
  const settings = {
    HOME: home,
    GC_HOME: join(home, ".gc"),
    GC_BIN: withGc ? GC : "",
    GC_BEADS: "file",
    DO_NOT_TRACK: "1",
    PATH: withGc
      ? process.env.PATH
      : process.env.PATH.split(":")
          .filter((dir) => !existsSync(join(dir, "gc")) || existsSync(join(dir, "git")))
          .join(":"),
  };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);

  function spawn(program, args, { env = {}, ...options } = {}) {
    const { stdout, stderr, status } = spawnSync(program, args, {
      cwd: root,
      encoding: "utf8",
      env: { ...settings, BUILT: checkout, ...env },
      ...options,
    });
    return { stdout, stderr, code: status };
  }
  const gc = (args, options = {}) => spawn(GC, args, { env: { GC_CITY: root }, ...options });
  return { top, root, one, two, spawn, gc, astLens: (...argv) => astLens(root, ...argv) };
}
