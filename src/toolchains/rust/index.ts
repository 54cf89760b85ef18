import type { Toolchain } from "../toolchain";

export const rust: Toolchain = {
  name: "rust",
  sources: /\.rs$/,
  inputs: /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/,
  programs: [
    { name: "cargo", neededFor: "the gate", howToInstall: "install Rust from https://rustup.rs" },
    {
      name: "rust-analyzer",
      neededFor: "renames",
      howToInstall: "run `rustup component add rust-analyzer rust-src`",
    },
  ],
  checker: async () => (await import("./checker")).checker,
  refactorer: async () => ({
    ...(await import("./refactorer")).refactorer,
    fixImports: async (...args) => (await import("./fix-imports")).fixImports(...args),
    addImport: async (...args) => (await import("./edit-imports")).addImport(...args),
    removeImport: async (...args) => (await import("./edit-imports")).removeImport(...args),
  }),
  resolver: async () => (await import("./resolver")).resolver,
  formatter: async () => (await import("./formatter")).formatter,
};
