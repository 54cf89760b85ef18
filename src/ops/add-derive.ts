import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { annotate } from "./symbols/annotate";

export const addDerive: Op<{ file: string; symbol: string; traits: string[] }> = {
  name: "add-derive",
  summary: "Derive traits for a Rust struct, enum or union",
  example: "src/point.rs Point Debug Clone",
  parameters: [
    FILE,
    SYMBOL,
    { name: "traits", placeholder: "TRAIT", positional: true, type: "list", help: "the traits to derive" },
  ],
  async plan(args, { workspace }) {
    workspace.text(args.file);
    const traits = args.traits.flatMap((given) => given.split(/[\s,]+/)).filter(Boolean);
    return annotate(workspace, args, await refactoringFor(args.file, "derive", "add-derive"), traits);
  },
};
