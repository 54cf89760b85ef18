import { posix } from "node:path";
import { isManifest } from "../history/clone";
import {
  type Case,
  type Draw,
  groupsOf,
  isEntry,
  isGone,
  selectorsOf,
  type Target,
  targets,
  type Variant,
} from "./case";
import type { Project, Source } from "./project";

const { basename, dirname, extname, join } = posix;

/** A Go file that only some builds compile is no home for another file's code. */
const isConditional = ({ path, text }: Source): boolean =>
  /^\/\/go:build /m.test(text) || /_(windows|linux|darwin|js|wasip1|amd64|arm64)\.go$/.test(path);

type Destination = (group: [Target, ...Target[]], draw: Draw, sources: Source[]) => string | undefined;

const newFile: Destination = ([{ file }], { number }) =>
  join(dirname(file), `moved${number}${extname(file)}`);

const existingFile: Destination = (group, { pick }, sources) => {
  const [{ file, source, key }] = group;
  const isFree = ({ declarations }: Source): boolean =>
    !declarations.some(({ name, scope }) => scope === "top-level" && group.some((one) => one.name === name));
  const siblings = sources.filter(
    ({ path }) =>
      path !== file && dirname(path) === dirname(file) && extname(path) === extname(file) && !isEntry(path),
  );
  if (isConditional(source)) return undefined;
  return pick(
    siblings
      .filter((other) => !isConditional(other) && isFree(other))
      .map(({ path }) => path)
      .sort(),
    key,
  );
};

const moveSymbols = (name: string, size: 1 | 2, destination: Destination): Variant => ({
  name,
  find(draw) {
    const { project } = draw;
    const { sources } = project;
    const movable = targets(project).filter(({ scope, standsAlone }) => scope === "top-level" && standsAlone);
    return groupsOf(size, movable).flatMap((group) => {
      const [{ file, key }] = group;
      const dest = destination(group, draw, sources);
      if (!dest) return [];
      return {
        key,
        op: "move-symbol",
        args: { file, symbol: selectorsOf(group), dest },
        isDone: () => group.every((one) => isGone(project, one) && project.textOf(dest)?.includes(one.name)),
      };
    });
  },
});

function movePath(project: Project, from: string, to: string): Case {
  const exists = (wanted: string): boolean =>
    project.paths.some((path) => `${path}/`.startsWith(`${wanted}/`));
  return { key: from, op: "move-file", args: { from, to }, isDone: () => exists(to) && !exists(from) };
}

const moveFile: Variant = {
  name: "file",
  find: ({ project, number, pick }) =>
    project.sources
      .filter(({ path }) => !isEntry(path))
      .map(({ path }) => {
        // In Go another folder is another package, which the file's private names could not reach.
        const separator = project.language === "Go" ? "_" : pick(["_", "/"], path);
        return movePath(project, path, join(dirname(path), `moved${number}${separator}${basename(path)}`));
      }),
};

/** Not the project's outermost folder of code, whose name is the project's own. */
const moveFolder: Variant = {
  name: "folder",
  find({ project, number }) {
    const folders = new Set(project.sources.map(({ path }) => dirname(path)));
    const fixed = [...project.ignored, ...project.paths.filter((path) => isManifest([path]))];
    return [...folders]
      .filter((folder) => folder !== "." && basename(folder) !== "src")
      .filter(
        (folder) => project.language === "Go" || (dirname(folder) !== "." && folders.has(dirname(folder))),
      )
      .filter((folder) => !fixed.some((path) => path.startsWith(`${folder}/`)))
      .map((folder) => movePath(project, folder, `${folder}_moved${number}`));
  },
};

export const MOVES: Variant[] = [
  moveSymbols("a symbol, to a new file", 1, newFile),
  moveFile,
  moveSymbols("a symbol, to an existing file", 1, existingFile),
  moveFolder,
  moveSymbols("two symbols, to a new file", 2, newFile),
  moveSymbols("two symbols, to an existing file", 2, existingFile),
];
