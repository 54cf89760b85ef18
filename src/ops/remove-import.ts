import { IMPORT_PARAMETERS, type ImportArguments, importChange } from "./import-request";
import type { Op } from "./op";

export const removeImport: Op<ImportArguments> = {
  name: "remove-import",
  summary: "Remove names from an import, or every import of a module",
  example: "src/a.ts node:fs readFileSync",
  parameters: IMPORT_PARAMETERS,
  plan: (args, context) => importChange("removeImport", "remove-import", args, context),
};
