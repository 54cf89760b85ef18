// The functions that compiled JSX calls, though no source file shows a call.

import { escapeRegExp } from "../../base/text";
import type { Workspace } from "../../base/workspace";

const RUNTIME_FILE = /(^|\/)jsx-(dev-)?runtime(\/index)?\.[cm]?[jt]sx?$/;
const RUNTIME_NAME = /^(jsx(s|DEV|Template|Attr|Escape)?|Fragment)$/;

/** The compiler imports it by this name, from a module of this name. */
export const isJsxRuntimeExport = (path: string, name: string): boolean =>
  RUNTIME_FILE.test(path) && RUNTIME_NAME.test(name);

/** Whether a pragma or a config names it as the function that makes elements. */
export async function isJsxFactory(workspace: Workspace, name: string): Promise<boolean> {
  const naming = new RegExp(
    `(@jsx\\s+|jsxFactory["']?\\s*:\\s*["'])([\\w$]+\\.)*${escapeRegExp(name)}(?![\\w$.])`,
  );
  return (await workspace.filesContaining(name)).some((path) => naming.test(workspace.read(path) ?? ""));
}
