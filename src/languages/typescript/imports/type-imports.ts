// `"importsNotUsedAsValues": "error"`, which TypeScript enforced until 5.5. The gate's compiler does not know it.

import type { FileChange } from "../../../base/change-set";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, type TextEdit } from "../../../base/edits";
import { Lines } from "../../../base/lines";
import { relativeWithin } from "../../../base/project";
import type { Diagnostic } from "../../../checking/checker";
import { DECLARATIONS, JAVASCRIPT } from "../file-names";
import { type Module, Modules } from "../move/modules";
import { referencesIn } from "../move/references";
import { type Programs, programsOf, unitOf } from "../project/programs";
import type { Loading } from "./bound-names";
import { bindingsIn } from "./edit-imports";

/** All that is left of an unknown option is the error about it, which names the config that sets it. */
export function needsTypeImports(programs: Programs, path: string): boolean {
  const { workspace } = programs;
  const { errors = [], options } = unitOf(programs, path)?.config?.parsed ?? {};
  const setter = errors.find(({ text }) => text.includes("'importsNotUsedAsValues'"))?.fileName;
  const config = setter && relativeWithin(workspace.root, setter);
  return (
    !options?.emitDecoratorMetadata &&
    /"importsNotUsedAsValues"\s*:\s*"error"/i.test((config && workspace.read(config)) || "")
  );
}

/** The imports that lack the `type` which their config asks for. */
async function unmarkedIn(programs: Programs, paths: string[]): Promise<[Module, Loading[]][]> {
  const modules = new Modules(programs);
  const asked = paths.filter(
    (path) => !JAVASCRIPT.test(path) && !DECLARATIONS.test(path) && needsTypeImports(programs, path),
  );
  await modules.load(asked);
  return asked
    .flatMap((path) => modules.loaded.get(path) ?? [])
    .map((module) => {
      const values = new Set(
        module.statements.flatMap(referencesIn).flatMap(({ name, isType }) => (isType ? [] : name)),
      );
      const isUnmarked = (loading: Loading): boolean =>
        !loading.isType &&
        !loading.isRequire &&
        bindingsIn(loading).length > 0 &&
        !bindingsIn(loading).some(({ local }) => values.has(local));
      return [module, module.loadings.filter(isUnmarked)];
    });
}

export async function typeImportErrors(programs: Programs, paths: string[]): Promise<Diagnostic[]> {
  return (await unmarkedIn(programs, paths)).flatMap(([{ path, file }, loadings]) =>
    loadings.map(({ start, module }) => ({
      path,
      ...new Lines(file.text).positionOf(start),
      code: "TS1371",
      message: `No value comes from '${module}', so importsNotUsedAsValues asks for 'import type'.`,
    })),
  );
}

/** Adds the `type` to the imports from which `files` leave no value in use. */
export async function markTypeImports(context: Context, files: Map<string, FileChange>): Promise<void> {
  const workspace = context.workspace.with({ files });
  const paths = [...files.keys()];
  const programs = await programsOf({ ...context, workspace }, paths);
  for (const [{ path, file }, loadings] of await unmarkedIn(programs, paths)) {
    const edits = loadings.flatMap(({ start, listed }): TextEdit[] => [
      { start, end: start + "import".length, text: "import type" },
      ...listed
        .filter(({ isType }) => isType)
        .map((each) => ({ ...each, text: file.text.slice(each.start, each.end).replace(/^type\s+/, "") })),
    ]);
    const [change, text] = [files.get(path) as FileChange, applyEdits(file.text, edits)];
    files.set(
      path,
      "create" in change
        ? { ...change, create: text }
        : { edits: editsBetween(context.workspace.text(path), text) },
    );
  }
}
