import { describe, expect, test } from "vitest";
import { edit, errorLines, lacks } from "../support/ops";
import { crate, manifest, uses, watchCargo } from "./rust-projects";

const OPTIONAL = "[features]\nx = []\n";
const DEFAULT = `${OPTIONAL}default = ["x"]\n`;
const RUN = "pub fn run() { let _ = 0; }\n";
const [ON, OFF] = ['#[cfg(feature = "x")]\n', '#[cfg(not(feature = "x"))]\n'];
const rewriteRun = (dir, code) => edit(dir, "src/lib.rs", "let _ = 0;", code);

describe.skipIf(lacks("cargo"))("an edit to the body of a Rust function", () => {
  test.each([
    ["a function", `${ON}pub fn extra() {}`, "extra();", DEFAULT, {}],
    ["an import", `${ON}use std::fs::File;`, 'let _ = File::open("a");', DEFAULT, {}],
    ["a glob import", `${ON}use std::fs::*;`, 'let _ = File::open("a");', DEFAULT, {}],
    ["a method", `pub struct A;\n${ON}impl A { pub fn go(&self) {} }`, "A.go();", DEFAULT, {}],
    [
      "a method in a conditional file",
      `pub struct A;\n${ON}mod more;`,
      "A.go();",
      DEFAULT,
      { "src/more.rs": "impl crate::A { pub fn go(&self) {} }\n" },
    ],
    [
      "a name that a conditional file shares through a glob",
      `${ON}mod more;\n${ON}pub use more::*;`,
      "go();",
      DEFAULT,
      { "src/more.rs": "pub fn go() {}\n" },
    ],
    [
      "a derived trait of a value whose type it does not spell",
      '#[cfg_attr(feature = "x", derive(Clone))]\npub struct A;\npub fn make() -> A { A }',
      "make().clone();",
      DEFAULT,
      {},
    ],
    [
      "a trait's method on a common type",
      `pub trait Go { fn go(&self); }\n${ON}impl Go for u8 { fn go(&self) {} }`,
      "1u8.go();",
      DEFAULT,
      {},
    ],
    [
      "a function that returns a conditional alias",
      `${ON}type Wide = u64;\n${OFF}type Wide = u32;\npub type Id = Wide;\npub fn next() -> Id { 0 }`,
      "let _: u32 = next();",
      OPTIONAL,
      {},
    ],
    ["an enum that gains a variant", `pub enum E { A, ${ON} B }`, "match E::A { E::A => {} }", OPTIONAL, {}],
    [
      "a struct that gains a field",
      `pub struct S { pub a: u8, ${ON} pub b: u8 }`,
      "S { a: 1 };",
      OPTIONAL,
      {},
    ],
    ["a function that gains a parameter", `pub fn go(${ON} _n: u8) {}`, "go();", OPTIONAL, {}],
    ["a struct that gains a field in tests", "pub struct S { #[cfg(test)] pub b: u8 }", "S {};", "", {}],
    ["a function that tests lack", "#[cfg(not(test))]\npub fn go() {}", "go();", "", {}],
    ["a function that a release lacks", "#[cfg(debug_assertions)]\npub fn go() {}", "go();", "", {}],
    [
      "a macro with a conditional rule",
      `macro_rules! go { ($n:expr) => { ${ON} let _: u8 = $n; } }`,
      'go!("a");',
      OPTIONAL,
      {},
    ],
    [
      "what only std has",
      '#![cfg_attr(not(feature = "x"), no_std)]',
      "let _ = Vec::<u8>::new();",
      DEFAULT,
      {},
    ],
    [
      "what a feature turns on in a dependency",
      `${ON}pub fn other() {}\nuse tax::Rate;`,
      "Rate.go();",
      `${uses("tax", "tax")}[features]\nx = ["tax/x"]\ndefault = ["x"]\n`,
      {
        "tax/Cargo.toml": manifest("tax", OPTIONAL),
        "tax/src/lib.rs": `pub struct Rate;\n${ON}impl Rate { pub fn go(&self) {} }\n`,
      },
    ],
  ])("is built with other settings if it uses %s", async (_, rest, code, settings, files) => {
    const dir = crate(`${rest}\n${RUN}`, files, settings);
    expect(errorLines(await rewriteRun(dir, code))).toEqual([`src/lib.rs:${rest.split("\n").length + 1}`]);
  });

  test("is built with other settings if it drops a name, and the crate denies what is unused", async () => {
    const lib = `#![deny(unused)]\nuse std::fs::File;\n${ON}pub fn keep(_: File) {}\npub fn run() { let _: Option<File>; }\n`;
    const result = await edit(crate(lib, {}, DEFAULT), "src/lib.rs", "Option<File>", "u8");
    expect(errorLines(result)).toEqual(["src/lib.rs:2"]);
  });

  test("takes one build, without tests or dependents, if it uses nothing conditional", async () => {
    const rest = `${ON}pub fn extra() {}\n#[cfg(test)]\nmod tests { fn max() {} }\n`;
    const user = { "app/Cargo.toml": manifest("app", uses("shop", "..")), "app/src/lib.rs": "" };
    const dir = crate(rest + RUN, user, `${DEFAULT}[workspace]\nmembers = ["app"]\n`);
    const runsOf = watchCargo();
    const result = await rewriteRun(dir, "let _ = 1u8.max(2);");
    expect(errorLines(result)).toEqual([]);
    expect(runsOf("check")).toEqual([expect.not.stringMatching(/--all-targets|--package=\S*app/)]);
  });

  test.each([
    ["src/cart/mod.rs", 2],
    ["src/till/mod.rs", 1],
  ])("is built in another package only if that takes in its very file: %s", async (path, builds) => {
    const dir = crate("pub mod cart;\npub mod till;\n", {
      "src/cart/mod.rs": RUN,
      "src/till/mod.rs": RUN,
      "app/Cargo.toml": manifest("app", "[workspace]\n"),
      "app/src/lib.rs": '#[path = "../../src/cart/mod.rs"]\npub mod cart;\n',
    });
    const runsOf = watchCargo();
    await edit(dir, path, "= 0", "= 1");
    expect(runsOf("check")).toHaveLength(builds);
  });

  test("is built with the tests if it is one", async () => {
    const dir = crate(`#[cfg(test)]\nmod tests {\n${RUN}}\n`);
    expect(errorLines(await rewriteRun(dir, "absent();"))).toEqual(["src/lib.rs:3"]);
  });

  test("is not built with a feature whose tests need the nightly compiler", async () => {
    const lib = `#![cfg_attr(all(feature = "x", test), feature(test))]\n${ON}pub fn extra() {}\n${RUN}`;
    const runsOf = watchCargo();
    await edit(crate(lib, {}, OPTIONAL), "src/lib.rs", "run()", "run(_n: u8)");
    expect(runsOf("check")).toEqual([expect.not.stringContaining("--features")]);
  });
});

