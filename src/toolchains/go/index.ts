import type { Toolchain } from "../toolchain";
import { INSTALL_GO, INSTALL_GOPLS } from "./tools";

export const go: Toolchain = {
  name: "go",
  sources: /\.go$/,
  inputs: /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$|\.s$/,
  assets: async (workspace, paths) => (await import("./assets")).assets(workspace, paths),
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
  checker: async () => ({ level: "types", check: (await import("./checker")).check }),
  refactorer: async () => ({
    rename: (await import("./rename")).rename,
    references: (await import("./references")).references,
    addImport: async (...args) => (await import("./edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./edit-imports")).removeImport(...args),
    fixImports: (await import("./fix-imports")).fixImports,
  }),
  resolver: async () => (await import("./resolver")).resolver,
  formatter: async () => (await import("./gofmt")).format,
};
