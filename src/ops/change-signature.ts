import type { Op } from "./op";
import { FILE } from "./op";

export const changeSignature: Op<never> = {
  name: "change-signature",
  summary: "",
  example: "",
  parameters: [FILE],
  plan: async () => ({ target: "", files: new Map() }),
};
