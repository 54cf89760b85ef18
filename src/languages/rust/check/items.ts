// What a package's files hold outside the bodies of their functions. Each is parsed only when it is asked about.
import { setImmediate } from "node:timers/promises";
import { append, remembered } from "../../../base/maps";
import { skeletonOf } from "../lexical";
import { nodesAt, withTree } from "../tree";
import { type Declaration, declarationsIn } from "./altered";
import type { Region } from "./conditions";
import type { Modules } from "./modules";

export class Items {
  private readonly skeletons = new Map<string, string>();
  private readonly spellers = new Map<string, string[]>();
  private readonly declarations = new Map<string, Promise<Declaration[]>>();
  private readonly kinds = new Map<string, Promise<Map<Region, string[]>>>();

  constructor(private readonly modules: Modules) {}

  skeletonOf(path: string): string {
    return remembered(this.skeletons, path, () => skeletonOf(this.modules.lexedOf(path)));
  }

  pathsSpelling(name: string): string[] {
    const { spellers } = this;
    if (!spellers.size)
      for (const path of this.modules.sources.keys())
        for (const word of new Set(this.skeletonOf(path).match(/\p{XID_Continue}+/gu)))
          append(spellers, word, path);
    return spellers.get(name) ?? [];
  }

  declaredIn(path: string): Promise<Declaration[]> {
    return remembered(this.declarations, path, async () => {
      // Cargo runs meanwhile, and stalls if its output is not read.
      await setImmediate();
      return (await declarationsIn({ code: this.skeletonOf(path) })).filter(({ within }) => !within);
    });
  }

  /** The types of the nodes in which one of the file's regions starts. */
  async kindsAround(path: string, region: Region): Promise<string[]> {
    const all = await remembered(this.kinds, path, () =>
      withTree(this.skeletonOf(path), (root) => {
        const kindsAt = ({ start }: Region): string[] => nodesAt(root, start).map(({ type }) => type);
        return new Map(this.modules.regionsOf(path).map((each) => [each, kindsAt(each)]));
      }),
    );
    return all.get(region) ?? [];
  }
}
