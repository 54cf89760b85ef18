#!/usr/bin/env node
// The parts of Gas City's gc that the tests use. It shares no code with the installer, not even its parser.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "smol-toml";

const args = process.argv.slice(2);
const city = process.env.GC_CITY ?? process.cwd();
const DEFINE = /\{\{ define "([^"]+)" \}\}([\s\S]*?)\{\{ end \}\}/g;

/** Its core pack writes to these in each work folder. */
const OWN_HOOKS = {
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  opencode: ".opencode/plugins/gascity.js",
  pi: ".pi/extensions/gc-hooks.js",
};

const read = (...path) => readFileSync(join(...path), "utf8").replace(/^\ufeff/, "");
const namesIn = (...path) => (existsSync(join(...path)) ? readdirSync(join(...path)).sort() : []);
const option = (name) =>
  parseArgs({ args, strict: false, options: { [name]: { type: "string" } } }).values[name];

function fail(message) {
  console.error(`gc: ${message}`);
  process.exit(1);
}

function folderOf({ source }) {
  if (!source.includes("://")) return resolve(city, source);
  return join(process.env.GC_HOME, "cache/repos", createHash("sha256").update(source).digest("hex"));
}

const config = () => parse(read(city, "city.toml"));
const importsIn = (table) =>
  Object.entries(table?.imports ?? {})
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([binding, entry]) => ({ binding, ...entry, folder: folderOf(entry) }));
const townPacks = () => [...importsIn(parse(read(city, "pack.toml"))), ...importsIn(config())];
const allPacks = () => [...townPacks(), ...(config().rigs ?? []).flatMap(importsIn)];
const packsOf = (agent = "") => [
  ...townPacks(),
  ...importsIn(config().rigs?.find(({ name }) => agent.startsWith(`${name}/`))),
];
const skillsOf = (agent) =>
  packsOf(agent).flatMap(({ binding, folder }) =>
    namesIn(folder, "skills").map((name) => [`${binding}.${name}`, join(folder, "skills", name)]),
  );
const packEnv = (folder) => ({ ...process.env, GC_PACK_DIR: folder, GC_CITY: city, GC_CITY_PATH: city });

