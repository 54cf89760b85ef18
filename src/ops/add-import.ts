import { IMPORT_PARAMETERS, type ImportArguments, importChange } from "./import-request";
import type { Op } from "./op";

export const addImport: Op<ImportArguments> = {
  name: "add-import",
  summary: "Import a module or names from it, in the file's own style",
  example: "src/a.ts node:fs readFileSync",
  parameters: IMPORT_PARAMETERS,
  plan: (args, context) => importChange("addImport", "add-import", args, context),
};
