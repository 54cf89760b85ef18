import type { Toolchain } from "../../checking/checker";

export const python: Toolchain = {
  name: "python",
  sources: /\.pyi?$/,
  inputs: /(^|\/)(pyproject\.toml|pyrightconfig\.json|\.?pytest\.(ini|toml))$/,
  checker: async () => ({ level: "types", check: (await import("./check/checker")).check }),
  refactorer: async () => ({
    rename: (await import("./rename/rename")).rename,
    references: (await import("./rename/uses")).references,
    addImport: async (...args) => (await import("./imports/edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./imports/edit-imports")).removeImport(...args),
    fixImports: (await import("./imports/fix-imports")).fixImports,
  }),
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).format,
};
