// What Cargo's manifests and configuration files say of other files.
import { dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";
import { attempt } from "../../../base/errors";

export type Table = Record<string, unknown>;

const PATH_KEY = /^(paths?|build|workspace|members|directory|local-registry)$/;

export const tableOf = (value: unknown): Table =>
  typeof value === "object" && value ? (value as Table) : {};

/** A text that does not parse is empty. */
export const parseManifest = (text: string | undefined): Table => attempt(() => parse(text ?? "")) ?? {};

/** Its targets, dependencies, members and vendored sources, as they are written. */
export function pathsIn(value: unknown, key: string = ""): string[] {
  if (typeof value === "string") return PATH_KEY.test(key) ? [value] : [];
  if (key === "metadata") return [];
  return Object.entries(tableOf(value)).flatMap(([name, inner]) =>
    pathsIn(inner, Array.isArray(value) ? key : name),
  );
}

/** Where the package's build script is, if it has one. */
export function buildScriptOf(manifestPath: string, manifest: Table): string | undefined {
  const { build = true } = tableOf(manifest.package);
  if (!manifest.package || !build) return undefined;
  return (manifestPath.startsWith("/") ? resolve : join)(
    dirname(manifestPath),
    typeof build === "string" ? build : "build.rs",
  );
}

interface Dependency {
  /** Such as `dev-dependencies`, after its platform if it has one. */
  section: string;
  name: string;
  value: unknown;
}

export function dependenciesIn(manifest: Table): Dependency[] {
  return [["", manifest] as const, ...Object.entries(tableOf(manifest.target))].flatMap(
    ([platform, tables]) =>
      Object.entries(tableOf(tables))
        .filter(([key]) => key.endsWith("dependencies"))
        .flatMap(([key, table]) =>
          Object.entries(tableOf(table)).map(([name, value]) => ({
            section: `${platform} ${key}`,
            name,
            value,
          })),
        ),
  );
}
