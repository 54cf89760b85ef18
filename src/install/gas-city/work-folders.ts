// The folders that a city's agents work in. Gas City keeps no list of them.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { attempt } from "../../base/errors";
import { run } from "../../base/processes";
import { type City, type Rig, readConfig, stringAt } from "./city";
import { valueAt } from "./toml-document";

/** As in .gc/worktrees/RIG/polecats/NAME, with a level to spare. */
const MAX_DEPTH = 4;
const VARIABLE = /\{\{-?\s*\.(\w+)\s*-?\}\}/g;

/** A folder, and the rig whose agents work there. */
type Use = [folder: string, rig?: Rig];

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** It does not look inside a checkout. */
function foldersUnder(folder: string, depth: number): string[] {
  if (depth === 0 || existsSync(join(folder, ".git"))) return [];
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name))
    .flatMap(({ name }) => [join(folder, name), ...foldersUnder(join(folder, name), depth - 1)]);
}

function standardFolders({ root, rigs }: City): Use[] {
  return ["agents", "worktrees"].flatMap((name) => {
    const base = join(root, ".gc", name);
    return foldersUnder(base, MAX_DEPTH).map(
      (folder): Use => [folder, rigs.find((rig) => (folder + sep).startsWith(join(base, rig.name) + sep))],
    );
  });
}

async function checkoutsOf(rig: Rig): Promise<Use[]> {
  if (!rig.root) return [];
  const listing = existsSync(join(rig.root, ".git"))
    ? (await run("git", ["worktree", "list", "--porcelain"], { cwd: rig.root })).stdout
    : "";
  return [rig.root, ...(listing.match(/(?<=^worktree ).*/gm) ?? [])].map((folder) => [folder, rig]);
}

/** The existing folders that a `work_dir` template can stand for. An agent's name may be anything. */
function expand(template: string, city: City, rig: Rig | undefined): string[] {
  const known: Record<string, string> = {
    CityRoot: city.root,
    CityName: stringAt(city.main.data, "workspace", "name") ?? basename(city.root),
    Rig: rig?.name ?? "",
    RigRoot: rig?.root ?? city.root,
    Agent: rig ? `${rig.name}/\0` : "\0",
  };
  const pattern = resolve(
    city.root,
    template.replace(VARIABLE, (_, name) => known[name] ?? "\0"),
  );
  return pattern.split(sep).reduce<string[]>(
    (folders, part) => {
      if (!part.includes("\0")) return folders.map((folder) => join(folder, part));
      const [prefix = "", ...rest] = part.split("\0");
      const fits = (name: string): boolean => name.startsWith(prefix) && name.endsWith(rest.at(-1) ?? "");
      return folders.flatMap((folder) =>
        namesIn(folder)
          .filter(fits)
          .map((name) => join(folder, name)),
      );
    },
    [sep],
  );
}

/** Each `work_dir` in a config, in its agents' files, and in the packs that it imports by path. */
function customFolders(city: City): Use[] {
  const uses: Use[] = [];
  const seen = new Set<string>();

  function visitPack(folder: string, rig: Rig | undefined): void {
    const real = attempt(() => realpathSync(folder));
    if (!real || seen.has(`${rig?.name}\0${real}`)) return;
    seen.add(`${rig?.name}\0${real}`);
    const agents = namesIn(join(folder, "agents")).map((name) => join("agents", name, "agent.toml"));
    for (const name of ["pack.toml", ...agents])
      visit(
        attempt(() => readConfig(join(folder, name)).data),
        folder,
        rig,
      );
  }

  function visit(table: unknown, base: string, around: Rig | undefined): void {
    if (typeof table !== "object" || !table) return;
    const named = stringAt(table, "rig") ?? stringAt(table, "dir");
    const rig = city.rigs.find(({ name, settings }) => settings === table || name === named) ?? around;
    const template = stringAt(table, "work_dir") ?? (rig ? undefined : stringAt(table, "dir"));
    if (template) {
      const isPerRig = !rig && /\.(Rig|RigRoot|Agent)\b/.test(template);
      for (const user of isPerRig ? [undefined, ...city.rigs] : [rig])
        for (const folder of expand(template, city, user)) uses.push([folder, user]);
    }
    for (const entry of Object.values(valueAt(table, ["imports"]) ?? {}))
      visitPack(resolve(base, stringAt(entry, "source") ?? "."), rig);
    for (const value of Object.values(table)) visit(value, base, rig);
  }

  visitPack(city.root, undefined);
  for (const { data } of city.configs) visit(data, city.root, undefined);
  return uses;
}

/** By real path, each with the rigs whose agents work there. */
export async function workFolders(city: City): Promise<Map<string, Rig[]>> {
  const uses: Use[] = [
    [city.root],
    ...(await Promise.all(city.rigs.map(checkoutsOf))).flat(),
    ...standardFolders(city),
    ...customFolders(city),
  ];
  const folders = new Map<string, Rig[]>();
  for (const [folder, rig] of uses) {
    const real = attempt(() => realpathSync(folder));
    if (real) folders.set(real, [...(folders.get(real) ?? []), ...(rig ? [rig] : [])]);
  }
  return folders;
}
