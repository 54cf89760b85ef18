import { expect, test } from "vitest";
import { outlineJson, outlineText, signaturesOf, sketchOf } from "../support/outlines";

const source = `// Copyright 2020 The Authors.
#![no_std]
//! Sells things.
/// Not the file's.
#[derive(Debug)]
pub struct Cart<T> {
    pub items: Vec<T>,
}
use std::{fmt, io::Read};
use {crate::tax::*, other::Rate as R};
extern crate alloc;
pub(crate) enum State { Open, Paid { cents: u32 } }
pub trait Pricer {
    type Unit;
    fn price(&self, (a, b): Pair) -> u32;
}
impl<T> Cart<T> {
    pub const MAX: usize = 3;
    pub fn add(&mut self, mut item: T) {
        let step = |n: u32| n + 1;
        fn helper() {}
    }
    fn hidden() {}
}
impl<'a, T> fmt::Display for &'a shop::Cart<T> {
    fn fmt(&self) {}
}
#[macro_export]
// Why.
macro_rules! total { () => {} }
macro_rules! local { () => {} }
static mut COUNT: u32 = 0;
unsafe extern "C" {
    pub safe fn printf(format: *const u8, ...);
}
thread_local!(
    static DEPTH: u32 = 0;
);
mod tax;
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn adds() {}
}
`;

test("items inside a macro call are listed, unless it has a syntax of its own", async () => {
  const code = `#[allow(unused)]
cfg_test! {
    /// Doc.
    #[derive(Debug)]
    pub struct Clock {}

    impl Clock {
        cfg_rt! {
            fn pause(&self) {}
        }
    }
}
bitflags! {
    pub struct Flags: u8 { const A = 1; }
}
`;
  expect(await sketchOf("a.rs", code)).toEqual([
    "+struct Clock 4-5",
    "+impl Clock 7-11",
    "  -method pause 9-9",
    "+block bitflags! 13-15",
  ]);
});

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.rs", source)).toEqual([
    "+struct Cart 5-8",
    "+enum State 12-12",
    "+interface Pricer 13-16",
    "  +type Unit 14-14",
    "  +method price 15-15",
    "+impl Cart 17-24",
    "  +constant MAX 18-18",
    "  +method add 19-22",
    "    -function step 20-20",
    "    -function helper 21-21",
    "  -method hidden 23-23",
    "+impl Cart 25-27",
    "  +method fmt 26-26",
    "+function total 28-30",
    "-function local 31-31",
    "-variable COUNT 32-32",
    "+namespace extern 33-35",
    "  +function printf 34-34",
    "+block thread_local! 36-38",
    "-namespace tax 39-39",
    "-namespace tests 40-45",
    "  -function adds 43-44",
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.rs", source)).toMatchObject({
    doc: "Sells things.",
    imports: ["std", "crate::tax", "other::Rate", "alloc"],
    unparsed: [],
  });
});

test.each([
  ['pub const KEY: &str = "s3cr3t";', "pub const KEY: &str"],
  ["pub struct Id(pub u32);", "pub struct Id(pub u32)"],
  ['#[token = "s3cr3t"]\nfn f() {}', "#[token = …] fn f()"],
  [
    '#[cfg(any(feature = "x"))]\npub extern "C" fn f() {}',
    '#[cfg(any(feature = "x"))] pub extern "C" fn f()',
  ],
  ["fn f<T>(\n    a: T, // why\n) -> T\nwhere\n    T: Copy,\n{ a }", "fn f<T>(a: T) -> T where T: Copy"],
  ["macro_rules! m { () => { 1 } }", "macro_rules! m"],
])("the signature of %j", async (text, signature) => {
  expect(await signaturesOf("a.rs", text)).toEqual([signature]);
});

test.each([
  ["impl dyn Shape + Send {}", "Shape"],
  ["impl A for *const b::B<u8> {}", "B"],
  ["impl A for [u8] {}", "[u8]"],
])("%s is named %s", async (text, name) => {
  expect(await sketchOf("a.rs", text)).toEqual([`+impl ${name} 1-1`]);
});

test.each([
  ["match x {", "}", "match"],
  ["for x in y {", "}", "for"],
  ["loop {", "}", "loop"],
  ["run(|| {", "});", "closure"],
])("a large %s is a landmark", async (open, close, label) => {
  const text = `pub fn f() {\n${open}${"\n".repeat(9)}${close}\n${open}${close}\n}`;
  expect(await sketchOf("a.rs", text)).toEqual(["+function f 1-13", `  -block ${label} 2-11`]);
});

test("an impl stands among the types", async () => {
  expect(await outlineText("a.rs", "impl A for B {\n  fn f(&self) {}\n}")).toContain(
    "## Types\n- `impl A for B` (L1–3)\n  - `fn f(&self)` (L2)",
  );
});

test.each([
  ["a BOM", `\ufeff${source}`],
  ["CRLF", source.replaceAll("\n", "\r\n")],
])("%s changes nothing", async (_name, saved) => {
  expect(await outlineText("a.rs", saved)).toBe(await outlineText("a.rs", source));
});
