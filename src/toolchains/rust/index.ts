import type { Toolchain } from "../toolchain";

export const rust: Toolchain = {
  name: "rust",
  sources: /\.rs$/,
  inputs: /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/,
  checker: async () => (await import("./checker")).checker,
  refactorer: async () => (await import("./refactorer")).refactorer,
  formatter: async () => (await import("./formatter")).formatter,
};
