import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";

/** Each row is `[title, args, old, new]`: the op that takes `args` turns `old` in `source` into `new`. */
export function testSymbolEdits(file, source, rows) {
  test.each(rows)("edit: %s", async (_title, args, before, after) => {
    const op = !args.symbol ? insertSymbol : args.body ? replaceSymbol : deleteSymbol;
    expect(source).toContain(before);
    expect(await changed(op, file, source, args)).toBe(source.replace(before, () => after));
  });
}
