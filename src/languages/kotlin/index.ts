import { programFor } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { KOTLINC } from "./tools";

export const kotlin: LanguageSupport = {
  name: "kotlin",
  family: "java",
  fileTypes: [
    {
      name: "kotlin",
      extensions: ["kt", "kts"],
      interpreters: ["kotlin"],
      outline: async () => (await import("./outline")).outline,
    },
  ],
  toolchains: [
    {
      name: "kotlin",
      runsProjectCode: true,
      fileType: "kotlin",
      programs: async () => [programFor(KOTLINC)],
      checker: async () => (await import("./checker")).kotlinChecker(),
    },
  ],
  inspection: async () => (await import("./outline")).inspection,
};
