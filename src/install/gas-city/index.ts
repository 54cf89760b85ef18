// Imports this pack into a rig or a town, and takes it out again with all that sessions have spread.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { TRUST_NOTE } from "../codex";
import { type ConfigEdit, installEdit, type Setup, uninstallEdit } from "../setup";
import { valueAt } from "../toml/document";
import { withElement, without, withoutElement, withTable } from "../toml/edits";
import { BINDING, type City, findCity, listAt, readCity, rigNamed, sourceOf } from "./city";
import { checkAndReload } from "./gc";
import { linkToPackage, PACK_PATH, PACKAGE_PATH, removeRuntimeFolder } from "./pack-folders";
import { importsIn, wiringOf, withSmallPack } from "./wiring";

export interface CityRequest {
  /** Unset for the whole town. */
  rig?: string;
  /** Absolute. Unset, the city is looked for. */
  city?: string;
  cwd: string;
  reload: boolean;
}

const FRAGMENT = "read-with-outline";
/** On the town's import, when the user had listed the fragment before. */
const KEEP_FRAGMENT = ` # uninstall leaves ${FRAGMENT} in append_fragments`;

const scopeName = ({ rig }: CityRequest): string => (rig === undefined ? "town" : `rig ${rig}`);
const changesAny = (edits: ConfigEdit[]): boolean => edits.some(({ before, after }) => before !== after);

/** `[agents]` is an older name for the table, which a new `[agent_defaults]` would override. */
function fragmentList({ main: { data } }: City): [string, string] {
  const isOld = valueAt(data, ["agents"]) && !valueAt(data, ["agent_defaults"]);
  return [isOld ? "agents" : "agent_defaults", "append_fragments"];
}

export async function installInCity(request: CityRequest): Promise<Setup> {
  const city = readCity(findCity(request.cwd, request.city));
  const rig = request.rig === undefined ? undefined : rigNamed(city, request.rig);
  const scope = rig ?? { file: city.pack.file, path: [], imports: city.imports };
  const list = fragmentList(city);
  const comment = !rig && listAt(city.main.data, ...list).includes(FRAGMENT) ? KEEP_FRAGMENT : "";
  const importPath = [...scope.path, "imports", BINDING];
  const edits = city.configs.map(({ file }) =>
    installEdit(file, scopeName(request), (before) => {
      const text = withSmallPack(before, file, city);
      const imported =
        file === scope.file && !scope.imports.length
          ? withTable(text, file, importPath, `source = "${PACK_PATH}"`, comment)
          : text;
      return !rig && file === city.main.file ? withElement(imported, file, list, FRAGMENT) : imported;
    }),
  );
  const link = linkToPackage(city.root);
  const { town, rigs, kept } = importsIn(city);
  const imports = {
    town: town || !rig,
    rigs: rig ? [...rigs, rig] : rigs,
    kept,
    isAdding: !scope.imports.length,
  };
  const wiring = await wiringOf(city, imports, link);
  const hooks = wiring.edits.filter(({ before, after }) => before !== after);
  const reload = request.reload && changesAny(edits);
  return {
    ...wiring,
    edits: [...edits, ...wiring.edits],
    links: [...link.links, ...wiring.links],
    notes: [
      ...link.notes,
      ...wiring.notes,
      ...(changesAny(edits) ? ["running sessions get the hook and the skills when they restart"] : []),
      ...(hooks.some(({ path, installs }) => installs && path.endsWith("/hooks.json")) ? [TRUST_NOTE] : []),
    ],
    finish: () => checkAndReload(city.root, { mustLoad: true, reload }),
  };
}

/** Brings a city up to date with its imports, its providers and the package. Undefined if it has no use for that. */
export async function refreshCity(root: string): Promise<Setup | undefined> {
  const city = readCity(root);
  const imports = importsIn(city);
  if (!imports.kept.length || !existsSync(join(city.root, PACKAGE_PATH))) return undefined;
  const wiring = await wiringOf(city, imports);
  const edits = city.configs.map(({ file }) =>
    installEdit(file, "upgrade", (text) => withSmallPack(text, file, city)),
  );
  return { ...wiring, edits: [...edits, ...wiring.edits] };
}

export async function uninstallFromCity(request: CityRequest): Promise<Setup> {
  const city = readCity(findCity(request.cwd, request.city));
  const rig = request.rig === undefined ? undefined : rigNamed(city, request.rig);
  const leaving = (rig ?? city).imports;
  const dropsFragment = !rig && leaving.length > 0 && !city.pack.text.includes(KEEP_FRAGMENT);
  const imports = importsIn(city, leaving);
  const staying = [
    ...(imports.town ? ["the town"] : []),
    ...imports.rigs.map(({ name }) => `rig ${name}`),
    ...(imports.kept.some(({ path }) => path[0] === "defaults") ? ["new rigs"] : []),
  ];

  const configEdits = city.configs.map(({ file }) =>
    uninstallEdit(file, scopeName(request), (text) => {
      const rest = leaving
        .filter((place) => place.file === file)
        .reduce((result, { path }) => without(result, file, path), text);
      return dropsFragment && file === city.main.file
        ? withoutElement(rest, file, fragmentList(city), FRAGMENT)
        : rest;
    }),
  );
  const bindings = [...new Set([BINDING, ...leaving.map(({ path }) => String(path.at(-1)))])];
  const wiring = await wiringOf(city, imports, { bindings });
  const wasByUrl = leaving.some((place) => /^(\w+:\/\/|git@|github\.com\/)/.test(sourceOf(city, place)));
  const reload = request.reload && changesAny(configEdits);
  return {
    ...wiring,
    edits: [...configEdits, ...wiring.edits],
    notes: [
      ...wiring.notes,
      ...(staying.length ? [`ast-lens is still imported for ${staying.join(", ")}`] : []),
      ...(wasByUrl ? ["run gc import install to bring packs.lock up to date"] : []),
    ],
    async finish() {
      const notes = await checkAndReload(city.root, { mustLoad: false, reload });
      if (!staying.length) removeRuntimeFolder(city.root);
      return notes;
    },
  };
}
