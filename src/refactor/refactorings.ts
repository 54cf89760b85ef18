// What a language gives to the ops that move code.
import type { ChangeSet } from "../base/change-set";
import type { Context } from "../ops/op";

/** From each file that exists to its new path, which does not. */
export type Moves = ReadonlyMap<string, string>;

export type Moved = Pick<ChangeSet, "files" | "warnings">;

/** Paths are root-relative and differ. Each throws a `Refusal` for a move that cannot keep the behaviour. */
export interface Mover {
  /** `selector` is known to fit one symbol of `from`. `to` may not exist yet. */
  moveSymbol(context: Context, from: string, selector: string, to: string): Promise<Moved>;
  moveFiles(context: Context, moves: Moves): Promise<Moved>;
}
