import { describe, expect, test, vi } from "vitest";
import { alteredCrates, alteredNames } from "../../src/languages/rust/check/altered";
import { conditionsAt, describeCondition, regionsIn } from "../../src/languages/rust/check/conditions";
import { lex } from "../../src/languages/rust/lexical";
import { errorCodes, lacks, op } from "../support/ops";
import { program } from "../support/program";
import { accepted, addParameter, cannotTell, crate, edit, LIB, safeEdit } from "./rust-projects";

/** Nobody has this target's standard library, and the condition holds on no machine that runs the tests. */
const HAIKU = 'target_os = "haiku"';
const ADD_TARGET = cannotTell("run `rustup target add x86_64-unknown-haiku`");

describe("what a condition applies to", () => {
  // `IN` is under the condition, and `OUT` is under none.
  test.each([
    ["a function with generics", "#[inline(IN)]\n#[cfg(a)]\nfn f<A, B>() where A: X, B: Y { IN }\nOUT", "a"],
    ["a field", "struct S {\n    #[cfg(a)]\n    map: Map<K, IN>,\n    next: OUT,\n}", "a"],
    ["a match arm", "match x {\n    #[cfg(a)]\n    A { y } => { IN }\n    B => OUT,\n}", "a"],
    ["a statement", "#[cfg(a)]\nlet x = if y { 1 } else { IN };\nOUT", "a"],
    ["a module, from inside", "mod m {\n    #![cfg(a)]\n    IN\n}\nOUT", "a"],
    [
      "code with braces in strings",
      "#[cfg(a)]\nfn f<'a>() { (r#\"\"}\"#, '}'); /* /* } */ } */ IN }\nOUT",
      "a",
    ],
    [
      "a derive, but no harmless attribute",
      "#[cfg_attr(a, derive(IN))]\n#[cfg_attr(b, ignore, allow(OUT))]\nstruct S;",
      "a",
    ],
    [
      "the last branch of cfg_if!",
      "cfg_if! {\n    if #[cfg(a)] {} else if #[cfg(b)] {} else { IN }\n}\nOUT",
      "all(not(a), not(b))",
    ],
    [
      "an arm of cfg_select!",
      'cfg_select! {\n    a => {}\n    b = "c" => { IN }\n}\nOUT',
      'all(b="c", not(a))',
    ],
  ])("%s", (_name, text, condition) => {
    const at = (word) =>
      [...text.matchAll(word)].map(
        ({ index }) => `${conditionsAt(regionsIn(lex(text)), index).map(describeCondition)}`,
      );
    expect([new Set(at(/IN/g)), new Set(at(/OUT/g))]).toEqual([new Set([condition]), new Set([""])]);
  });
});

describe("which code a change may break", () => {
  test.each([
    [
      "a method's parameters",
      "impl A { fn new() {} }",
      "impl A { fn new(n: u8) {} }",
      "A::new()",
      "Vec::new()",
    ],
    ["a removed import", "use std::{fs, io};", "use std::io;", "fs::read(a)", "std::fs::read(a.fs)"],
    [
      "a new field",
      "struct A { a: u8 }",
      "struct A { a: u8, b: u8 }",
      "A { a: 1 }",
      "fn f() -> A { A::new() }",
    ],
    ["a lost implementation", "impl Bits for usize {}", "", "use crate::Bits;", "let n: usize;"],
    ["a new variant", "enum A { X }", "enum A { X, Y }", "match a { A::X => 1 }", "f(A::X);"],
    ["a new required method", "trait T {}", "trait T { fn m(); }", "impl T for A {}", "fn f(t: impl T) {}"],
    ["a lost derive", "#[derive(Clone, Debug)] struct A;", "#[derive(Debug)] struct A;", "A.clone()", "B"],
    [
      "a narrower visibility",
      "pub fn f() {} fn g(a: u8) {}",
      "fn f() {} pub fn g(b: u8) { 1; }",
      "f()",
      "g(1)",
    ],
  ])("%s", async (_name, before, after, use, other) => {
    const names = await alteredNames({ code: before, regions: [] }, { code: after, regions: [] });
    expect([use, other].map((code) => names.some(({ pattern }) => code.match(pattern)))).toEqual([
      true,
      false,
    ]);
  });

  test("a crate that is removed, loses a feature or becomes incompatible", () => {
    const before =
      '[dependencies]\na-b = "1"\nc = { version = "1", features = ["x"] }\nd = "0.2"\ne = "1.1"\n';
    const after = '[dependencies]\nc = "1"\nd = "0.3"\ne = "1.2"\n';
    expect(alteredCrates(before, after).map(({ name }) => name)).toEqual(["a_b", "c", "d"]);
  });
});

