import { expect, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { op, read, repository } from "../support/ops";
import { programs, project } from "../support/project";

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

/** Gives the target folder and arguments of each run of a subcommand so far. */
export function watchCargo() {
  const dir = project();
  const cargo = `echo "$1 $CARGO_TARGET_DIR $*" >> "${dir}/log"\nexec "${findTools("cargo")[0]}" "$@"`;
  vi.stubEnv("PATH", `${programs({ cargo }, dir)}:${process.env.PATH}`);
  return (command) =>
    read(dir, "log")
      .split("\n")
      .filter((line) => line.startsWith(command));
}
