import { afterAll, describe, test, vi } from "vitest";
import { Session } from "../../src/base/session";
import { workspaceOf } from "../ops/planning";
import { lacks } from "../support/ops";
import { program } from "../support/program";
import { project } from "../support/project";
import { expectRename, unmarked } from "../support/renames";
import { manifest } from "./rust-projects";

const files = {
  "Cargo.toml": manifest("shop"),
  "README.md": "```rust\nshop::§level();\n```\n\n```sh\nlevel\n```\n",
  "src/lib.rs": program`
    #![doc = include_str!("../README.md")]
    #[cfg(not(target_os = "none"))]
    mod hosted;
    #[cfg(target_os = "none")]
    mod bare;
    #[cfg(not(target_os = "none"))]
    pub fn §level() {}
    #[cfg(target_os = "none")]
    pub fn §level() {}
    #[macro_export]
    macro_rules! uncalled { () => { $crate::§level() } }
    /// See [§level].
    ///
    /// ~~~
    /// # use shop::{§level, Ledger, Till};
    /// §level();
    /// Till.§tally();
    /// Ledger.tally();
    /// ~~~
    pub struct Till;
    pub struct Ledger;
    impl Till { pub fn §tally(&self) {} }
    impl Ledger { pub fn tally(&self) {} }
    #[cfg(target_os = "none")]
    fn elsewhere(till: absent::Handle, ledger: absent::Handle) {
        §level();
        Till.§tally();
        Ledger.tally();
        absent::Other::tally();
        till.¿tally();
        ledger.¡tally();
    }
    pub struct Drawer { pub §cash: u8 }
    #[cfg(target_os = "none")]
    absent::case!(counts, |cash: u8, level: u8| {
        let rest = absent::all![|level| level + cash];
        absent::check!(Drawer { ¿cash: level }, rest);
    });
  `,
  "src/hosted.rs": "pub fn §page_size() {}\n",
  "src/bare.rs": "pub fn §page_size() { crate::§level() }\nfn twice() { §page_size() }\n",
  "src/loose.rs": "fn unused() { crate::§level() }\n",
};

describe.skipIf(lacks("cargo", "rust-analyzer"))("renames in Rust that is not compiled here", () => {
  const context = { workspace: workspaceOf(unmarked(files)), session: new Session() };
  afterAll(() => context.session.close());

  test.each([
    ["a function, its variant, and its uses in docs, macros and loose files", "src/lib.rs", "level@7"],
    ["a field, but no closure's parameter in a macro", "src/lib.rs", "Drawer.cash"],
    ["a method with a namesake", "src/lib.rs", "Till.tally"],
    ["a function with its variant in another platform's module", "src/hosted.rs", "page_size"],
  ])("renames %s", (_, file, symbol) => {
    vi.stubEnv("RUST_SRC_PATH", project({ "core/src/lib.rs": "", "std/src/lib.rs": "" }));
    return expectRename(context, files, { file, symbol });
  });
});