describe.skipIf(lacks("cargo"))("Rust code that the default settings leave out", () => {
  const gated = (condition) => `${LIB}#[cfg(${condition})]\npub fn run() {\n    scale(1); // one\n}\n`;

  test.skipIf(lacks("rust-analyzer"))(
    "a rename needs no target for another symbol of that name",
    async () => {
      const lib = program`
      pub struct Till;
      impl Till {
          pub fn size(&self) {}
      }
      pub struct Disk;
      impl Disk {
          pub fn size(&self) {}
      }
      #[cfg(target_os = "haiku")]
      pub fn run() {
          Disk.size();
      }
    `;
      expect(await op(crate(lib), ["rename-symbol", "src/lib.rs", "Till.size", "count"])).toMatchObject(
        accepted,
      );
    },
  );

  test("a file moves without a target for the code in it that stays as it is", async () => {
    const dir = crate("mod units;\n", { "src/units.rs": gated(HAIKU) });
    expect(await op(dir, ["move-file", "src/units.rs", "src/scales.rs"])).toMatchObject(accepted);
  });

  test.each([
    ["not(debug_assertions)", "--release"],
    ["loom", "--cfg=loom"],
    ["all(miri, test)", "--cfg=miri"],
    ['panic = "abort"', "-Cpanic=abort"],
  ])("a changed line under cfg(%s) is compiled", async (condition, flag) => {
    const { verdict } = await edit(crate(gated(condition)), "scale(1)", "scale()");
    expect(verdict.errors).toMatchObject([
      { line: 6, code: "E0061", message: expect.stringContaining(flag) },
    ]);
  });

  test("docsrs may use unstable features, and an old error under it is not new", async () => {
    const lib = `#![cfg_attr(docsrs, feature(doc_cfg))]
${gated("docsrs")}#[cfg(docsrs)]
pub fn old() { gone() }
`;
    expect(await edit(crate(lib), "scale(1)", "scale(2)")).toMatchObject({ ...accepted, warnings: [] });
  });

  test("an unchanged caller is compiled under its settings, through the macro that declares its module", async () => {
    const lib = `${LIB}macro_rules! with_loom {
    ($($item:item)*) => { $( #[cfg(loom)] $item )* };
}
with_loom! { mod model; }
`;
    const dir = crate(lib, { "src/model.rs": "fn run() { crate::scale(1); }\n" });
    expect(errorCodes(await addParameter(dir))).toEqual(["src/model.rs:1 E0061"]);
  });

  test("a package is checked without the feature that another member turns on", async () => {
    const files = {
      "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nshop.path = ".."\n',
      "app/src/lib.rs": "",
    };
    const settings = '[features]\ndefault = ["std"]\nstd = []\n[workspace]\nmembers = ["app"]\n';
    const dir = crate(gated('not(feature = "std")'), files, settings);
    expect(errorCodes(await edit(dir, "scale(1)", "scale()"))).toEqual(["src/lib.rs:6 E0061"]);
  });

  test("for another platform, the target is named where the verdict depends on it", async () => {
    const dir = crate(`${gated(HAIKU)}#[cfg_attr(${HAIKU}, path = "haiku.rs")]\nmod sys;\n`, {
      "src/sys.rs": "",
      "src/haiku.rs": "fn open() {}\n",
    });
    const counted = { ...accepted, warnings: [expect.stringContaining("not compiled, in 2 files")] };
    expect(await safeEdit(dir)).toMatchObject({ ...accepted, warnings: [] });
    expect(await edit(dir, "pub fn scale", "/// Doubles.\npub fn scale")).toMatchObject(counted);
    expect(await edit(dir, "scale(1)", "scale(2)")).toMatchObject(ADD_TARGET);
    expect(await edit(dir, "open", "close", "src/haiku.rs")).toMatchObject(ADD_TARGET);
    expect(await addParameter(dir)).toMatchObject(cannotTell("src/lib.rs:6, which uses scale,"));
  });

  test("removing another platform's version of a function, or altering only this one's, needs that target", async () => {
    const twin = `#[cfg(${HAIKU})]\nfn open() {}\n`;
    const dir = crate(`${twin}#[cfg(not(${HAIKU}))]\nfn open() {}\npub fn run() { open() }\n`);
    expect(await edit(dir, twin, "")).toMatchObject(ADD_TARGET);
    const withParameter = ["open() {}\npub fn run() { open() }", "open(_: u8) {}\npub fn run() { open(1) }"];
    expect(await edit(dir, ...withParameter)).toMatchObject(ADD_TARGET);
  });

  test("narrowing an import's condition needs no target, if its users are narrowed alike", async () => {
    const lib = (condition) => `#[cfg(${condition})]
use std::mem::drop as end;
#[cfg(${condition})]
pub fn run() {
    #[cfg(${HAIKU})]
    end(1);
}
`;
    const dir = crate(lib("unix"));
    expect(await edit(dir, lib("unix"), lib("all(unix, not(miri))"))).toMatchObject(accepted);
  });

  test("an installed target that satisfies the condition is used, beside the one that is configured", async () => {
    // Without `core`, the configured target need not be installed, and this machine's is the other one.
    vi.stubEnv("RUSTC_BOOTSTRAP", "1");
    const lib = `#![feature(no_core)]
#![no_core]
#[cfg(unix)]
pub mod a {}
#[cfg(target_arch = "wasm32")]
pub mod b {}
`;
    const config = { ".cargo/config.toml": '[build]\ntarget = "wasm32-unknown-unknown"\n' };
    const dir = crate(lib, config, "[lib]\ntest = false\nbench = false\n");
    expect((await edit(dir, "a {}", "a { use gone; }")).verdict.errors).toMatchObject([
      { line: 4, message: expect.stringContaining("--target=") },
    ]);
    expect(await edit(dir, "b {}", "c {}")).toMatchObject(accepted);
  });

  test("code that no settings take in gets its syntax checked", async () => {
    const dir = crate(gated("any()"));
    expect(await edit(dir, "scale(1)", "gone()")).toMatchObject({ code: 0, verdict: { level: "syntax" } });
  });
});
