// Imports this pack into a rig or a town, and takes it out again with all that sessions have spread.
import { type ConfigEdit, installEdit, type Setup, uninstallEdit } from "../setup";
import {
  BINDING,
  type City,
  cityAround,
  findCity,
  importsOfPack,
  listAt,
  readCity,
  rigNamed,
  stringAt,
} from "./city";
import { checkAndReload } from "./gc";
import { linkRemoval, linkToPack, PACK_PATH } from "./pack-link";
import { hookRemoval, settingsWithHook, skillLinks } from "./projections";
import { valueAt } from "./toml-document";
import { withElement, without, withoutElement, withTable } from "./toml-edits";
import { workFolders } from "./work-folders";

export interface CityRequest {
  /** Unset for the whole town. */
  rig?: string;
  /** Absolute. Unset, the city is looked for. */
  city?: string;
  cwd: string;
  reload: boolean;
}

export interface ProjectedSettings {
  path: string;
  workFolder: string;
  /** What a session there is given, and the hook's command needs. */
  env: Record<string, string>;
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
    installEdit(file, scopeName(request), (text) => {
      const imported =
        file === scope.file && !scope.imports.length
          ? withTable(text, file, importPath, `source = "${PACK_PATH}"`, comment)
          : text;
      return !rig && file === city.main.file ? withElement(imported, file, list, FRAGMENT) : imported;
    }),
  );
  const { links, notes } = linkToPack(city.root);
  if (changesAny(edits)) notes.push("running sessions get the hook and the skills when they restart");
  const reload = request.reload && changesAny(edits);
  return { edits, links, notes, finish: () => checkAndReload(city.root, { mustLoad: true, reload }) };
}

export async function uninstallFromCity(request: CityRequest): Promise<Setup> {
  const city = readCity(findCity(request.cwd, request.city));
  const rig = request.rig === undefined ? undefined : rigNamed(city, request.rig);
  const leaving = (rig ?? city).imports;
  const dropsFragment = !rig && leaving.length > 0 && !city.pack.text.includes(KEEP_FRAGMENT);
  const townStays = rig !== undefined && city.imports.length > 0;
  const rigsStaying = city.rigs.filter((other) => other !== rig && other.imports.length);
  const staying = [
    ...(townStays ? ["the town"] : []),
    ...rigsStaying.map(({ name }) => `rig ${name}`),
    ...(city.configs.some((config) => importsOfPack(config, ["defaults", "rig"]).length) ? ["new rigs"] : []),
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
  const unserved = [...(townStays ? [] : await workFolders(city))]
    .filter(([, rigs]) => !rigs.some((user) => rigsStaying.includes(user)))
    .map(([folder]) => folder);
  const bindings = [...new Set([BINDING, ...leaving.map(({ path }) => String(path.at(-1)))])];
  const wasByUrl = leaving.some(({ file, path }) => {
    const entry = valueAt(city.configs.find((config) => config.file === file)?.data, path);
    return /^(\w+:\/\/|git@|github\.com\/)/.test(stringAt(entry, "source") ?? "");
  });
  const reload = request.reload && changesAny(configEdits);
  return {
    edits: [...configEdits, ...unserved.flatMap(settingsWithHook).map(hookRemoval)],
    links: [
      ...unserved.flatMap((folder) => skillLinks(folder, bindings)),
      ...(staying.length ? [] : linkRemoval(city.root)),
    ],
    notes: [
      ...(staying.length ? [`ast-lens is still imported for ${staying.join(", ")}`] : []),
      ...(wasByUrl ? ["run gc import install to bring packs.lock up to date"] : []),
    ],
    finish: () => checkAndReload(city.root, { mustLoad: false, reload }),
  };
}

/** The settings files that a city's sessions have had the hook projected into. None outside a city. */
export async function projectedSettings(cwd: string): Promise<ProjectedSettings[]> {
  const root = cityAround(cwd);
  if (!root) return [];
  const city = readCity(root);
  return [...(await workFolders(city))].flatMap(([workFolder, [rig]]) => {
    const env = { GC_CITY: city.root, GC_DIR: workFolder, GC_RIG_ROOT: rig?.root ?? "" };
    return settingsWithHook(workFolder).map((path) => ({ path, workFolder, env }));
  });
}
