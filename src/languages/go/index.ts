import type { LanguageSupport } from "../support";
import { INSTALL_GO, INSTALL_GOPLS } from "./tools";

const SOURCE = /\.go$/;

export const go: LanguageSupport = {
  name: "go",
  fileTypes: [{ name: "go", extensions: ["go"], outline: async () => (await import("./outline")).outline }],
  sources: SOURCE,
  toolchains: [
    {
      name: "go",
      sources: SOURCE,
      inputs: /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$|\.s$/,
      assets: async (workspace, paths) => (await import("./check/assets")).assets(workspace, paths),
      programs: async () => [
        { name: "go", neededFor: "the gate", howToInstall: INSTALL_GO, versionArguments: ["version"] },
        {
          name: "gopls",
          neededFor: "renames",
          howToInstall: INSTALL_GOPLS,
          versionArguments: ["version"],
          find: async (_, session) => (await import("./gopls")).findGopls(session),
        },
      ],
      checker: async () => ({ level: "types", check: (await import("./check/checker")).check }),
    },
  ],
  model: async () => (await import("./model")).model,
  modules: async () => (await import("./modules")).modulesOf,
  indexing: async () => (await import("./indexing")).indexing,
  inspection: async () => (await import("./inspection")).inspection,
  resolver: async () => (await import("./resolver")).resolver,
  formatter: async () => (await import("./gofmt")).format,
  tests: async () => (await import("./tests")).selectTests,
  refactorings: {
    rename: async () => (await import("./rename/rename")).renamer,
    editImports: () => import("./imports/edit-imports"),
    fixImports: async () => (await import("./imports/fix-imports")).fixImports,
    move: async () => (await import("./move")).mover,
    extractPackage: async () => (await import("./move/extract")).extractToPackage,
    extract: async () => (await import("./extract")).extract,
    deletion: async () => (await import("./deletion")).deletion,
    signature: async () => (await import("./signature")).signature,
    inline: async () => (await import("./inline")).inlining,
    tagFields: async () => (await import("./struct-tags")).structTags,
  },
};
