import type { Toolchain } from "../toolchain";

export const python: Toolchain = {
  name: "python",
  sources: /\.pyi?$/,
  inputs: /(^|\/)(pyproject\.toml|pyrightconfig\.json|\.?pytest\.(ini|toml))$/,
  checker: async () => ({ level: "types", check: (await import("./check")).check }),
  refactorer: async () => ({
    rename: (await import("./rename")).rename,
    references: (await import("./uses")).references,
    addImport: async (...args) => (await import("./edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./edit-imports")).removeImport(...args),
    fixImports: (await import("./fix-imports")).fixImports,
  }),
  resolver: async () => (await import("./resolver")).resolver,
  formatter: async () => (await import("./format")).format,
};
