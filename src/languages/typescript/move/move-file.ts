// Moves files, with the declaration files beside them, and rewrites each specifier that leads to or from one.

import { posix } from "node:path";
import { visit } from "jsonc-parser";
import type { FileChange } from "../../../base/change-set";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { attempt, Refusal } from "../../../base/errors";
import { groupBy, remembered } from "../../../base/maps";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import { foldersAbove, isUnder } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import type { FolderMove, Mover, Moves } from "../../../refactor/moving";
import { addPlainMoves, relocated, repointed } from "../../../refactor/moving";
import { CONFIG, JAVASCRIPT, MANIFEST, SOURCE, stemOf } from "../file-names";
import { type ImportSource, importSourcesIn } from "../jsx-callers";
import { isRelative, relativePath } from "../modules";
import { parsedFile } from "../project/parsed-file";
import type { Programs } from "../project/programs";
import { programsOf } from "../project/programs";
import { builtPlace, listsEntries } from "./built-paths";
import { componentLinks } from "./components";
import { orderImports } from "./import-order";
import { climbsOut, refuseIfBoundToFolder, refuseIfReachedByPath, refuseIfUnspellable } from "./location";
import { type Module, Modules, type Written } from "./modules";
import { rebased, resolved, specifierFor } from "./specifiers";

