// The functions that compiled JSX calls, though no source file shows a call.

import { attempt } from "../../base/errors";
import type { Range } from "../../base/lines";
import { escapeRegExp } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { SOURCE } from "./file-names";
import { modulesOf } from "./modules";

const RUNTIME_FILE = /(^|\/)jsx-(dev-)?runtime(\/index)?\.[cm]?[jt]sx?$/;
const RUNTIME_NAME = /^(jsx(s|DEV|Template|Attr|Escape)?|Fragment)$/;
/** A pragma, or the setting of a compiler or a bundler. */
const IMPORT_SOURCE = /(?<=@jsxImportSource[ \t]+|\b(?:jsxI|i)mportSource["']?\s*:\s*["'])[^\s"'*]+/g;

/** The place where a file names the package or folder that holds its JSX runtime. */
export interface ImportSource extends Range {
  path: string;
  specifier: string;
  /** The project's files that this leads to. */
  runtimes: string[];
}

export const isJsxRuntime = (path: string): boolean => RUNTIME_FILE.test(path);

/** The compiler imports it by this name, from a module of this name. */
export const isJsxRuntimeExport = (path: string, name: string): boolean =>
  isJsxRuntime(path) && RUNTIME_NAME.test(name);

/** Whether a pragma or a config names it as what makes elements or fragments. */
export async function isJsxFactory(workspace: Workspace, name: string): Promise<boolean> {
  const naming = new RegExp(
    `(@jsx(Frag)?\\s+|jsx(Factory|Fragment\\w*)["']?\\s*:\\s*["'])([\\w$]+\\.)*${escapeRegExp(name)}(?![\\w$.])`,
  );
  return (await workspace.filesContaining(name)).some((path) => naming.test(workspace.read(path) ?? ""));
}

/** Those that lead to a runtime in the project. */
export async function importSourcesIn(workspace: Workspace): Promise<ImportSource[]> {
  const files = await workspace.files();
  if (!files.some(isJsxRuntime)) return [];
  const modules = modulesOf(workspace, files);
  const naming = await workspace.filesContaining("mportSource");
  return naming
    .filter((path) => SOURCE.test(path) || /\.jsonc?$/.test(path))
    .flatMap((path) =>
      [...(attempt(() => workspace.read(path)) ?? "").matchAll(IMPORT_SOURCE)].flatMap(
        ({ 0: specifier, index: start }) => {
          const runtimes = ["jsx-runtime", "jsx-dev-runtime"].flatMap((name) =>
            modules.resolve(path, `${specifier.replace(/\/$/, "")}/${name}`),
          );
          return runtimes.length ? { path, start, end: start + specifier.length, specifier, runtimes } : [];
        },
      ),
    );
}