function lint(folder) {
  const { pack, global: _global, ...tables } = parse(read(folder, "pack.toml"));
  const { name, schema, version: _, description: __, requires_gc: ___, ...keys } = pack;
  if (!name || ![1, 2].includes(schema)) fail("pack.toml needs a name and schema 2");
  for (const key of Object.keys({ ...tables, ...keys })) fail(`unknown field ${key}`);
  for (const file of namesIn(folder, "template-fragments"))
    if (/\{\{/.test(read(folder, "template-fragments", file).replace(DEFINE, "$2")))
      fail(`${file}: bad template`);
}

function promptOf(agent) {
  const defined = packsOf(agent).flatMap(({ folder }) =>
    namesIn(folder, "template-fragments")
      .filter((file) => file.endsWith(".template.md"))
      .flatMap((file) => [...read(folder, "template-fragments", file).matchAll(DEFINE)]),
  );
  const fragments = (config().agent_defaults?.append_fragments ?? []).map(
    (name) => defined.find((match) => match[1] === name)?.[2] ?? "",
  );
  return [read(city, "agents", basename(agent), "prompt.template.md"), ...fragments].join("\n");
}

/** Within an event, an entry replaces the one with its matcher. One without a matcher is appended. */
function mergeSettings(from, to) {
  const { hooks: added, ...others } = JSON.parse(read(from));
  const settings = { hooks: {}, ...(existsSync(to) && JSON.parse(read(to))), ...others };
  for (const [event, entries] of Object.entries(added ?? {})) {
    const all = [...(settings.hooks[event] ?? []), ...entries];
    settings.hooks[event] = [...new Map(all.map((entry) => [entry.matcher ?? entry, entry])).values()];
  }
  writeFileSync(to, `${JSON.stringify(settings, null, 2)}\n`);
}

function copyOverlay(overlay, folder) {
  const isMerged = (to) => /(settings|hooks)\.json$/.test(to) && existsSync(to);
  const filter = (from, to) => !isMerged(to) || void mergeSettings(from, to);
  if (existsSync(overlay)) cpSync(overlay, folder, { recursive: true, filter });
}

const rigRoot = (rig) => parse(read(city, ".gc/site.toml")).rig.find(({ name }) => name === rig).path;

/** In gc's order: overlays, pre_start, skills, the client, session_live. */
function startSession({ template, dir }) {
  const agent = `${dir}/${template}`;
  const { provider, work_dir, pre_start } = parse(read(city, "agents", template, "agent.toml"));
  const cwd = join(city, work_dir);
  const env = {
    ...process.env,
    GC_BIN: process.argv[1],
    GC_DIR: cwd,
    GC_AGENT: agent,
    GC_SESSION_NAME: `${dir}--${template}`,
    GC_RIG: dir,
    GC_RIG_ROOT: rigRoot(dir),
  };
  const shell = (command) => execFileSync("sh", ["-c", command], { cwd, env });
  mkdirSync(cwd, { recursive: true });
  if (OWN_HOOKS[provider]) {
    mkdirSync(dirname(join(cwd, OWN_HOOKS[provider])), { recursive: true });
    appendFileSync(
      join(cwd, OWN_HOOKS[provider]),
      existsSync(join(cwd, OWN_HOOKS[provider])) ? "\n" : "{}\n",
    );
  }
  for (const { folder } of packsOf(agent)) copyOverlay(join(folder, "overlay/per-provider", provider), cwd);
  pre_start.forEach(shell);
  for (const [name, target] of provider === "pi" ? [] : skillsOf(agent))
    for (const root of [cwd, rigRoot(dir)]) {
      const link = join(root, provider === "codex" ? ".agents" : `.${provider}`, "skills", name);
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(target, link);
    }
  const settings = join(city, ".gc/settings.json");
  const source = [".claude/settings.json", "hooks/claude.json"]
    .map((name) => join(city, name))
    .find(existsSync);
  if (source) mergeSettings(source, settings);
  spawnSync(provider, ["--settings", settings], { cwd, env });
  for (const { folder } of packsOf(agent))
    parse(read(folder, "pack.toml")).global?.session_live.forEach(shell);
  console.log(`Woke session '${agent}'`);
}

function bd([_bd, ...rest]) {
  // GC_RIG alone does not choose the store.
  const cwd = rest[0].startsWith("--rig=") ? rigRoot(rest.shift().slice("--rig=".length)) : city;
  const env = { ...process.env, BEADS_DIR: join(cwd, ".beads") };
  process.exitCode = spawnSync("bd", rest, { cwd, env, stdio: "inherit" }).status;
}

function doctor() {
  for (const { folder } of allPacks())
    for (const name of namesIn(folder, "doctor")) {
      const script = (file) =>
        spawnSync(join(folder, "doctor", name, file), {
          cwd: folder,
          env: packEnv(folder),
          encoding: "utf8",
        });
      let result = script("run.sh");
      if (result.status && args.includes("--fix") && script("fix.sh").status === 0) result = script("run.sh");
      const check = `${parse(read(folder, "pack.toml")).pack.name}:${name}`;
      console.log(`  ${["✓", "⚠"][result.status] ?? "✗"} ${check} — ${result.stdout.split("\n")[0]}`);
    }
}

function packCommand([binding, word, ...rest]) {
  const { folder } =
    townPacks().find((pack) => pack.binding === binding) ?? fail(`unknown command ${binding}`);
  const script = join(folder, "commands", word, "run.sh");
  process.exitCode = spawnSync(script, rest, { env: packEnv(folder), stdio: "inherit" }).status;
}

const commands = {
  "--help": () => console.log(`Gas City CLI (a fake): ${Object.keys(commands).join(", ")}`),
  "config show --validate"() {
    for (const { folder } of allPacks())
      if (!existsSync(join(folder, "pack.toml"))) fail(`no pack at ${folder}`);
  },
  "import add"() {
    const source = args[2];
    execFileSync("git", ["clone", "--quiet", source, folderOf({ source })]);
    appendFileSync(join(city, "pack.toml"), `[imports.${option("name")}]\nsource = "${source}"\n`);
  },
  "skill list"() {
    for (const skill of skillsOf(option("agent"))) console.log(skill.join("  "));
  },
  lint: () => lint(args[1]),
  "start --foreground": () => parse(read(city, "pack.toml")).named_session.forEach(startSession),
  prime: () => console.log(promptOf(args[1])),
  stop() {},
  session: () => fail("the city is not running"),
  bd: () => bd(args),
  reload: () => fail("the city is not running"),
  doctor,
};
const command = Object.keys(commands).find((words) => `${args.join(" ")} `.startsWith(`${words} `));
if (command) commands[command]();
else packCommand(args);
