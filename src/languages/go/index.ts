import type { Toolchain } from "../../checking/checker";
import { INSTALL_GO, INSTALL_GOPLS } from "./tools";

export const go: Toolchain = {
  name: "go",
  sources: /\.go$/,
  inputs: /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$|\.s$/,
  assets: async (workspace, paths) => (await import("./check/assets")).assets(workspace, paths),
  programs: [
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
  refactorer: async () => ({
    rename: (await import("./rename/rename")).rename,
    references: (await import("./rename/references")).references,
    addImport: async (...args) => (await import("./imports/edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./imports/edit-imports")).removeImport(...args),
    fixImports: (await import("./imports/fix-imports")).fixImports,
  }),
  resolver: async () => (await import("./resolver")).resolver,
  formatter: async () => (await import("./gofmt")).format,
};
