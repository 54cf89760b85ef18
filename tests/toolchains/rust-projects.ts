import { repository } from "../support/ops";

export const manifest = (name, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;

/** A package `shop` whose library is `lib`. */
export const crate = (lib, files = {}, settings = "") =>
  repository({ "Cargo.toml": manifest("shop", settings), "src/lib.rs": lib, ...files });

export const uses = (name, path) => `[dependencies]\n${name} = { path = "${path}" }\n`;
