// Whether new files and changed imports leave a program's globals as they were.
import { attempt } from "../../../base/errors";
import { relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { SOURCE } from "../file-names";
import type { Programs, Unit } from "../project/programs";
import { mayDeclareGlobals } from "./visible-change";

/** For each of these files of `unit`, whether only its importers can see what it declares. */
export async function areContained(workspace: Workspace, unit: Unit, paths: string[]): Promise<boolean[]> {
  // A script has no symbol.
  const symbols = await unit.project.checker.getSymbolOfSourceFile(
    paths.map((path) => workspace.absolute(path)),
  );
  return paths.map((path, i) => {
    const text = attempt(() => workspace.read(path));
    // UTF-16 is full of NULs when it is read as UTF-8.
    const isPlain = text !== undefined && !text.includes("\0") && !mayDeclareGlobals(path, text);
    return !SOURCE.test(path) || (isPlain && Boolean(symbols[i]));
  });
}

/** Globals merge in the order of their files, so that counts for all but the project's plain modules. */
async function outlineOf(workspace: Workspace, unit: Unit, added: string[]): Promise<string> {
  const { program } = unit.project;
  const paths = [...unit.reads].sort();
  const contained = await areContained(workspace, unit, paths);
  const plain = new Set(paths.filter((_, i) => contained[i]));
  const names = await program.getSourceFileNames();
  return JSON.stringify([
    program.getCompilerOptions(),
    names.filter((name) => !plain.has(relativeWithin(workspace.root, name) ?? "")),
    [...plain].filter((path) => !added.includes(path)).map((path) => [path, unit.checks.has(path)]),
  ]);
}

/** Whether `unit` is one of the programs of `before`, but for plain modules that the change creates. */
export async function hasSameFiles(before: Programs, workspace: Workspace, unit: Unit): Promise<boolean> {
  const added = workspace.changed.filter((path) => !before.workspace.exists(path));
  const kept = [...unit.checks].find((path) => !added.includes(path));
  const earlier = before.units.find(
    ({ config, owns }) =>
      config?.path === unit.config?.path && (config || (kept !== undefined && owns.has(kept))),
  );
  if (!earlier) return false;
  return (await outlineOf(before.workspace, earlier, added)) === (await outlineOf(workspace, unit, added));
}
