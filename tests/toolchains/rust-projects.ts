import { expect } from "vitest";
import { op, repository } from "../support/ops";

export const manifest = (name, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;

/** A package `shop` whose library is `lib`. */
export const crate = (lib, files = {}, settings = "") =>
  repository({ "Cargo.toml": manifest("shop", settings), "src/lib.rs": lib, ...files });

export const uses = (name, path) => `[dependencies]\n${name} = { path = "${path}" }\n`;

export const LIB = "pub fn scale(n: u32) -> u32 {\n    n * 2\n}\n";

export const edit = (dir, from, to, path = "src/lib.rs") =>
  op(dir, ["edit", path, "--old", from, "--new", to]);
export const safeEdit = (dir, path) => edit(dir, "n * 2", "n * 3", path);
export const addParameter = (dir, path) => edit(dir, "n: u32", "n: u32, _m: u32", path);

export const accepted = { code: 0, verdict: { accepted: true, level: "types" } };
export const cannotTell = (text) => ({ code: 4, stderr: expect.stringContaining(text) });
