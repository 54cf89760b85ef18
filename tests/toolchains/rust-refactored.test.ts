import { describe, expect, test } from "vitest";
import { isHiddenFrom } from "../../src/languages/rust/check/refactored";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";

const LIB = program`
  pub mod units;
  pub struct Scale {
      tare: u32,
  }
  impl Scale {
      pub fn weigh(&self, load: u32) -> Grams {
          Grams(load - self.tare)
      }
      pub fn reset(&mut self) {}
  }
  pub struct Grams(pub u32);
  impl Default for Grams {
      fn default() -> Grams {
          Grams(0)
      }
  }
  pub fn open() {}
  pub fn calibrate() {}
  #[macro_export]
  macro_rules! ready {
      () => { $crate::calibrate() };
  }
  generate! { pub fn made(n: u8) {} }
`;
const FILES = {
  "src/lib.rs": LIB,
  "src/units.rs": "pub fn ounce() {}\n",
  "fuzz/run.rs": "fn run(tare: u32) {\n    shop::open().weigh(tare);\n    ready!();\n    made(ounce());\n}\n",
};

function isHidden(texts, renamed, isMechanical = true) {
  const files = Object.entries(texts).map(([path, text]) => [
    path,
    path in FILES ? { edits: [{ start: 0, end: FILES[path].length, text }] } : { create: text },
  ]);
  const workspace = workspaceOf(FILES).with({ files: new Map(files), renamed, isMechanical });
  return isHiddenFrom(workspace, workspace.changed, ["fuzz/run.rs"], ["src/lib.rs"]);
}

describe("a Rust package that cannot be compiled", () => {
  test.each([
    ["a method that it does not call", "reset", "clear", true],
    ["a private field whose name it has for a local", "tare", "offset", true],
    ["a type that it uses without naming it", "Grams", "Mass", true],
    ["a method that it calls", "weigh", "measure", false],
    ["a function that its macro calls", "calibrate", "adjust", false],
    ["a function that a macro declares", "made", "built", false],
    ["a function to a name that it has", "reset", "run", false],
  ])("and a rename of %s", async (_, from, to, expected) => {
    expect(await isHidden({ "src/lib.rs": LIB.replaceAll(from, to) }, { from, to })).toBe(expected);
  });

  test.each([
    ["a new parameter of a method that it does not call", "&mut self", "&mut self, n: u8", true],
    ["a new parameter of a method that it calls", "load: u32", "load: u32, n: u8", false],
    ["a new parameter inside a macro", "n: u8", "n: u8, m: u8", false],
    ["the loss of a trait", /impl Default.*?\n}\n/s, "", false],
  ])("and %s", async (_, old, text, expected) => {
    expect(await isHidden({ "src/lib.rs": LIB.replace(old, text) })).toBe(expected);
  });

  test.each([
    ["is exported as before", "pub use crate::moved::ounce;\n", true],
    ["has another path", "", false],
  ])("and a function that moves and %s", async (_, rest, expected) => {
    expect(await isHidden({ "src/units.rs": rest, "src/moved.rs": FILES["src/units.rs"] })).toBe(expected);
  });

  test("can be reached by any edit that is no refactoring", async () => {
    expect(
      await isHidden({ "src/lib.rs": LIB.replace("tare: u32", "tare: Rc<u32>") }, undefined, false),
    ).toBe(false);
  });
});
