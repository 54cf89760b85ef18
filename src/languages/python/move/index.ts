import { wordOffsets } from "../../../base/places";
import type { Mover } from "../../../refactor/moving";
import { parseSelector } from "../../../syntax/selector";
import { refuseIfPickled } from "../pickles";
import { moveFiles } from "./move-file";
import { moveSymbols } from "./move-symbol";

export const mover: Mover = {
  async moveSymbols(context, move) {
    const changes = await moveSymbols(context, move);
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
