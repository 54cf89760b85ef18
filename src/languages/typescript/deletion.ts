// Deleting TypeScript and JavaScript. The compiler is loaded only when a question needs it.

import { Refusal } from "../../base/errors";
import { pathText, say } from "../../base/message";
import { pathAndLine } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import type { DeletionRules } from "../../refactor/deleting";
import { replaced, withoutItems, withoutStatement } from "../../refactor/import-edits";
import type { ModelledFile } from "../../semantics/model";
import type { Syntax } from "../../syntax/tree";
import { mayHoldJsx } from "./file-names";
import { importSourcesIn, isJsxFactory, isJsxRuntime, isJsxRuntimeExport } from "./jsx-callers";
import { model } from "./model";

function withoutExports(file: ModelledFile, isGone: (name: string) => boolean): string {
  const statements = file.root.children.filter((each) => each.is("import_statement export_statement"));
  let { text } = file;
  let left = statements.length;
  for (const statement of statements.toReversed()) {
    const list = statement.children.find((each) => each.is("export_clause"));
    const goes = (item: Syntax): boolean => isGone(item.get("name")?.text ?? "");
    if (!list?.children.some(goes) || statement.get("source")) continue;
    if (!list.children.every(goes)) text = withoutItems(text, list.children, goes);
    // Without any import or export, the file would become a script.
    else text = --left ? withoutStatement(text, statement) : replaced(text, list, "{}");
  }
  return text;
}

/** The names under which a file exports a declaration. */
function exportedNames(name: Syntax): string[] {
  const listed = (name.source.names.get(name.text) ?? [])
    .filter((each) => each.standsIn("export_specifier.name"))
    .map((each) => (each.parent?.get("alias") ?? each).text);
  return model.isPublic(name) ? [name.text, ...listed] : listed;
}

async function refuseIfNeeded(
  before: Workspace,
  after: Workspace,
  path: string,
  names?: Syntax[],
): Promise<void> {
  const sources = !names && isJsxRuntime(path) ? await importSourcesIn(before) : [];
  const user = sources.find((each) => each.runtimes.includes(path) && after.exists(each.path));
  if (user)
    throw new Refusal(
      say`compiled JSX imports ${pathText(path)}, as ${pathAndLine(before, { ...user, offset: user.start })} says; change that first`,
    );
  for (const name of names ?? []) {
    const exported = exportedNames(name);
    const isInReach = exported.length > 0 || mayHoldJsx(path, after.text(path));
    if (
      exported.some((each) => isJsxRuntimeExport(path, each)) ||
      (isInReach && (await isJsxFactory(after, name.text)))
    )
      throw new Refusal(say`compiled JSX calls ${name.text} at ${name.where}; to delete it anyway, use edit`);
  }
}

export const deletion: DeletionRules = {
  refuseIfNeeded,
  withoutExports,
  rejectsUnusedImports: async (...given) => (await import("./orphans")).rejectsUnusedImports(...given),
  withoutOrphanedImports: async (...given) => (await import("./orphans")).withoutOrphanedImports(...given),
  mustStay: async (...given) => (await import("./orphans")).mustStay(...given),
  isVisibleIn({ name, isMethod, file }) {
    // `private` binds only the compiler, and a script's top level is global.
    if (isMethod) return !name.text.startsWith("#");
    return (
      !/\.[cm][jt]s$/.test(file.path) && !/^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(file.text)
    );
  },
};
