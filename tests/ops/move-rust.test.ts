import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { Session } from "../../src/base/session";
import { renameModule } from "../../src/languages/rust/move/rename-module";
import { moveFile, moveSymbol } from "../../src/ops/move";
import { execute, lacks, read, repository } from "../support/ops";
import { program } from "../support/program";
import { manifest, uses } from "../toolchains/rust-projects";
import { failure, planned, workspaceOf } from "./planning";

const PACKAGE = { "Cargo.toml": manifest("shop") };
const F = "pub fn f() -> u32 {\n    1\n}\n";
const BASE = { ...PACKAGE, "src/lib.rs": "mod a;\n", "src/a.rs": F };

const TESTS_IN_B = { "src/lib.rs": "mod a;\n#[cfg(test)]\nmod b;\n", "src/b.rs": "" };

const move = (files, symbol = "f", args = {}) =>
  planned(moveSymbol, { ...BASE, ...files }, { file: "src/a.rs", symbol, dest: "src/b.rs", ...args });
const relocate = (files, from, to) => planned(moveFile, { ...BASE, ...files }, { from, to });

describe("move-symbol in Rust", () => {
  it("finds its way among many modules that import each other through their parent's globs", async () => {
    const names = Array.from({ length: 16 }, (_, i) => `m${i}`);
    const { texts } = await move({
      "src/lib.rs": [...names, "a", "last"].map((name) => `mod ${name};\npub use ${name}::*;\n`).join(""),
      ...Object.fromEntries(names.map((name) => [`src/${name}.rs`, "use crate::Last;\n"])),
      "src/a.rs": "use crate::Last;\n\npub fn f(_: Last) {}\n",
      "src/last.rs": "pub struct Last;\n",
    });
    expect(texts["src/b.rs"]).toBe("use crate::last::Last;\n\npub fn f(_: Last) {}\n");
  });

  it("takes a type with its impls, and opens only what is needed across the modules", async () => {
    const { texts, warnings } = await move(
      {
        "src/a.rs": program`
          use std::collections::HashMap;

          /// A cart.
          #[derive(Default)]
          struct Cart {
              items: HashMap<u32, u32>,
              note: u8,
          }

          impl Cart {
              fn total(&self) -> u32 {
                  fee() + self.unseen()
              }
              fn unseen(&self) -> u32 {
                  self.note.into()
              }
          }

          fn fee() -> u32 {
              1
          }

          pub fn check(cart: u32) -> u32 {
              let all = Cart::default();
              all.total() + all.items[&cart]
          }
        `,
      },
      "Cart",
    );
    expect(texts).toEqual({
      "src/lib.rs": "mod a;\nmod b;\n",
      "src/a.rs": program`
        use crate::b::Cart;

        pub(crate) fn fee() -> u32 {
            1
        }

        pub fn check(cart: u32) -> u32 {
            let all = Cart::default();
            all.total() + all.items[&cart]
        }
      `,
      "src/b.rs": program`
        use std::collections::HashMap;

        use crate::a::fee;

        /// A cart.
        #[derive(Default)]
        pub(crate) struct Cart {
            pub(crate) items: HashMap<u32, u32>,
            note: u8,
        }

        impl Cart {
            pub(crate) fn total(&self) -> u32 {
                fee() + self.unseen()
            }
            fn unseen(&self) -> u32 {
                self.note.into()
            }
        }
      `,
    });
    expect(warnings.join()).toContain("now visible outside their module");
  });

  it("takes a derive for a macro, though a type has its name", async () => {
    const item = "#[derive(Debug)]\n#[cfg_attr(test, derive(Clone))]\npub struct Index;\n";
    const rest = "struct Debug;\nstruct Clone;\n";
    const { texts } = await move({ "src/a.rs": `${rest}\n${item}` }, "Index");
    expect(texts).toMatchObject({ "src/a.rs": rest, "src/b.rs": item });
  });

  it("follows every kind of path, also under other cfgs, in macros and in attributes", async () => {
    const { texts } = await move({
      "src/lib.rs": "mod a;\nmod c;\npub use a::f as first;\n",
      "src/a.rs": `${F}\npub fn g() {}\n`,
      "src/c.rs": program`
        use crate::{
            a::{self, f, g}, // both
            first,
        };

        /// See [\`crate::a::f\`].
        #[serde(default = "crate::a::f")]
        struct S;

        #[cfg(windows)]
        fn h() {
            println!("{}", super::a::f() + a::f());
        }

        macro_rules! one {
            () => { $crate::a::f() };
        }
      `,
    });
    expect(texts["src/lib.rs"]).toBe("mod a;\nmod b;\nmod c;\npub use b::f as first;\n");
    expect(texts["src/c.rs"]).toBe(program`
      // both
      use crate::{a::g, b::f, first};

      /// See [\`crate::b::f\`].
      #[serde(default = "crate::b::f")]
      struct S;

      #[cfg(windows)]
      fn h() {
          println!("{}", super::b::f() + crate::b::f());
      }

      macro_rules! one {
          () => { $crate::b::f() };
      }
    `);
  });

  const PUBLIC = {
    "src/lib.rs": "pub mod a;\n",
    "tests/t.rs": "use shop::a::f;\n",
    "app/Cargo.toml": manifest("app", uses("shop", "..")),
    "app/src/main.rs": "fn main() {\n    shop::a::f();\n}\n",
  };
  it("keeps a public path for other crates", async () => {
    const { texts, warnings } = await move(PUBLIC);
    expect(texts).toEqual({
      "src/lib.rs": "pub mod a;\nmod b;\n",
      "src/a.rs": "pub use crate::b::f;\n",
      "src/b.rs": F,
    });
    expect(warnings.join()).toContain("src/a.rs still exports f");
  });

  it("points other crates at the new module with --no-reexport", async () => {
    expect((await move(PUBLIC, "f", { noReexport: true })).texts).toEqual({
      "src/lib.rs": "pub mod a;\npub mod b;\n",
      "src/a.rs": "",
      "src/b.rs": F,
      "tests/t.rs": "use shop::b::f;\n",
      "app/src/main.rs": "fn main() {\n    shop::b::f();\n}\n",
    });
  });

  it("spells out what means something else in the destination, and stays above its tests", async () => {
    const { texts } = await move({
      "src/lib.rs": "mod a;\nmod b;\n",
      "src/a.rs":
        "use std::fmt::Error;\n\npub fn f(_: Error) -> Result<(), ()> {\n    Ok(crate::b::g())\n}\n",
      "src/b.rs": program`
        use crate::a::f;
        use std::io::{Error, Result};

        pub fn g() {}

        fn h(f: u8) {
            crate::a::f(f);
        }

        #[cfg(test)]
        mod tests {}
      `,
    });
    expect(texts["src/b.rs"]).toBe(program`
      use std::io::{Error, Result};

      pub fn g() {}

      fn h(f: u8) {
          self::f(f);
      }

      pub fn f(_: std::fmt::Error) -> std::result::Result<(), ()> {
          Ok(crate::b::g())
      }

      #[cfg(test)]
      mod tests {}
    `);
  });

  it("makes the modules of a new folder, and keeps cfgs, twins, included files and CRLF", async () => {
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    const twins = (path) =>
      `#[cfg(a)]\nconst F: &str = include_str!("${path}");\n#[cfg(not(a))]\nconst F: &str = file!();\n`;
    const { texts, warnings } = await move(
      { "src/lib.rs": "#[cfg(unix)]\nmod a;\n", "src/a.rs": crlf(`// Copyright X.\n\n${twins("f.txt")}`) },
      "F@4",
      { dest: "src/x/b.rs" },
    );
    expect(texts).toEqual({
      "src/lib.rs": "#[cfg(unix)]\nmod a;\nmod x;\n",
      "src/a.rs": crlf("// Copyright X.\n"),
      "src/x.rs": crlf("#[cfg(unix)]\nmod b;\n"),
      "src/x/b.rs": crlf(`// Copyright X.\n\n${twins("../f.txt")}`),
    });
    expect(warnings.join()).toContain("file!()");
  });

  it("lets the moved code's locals have the names of the destination's functions", async () => {
    const code = program`
      fn f(all: Option<u8>) -> u8 {
          match all {
              Some(alias) => alias,
              None => 0,
          }
      }
    `;
    const { texts } = await move({
      "src/lib.rs": "mod a;\nmod b;\n",
      "src/a.rs": code,
      "src/b.rs": "fn alias() {}\n",
    });
    expect(texts["src/b.rs"]).toBe(`fn alias() {}\n\n${code}`);
  });

  it("puts what only tests use into a module of tests", async () => {
    const { texts } = await move({
      ...TESTS_IN_B,
      "src/a.rs": program`
        fn f() {}

        #[test]
        fn runs() {
            f();
        }
      `,
    });
    expect(texts["src/a.rs"]).toContain("#[cfg(test)]\nuse crate::b::f;");
  });

  it.each([
    ["f already means something else in src/b.rs", { "src/lib.rs": "mod a;\nmod b;\n", "src/b.rs": F }],
    ["b already means something else in src/lib.rs", { "src/lib.rs": "mod a;\nuse x::b;\n" }],
    ["is not a top-level item", { "src/a.rs": "impl S {\n    fn f() {}\n}\n" }],
    ["is a module", { "src/a.rs": "mod f {}\n" }],
    ["is a macro", { "src/a.rs": "macro_rules! f {\n    () => {};\n}\n" }],
    ["no Cargo target has src/a.rs", { "src/lib.rs": "" }],
    ["several crates", { "src/main.rs": "mod a;\n" }],
    ["in another crate", { "src/main.rs": "mod b;\n", "src/b.rs": "" }],
    ["is under #[cfg(unix)]", { "src/lib.rs": "mod a;\n#[cfg(unix)]\nmod b;\n", "src/b.rs": "" }],
    [
      "only tests compile src/b.rs, and src/a.rs:5, which is built without them, uses f",
      { ...TESTS_IN_B, "src/a.rs": `${F}fn g() -> u32 {\n    f()\n}\n` },
    ],
    ["other crates can use f", { ...TESTS_IN_B, "src/lib.rs": "pub mod a;\n#[cfg(test)]\nmod b;\n" }],
    ["cannot name a Rust module", {}, { dest: "src/my-b.rs" }],
    ["cannot be a module of the crate", {}, { dest: "other/b.rs" }],
  ])("refuses: %s", async (message, files, args = {}) => {
    await expect(move(files, "f", args)).rejects.toMatchObject(failure(message, 1));
  });
});

