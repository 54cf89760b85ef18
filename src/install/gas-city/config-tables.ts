// Every table in a city's configs, in its agents' files, and in the packs that it imports by path.
import { readdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../../base/errors";
import { valueAt } from "../toml/document";
import { type City, type Rig, readConfig, stringAt } from "./city";

export interface ConfigTable {
  table: object;
  /** The one that it is about. */
  rig: Rig | undefined;
}

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

export function configTables(city: City): ConfigTable[] {
  const tables: ConfigTable[] = [];
  const seen = new Set<string>();

  function visitPack(folder: string, rig: Rig | undefined): void {
    const real = attempt(() => realpathSync(folder));
    if (!real || seen.has(`${rig?.name}\0${real}`)) return;
    seen.add(`${rig?.name}\0${real}`);
    const agents = namesIn(join(folder, "agents")).map((name) => join("agents", name, "agent.toml"));
    for (const name of ["pack.toml", ...agents]) {
      const data = attempt(() => readConfig(join(folder, name)).data);
      visit(data, folder, rig);
    }
  }

  function visit(table: unknown, base: string, around: Rig | undefined): void {
    if (typeof table !== "object" || !table) return;
    const named = stringAt(table, "rig") ?? stringAt(table, "dir");
    const rig = city.rigs.find(({ name, settings }) => settings === table || name === named) ?? around;
    tables.push({ table, rig });
    for (const entry of Object.values(valueAt(table, ["imports"]) ?? {}))
      visitPack(resolve(base, stringAt(entry, "source") ?? "."), rig);
    for (const value of Object.values(table)) visit(value, base, rig);
  }

  visitPack(city.root, undefined);
  for (const { data } of city.configs) visit(data, city.root, undefined);
  return tables;
}
