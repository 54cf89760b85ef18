// What the parts of one change share.

import { remembered } from "../../base/maps";
import type { Syntax } from "../../syntax/tree";
import type { Names } from "./names";
import type { Plan } from "./request";
import type { Rewrites } from "./rewrites";
import type { SignatureRules } from "./rules";

/** The arguments that are removed. */
export class Dropped {
  readonly values: Syntax[] = [];
  /** By path, where each of their nodes starts. A macro's arguments have a tree of their own. */
  private readonly starts = new Map<string, Set<number>>();

  add(value: Syntax): void {
    this.values.push(value);
    const starts = remembered(this.starts, value.source.path, () => new Set());
    for (const { start } of value.all()) starts.add(start);
  }

  has({ source, start }: Syntax): boolean {
    return this.starts.get(source.path)?.has(start) === true;
  }
}

export interface Editor {
  rules: SignatureRules;
  /** By the node of each declaration. */
  plans: Map<Syntax, Plan>;
  rewrites: Rewrites;
  names: Names;
  dropped: Dropped;
  /** The names of the temporaries, by the function or file that has them. */
  temporaries: Map<Syntax, Set<string>>;
}
