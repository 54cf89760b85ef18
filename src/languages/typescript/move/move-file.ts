// Moves files, with the declaration files beside them, and rewrites each specifier that leads to or from one.

import { posix } from "node:path";
import { visit } from "jsonc-parser";
import type { FileChange } from "../../../base/change-set";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { attempt, Refusal } from "../../../base/errors";
import { append } from "../../../base/maps";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import { foldersAbove } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import type { Mover, Moves } from "../../../refactor/moving";
import { CONFIG, JAVASCRIPT, MANIFEST, SOURCE, stemOf } from "../file-names";
import { parsedFile } from "../imports/fix-imports";
import { isRelative, relativePath } from "../modules";
import type { Programs } from "../project/programs";
import { componentLinks } from "./components";
import { refuseIfBoundToFolder, refuseIfReachedByPath, refuseIfUnspellable } from "./location";
import { type Module, Modules, type Written } from "./modules";
import { rebased, resolved, specifierFor } from "./specifiers";

const REFERENCE = /(?<=^\/\/\/\s*<reference\s+path=["'])[^"']+/gm;
const MAX_MENTIONS = 8;

const declarationsFor = (path: string): string =>
  `${stemOf(path)}.d.${/\.([cm])js$/.exec(path)?.[1] ?? ""}ts`;

/** The paths in the package.json and tsconfig files above `from` that name exactly this file. */
function settingEdits(text: string, path: string, moves: Moves): TextEdit[] {
  const edits: TextEdit[] = [];
  visit(text, {
    onLiteralValue(value, start, length) {
      const to = typeof value === "string" && moves.get(posix.join(posix.dirname(path), value));
      if (!to) return;
      const written = isRelative(value) ? relativePath(path, to) : posix.relative(posix.dirname(path), to);
      edits.push({ start, end: start + length, text: JSON.stringify(written) });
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
): string {
  const importer = moves.get(module.path) ?? module.path;
  const target = moves.get(link.target ?? "");
  if (!target) return rebased(module, link, importer);
  if (resolved(after, module.options, importer, link.specifier) === target) return link.specifier;
  const query = /\?.*/.exec(link.specifier)?.[0] ?? "";
  const like = { ...link, specifier: link.specifier.replace(query, "") };
  const specifier = specifierFor({ ...module, workspace: after }, importer, target, like) + query;
  if (isRelative(link.specifier)) return specifier;
  // A name that a setting gives to this one file follows with that setting.
  const { packages } = programs;
  const isNamed =
    link.specifier in (module.options.paths ?? {}) && after.changed.some((path) => path.endsWith(".json"));
  const isForeign = isRelative(specifier) && packages.folderOf(importer) !== packages.folderOf(target);
  return isNamed || isForeign ? link.specifier : specifier;
}

function referenceEdits({ path, file }: Module, moves: Moves): TextEdit[] {
  return [...file.text.matchAll(REFERENCE)].flatMap(({ 0: written, index: start }) => {
    const target = posix.join(posix.dirname(path), written);
    if (!moves.has(path) && !moves.has(target)) return [];
    const text = relativePath(moves.get(path) ?? path, moves.get(target) ?? target);
    return { start, end: start + written.length, text };
  });
}

async function addComponentEdits(
  edits: Map<string, TextEdit[]>,
  programs: Programs,
  after: Workspace,
  source: Module,
  moves: Moves,
): Promise<void> {
  for (const link of await componentLinks(source)) {
    const { path, specifier, start, end } = link;
    if (!link.target)
      throw new Refusal(
        say`${pathText(path)} imports ${specifier}, which may be ${pathText(source.path)} by an alias that no tsconfig.json gives; add it to paths, or write the new path there first`,
      );
    append(edits, path, {
      start,
      end,
      text: respelled(programs, after, { ...source, path }, link, moves),
    });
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

function addDeclarationFiles(workspace: Workspace, given: Moves): Moves {
  const moves = new Map(given);
  for (const [from, to] of given)
    if (JAVASCRIPT.test(from) && JAVASCRIPT.test(to) && workspace.exists(declarationsFor(from)))
      moves.set(declarationsFor(from), declarationsFor(to));
  return moves;
}

export const moveFiles: Mover["moveFiles"] = async (context, given) => {
  const { workspace } = context;
  const sources = new Map([...given].filter(([from]) => SOURCE.test(from)));
  const { programs } = await parsedFile(context, [...sources.keys()][0] as string);
  for (const [from, to] of sources) {
    refuseIfFormatChanges(programs, from, to);
    refuseIfUnspellable(from, to);
  }
  const moves = addDeclarationFiles(workspace, given);
  const modules = new Modules(programs);
  await modules.load([...moves.keys()]);
  for (const from of given.keys()) await modules.importersOf(from);
  for (const computed of ["import(`.", "require(`.", '/" +', "/' +"])
    await modules.load(await workspace.filesContaining(computed));

  const files = new Map<string, FileChange>();
  const rewrite = (path: string, edits: TextEdit[]): void => {
    const moved = moves.get(path);
    if (moved) files.set(moved, { create: applyEdits(workspace.text(path), edits), movedFrom: path });
    if (moved || edits.length) files.set(path, moved ? { remove: true } : { edits });
  };
  for (const path of moves.keys()) rewrite(path, []);
  const above = new Set([...moves.keys()].flatMap(foldersAbove));
  for (const path of await workspace.files())
    if ((MANIFEST.test(path) || CONFIG.test(path)) && above.has(posix.dirname(path)) && !moves.has(path))
      rewrite(path, settingEdits(workspace.text(path), path, moves));

  const after = workspace.with({ files });
  for (const module of modules.loaded.values()) {
    refuseIfReachedByPath(module, [...sources.keys()]);
    const moved = moves.get(module.path);
    if (moved) refuseIfBoundToFolder(module, module.statements, moved);
    const edits = module.links
      .map((link) => ({ ...link, text: respelled(programs, after, module, link, moves) }))
      .filter(({ text, specifier }) => text !== specifier)
      .map(({ start, end, text }) => ({ start, end, text }));
    rewrite(module.path, [...edits, ...referenceEdits(module, moves)]);
  }
  const inComponents = new Map<string, TextEdit[]>();
  for (const source of [...sources.keys()].flatMap((from) => modules.loaded.get(from) ?? []))
    await addComponentEdits(inComponents, programs, after, source, moves);
  for (const [path, edits] of inComponents) rewrite(path, edits);

  const warnings: Wording[] = [];
  const moved = workspace.with({ files });
  for (const [from, to] of sources) {
    if (programs.packages.isEntryPoint(from) && !after.changed.some((path) => MANIFEST.test(path)))
      warnings.push(
        say`${pathText(from)} is behind an entry point of its package; point package.json and the build at ${pathText(to)}`,
      );
  }
  const mentions: Wording[] = [];
  for (const [from, to] of sources) mentions.push(...(await mentionsOf(programs, moved, from, to)));
  if (mentions.length)
    warnings.push(say`the old path is still mentioned in ${someOf(mentions, MAX_MENTIONS)}`);
  return { files, warnings };
};
