// What a language gives to the ops that move code.

import type { Context } from "../base/context";
import type { Changes } from "./changes";

/** From each file that exists to its new path, which does not. */
export type Moves = ReadonlyMap<string, string>;

/** Paths are root-relative and differ. Each throws a `Refusal` for a move that cannot keep the behaviour. */
export interface Mover {
  /** `selector` is known to fit one symbol of `from`. `to` may not exist yet. */
  moveSymbol(context: Context, from: string, selector: string, to: string): Promise<Changes>;
  moveFiles(context: Context, moves: Moves): Promise<Changes>;
}

/** Moves declarations of `path` into the package in `folder`. */
export type PackageExtractor = (
  context: Context,
  path: string,
  symbols: string[],
  folder: string,
) => Promise<Changes>;