describe("move-file in Rust", () => {
  it("takes a module's children and data along, and follows doc tests", async () => {
    const files = {
      "src/lib.rs":
        '//! ```\n//! use shop::{a::inner::g, h};\n//! ```\npub mod a;\nconst T: &str = include_str!("a/t.txt");\n',
      "src/a.rs": "pub mod inner;\n",
      "src/a/inner.rs": "pub(in crate::a) fn g() {}\n",
      "src/a/t.txt": "t",
    };
    const { texts, warnings } = await relocate(files, "src/a.rs", "src/b.rs");
    expect(texts).toEqual({
      "src/lib.rs":
        '//! ```\n//! use shop::{b::inner::g, h};\n//! ```\npub mod b;\nconst T: &str = include_str!("b/t.txt");\n',
      "src/b.rs": "pub mod inner;\n",
      "src/b/inner.rs": "pub(in crate::b) fn g() {}\n",
      "src/b/t.txt": "t",
    });
    expect(warnings.join()).toContain("must now write shop::b");
  });

  it("changes no path where a module only gets a folder", async () => {
    expect((await relocate({}, "src/a.rs", "src/a/mod.rs")).texts).toEqual({ "src/a/mod.rs": F });
  });

  it("follows a path attribute and a target's path", async () => {
    const files = {
      "Cargo.toml": manifest("shop", '[lib]\npath = "src/lib.rs"\n'),
      "src/lib.rs": '#[path = "a.rs"]\nmod x;\n',
    };
    expect((await relocate(files, "src/a.rs", "src/b.rs")).texts["src/lib.rs"]).toBe(
      '#[path = "b.rs"]\nmod x;\n',
    );
    expect((await relocate(files, "src", "code")).texts["Cargo.toml"]).toContain('path = "code/lib.rs"');
  });

  it("refuses to put a module into itself", async () => {
    await expect(relocate({}, "src/a.rs", "src/a/b.rs")).rejects.toMatchObject(
      failure("a part of itself", 1),
    );
  });
});

