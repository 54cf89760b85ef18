// A city with two rigs outside it, a scratch HOME, and the real gc if AST_LENS_TEST_GC names it.

import { spawn as spawnAsync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { commit, git } from "../support/git";
import { read } from "../support/ops";
import { astLens, checkout, programs, project, writeFiles } from "../support/project";

const GC = process.env.AST_LENS_TEST_GC || join(__dirname, "fake-gc.mjs");
export const SETTINGS = ".claude/settings.json";
export const PROVIDERS = ["claude", "codex", "gemini", "opencode", "pi"];

/** The gc of April 2026 has no `lint`, imported skills, pack fixes or appended fragments in `prime`, and keeps rigs' paths in city.toml. */
export const isAprilGc = !/\blint\b/.test(
  spawnSync(GC, ["--help"], { encoding: "utf8", env: { PATH: process.env.PATH, DO_NOT_TRACK: "1" } }).stdout,
);

/** It records how it was started, shows a prompt and waits. */
const CLIENT = `[ "$1" = --version ] && exit
node -e 'fs.writeFileSync(process.argv[1] + ".tmp", JSON.stringify({ args: process.argv.slice(2), env: process.env }))' \\
  -- "$GC_CITY/../started/$GC_SESSION_NAME" "$@"
mv "$GC_CITY/../started/$GC_SESSION_NAME.tmp" "$GC_CITY/../started/$GC_SESSION_NAME"
[ -t 0 ] && echo "❯ " && exec sleep 300`;

/** Like Gas Town's own, it makes a worktree of a folder that already holds the overlays. It excludes nothing. */
const MAKE_WORKTREE = [
  "test -e .git && exit",
  'until mkdir "$GC_CITY/.gc/busy"; do sleep 0.1; done',
  'git -C "$GC_RIG_ROOT" worktree add --quiet --detach --no-checkout "$GC_DIR.new"',
  'mv "$GC_DIR.new/.git" . && rmdir "$GC_DIR.new" && git worktree repair',
  'rmdir "$GC_CITY/.gc/busy" && git reset --quiet --hard',
].join("; ");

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

/** The pack as a clone holds it. Its setup.sh takes the checkout's build, which is quicker than its own. */
export function unbuiltClone(folder, setupStart = "") {
  const parts =
    "pack.toml package.json install.sh uninstall.sh setup.sh assets bin commands doctor hooks overlay skills";
  for (const part of parts.split(" ")) cpSync(join(checkout, part), join(folder, part), { recursive: true });
  writeFiles(folder, {
    ".gitignore": "/dist\n/node_modules\n",
    "setup.sh": `#!/bin/sh\n${setupStart}\ncd "$(dirname "$0")" && ln -s "$BUILT/node_modules" . && mkdir dist && ln -s "$BUILT/dist/engines" "$BUILT/dist/grammars" dist && cp -R "$BUILT/dist/js" dist\n`,
  });
  return folder;
}

/** Makes a repository of a rig. It ignores what Gas City itself leaves in work folders. */
export function commitRig(folder, files = {}) {
  writeFiles(folder, { ".gitignore": "/.gc/\n/.beads/\n/scripts/\n", ...files });
  git(folder, "init", "--initial-branch=main");
  return commit(folder);
}

/** With `withGc: false` the installer finds none, which keeps tests of its own logic quick. */
export function scratchCity(files = {}, { withGc = true } = {}) {
  const top = project();
  const [root, home, one, two] = ["my city", "home", "rig one", "rig two"].map((name) => join(top, name));
  for (const folder of [home, one, two]) mkdirSync(folder);
  const pathOf = (folder) => (isAprilGc ? `path = "${folder}"\n` : "");
  const bases = isAprilGc ? "" : '[providers.claude]\nbase = "builtin:claude"\n\n';
  writeFiles(root, {
    "pack.toml": '[pack]\nname = "my-city"\nschema = 2\n',
    "city.toml": `# My city\n[workspace]\nname = "my-city"\nprovider = "claude"\n\n${bases}[daemon]\npatrol_interval = "1s"\n\n[beads]\nprovider = "file"\n
[[rigs]]\nname = "one"\n${pathOf(one)}\n[[rigs]]\nname = "two" # the second\n${pathOf(two)}`,
    ".gc/site.toml": `[[rig]]\nname = "one"\npath = "${one}"\n\n[[rig]]\nname = "two"\npath = "${two}"\n`,
    "agents/worker/prompt.template.md": "You are a worker.\n",
    ...files,
  });
  const clients = programs(Object.fromEntries(PROVIDERS.map((name) => [name, CLIENT])));
  const settings = {
    HOME: home,
    GC_HOME: join(home, ".gc"),
    GC_BIN: withGc ? GC : "",
    GC_BEADS: "file",
    DO_NOT_TRACK: "1",
    TMUX_TMPDIR: clients,
    CODEX_HOME: "",
    GEMINI_CLI_HOME: "",
    PATH: withGc
      ? `${clients}:${process.env.PATH}`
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
      timeout: 100_000,
      ...options,
    });
    return { stdout, stderr, code: status };
  }
  const gc = (args, { env = {}, ...options } = {}) =>
    spawn(GC, args, { env: { GC_CITY: root, ...env }, ...options });

  const agents: string[] = [];

  /** An agent that is always running, in its own worktree of the rig. Gives that folder. */
  function addAgent(rig, name, provider = "claude") {
    const folder = `.gc/worktrees/${rig}/${name}`;
    const base =
      isAprilGc || provider === "claude" ? "" : `\n[providers.${provider}]\nbase = "builtin:${provider}"\n`;
    writeFiles(root, {
      [`agents/${name}/prompt.template.md`]: "You are a worker.\n",
      [`agents/${name}/agent.toml`]: `dir = "${rig}"\nprovider = "${provider}"\nwork_dir = "${folder}"\nready_prompt_prefix = "❯ "\nready_delay_ms = 0\npre_start = ['${MAKE_WORKTREE}']\n`,
      "pack.toml": `${read(root, "pack.toml")}\n[[named_session]]\ntemplate = "${name}"\ndir = "${rig}"\nmode = "always"\n`,
      "city.toml": read(root, "city.toml") + base,
    });
    agents.push(name);
    return join(root, folder);
  }

  /** Has gc start every agent, and stops the city again. Gives the arguments and variables of each, by name. */
  async function startAgents() {
    const started = join(top, "started");
    rmSync(started, { recursive: true, force: true });
    mkdirSync(started);
    const controller = spawnAsync(GC, ["start", "--foreground"], {
      cwd: root,
      env: { ...settings, GC_CITY: root },
    });
    const closed = once(controller, "close");
    let log = "";
    for (const stream of [controller.stdout, controller.stderr]) stream.on("data", (chunk) => (log += chunk));
    try {
      await vi.waitFor(
        () => {
          if (log.split("Woke session").length <= agents.length) throw new Error(log);
          if (readdirSync(started).filter((name) => !name.endsWith(".tmp")).length < agents.length)
            throw new Error(log);
        },
        { timeout: 100_000, interval: 50 },
      );
    } finally {
      gc(["stop"]);
      controller.kill();
      spawn("tmux", ["-L", "my-city", "kill-server"]);
      await closed;
    }
    return Object.fromEntries(
      agents.map((name) => {
        const file = readdirSync(started).find((session) => session.endsWith(name));
        return [name, JSON.parse(read(started, file))];
      }),
    );
  }

  const inCity = (...argv) => astLens(root, ...argv);
  return { top, root, home, one, two, spawn, gc, addAgent, startAgents, astLens: inCity };
}
