// Finds a city, and reads its rigs and where it imports this pack.
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt, Failure } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { packageRoot } from "../../base/folders";
import { folderHolding } from "../../base/project";
import { type KeyPath, parseToml, valueAt } from "../toml/document";

export const BINDING = "ast-lens";

export interface Config {
  file: string;
  text: string;
  data: unknown;
}

/** A place in a config. */
export interface Place {
  file: string;
  path: KeyPath;
}

export interface Rig extends Place {
  name: string;
  root: string | undefined;
  settings: unknown;
  /** Of this pack. */
  imports: Place[];
}

export interface City {
  root: string;
  /** city.toml. */
  main: Config;
  /** Where town imports go: pack.toml, or city.toml in a city that has none. */
  pack: Config;
  /** Those two, and the files that city.toml includes. */
  configs: Config[];
  rigs: Rig[];
  /** Of this pack, for the whole town. */
  imports: Place[];
}

export const listAt = (data: unknown, ...path: string[]): unknown[] => {
  const value = valueAt(data, path);
  return Array.isArray(value) ? value : [];
};

export const stringAt = (data: unknown, ...path: string[]): string | undefined => {
  const value = valueAt(data, path);
  return typeof value === "string" && value ? value : undefined;
};

export function readConfig(file: string): Config {
  const text = decode(readUserFile(file));
  return { file, text, data: parseToml(text, file).data };
}

/** The city around the working directory, or that of the agent's session. */
export function cityAround(cwd: string): string | undefined {
  const { PWD = cwd, GC_CITY, GC_CITY_PATH } = process.env;
  // Inside packs/ast-lens, where that is a link, only the shell's path leads up to the city.
  const asTyped = attempt(() => realpathSync(PWD)) === cwd ? PWD : undefined;
  return [cwd, asTyped, GC_CITY, GC_CITY_PATH]
    .map((start) => start && folderHolding(resolve(cwd, start), ["city.toml"]))
    .find(Boolean);
}

export function findCity(cwd: string, chosen: string | undefined): string {
  const root = chosen ?? cityAround(cwd) ?? folderHolding(packageRoot, ["city.toml"]);
  if (!root) throw new Failure(`no city.toml in or above ${cwd}; name the city with --city PATH`);
  if (!existsSync(join(root, "city.toml")))
    throw new Failure(`${root} has no city.toml; give --city the city's own folder`);
  return root;
}

/** Under any binding, by path or by URL. */
export function importsOfPack({ file, data }: Config, scope: KeyPath): Place[] {
  return Object.entries(valueAt(data, [...scope, "imports"]) ?? {})
    .filter(
      ([binding, entry]) =>
        binding === BINDING || /(^|\/)ast-lens(\.git|-pack)?\/?$/.test(stringAt(entry, "source") ?? ""),
    )
    .map(([binding]) => ({ file, path: [...scope, "imports", binding] }));
}

export function sourceOf({ configs }: City, { file, path }: Place): string {
  return stringAt(valueAt(configs.find((config) => config.file === file)?.data, path), "source") ?? "";
}

export function readCity(folder: string): City {
  const root = realpathSync(folder);
  const optional = (name: string): Config[] =>
    existsSync(resolve(root, name)) ? [readConfig(resolve(root, name))] : [];
  const main = readConfig(join(root, "city.toml"));
  const packs = optional("pack.toml");
  const included = listAt(main.data, "include").flatMap((name) => optional(String(name)));
  const sites = optional(".gc/site.toml").flatMap(({ data }) => listAt(data, "rig"));
  const rigs = [main, ...included].flatMap((config) =>
    listAt(config.data, "rigs").map((settings, index): Rig => {
      const name = stringAt(settings, "name") ?? "";
      const site = sites.find((entry) => stringAt(entry, "name") === name);
      // Older cities keep the path in city.toml.
      const rigRoot = stringAt(site, "path") ?? stringAt(settings, "path");
      const path = ["rigs", index];
      const imports = importsOfPack(config, path);
      return { file: config.file, path, name, root: rigRoot && resolve(root, rigRoot), settings, imports };
    }),
  );
  const configs = [main, ...packs, ...included];
  const imports = configs.flatMap((config) => importsOfPack(config, []));
  return { root, main, pack: packs[0] ?? main, configs, rigs, imports };
}

export function rigNamed({ rigs, root }: City, name: string): Rig {
  const rig = rigs.find((rig) => rig.name === name);
  if (rig) return rig;
  const next = rigs.length
    ? `its rigs are ${rigs.map((rig) => rig.name).join(", ")}`
    : "add one with gc rig add";
  throw new Failure(`${root} has no rig ${JSON.stringify(name)}; ${next}`);
}