describe("renaming a Rust module", () => {
  const FILES = {
    ...PACKAGE,
    "src/lib.rs": "mod parse;\nmod user;\nmod inline {}\npub use parse::parse;\n",
    "src/parse/mod.rs": "pub fn parse() {}\npub fn other() {}\n",
    "src/user.rs": program`
      use crate::parse::{self, other};
      use std::io::read;

      fn f(parse: u8) {
          parse::parse(parse);
      }
    `,
  };
  async function rename(path, marker, from, to) {
    const workspace = workspaceOf(FILES);
    const place = { path, offset: FILES[path].indexOf(marker) };
    const changes = await renameModule({ workspace, session: new Session() }, place, from, to);
    const after = changes && workspace.with(changes);
    return after && Object.fromEntries(after.changed.map((each) => [each, after.read(each)]));
  }

  it.each([
    ["its declaration", "src/lib.rs", "parse;"],
    ["a use of it", "src/user.rs", "parse::parse"],
  ])("starts at %s, and leaves a function and a local of that name", async (_, path, marker) => {
    expect(await rename(path, marker, "parse", "syntax")).toEqual({
      "src/lib.rs": "mod syntax;\nmod user;\nmod inline {}\npub use syntax::parse;\n",
      "src/syntax/mod.rs": FILES["src/parse/mod.rs"],
      "src/user.rs": program`
        use crate::syntax::{self, other};
        use std::io::read;

        fn f(parse: u8) {
            syntax::parse(parse);
        }
      `,
    });
  });

  it("keeps the old name as an alias where the new one is taken", async () => {
    const { "src/user.rs": user } = await rename("src/lib.rs", "parse;", "parse", "read");
    expect(user).toContain("use crate::read::{self as parse, other};");
    expect(user).toContain("parse::parse(parse)");
  });

  it.each([
    ["a function", "src/parse/mod.rs", "parse()", "parse"],
    ["an inline module", "src/lib.rs", "inline", "inline"],
  ])("leaves %s to others", async (_, path, marker, from) => {
    expect(await rename(path, marker, from, "x")).toBeUndefined();
  });

  it.each([
    ["user", "already means something else"],
    ["fn", "cannot name a Rust module"],
  ])("refuses the name %s", async (to, message) => {
    await expect(rename("src/lib.rs", "parse;", "parse", to)).rejects.toMatchObject(failure(message, 1));
  });
});

