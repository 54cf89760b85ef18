import type { Toolchain } from "../../checking/checker";
import { SOURCE } from "./file-names";

export const typescript: Toolchain = {
  name: "typescript",
  sources: SOURCE,
  // Any JSON file can be imported, or be the base of a tsconfig.
  inputs: /\.json$/,
  assets: async (workspace, paths) =>
    paths.every((path) => workspace.exists(path))
      ? []
      : (await import("./check/assets")).assets(workspace, paths),
  checker: async () => (await import("./check/checker")).checker,
  refactorer: async () => ({
    ...(await import("./rename/rename")).renamer,
    addImport: async (...args) => (await import("./imports/edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./imports/edit-imports")).removeImport(...args),
    fixImports: async (context, path) => (await import("./imports/fix-imports")).fixImports(context, path),
  }),
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).format,
};