test.skipIf(lacks("cargo"))(
  "a new private function that hides an exported name breaks its users",
  async () => {
    const app = {
      "app/Cargo.toml": manifest("app", uses("shop", "..")),
      "app/src/lib.rs": "pub use shop::run;\n",
    };
    const dir = crate(`mod inner { ${RUN} }\npub use inner::*;\n`, app, '[workspace]\nmembers = ["app"]\n');
    const result = await edit(dir, "src/lib.rs", "pub use", "fn run() {}\npub use");
    expect(errorLines(result)).toEqual(["app/src/lib.rs:1"]);
  },
);

describe.skipIf(lacks("cargo"))("a break in a large Rust package", () => {
  const large = { "src/notes.rs": `// ${"note ".repeat(20)}\n`.repeat(10_000) };
  const lib = `mod notes;\npub fn scale() {}\npub fn run() { scale() }\n${ON}pub fn extra() { scale() }\n`;
  const addParameter = (text) =>
    edit(crate(text, large, OPTIONAL), "src/lib.rs", "fn scale()", "fn scale(_n: u8)");

  test("is not built with other settings", async () => {
    const result = await addParameter(lib);
    expect(errorLines(result)).toEqual(["src/lib.rs:3"]);
    expect(String(result.warnings)).toContain("may show more");
  });

  test("is built with all of them if there are old errors", async () => {
    const result = await addParameter(`${lib}pub fn old() { absent() }\n`);
    expect(errorLines(result)).toEqual(["src/lib.rs:3", "src/lib.rs:5"]);
  });
});
