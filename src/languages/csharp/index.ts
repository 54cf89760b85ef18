import { programFor } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { DOTNET, PROJECT_INPUTS } from "./tools";

export const csharp: LanguageSupport = {
  name: "csharp",
  fileTypes: [
    { name: "csharp", extensions: ["cs", "csx"], outline: async () => (await import("./outline")).outline },
  ],
  toolchains: [
    {
      name: "csharp",
      runsProjectCode: true,
      fileType: "csharp",
      inputs: PROJECT_INPUTS,
      programs: async () => [programFor(DOTNET)],
      checker: async () => (await import("./checker")).checker,
    },
  ],
};
