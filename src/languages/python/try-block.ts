import { Refusal } from "../../base/errors";
import type { TryBlockRules } from "../../refactor/statements";
import { refuseIfTopLevelOnly } from "../../refactor/statements";
import type { Node } from "../../syntax/outline-rules";
import type { ParsedFile } from "../../syntax/read-symbols";

/** Python unbinds the name of a caught error, and makes it local to the whole function. */
function refuseIfErrorIsTaken(statement: Node, { lines }: ParsedFile): void {
  let scope = statement;
  while (scope.parent && (scope === statement || scope.type !== "function_definition")) scope = scope.parent;
  const handlers = scope.descendantsOfType("except_clause").filter(({ text }) => /^.* as error:/.test(text));
  const use = scope
    .descendantsOfType("identifier")
    .filter(({ text, previousSibling }) => text === "error" && previousSibling?.type !== ".")
    .filter(({ parent, id }) => parent?.type !== "keyword_argument" || parent.firstChild?.id !== id)
    .find(({ startIndex: at }) => !handlers.some((one) => one.startIndex <= at && at < one.endIndex));
  if (use)
    throw new Refusal(
      `the handler's "error" would replace the one at L${lines.lineAt(use.startIndex)}; rename that first`,
    );
}

export const tryBlock: TryBlockRules = {
  functions: ["function_definition"],
  opening: "try:",
  rethrow: "raise",
  closing: (handler, indent, bindsError) =>
    `\n${indent}except Exception${bindsError ? " as error" : ""}:\n${handler}`,
  refuse(statements, file, bindsError) {
    refuseIfTopLevelOnly(statements, ["future_import_statement"]);
    if (bindsError) refuseIfErrorIsTaken(statements[0] as Node, file);
  },
};
