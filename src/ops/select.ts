// Selectors, applied to a file in whichever language it is.

import { Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import type { Workspace } from "../base/workspace";
import { fileTypeOf, languageOf } from "../languages/registry";
import type { SelectedSymbol } from "../refactor/select";
import { selectIn, withFileIn } from "../refactor/select";
import type { SelectedName } from "../semantics/select-name";
import { findName } from "../semantics/select-name";
import type { OutlineRules } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";

export async function languageFor(workspace: Workspace, path: string): Promise<OutlineRules> {
  const language = await fileTypeOf(path, () => workspace.read(path))?.outline();
  if (!language)
    throw new Failure(say`${pathText(path)}: symbols cannot be read from this kind of file; use edit`);
  return language;
}

export async function withFile<T>(
  workspace: Workspace,
  path: string,
  work: (file: ParsedFile) => T,
): Promise<T> {
  workspace.text(path);
  return withFileIn(await languageFor(workspace, path), workspace, path, work);
}

export function selectSymbol(workspace: Workspace, path: string, selector: string): Promise<SelectedSymbol> {
  return withFile(workspace, path, (file) => selectIn(file, path, selector));
}

/** Unlike `selectSymbol`, it also finds locals and parameters. */
export async function selectName(
  workspace: Workspace,
  path: string,
  selector: string,
): Promise<SelectedName> {
  const model = await languageOf(path)?.model?.();
  return withFile(workspace, path, (file) => findName(file, model, path, selector));
}