describe.skipIf(lacks("cargo"))("Rust moves, with cargo as the judge", () => {
  it("keep a program with traits, globs and macros free of warnings", { timeout: 120_000 }, async () => {
    const dir = repository({
      ...PACKAGE,
      ".gitignore": "target\n",
      "src/main.rs": program`
        #![deny(warnings)]
        use std::collections::BTreeMap;

        mod outer;
        mod text;

        pub use text::*;

        fn base() -> usize {
            BTreeMap::<u8, u8>::new().len()
        }

        fn main() {
            println!("{} {} {}", render(), shout(), outer::inner::size() + base());
        }
      `,
      "src/outer/mod.rs": "use std::cmp::max;\n\npub mod inner;\n\nfn two() -> usize {\n    max(1, 2)\n}\n",
      "src/outer/inner.rs": "use super::*;\n\npub fn size() -> usize {\n    max(two(), super::two())\n}\n",
      "src/text.rs": program`
        use std::fmt::Write;
        use std::str::FromStr;

        const WIDTH: usize = 3;

        macro_rules! twice {
            ($n:expr) => {
                double($n)
            };
        }

        struct Pair(u8, u8);

        trait Loud {
            fn loud(&self) -> String;
        }

        impl Loud for str {
            fn loud(&self) -> String {
                self.to_uppercase()
            }
        }

        fn double(n: u8) -> u8 {
            n * 2
        }

        pub fn render() -> String {
            let mut out = "a".loud();
            let pair = Pair(1, 2);
            write!(out, "{:WIDTH$}", twice!(pair.0 + pair.1)).unwrap();
            out
        }

        pub fn shout() -> String {
            "b".loud() + &u8::from_str("1").unwrap().to_string()
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn renders() {
                assert_ne!(render(), shout());
            }
        }
      `,
    });
    for (const argv of [
      "move-symbol src/text.rs render Loud src/view.rs",
      "move-file src/outer/inner.rs src/view/size.rs",
    ])
      expect(await execute(dir, argv.split(" "))).toMatchObject({ code: 0 });
    const { stdout, stderr } = spawnSync("cargo", ["run", "--quiet", "--offline"], {
      cwd: dir,
      encoding: "utf8",
    });
    expect(stdout + stderr).toBe("A  6 B1 2\n");
    expect(read(dir, "src/view.rs")).not.toContain("FromStr");
    expect(read(dir, "src/text.rs")).not.toContain("Write");
  });
});
