import type { Toolchain } from "../toolchain";

export const go: Toolchain = {
  name: "go",
  sources: /\.go$/,
  inputs: /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$/,
  programs: [
    {
      name: "go",
      neededFor: "the gate",
      howToInstall: "get Go from https://go.dev/dl",
      versionArguments: ["version"],
    },
    {
      name: "gopls",
      neededFor: "renames",
      howToInstall: "run `go install golang.org/x/tools/gopls@latest`",
      versionArguments: ["version"],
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
