import { afterAll, describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { workspaceOf } from "../ops/planning";
import { changing, expectAll } from "../ops/signature/cases";
import { lacks } from "../support/ops";
import { program } from "../support/program";
import { expectRename, unmarked } from "../support/renames";
import { manifest } from "./rust-projects";

const describeRust = describe.skipIf(lacks("cargo", "rust-analyzer"));

describeRust("renames of what rust-analyzer's usual settings leave out", { timeout: 240_000 }, () => {
  const files = {
    "Cargo.toml": manifest("shop", "[features]\nlocal = []\n"),
    "src/lib.rs": program`
      #[cfg(feature = "local")]
      mod localized {
          pub fn §month() -> u8 { 1 }
      }
      #[cfg(not(feature = "local"))]
      mod plain {
          pub fn §month() -> u8 { 2 }
      }
      #[cfg(feature = "local")]
      use localized::*;
      #[cfg(not(feature = "local"))]
      use plain::*;
      #[cfg(windows)]
      mod console;
      pub struct Till { pub width: u8 }
      pub fn show(till: Till) -> u8 { §month() + till.width }
    `,
    "src/console.rs": program`
      pub struct Console { §width: u8 }
      fn fits(console: Console, till: crate::Till) -> bool { console.§width > till.width }
    `,
  };
  const context = { workspace: workspaceOf(unmarked(files)), session: new Session() };
  afterAll(() => context.session.close());

  test.each([
    ["a function for when a feature is off, with its variant", "src/lib.rs", "month@7"],
    ["a field for another platform, without its namesake", "src/console.rs", "Console.width"],
  ])("%s", (_, file, symbol) => expectRename(context, files, { file, symbol }));
});

describeRust("a changed signature in doc examples", { timeout: 240_000 }, () => {
  const { change, refusal } = changing(
    {
      "Cargo.toml": manifest("shop"),
      "src/lib.rs": program`
        //! ~~~
        //! shop::Till.pay(1, 2);
        //! shop::Bank.pay(3, 4);
        //! absent::open().refund(5, 6);
        //! ~~~
        pub struct Till;
        pub struct Bank;
        impl Till {
            /// ~~~
            /// shop::Bank.pay(7, 8);
            /// ~~~
            pub fn pay(&self, a: u8, b: u8) {}
            pub fn refund(&self, a: u8, b: u8) {}
        }
        impl Bank { pub fn pay(&self, a: u8, b: u8) {} }
      `.replaceAll("~~~", "```"),
    },
    "src/lib.rs",
  );

  test("the function's calls follow, and a namesake's stay", async () => {
    expectAll(await change("Till.pay", "b, a"), "Till.pay(2, 1)", "Bank.pay(3, 4)", "Bank.pay(7, 8)");
  });

  test("a call that does not resolve is unsure", async () => {
    expect(await refusal("refund", "b, a")).toMatch(/lib.rs:4: .*in an example/);
  });
});
