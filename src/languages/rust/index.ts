import type { Toolchain } from "../../checking/checker";
import { INSTALL_ANALYZER, INSTALL_RUST } from "./tools";

export const rust: Toolchain = {
  name: "rust",
  sources: /\.rs$/,
  inputs: /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/,
  assets: async (workspace, paths) => (await import("./check/embedded")).assetsAmong(workspace, paths),
  programs: [
    { name: "cargo", neededFor: "the gate", howToInstall: INSTALL_RUST },
    {
      name: "rust-analyzer",
      neededFor: "renames",
      howToInstall: INSTALL_ANALYZER,
      find: async (cwd) => (await import("./analyzer")).findAnalyzer(cwd),
    },
  ],
  checker: async () => (await import("./check/checker")).checker,
  refactorer: async () => ({
    ...(await import("./rename/rename")).refactorer,
    fixImports: async (...args) => (await import("./imports/fix-imports")).fixImports(...args),
    addImport: async (...args) => (await import("./imports/edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./imports/edit-imports")).removeImport(...args),
  }),
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).formatter,
};
