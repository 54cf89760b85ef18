import { programFor } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { BUILD_PROGRAMS, JAVAC } from "./tools";

export const java: LanguageSupport = {
  name: "java",
  fileTypes: [
    {
      name: "java",
      extensions: ["java"],
      interpreters: ["java", "jbang"],
      outline: async () => (await import("./outline")).outline,
    },
  ],
  sources: /\.java$/,
  toolchains: [
    {
      name: "java",
      runsProjectCode: true,
      fileType: "java",
      programs: async () => [programFor(JAVAC), ...BUILD_PROGRAMS],
      checker: async () => (await import("./check/checker")).javaChecker(),
    },
    {
      name: "gradle",
      judgesOnlyChanges: true,
      runsProjectCode: true,
      sources: /\.gradle(\.kts)?$/,
      checker: async () => (await import("./check/gradle-scripts")).checker,
    },
  ],
  inspection: async () => (await import("./outline")).inspection,
  model: async () => (await import("./model")).model,
  resolver: async () => (await import("./resolver")).resolver,
  tests: async () => (await import("./tests")).selectTests,
  refactorings: {
    rename: async () => (await import("./rename")).renamer,
    signature: async () => (await import("./signature")).signature,
    editImports: () => import("./imports"),
    fixImports: async () => (await import("./imports")).fixImports,
    move: async () => (await import("./move")).mover,
  },
};
