// The user's Rust programs.
import { MissingTool } from "../../base/errors";

/** Without these, rustup would download a toolchain that the project pins, and cargo its crates. */
export const OFFLINE: Record<string, string> = { RUSTUP_AUTO_INSTALL: "0", CARGO_NET_OFFLINE: "true" };
export const INSTALL_RUST = "install Rust from https://rustup.rs";
export const INSTALL_ANALYZER = "run `rustup component add rust-analyzer rust-src`";
export const INSTALL_SOURCES = "run `rustup component add rust-src`";

/** Throws if this is what rustup prints when it lacks the toolchain. */
export function requireToolchain(stderr: string): void {
  if (/^error: (.*toolchain '.*' is not installed|rustup could not choose)/m.test(stderr))
    throw new MissingTool("the project's Rust toolchain", "run `rustup toolchain install` in the project");
}

/** The files that say what Cargo builds, and how. */
export const BUILD_SETTINGS: RegExp =
  /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?)$/;