const REFERENCE = /(?<=^\/\/\/\s*<reference\s+path=["'])[^"']+/gm;
const DENO_MANIFEST = /(^|\/)(deno|jsr)(\.[\w-]+)?\.jsonc?$/;
const MAX_MENTIONS = 8;

const declarationsFor = (path: string): string =>
  `${stemOf(path)}.d.${/\.([cm])js$/.exec(path)?.[1] ?? ""}ts`;

/** The settings whose values are paths even where they are one bare word. */
const PATH_SETTING = /^(include|exclude|files|rootDirs?|baseUrl|typeRoots|workspaces|path)$/;

/** The paths in a package.json or a tsconfig file that name what moves, or that lead out of the folder that does. */
function settingEdits(
  text: string,
  path: string,
  moves: Moves,
  folder: FolderMove | undefined,
  mirrored: Programs | undefined,
): TextEdit[] {
  const edits: TextEdit[] = [];
  const place = (each: string): string => moves.get(each) ?? relocated(each, folder);
  const [base, newBase] = [posix.dirname(path), posix.dirname(place(path))];
  const placeOrBuilt = (each: string): string =>
    mirrored && base === newBase && place(each) === each
      ? builtPlace(mirrored, base, each, place)
      : place(each);
  visit(text, {
    onLiteralValue(value, start, length, _line, _column, keysOf) {
      if (typeof value !== "string" || /^[@!/]|[\s:]/.test(value)) return;
      const isPath =
        value.includes("/") ||
        moves.has(posix.join(base, value)) ||
        keysOf().some((key) => PATH_SETTING.test(String(key)));
      const written = isPath ? repointed(value, base, newBase, placeOrBuilt) : value;
      if (written !== value) edits.push({ start, end: start + length, text: JSON.stringify(written) });
    },
  });
  return edits;
}

function respelled(
  programs: Programs,
  after: Workspace,
  module: Module,
  link: Written,
  moves: Moves,
  folder: FolderMove | undefined,
): string {
  const importer = moves.get(module.path) ?? module.path;
  const target = moves.get(link.target ?? "");
  if (folder && !link.target && isRelative(link.specifier)) {
    const path = repointed(link.specifier, posix.dirname(module.path), posix.dirname(importer), (each) =>
      relocated(each, folder),
    );
    return isRelative(path) ? path : `./${path}`;
  }
  if (!target) return rebased(module, link, importer);
  if (link.specifier.startsWith("/")) return `/${posix.relative(posix.dirname(importer), target)}`;
  if (resolved(after, module.options, importer, link.specifier) === target) return link.specifier;
  const { packages } = programs;
  // A package that moves as a whole keeps its name.
  if (folder && !isRelative(link.specifier) && isUnder(folder.from, packages.folderOf(link.target as string)))
    return link.specifier;
  const query = /\?.*/.exec(link.specifier)?.[0] ?? "";
  const like = { ...link, specifier: link.specifier.replace(query, "") };
  const specifier = specifierFor({ ...module, workspace: after }, importer, target, like) + query;
  if (isRelative(link.specifier)) return specifier;
  // A name that a setting gives to this one file follows with that setting.
  const isNamed =
    link.specifier in (module.options.paths ?? {}) && after.changed.some((path) => path.endsWith(".json"));
  const isForeign = isRelative(specifier) && packages.folderOf(importer) !== packages.folderOf(target);
  return isNamed || isForeign ? link.specifier : specifier;
}

function referenceEdits({ path, file }: Module, moves: Moves): TextEdit[] {
  return [...file.text.matchAll(REFERENCE)].flatMap(({ 0: written, index: start }) => {
    const target = posix.join(posix.dirname(path), written);
    if (!moves.has(path) && !moves.has(target)) return [];
    if (posix.join(posix.dirname(moves.get(path) ?? path), written) === (moves.get(target) ?? target))
      return [];
    const text = relativePath(moves.get(path) ?? path, moves.get(target) ?? target);
    return { start, end: start + written.length, text };
  });
}

function importSourceEdit(source: ImportSource, moves: Moves, folder: FolderMove | undefined): TextEdit[] {
  const { path, specifier, start, end } = source;
  if (!isRelative(specifier)) return [];
  const [base, newBase] = [posix.dirname(path), posix.dirname(moves.get(path) ?? path)];
  const written = repointed(specifier, base, newBase, (each) => relocated(each, folder));
  return written === specifier ? [] : [{ start, end, text: isRelative(written) ? written : `./${written}` }];
}

/** Compiled JSX finds a runtime by its name in its folder. */
function refuseIfRuntimeMoves(sources: ImportSource[], moves: Moves): void {
  for (const { path, runtimes } of sources) {
    const moved = runtimes.find((each) => moves.has(each));
    if (moved)
      throw new Refusal(
        say`compiled JSX imports ${pathText(moved)} by its name, as ${pathText(path)} says; move its whole folder`,
      );
  }
}

async function mentionsOf(
  { packages }: Programs,
  after: Workspace,
  from: string,
  to: string,
): Promise<Wording[]> {
  const inPackage = posix.relative(packages.folderOf(from), from);
  const tail = stemOf(inPackage).split("/").slice(-2).join("/");
  const ending = tail.includes("/") ? "(\\.[cm]?[jt]sx?)?" : escapeRegExp(posix.extname(from));
  const mention = new RegExp(`(?<![\\w-])${escapeRegExp(tail)}${ending}(?![\\w/-]|\\.\\w)`);
  return (await after.filesContaining(tail)).flatMap((path) => {
    const lines = (attempt(() => after.read(path)) ?? "").split("\n");
    const at = lines.findIndex((line) => mention.test(line.replaceAll(stemOf(to), "")));
    return at < 0 || packages.isOutput(path) ? [] : say`${pathText(path)}:${at + 1}`;
  });
}

function refuseIfFormatChanges({ workspace, packages }: Programs, from: string, to: string): void {
  const formatOf = (path: string): string => {
    const manifest = attempt(() =>
      JSON.parse(workspace.text(posix.join(packages.folderOf(path), "package.json"))),
    );
    return /\.([cm])js$/.exec(path)?.[1] ?? (manifest?.type === "module" ? "m" : "c");
  };
  const hasOwnSyntax = /^(import|export)\s/m.test(workspace.text(from)) === (formatOf(to) === "m");
  if (JAVASCRIPT.test(to) && formatOf(from) !== formatOf(to) && !hasOwnSyntax)
    throw new Refusal(
      say`Node would load ${pathText(to)} as ${formatOf(to) === "m" ? "ESM" : "CommonJS"}, unlike ${pathText(from)}; name it .${formatOf(from)}js`,
    );
}

/** A file's declarations, its snapshots and its manual mock are found by its name. */
function withCompanions(workspace: Workspace, given: Moves): Moves {
  const moves = new Map(given);
  const beside = (folder: string, ending: string) => (path: string) =>
    posix.join(posix.dirname(path), folder, posix.basename(path) + ending);
  for (const [from, to] of given) {
    const finders = [beside("__snapshots__", ".snap"), beside("__mocks__", "")];
    if (JAVASCRIPT.test(from) && JAVASCRIPT.test(to)) finders.push(declarationsFor);
    for (const find of finders) if (workspace.exists(find(from))) moves.set(find(from), find(to));
  }
  return moves;
}

/** The options once the `paths` that lead into the folder have followed it. */
function optionsAfter({ options, workspace }: Module, { from, to }: FolderMove): Module["options"] {
  const folder = { from: workspace.absolute(from), to: workspace.absolute(to) };
  const paths = Object.entries(options.paths ?? {}).map(([pattern, targets]) => [
    pattern,
    targets?.map((each) => relocated(each, folder)),
  ]);
  return { ...options, paths: Object.fromEntries(paths) };
}

async function warningsAbout(
  programs: Programs,
  moved: Workspace,
  sources: Moves,
  folder: FolderMove | undefined,
): Promise<Wording[]> {
  const warnings: Wording[] = [];
  const mentions: Wording[] = [];
  for (const [from, to] of sources) {
    if (programs.packages.isEntryPoint(from) && !moved.changed.some((path) => MANIFEST.test(path)))
      warnings.push(
        say`${pathText(from)} is behind an entry point of its package; point package.json and the build at ${pathText(to)}`,
      );
    if (!folder) mentions.push(...(await mentionsOf(programs, moved, from, to)));
  }
  if (mentions.length)
    warnings.push(say`the old path is still mentioned in ${someOf(mentions, MAX_MENTIONS)}`);
  return warnings;
}

export const moveFiles: Mover["moveFiles"] = async (context, given, folder) => {
  const { workspace } = context;
  const sources = new Map([...given].filter(([from]) => SOURCE.test(from)));
  const programs = folder
    ? await programsOf(context, [])
    : (await parsedFile(context, [...sources.keys()][0] as string)).programs;
  for (const [from, to] of sources) {
    if (!folder || !isUnder(folder.from, programs.packages.folderOf(from)))
      refuseIfFormatChanges(programs, from, to);
    if (!folder) refuseIfUnspellable(from, to);
  }
  if (folder) refuseIfUnspellable(folder.from, folder.to);
  const moves = folder ? given : withCompanions(workspace, given);
  const modules = new Modules(programs);
  await modules.load([...moves.keys()]);
  if (folder) await modules.loadAll();
  else {
    for (const from of given.keys()) await modules.importersOf(from);
    for (const computed of ["import(`.", "require(`.", '/" +', "/' +"])
      await modules.load(await workspace.filesContaining(computed));
  }

  const files = new Map<string, FileChange>();
  const rewrite = (path: string, edits: TextEdit[]): void => {
    const moved = moves.get(path);
    if (edits.length)
      files.set(
        moved ?? path,
        moved ? { create: applyEdits(workspace.text(path), edits), movedFrom: path } : { edits },
      );
  };
  const whole = (): Workspace => {
    const all = new Map(files);
    addPlainMoves(workspace, all, moves);
    return workspace.with({ files: all });
  };
  const above = new Set([...moves.keys()].flatMap(foldersAbove));
  const isMirrored = !(await listsEntries(programs, [...sources.keys()]));
  for (const path of await workspace.files()) {
    const isSetting = [MANIFEST, CONFIG, DENO_MANIFEST].some((kind) => kind.test(path));
    const mirrored = isMirrored && MANIFEST.test(path) ? programs : undefined;
    if (isSetting && (folder || above.has(posix.dirname(path))))
      rewrite(path, settingEdits(workspace.text(path), path, moves, folder, mirrored));
  }
  const importSources = await importSourcesIn(workspace);
  if (!folder) refuseIfRuntimeMoves(importSources, moves);
  const after = whole();
  const options = new Map<Module["options"], Module["options"]>();
  const editsOf = (module: Module, links: Written[]): TextEdit[] => {
    const home = folder
      ? { ...module, options: remembered(options, module.options, () => optionsAfter(module, folder)) }
      : module;
    return links.flatMap((link) => {
      const text = respelled(programs, after, home, link, moves, folder);
      return text === link.specifier ? [] : { start: link.start, end: link.end, text };
    });
  };
  const targets = [...sources.keys()];
  for (const module of modules.loaded.values()) {
    const moved = moves.get(module.path);
    if (!folder || !moved) refuseIfReachedByPath(module, targets);
    if (moved && (!folder || (posix.dirname(folder.from) !== posix.dirname(folder.to) && climbsOut(module))))
      refuseIfBoundToFolder(module, module.statements, moved);
    const pragmas = importSources.filter(({ path }) => path === module.path);
    rewrite(module.path, [
      ...editsOf(module, module.links),
      ...referenceEdits(module, moves),
      ...pragmas.flatMap((each) => importSourceEdit(each, moves, folder)),
    ]);
  }
  const [home] = modules.loaded.values();
  for (const [path, links] of groupBy(
    home ? await componentLinks(home, new Set(given.keys())) : [],
    (link) => link.path,
  )) {
    const unsure = links.find(({ suspect }) => suspect);
    if (unsure)
      throw new Refusal(
        say`${pathText(path)} imports ${unsure.specifier}, which may be ${pathText(unsure.suspect)} by an alias that no tsconfig.json gives; add it to paths, or write the new path there first`,
      );
    rewrite(path, editsOf({ ...(home as Module), path }, links));
  }
  await orderImports(
    modules,
    files,
    async () => new Modules(await programsOf({ ...context, workspace: whole() }, [...sources.values()])),
  );
  const warnings = await warningsAbout(programs, whole(), sources, folder);
  if (!folder) addPlainMoves(workspace, files, moves);
  return { files, warnings };
};
