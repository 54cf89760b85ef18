import { languageOf } from "../languages/registry";
import { inline } from "../refactor/inline";
import { Project } from "../refactor/inline/project";
import { parseSelector } from "../syntax/selector";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { languageFor, selectName } from "./select";

export const inlineSymbol: Op<{ file: string; symbol: string }> = {
  name: "inline-symbol",
  summary: "Replace the uses of a variable, or the calls of a simple function, with its value",
  example: "src/ledger.ts Ledger.post.total",
  parameters: [FILE, SYMBOL],
  async plan({ file, symbol }, context) {
    context.workspace.text(file);
    const { workspace } = context;
    const project = new Project(context, {
      rules: await refactoringFor(file, "inline", "inline-symbol"),
      isSource: (path) => languageOf(file)?.sources?.test(path) === true,
      outlineFor: (path) => languageFor(workspace, path),
      renamer: () => refactoringFor(file, "rename", "inline-symbol"),
      importEditors: () => refactoringFor(file, "editImports", "inline-symbol"),
    });
    const selected = await selectName(workspace, file, symbol);
    const changes = await inline(project, file, selected, parseSelector(symbol).line !== undefined);
    return { target: selected.description, isMechanical: true, ...changes };
  },
};
