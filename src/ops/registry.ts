import { addDecorator } from "./add-decorator";
import { addDerive } from "./add-derive";
import { addImport } from "./add-import";
import { addStructTags } from "./add-struct-tags";
import { applyPatch } from "./apply-patch";
import { changeSignature } from "./change-signature";
import { deleteFile } from "./delete-file";
import { deleteSymbol } from "./delete-symbol";
import { edit } from "./edit";
import { edits } from "./edits";
import { extractFunction } from "./extract-function";
import { fixImports } from "./fix-imports";
import { inlineSymbol } from "./inline-symbol";
import { insertSymbol } from "./insert-symbol";
import { extractToPackage, moveFile, moveSymbol } from "./move";
import type { Op } from "./op";
import { rewrite } from "./patterns/rewrite";
import { removeImport } from "./remove-import";
import { renameSymbol } from "./rename-symbol";
import { replaceSymbol } from "./replace-symbol";
import { wrapTryCatch } from "./wrap-try-catch";
import { write } from "./write";

export const ops: Op<never>[] = [
  renameSymbol,
  changeSignature,
  replaceSymbol,
  insertSymbol,
  deleteSymbol,
  deleteFile,
  moveSymbol,
  moveFile,
  extractToPackage,
  extractFunction,
  inlineSymbol,
  edit,
  edits,
  write,
  applyPatch,
  rewrite,
  addImport,
  removeImport,
  fixImports,
  addDerive,
  addDecorator,
  addStructTags,
  wrapTryCatch,
];
