// What each part of a crate sees before a move and after it.

import { editedRange } from "../../../base/edits";
import { holds } from "../../../base/lines";
import type { ModulePath, Region } from "./access";
import { ancestry, type Crate, type Module } from "./crates";
import { owns } from "./names";
import { namesOf, startOf } from "./paths";
import type { Rewrite, Transfer } from "./rewrite";
import type { Item } from "./source-file";

/** Widens what the crate's code would no longer see. */
export function keepAccess(rewrite: Rewrite, crate: Crate, transfer?: Transfer): void {
  const oldPath = (module: Module): ModulePath =>
    ancestry(module)
      .slice(0, -1)
      .map(({ name }) => name)
      .reverse();
  const items = new Map<Item, { before: ModulePath; after: ModulePath }>();
  const regions: Region[] = [];
  for (const module of crate.modules) {
    const { file } = module;
    const pieces = module === transfer?.source ? transfer.pieces : [];
    for (const leaves of pieces.length ? [false, true] : [false]) {
      const has = (offset: number): boolean =>
        owns(module, offset) && pieces.some((piece) => holds(piece, offset)) === leaves;
      const place = {
        before: oldPath(module),
        after: rewrite.pathOf(leaves ? (transfer as Transfer).dest : module),
      };
      for (const item of file.items) if (has(item.start)) items.set(item, place);
      const holes = [...pieces, ...module.children.filter(({ isInline }) => isInline)].map(
        ({ start, end }) => ({ start, end, text: "" }),
      );
      regions.push({
        ...place,
        text: () =>
          leaves
            ? pieces.map(({ start, end }) => file.bare.slice(start, end)).join("\n")
            : editedRange(file.bare, module, holes),
        names: () =>
          rewrite.names
            .referencesIn(module)
            .filter((each) => has(startOf(each)) && !each.isDoc && rewrite.names.isFree(each))
            .flatMap((each) => namesOf(each).slice(0, each.isMacro ? -1 : undefined)),
      });
    }
  }
  rewrite.access.keep(items, regions);
}
