import { Failure } from "../base/errors";
import { distinct, joined, say } from "../base/message";
import { selectIn } from "../refactor/select";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { withFile } from "./select";
import { deleting, doomed } from "./symbols/deletion";
import { ORPHANS, orphansOf } from "./symbols/orphans";

const SYMBOLS = { ...SYMBOL, type: "list", keepsOneBare: true } as const;

export const deleteSymbol: Op<{ file: string; symbol: string | string[]; orphans?: boolean }> = {
  name: "delete-symbol",
  summary: "Delete declarations, with their docs and decorators",
  example: "src/ledger.ts Ledger.post parseHeader --orphans",
  parameters: [FILE, SYMBOLS, ORPHANS],
  async plan({ file, symbol, orphans: takesOrphans = false }, context) {
    const selected = await withFile(context.workspace, file, (parsed) =>
      [symbol].flat().map((selector) => selectIn(parsed, file, selector)),
    );
    if (!selected.length) throw new Failure("delete-symbol: name at least one symbol");
    if (takesOrphans) await refactoringFor(file, "deletion", "--orphans");
    const symbols = selected.map((each) => doomed(file, each.symbol));
    const { orphans = [], addition = "" } = takesOrphans ? await orphansOf(context, symbols, []) : {};
    return {
      target: say`${joined(distinct(selected.map(({ description }) => description)), ", ")}${addition}`,
      ...(await deleting(context, [...symbols, ...orphans], [], takesOrphans)),
    };
  },
};
