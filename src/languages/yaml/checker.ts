import { parseAllDocuments, visit } from "yaml";
import type { Checker } from "../../checking/checker";
import type { Problem } from "../../checking/data-checker";
import { dataChecker } from "../../checking/data-checker";

export const checker: Checker = dataChecker(async (text) => {
  return parseAllDocuments(text, { prettyErrors: false }).flatMap((document) => {
    const problems: Problem[] = document.errors.map(({ pos, code, message }) => ({
      offset: pos[0],
      code,
      message,
    }));
    // The library's own `resolve` walks the whole document for each alias.
    const anchors = new Set<string | undefined>();
    visit(document, {
      Value: (_key, { anchor }) => void anchors.add(anchor),
      Alias(_key, { source, range }) {
        if (!anchors.has(source))
          problems.push({ offset: range?.[0] ?? 0, code: "BAD_ALIAS", message: `no anchor ${source}` });
      },
    });
    return problems;
  });
});
