// The local variables that only a removed argument read.

import { attempt } from "../../base/errors";
import { effectsOf } from "../../semantics/effects";
import { freeNames, isAssigned, isParameter, localOf, mentionsOf, nameAt } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { Rewrite } from "../inline/rewrite";
import { insertBefore } from "./calls";
import type { Editor } from "./editor";
import { hasEffect } from "./order";
import type { SignatureProject } from "./project";

/** One with a plain value goes. Any other stays, and is marked as used where the compiler demands that. */
export async function settleOrphans(project: SignatureProject, editor: Editor): Promise<void> {
  const { rules, dropped, rewrites } = editor;
  const seen = new Set<Syntax>();
  for (const value of dropped.values) {
    const file = await project.source(value.source.path);
    for (const use of freeNames(value).flatMap(({ start }) => nameAt(file, start) ?? [])) {
      const name = localOf(use);
      if (!name || seen.has(name) || isParameter(name) || dropped.has(name)) continue;
      const left = mentionsOf(name).filter((each) => !dropped.has(each));
      if (!left.every(isAssigned)) continue;
      seen.add(name);
      const variable = left.length ? undefined : attempt(() => project.language.rules.variableOf(name));
      const isPlain = variable && !hasEffect(variable.value, rules) && !effectsOf(variable.value).failure;
      if (isPlain && rules.isStatement(variable.statement)) {
        const removal = new Rewrite(project, []);
        await removal.remove(variable.statement);
        for (const edit of removal.edits.get(file.path) ?? []) rewrites.add(file, edit, edit.text);
        dropped.add(variable.value);
      } else if (rules.needsLocalsUsed) {
        const statement = use.path().find(rules.isStatement) as Syntax;
        insertBefore(editor, statement, () => [
          rules.statementFor({ text: use.text, value: use }, statement),
        ]);
      }
    }
  }
}
