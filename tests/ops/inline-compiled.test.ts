import { describe, expect, test } from "vitest";
import { inlineCalls as go } from "../../src/languages/go/inline/calls";
import { inlineCalls as rust } from "../../src/languages/rust/inline/calls";
import { lacks } from "../support/ops";
import { GO, program, RUST } from "./compiled";

const GO_FILES = {
  "lib.go": `package main
import "strings"
type T struct{ n int }
func (t T) plus(k int) T { return T{t.n + k} }
func sum(a, b int) int { return a + b }
func half(a float64) float64 { return a / 2 }
func unit() float64 { return 1 }
func loud(s string) string { return strings.ToUpper(s) }
func sign(a int) int { if a < 0 { return -1 }; return 1 }
`,
  "main.go": `package main

import "fmt"

func main() {
	fmt.Println(sum(sum(1, 2), 3)*2, sum(4, 5))
	fmt.Println(half(3), unit()/2)
	fmt.Println(T{1}.plus(2).plus(3))
	fmt.Println(1 + sign(2))
}
`,
  "other.go": 'package main\n\nfunc init() {\n\tif loud("a") != "A" {\n\t\tpanic(1)\n\t}\n}\n',
};
const RUST_FILES = {
  "src/util.rs": `pub const K: u32 = 3;
pub struct P { pub n: u32 }
impl P {
    pub fn area(&self) -> u32 { self.n * K }
    pub fn copy(&self) -> u32 { self.n.clone() }
    pub fn spend(mut self) -> u32 { self.n += 1; self.n }
    pub fn grow(&mut self, by: u32) { self.n += by; }
}
pub fn tick(n: i32) -> i32 { println!("tick {n}"); n }
pub fn sum(a: i32, b: i32) -> i32 { a + b }
pub fn back(a: i32, b: i32) -> i32 { b - a - a }
pub fn flip(a: u8) -> u8 { !a }
pub fn third() -> f32 { 1.0 / 3.0 }
pub fn size(s: &str) -> usize { s.len() }
pub fn pick(on: bool, c: char, _: u8) -> char { if on { c } else { 'n' } }
pub fn twice(n: u32) -> u32 { (n) * 2 }
pub fn make(n: u32) -> u32 { P { n }.n }
pub fn text(n: i32) -> String { format!("{n}") }
pub fn wide(n: u8) -> u64 { let m = n + 1; m.into() }
pub unsafe fn raw() -> i32 { 1 }
pub fn once() -> i32 { static N: i32 = 1; N }
pub fn early(a: i32) -> i32 { if a > 0 { return 1; } 2 }
`,
  "src/main.rs": `mod util;
use util::*;
fn one() -> i32 { 1 }
fn hidden() -> i32 { one() }
fn main() {
    let (a, mut p) = (5, P { n: 2 });
    let x = sum(sum(1, 2), a) * 2;
    println!("{x} {}", sum(4, 5));
    println!("{}", back(tick(1), tick(a)));
    println!("{} {}", util::flip(1), third());
    p.grow(2);
    println!("{}", p.area());
    println!("{}", size(&String::from("ab")) + 1);
    let k: u32 = 4;
    let r: &P = &p;
    let all = (pick(true, 'y', 1), 1 + twice(k), make(k), text(a), wide(1), once());
    let (c, d) = (p.copy(), r.copy());
    let e = p.spend();
    println!("{all:?} {c} {d} {e} {}", unsafe { raw() });
    let one = early(1);
    println!("{}", hidden() + one);
}
`,
};

for (const [title, tools, language, inlineCalls, files, names] of [
  [
    "Go",
    ["go", "gopls"],
    GO,
    go,
    GO_FILES,
    { sum: "", half: "", unit: "", plus: "", loud: "", sign: "function literal" },
  ],
  [
    "Rust",
    ["cargo", "rust-analyzer"],
    RUST,
    rust,
    RUST_FILES,
    {
      sum: "",
      back: "",
      flip: "",
      third: "",
      grow: "",
      area: "",
      size: "",
      ...{ pick: "", twice: "", make: "", text: "", wide: "", copy: "", spend: "" },
      raw: "unsafe",
      once: "static",
      early: "`return`",
      hidden: "hides one",
    },
  ],
])
  describe.skipIf(lacks(...tools))(`inlining calls in ${title}`, () => {
    test("keeps what the program prints, or refuses", async () => {
      const { context, output } = program(language, files);
      const placesOf = (workspace, pattern) =>
        Object.keys(files).flatMap((path) =>
          [...workspace.read(path).matchAll(new RegExp(pattern, "g"))].map(({ index }) => ({
            path,
            offset: index,
          })),
        );
      const head = "(fn|func|func \\(t T\\)) ";
      let { workspace } = context;
      try {
        for (const [name, reason] of Object.entries(names)) {
          const [declaration] = placesOf(workspace, `(?<=${head})${name}\\(`);
          const calls = `(?<!${head})\\b${name}\\(`;
          const outcome = await inlineCalls(
            { ...context, workspace },
            declaration,
            name,
            placesOf(workspace, calls),
          ).catch((error) => error);
          expect.soft(outcome.message, name).toEqual(reason ? expect.stringContaining(reason) : undefined);
          if (outcome.message) continue;
          workspace = workspace.with({
            files: new Map([...outcome].map(([path, edits]) => [path, { edits }])),
          });
          expect(placesOf(workspace, calls)).toEqual([]);
        }
      } finally {
        await context.session.close();
      }
      if (process.env.SHOW) console.log(workspace.read(language.path));
      expect(output(workspace)).toBe(output(context.workspace));
    }, 240_000);
  });
