#!/usr/bin/env node
// The parts of Gas City's gc that the tests use. It shares no code with the installer, not even its parser.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "smol-toml";

const args = process.argv.slice(2);
const city = process.env.GC_CITY ?? process.cwd();
const DEFINE = /\{\{ define "([^"]+)" \}\}([\s\S]*?)\{\{ end \}\}/g;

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
  const { pack, ...tables } = parse(read(folder, "pack.toml"));
  const { name, schema, version: _, description: __, requires_gc: ___, ...keys } = pack;
  if (!name || ![1, 2].includes(schema)) fail("pack.toml needs a name and schema 2");
  for (const key of Object.keys({ ...tables, ...keys })) fail(`unknown field ${key}`);
  for (const file of namesIn(folder, "template-fragments"))
    if (/\{\{/.test(read(folder, "template-fragments", file).replace(DEFINE, "$2")))
      fail(`${file}: bad template`);
  const { hooks } = JSON.parse(read(folder, "overlay/per-provider/claude/.claude/settings.json"));
  if (!Object.values(hooks).every((entries) => entries.every((entry) => Array.isArray(entry.hooks))))
    fail("a Claude hook entry lacks its hooks array");
}

function prime(agent) {
  const defined = packsOf(agent).flatMap(({ folder }) =>
    namesIn(folder, "template-fragments")
      .filter((file) => file.endsWith(".template.md"))
      .flatMap((file) => [...read(folder, "template-fragments", file).matchAll(DEFINE)]),
  );
  console.log(read(city, "agents", basename(agent), "prompt.template.md"));
  for (const name of config().agent_defaults?.append_fragments ?? [])
    console.log(defined.find((match) => match[1] === name)?.[2] ?? "");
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
  "--help": () => console.log("Gas City CLI (a fake)"),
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
  "internal materialize-skills"() {
    for (const [name, target] of skillsOf(option("agent"))) {
      const link = join(option("workdir"), ".claude/skills", name);
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(target, link);
    }
  },
  lint: () => lint(args[1]),
  prime: () => prime(args[1]),
  reload: () => fail("the city is not running"),
  doctor,
};
const command = Object.keys(commands).find((words) => `${args.join(" ")} `.startsWith(`${words} `));
if (command) commands[command]();
else packCommand(args);
