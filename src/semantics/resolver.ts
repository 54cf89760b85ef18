// What names mean across a project. Only a compiler can answer this exactly.

import type { Context } from "../base/context";
import type { Place } from "../base/places";

/** One name in the code that means the symbol asked about. */
export interface Usage extends Place {
  /** As it is spelt there, which an alias changes. */
  name: string;
  /** `import` covers re-exports too. */
  role: "declaration" | "import" | "use";
  /** The compiler cannot tell what it means, as with a member of an untyped value. */
  isUnknown?: boolean;
}

/** What names mean, for questions. It sees through aliases, default exports and barrels, where a rename stops. */
export interface Resolver {
  /** Every name in the project that means the symbol whose own name starts at `place`. */
  usesOf(context: Context, place: Place, name: string): Promise<Usage[]>;
  /** For the name at each offset, where the name of its declaration starts. Undefined outside the project. */
  declarationsOf(context: Context, path: string, offsets: number[]): Promise<(Place | undefined)[]>;
  /**
   * For a type, the types below it. For a member, those that override or implement it. Each is given by where its
   * name starts, and may be any number of steps below.
   */
  implementationsOf(context: Context, place: Place, name: string): Promise<Place[]>;
}
