import { describe, expect, test, vi } from "vitest";
import { execute, lacks, op, read, snapshot } from "../support/ops";
import { program } from "../support/program";
import { programs, project } from "../support/project";
import { crate, manifest, uses } from "./rust-projects";

const rename = (dir, symbol, to) => execute(dir, ["rename-symbol", "src/lib.rs", symbol, to, "--no-format"]);

/** rust-analyzer spends most of its time on the standard library, so code that uses none of it gets an empty one. */
function useLibraryFor(code) {
  if (/println!|\.iter\(\)|\bDrop\b/.test(code)) return;
  vi.stubEnv("RUST_SRC_PATH", project({ "core/src/lib.rs": "", "std/src/lib.rs": "" }));
}

describe.skipIf(lacks("cargo", "rust-analyzer"))("renames in Rust", () => {
  test("a module takes its file along", async () => {
    const dir = project({
      "Cargo.toml": manifest("shop"),
      "src/lib.rs": "mod parse;\npub use parse::read;\n",
      "src/parse.rs": "pub fn read() {}\n",
    });
    expect(await rename(dir, "parse", "syntax")).toMatchObject({ code: 0 });
    expect(read(dir, "src/lib.rs")).toBe("mod syntax;\npub use syntax::read;\n");
    expect(read(dir, "src/syntax.rs")).toBe("pub fn read() {}\n");
  });

  test.each([
    ["a fresh name needs no build for it", "divider", 0],
    ["a name that its code already uses needs a build for it", "len", 4],
  ])("with a twin for a missing target, %s", async (_, to, code) => {
    const dir = project({
      "Cargo.toml": manifest("shop"),
      "src/lib.rs": program`
        #[cfg(not(target_os = "fuchsia"))]
        pub fn sep() -> char { '/' }
        #[cfg(target_os = "fuchsia")]
        pub fn sep() -> char { char::from("|".len() as u8) }
      `,
    });
    expect(await rename(dir, "sep@2", to)).toMatchObject({ code });
  });

  // `@` stands for the name. `«a|b»` is `a` before the rename and `b` after it.
  test.each([
    [
      "a function, through a re-export, a macro, a feature, a test and another workspace",
      "@",
      {
        "src/lib.rs": `\ufeffpub fn @() {}\r\npub mod barrel { pub use crate::@; }\r\nmacro_rules! m { () => { $crate::@() } }\r\npub fn f() { let _ = "😀"; m!(); @() }\r\n#[cfg(not(feature = "x"))]\r\npub fn g() { @(); @() }\r\n`,
        "tests/t.rs": "#[test]\nfn t() { shop::barrel::@() }\n",
        "app/Cargo.toml": manifest("app", uses("shop", "..")),
        "app/src/main.rs": "use shop::@;\nfn main() { @() }\n",
      },
    ],
    [
      "a field, in shorthand and closures",
      "A.@",
      {
        "src/lib.rs": `pub struct A { pub @: u8 }
pub fn f(rate: u8) -> A { A { «rate|levy: rate» } }
pub fn g(all: &[A]) -> u8 { all.iter().map(|a| a.@).chain(all.iter().map(|A { «rate|levy: rate» }| *rate)).sum() }
#[cfg(not(feature = "x"))]
pub fn h(rate: u8) -> [A; 2] { [A { «rate|levy: rate» }, A { @: 1 }] }
`,
      },
    ],
    [
      "a parameter, in a format string and in shorthand",
      "@@2",
      {
        "src/lib.rs": `pub struct A { pub rate: u8 }\npub fn f(@: u8) -> A {\n    println!("{@} {@:?}");\n    A { «rate|rate: levy» }\n}\n`,
      },
    ],
    [
      "a trait's method, from an implementation",
      "A.@",
      {
        "src/lib.rs":
          'pub trait T { fn @(&self); }\npub struct A;\nimpl T for A { fn @(&self) {} }\nimpl T for u8 { fn @(&self) { A.@() } }\n#[cfg(not(feature = "x"))]\nimpl T for i8 {\n    fn @(&self) {\n    }\n}\n',
      },
    ],
  ])("%s", async (_name, selector, files) => {
    const named = (text, name) =>
      text.replace(/@(?!\d)/g, name).replace(/«(.*?)\|(.*?)»/g, name === "rate" ? "$1" : "$2");
    const all = (name) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, named(text, name)]));
    const dir = crate("", all("rate"), "[features]\nx = []\n");
    const before = snapshot(dir);
    useLibraryFor(files["src/lib.rs"]);
    expect(await rename(dir, named(selector, "rate"), "levy")).toMatchObject({ code: 0, stderr: "" });
    expect(snapshot(dir)).toEqual({ ...before, ...all("levy") });
    expect(await rename(dir, named(selector, "levy"), "rate")).toMatchObject({ code: 0, stderr: "" });
    expect(snapshot(dir)).toEqual(before);
  });

  test.each([
    ["pub fn a() {}", "a", "match", "keyword"],
    ["pub fn a() {}", "a", "async", "keyword"],
    ["pub fn a() {}", "a", "1x", "not a Rust identifier"],
    ["pub fn a() {}\npub fn b() {}", "a", "b", "already exists"],
    ["pub fn f() -> u8 {\nlet rate = 2;\nlet tax = 3;\nrate * tax }", "rate@2", "tax", "capture"],
    ["struct A;\nimpl Drop for A { fn drop(&mut self) {} }", "A.drop", "end", "outside the project"],
  ])("in %j, %s to %s is refused", async (lib, symbol, to, reason) => {
    const dir = crate(lib);
    useLibraryFor(lib);
    expect(await rename(dir, symbol, to)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  });

  test("without the standard library's sources, a rename is complete or refused", async () => {
    vi.stubEnv("RUST_SRC_PATH", project({ "core/src/lib.rs": "" }));
    const dir = crate(
      'pub fn f(rate: u8) {\n    println!("{rate}");\n    let rate = 1;\n    println!("{rate}");\n}\n',
    );
    expect(await rename(dir, "rate@3", "levy")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("rust-src"),
    });
    const single = crate('pub fn f(rate: u8) {\n    println!("{rate}");\n}\n');
    await rename(single, "rate@1", "levy");
    expect(read(single, "src/lib.rs")).toBe('pub fn f(levy: u8) {\n    println!("{levy}");\n}\n');
  });

  test("a file that no target includes cannot be renamed in", async () => {
    const dir = crate("pub fn a() {}\n", { "src/loose.rs": "fn b() { crate::a() }\n" });
    useLibraryFor(read(dir, "src/lib.rs"));
    expect((await op(dir, ["rename-symbol", "src/loose.rs", "b", "c"])).stderr).toContain("Cargo target");
  });

  test("without rust-analyzer the exit is 4, though rustup's shim is there", async () => {
    const shims = programs({ cargo: "exit 1", "rust-analyzer": "exit 1" });
    const dir = crate("pub fn a() {}\n");
    vi.stubEnv("PATH", shims);
    expect(await rename(dir, "a", "c")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("rustup component add"),
    });
  });
});
