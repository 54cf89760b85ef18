import { printParseErrorCode, visit } from "jsonc-parser";
import type { Checker } from "../../checking/checker";
import type { Problem } from "../../checking/data-checker";
import { dataChecker } from "../../checking/data-checker";

/** JSON files whose readers accept comments and trailing commas. */
const RELAXED_JSON =
  /\.jsonc$|(^|\/)([jt]sconfig[^/]*|\.eslintrc|devcontainer|deno|turbo|(\.vscode|\.zed)\/[^/]*)\.json$/;

export const checker: Checker = dataChecker(async (text, path, { original }) => {
  const problems: Problem[] = [];
  let isRelaxed = RELAXED_JSON.test(path);
  // So does the reader of a file that already has a comment.
  visit(original.read(path) ?? "", {
    onComment() {
      isRelaxed = true;
    },
  });
  visit(
    text,
    {
      onError: (error, offset) =>
        problems.push({ offset, code: printParseErrorCode(error), message: "invalid JSON" }),
    },
    { disallowComments: !isRelaxed, allowTrailingComma: isRelaxed },
  );
  return problems;
});
