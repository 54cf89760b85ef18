import { compilerToolchain } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { SOURCE } from "./file-names";

export const python: LanguageSupport = {
  name: "python",
  fileTypes: [
    {
      name: "python",
      extensions: ["py", "pyi", "pyw"],
      interpreters: ["python", "pypy", "uv"],
      outline: async () => (await import("./outline")).outline,
    },
  ],
  sources: SOURCE,
  toolchains: [
    {
      name: "python",
      sources: SOURCE,
      inputs: /(^|\/)(pyproject\.toml|pyrightconfig\.json|\.?pytest\.(ini|toml))$/,
      checker: async () => ({ level: "types", check: (await import("./check/checker")).check }),
    },
    compilerToolchain("python", () => import("./check/script")),
  ],
  model: async () => (await import("./model")).model,
  modules: async () => (await import("./modules")).modulesOf,
  indexing: async () => (await import("./indexing")).indexing,
  inspection: async () => (await import("./inspection")).inspection,
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).format,
  tests: async () => (await import("./tests")).selectTests,
  refactorings: {
    rename: async () => (await import("./rename/rename")).renamer,
    editImports: () => import("./imports/edit-imports"),
    fixImports: async () => (await import("./imports/fix-imports")).fixImports,
    move: async () => (await import("./move")).mover,
    extract: async () => (await import("./extract")).extract,
    deletion: async () => (await import("./deletion")).deletion,
    signature: async () => (await import("./signature")).signature,
    inline: async () => (await import("./inline")).inlining,
    tryBlock: async () => (await import("./try-block")).tryBlock,
    decorate: async () => (await import("./decorator")).decorator,
  },
};
