// The folders that a city's agents work in. Gas City keeps no list of them.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { attempt } from "../../base/errors";
import { run } from "../../base/processes";
import { type City, type Rig, stringAt } from "./city";
import { configTables, namesIn } from "./config-tables";

/** As in .gc/worktrees/RIG/polecats/NAME, with a level to spare. */
const MAX_DEPTH = 4;
const VARIABLE = /\{\{-?\s*\.(\w+)\s*-?\}\}/g;

/** A folder, and the rig whose agents work there. */
type FolderUse = [folder: string, rig?: Rig];

/** It does not look inside a checkout. */
function foldersUnder(folder: string, depth: number): string[] {
  if (depth === 0 || existsSync(join(folder, ".git"))) return [];
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name))
    .flatMap(({ name }) => [join(folder, name), ...foldersUnder(join(folder, name), depth - 1)]);
}

function standardFolders({ root, rigs }: City): FolderUse[] {
  return ["agents", "worktrees"].flatMap((name) => {
    const base = join(root, ".gc", name);
    return foldersUnder(base, MAX_DEPTH).map(
      (folder): FolderUse => [
        folder,
        rigs.find((rig) => (folder + sep).startsWith(join(base, rig.name) + sep)),
      ],
    );
  });
}

async function checkoutsOf(rig: Rig): Promise<FolderUse[]> {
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

function customFolders(city: City): FolderUse[] {
  return configTables(city).flatMap(({ table, rig }) => {
    const template = stringAt(table, "work_dir") ?? (rig ? undefined : stringAt(table, "dir"));
    if (!template) return [];
    const isPerRig = !rig && /\.(Rig|RigRoot|Agent)\b/.test(template);
    return (isPerRig ? [undefined, ...city.rigs] : [rig]).flatMap((user) =>
      expand(template, city, user).map((folder): FolderUse => [folder, user]),
    );
  });
}

/** By real path, each with the rigs whose agents work there. */
export async function workFolders(city: City): Promise<Map<string, Rig[]>> {
  const uses: FolderUse[] = [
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
