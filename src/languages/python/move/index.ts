import type { Context } from "../../../base/context";
import { Failure, NeedsArguments } from "../../../base/errors";
import { wordOffsets } from "../../../base/places";
import type { Mover, SymbolMove } from "../../../refactor/moving";
import { parseSelector } from "../../../syntax/selector";
import { refuseIfPickled } from "../pickles";
import { ImportCycle } from "./attempts";
import { moveFiles } from "./move-file";
import { moveSymbols } from "./move-symbol";

/** Rethrows `error`. Where a larger move avoids an import cycle, the refusal offers that one. */
async function offerLargerMove(context: Context, move: SymbolMove, error: unknown): Promise<never> {
  if (!(error instanceof ImportCycle) || !error.needed.length) throw error;
  const selectors = [...move.selectors, ...error.needed];
  await moveSymbols(context, { ...move, selectors }).catch((other) => {
    throw other instanceof Failure ? error : other;
  });
  throw new NeedsArguments(error.problem, `To move ${error.needed.join(", ")} too,`, { symbol: selectors });
}

export const mover: Mover = {
  async moveSymbols(context, move) {
    const changes = await moveSymbols(context, move).catch((error) => offerLargerMove(context, move, error));
    // A pickle still finds what the old module imports.
    const rest = context.workspace.with(changes).read(move.from) ?? "";
    const names = move.selectors.map((selector) => parseSelector(selector).name);
    await refuseIfPickled(
      context.workspace,
      [move.from],
      names.filter((name) => !wordOffsets(rest, name).length),
    );
    return changes;
  },
  async moveFiles(context, moves, ...rest) {
    await refuseIfPickled(context.workspace, [...moves.keys()]);
    return moveFiles(context, moves, ...rest);
  },
};
