import type { LanguageSupport } from "../support";
import { BUILD_SETTINGS, INSTALL_ANALYZER, INSTALL_RUST } from "./tools";

const SOURCE = /\.rs$/;

export const rust: LanguageSupport = {
  name: "rust",
  fileTypes: [{ name: "rust", extensions: ["rs"], outline: async () => (await import("./outline")).outline }],
  sources: SOURCE,
  toolchains: [
    {
      name: "rust",
      runsProjectCode: true,
      sources: SOURCE,
      inputs: BUILD_SETTINGS,
      assets: async (workspace, paths) => (await import("./check/embedded")).assetsAmong(workspace, paths),
      programs: async () => [
        { name: "cargo", neededFor: "the gate", howToInstall: INSTALL_RUST },
        {
          name: "rust-analyzer",
          neededFor: "renames",
          howToInstall: INSTALL_ANALYZER,
          find: async (cwd) => (await import("./analyzer")).findAnalyzer(cwd),
        },
      ],
      checker: async () => (await import("./check/checker")).checker,
    },
  ],
  model: async () => (await import("./model")).model,
  modules: async () => (await import("./modules")).modulesOf,
  indexing: async () => (await import("./indexing")).indexing,
  inspection: async () => (await import("./inspection")).inspection,
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).formatter,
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
    derive: async () => (await import("./derive")).derive,
  },
};
