// Inlines calls through a language server. Each case works on what those before it left.
import { afterAll, describe, expect, test } from "vitest";
import { inlineCalls as go } from "../../src/languages/go/inline/calls";
import { inlineCalls as rust } from "../../src/languages/rust/inline/calls";
import { lacks } from "../support/ops";
import { program } from "../support/program";
import { program as compiled, GO, RUST } from "./compiled";

const GO_FILES = {
  "lib.go": program`
    package main
    import "strings"
    type T struct{ n int }
    func (t T) plus(k int) T { return T{t.n + k} }
    func sum(a, b int) int { return a + b }
    func half(a float64) float64 { return a / 2 }
    func unit() float64 { return 1 }
    func loud(s string) string { return strings.ToUpper(s) }
    func sign(a int) int { if a < 0 { return -1 }; return 1 }
  `,
  "main.go": program`
    package main

    import "fmt"

    func main() {
    	fmt.Println(sum(sum(1, 2), 3)*2, sum(4, 5))
    	fmt.Println(half(3), unit()/2)
    	fmt.Println(T{1}.plus(2).plus(3))
    	fmt.Println(1 + sign(2))
    }
  `,
  "other.go": program`
    package main

    func init() {
    	if loud("a") != "A" {
    		panic(1)
    	}
    }
  `,
};
const RUST_FILES = {
  "src/util.rs": program`
    pub const K: u32 = 3;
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
  "src/main.rs": program`
    mod util;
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

const GO_CASES = {
  "nested calls, and a sum that is multiplied": { callee: "sum" },
  "a constant argument keeps its float type": { callee: "half" },
  "a constant result keeps its float type": { callee: "unit" },
  "a chain of method calls": { callee: "plus" },
  "a body that needs an import in another file": { callee: "loud" },
  "refuses a body that needs a function literal": { callee: "sign", reason: "function literal" },
};

const RUST_CASES = {
  "nested calls, and a call in a macro": { callee: "sum" },
  "arguments with effects keep their order": { callee: "back" },
  "a number as an argument keeps its type": { callee: "flip" },
  "a float result keeps its type": { callee: "third" },
  "a method that borrows self mutably": { callee: "grow" },
  "a method that uses a constant of its module": { callee: "area" },
  "an argument that is coerced": { callee: "size" },
  "literal arguments, and a parameter without a name": { callee: "pick" },
  "a parameter in parentheses": { callee: "twice" },
  "a parameter as a shorthand field": { callee: "make" },
  "a parameter in a format string": { callee: "text" },
  "a result whose type chooses the impl": { callee: "wide" },
  "a method on a value and on a reference": { callee: "copy" },
  "a method that takes self": { callee: "spend" },
  "refuses an unsafe function": { callee: "raw", reason: "unsafe" },
  "refuses a body with a static": { callee: "once", reason: "static" },
  "refuses a body with a return": { callee: "early", reason: "`return`" },
  "refuses a call where a variable hides a function of the body": { callee: "hidden", reason: "hides one" },
};

const KEYWORD = "(fn|func|func \\(t T\\)) ";

for (const [title, tools, language, inlineCalls, files, cases] of [
  ["Go", ["go", "gopls"], GO, go, GO_FILES, GO_CASES],
  ["Rust", ["cargo", "rust-analyzer"], RUST, rust, RUST_FILES, RUST_CASES],
])
  describe.skipIf(lacks(...tools))(`inlining calls in ${title}`, { timeout: 240_000 }, () => {
    const { context, output } = compiled(language, files);
    afterAll(() => context.session.close());
    let { workspace } = context;
    const placesOf = (pattern) =>
      Object.keys(files).flatMap((path) =>
        [...workspace.read(path).matchAll(new RegExp(pattern, "g"))].map(({ index }) => ({
          path,
          offset: index,
        })),
      );

    test.each(Object.entries(cases))("%s", async (_, { callee, reason }) => {
      const [declaration] = placesOf(`(?<=${KEYWORD})${callee}\\(`);
      const calls = `(?<!${KEYWORD})\\b${callee}\\(`;
      const outcome = inlineCalls({ ...context, workspace }, declaration, callee, placesOf(calls));
      if (reason) return expect(outcome).rejects.toThrow(reason);
      workspace = workspace.with({
        files: new Map([...(await outcome)].map(([path, edits]) => [path, { edits }])),
      });
      expect(placesOf(calls)).toEqual([]);
    });

    test("the program prints the same", () => {
      expect(output(workspace)).toBe(output(context.workspace));
    });
  });
