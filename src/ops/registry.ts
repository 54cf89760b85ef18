import { applyPatch } from "./apply-patch";
import { deleteSymbol } from "./delete-symbol";
import { edit } from "./edit";
import { fixImports } from "./fix-imports";
import { insertSymbol } from "./insert-symbol";
import type { Op } from "./op";
import { renameSymbol } from "./rename-symbol";
import { replaceSymbol } from "./replace-symbol";
import { write } from "./write";

export const ops: Op<never>[] = [
  renameSymbol,
  replaceSymbol,
  insertSymbol,
  deleteSymbol,
  edit,
  write,
  applyPatch,
  fixImports,
];
