import type { Op } from "./op";
import { FILE } from "./op";

export const deleteFile: Op<never> = {
  name: "delete-file",
  summary: "",
  example: "",
  parameters: [FILE],
  plan: async () => ({ target: "", files: new Map() }),
};
