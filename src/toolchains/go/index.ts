import type { Toolchain } from "../toolchain";

export const go: Toolchain = {
  name: "go",
  sources: /\.go$/,
  inputs: /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$/,
  checker: async () => ({ level: "types", check: (await import("./checker")).check }),
  refactorer: async () => ({
    rename: (await import("./rename")).rename,
    references: (await import("./references")).references,
    fixImports: (await import("./fix-imports")).fixImports,
  }),
  formatter: async () => (await import("./gofmt")).format,
};
