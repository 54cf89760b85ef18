import type { FileChange } from "../base/change-set";
import type { Wording } from "../base/message";
import type { Op } from "./op";
import { refactoringFor } from "./refactoring";

export const fixImports: Op<{ files: string[] }> = {
  name: "fix-imports",
  summary: "Remove unused imports, sort the rest, and add the missing where the answer is unambiguous",
  example: "src/a.ts src/b.py",
  parameters: [
    { name: "files", type: "list", positional: true, isPath: true, placeholder: "FILE", help: "the files" },
  ],
  async plan(args, context) {
    const files = new Map<string, FileChange>();
    const warnings: Wording[] = [];
    for (const path of new Set(args.files)) {
      context.workspace.text(path);
      const fixed = await (await refactoringFor(path, "fixImports", "fix-imports"))(context, path);
      files.set(path, { edits: fixed.edits });
      warnings.push(...fixed.warnings);
    }
    return { target: `the imports of ${[...files.keys()].join(", ")}`, files, warnings, isMechanical: true };
  },
};
