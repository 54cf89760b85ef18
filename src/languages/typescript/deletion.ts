// Deleting TypeScript and JavaScript. The compiler is loaded only when a question needs it.

import type { DeletionRules } from "../../refactor/deleting";
import { replaced, withoutItems, withoutStatement } from "../../refactor/import-edits";
import type { ModelledFile } from "../../semantics/model";
import type { Syntax } from "../../syntax/tree";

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

export const deletion: DeletionRules = {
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
