import { withEdits } from "../refactor/capture";
import { leftovers } from "./leftovers";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { selectName } from "./select";

export const renameSymbol: Op<{ file: string; symbol: string; new: string }> = {
  name: "rename-symbol",
  summary: "Rename a declaration, member, local or parameter, and every use of it",
  example: "src/ledger.ts Ledger.post record",
  parameters: [FILE, SYMBOL, { name: "new", positional: true, help: "the new name" }],
  async plan({ file, symbol, new: to }, context) {
    const { workspace } = context;
    workspace.text(file);
    const renamer = await refactoringFor(file, "rename", "rename-symbol");
    const {
      offset,
      name: from,
      description: target,
      isParameter = false,
    } = await selectName(workspace, file, symbol);
    if (from === to) return { target, files: new Map() };

    const { edits, warnings } = await renamer.rename(context, { path: file, offset }, from, to);
    const remaining = await leftovers(withEdits(workspace, edits), from, [...edits.keys()], isParameter);
    return {
      target,
      files: new Map([...edits].map(([path, list]) => [path, { edits: list }])),
      warnings: [...warnings, ...remaining],
      isMechanical: true,
      renamed: { from, to },
    };
  },
};
