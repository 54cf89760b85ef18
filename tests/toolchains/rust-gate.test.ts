import { existsSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { errorCodes, execute, lacks, op, read, repository, snapshot } from "../support/ops";
import { astLens, programs, project, writeFiles } from "../support/project";
import { crate, manifest, uses } from "./rust-projects";

const LIB = "pub fn scale(n: u32) -> u32 {\n    n * 2\n}\n";
const CALL = "pub fn run() { shop::scale(1); }\n";
const THREE_ERRORS = `pub fn a() -> u8 { "a" }\npub fn b() { missing(); }\npub fn c(s: String) { drop(s); drop(s); }\n`;
const FEATURES = '[features]\ndefault = ["std"]\nstd = []\nx = []\ny = []\n';

const edit = (dir, from, to, path = "src/lib.rs") => op(dir, ["edit", path, "--old", from, "--new", to]);
const safeEdit = (dir, path) => edit(dir, "n * 2", "n * 3", path);
const addParameter = (dir, path) => edit(dir, "n: u32", "n: u32, _m: u32", path);
const accepted = { code: 0, verdict: { accepted: true, level: "types" } };

test("without cargo the exit is 4", async () => {
  const dir = crate(LIB);
  vi.stubEnv("PATH", project());
  expect(await safeEdit(dir)).toMatchObject({ code: 4, stderr: expect.stringContaining("rustup.rs") });
});

describe.skipIf(lacks("cargo", "rustfmt"))("the Rust gate", () => {
  const gated = (condition) => `${LIB}#[cfg(${condition})]\npub fn run() { scale(1); }\n`;
  test.each([
    ["a test", () => crate(LIB, { "tests/t.rs": CALL }), "tests/t.rs:1"],
    ["a unit test", () => crate(gated("test")), "src/lib.rs:5"],
    ["an optional feature", () => crate(gated('feature = "x"'), {}, FEATURES), "src/lib.rs:5"],
    [
      "a default feature turned off",
      () => crate(gated('not(feature = "std")'), {}, FEATURES),
      "src/lib.rs:5",
    ],
    [
      "a feature of a 2018 crate",
      () =>
        crate(gated('feature = "x"'), { "Cargo.toml": manifest("shop", FEATURES).replace("2021", "2018") }),
      "src/lib.rs:5",
    ],
    [
      "one feature without another",
      () => crate(gated('all(feature = "x", not(feature = "y"))'), {}, FEATURES),
      "src/lib.rs:5",
    ],
    [
      "one of two features that exclude each other",
      () =>
        crate(
          `${gated('feature = "x"')}#[cfg(all(feature = "x", feature = "y"))]\ncompile_error!("pick one");\n`,
          {},
          FEATURES,
        ),
      "src/lib.rs:5",
    ],
    [
      "a workspace member, through another",
      () =>
        crate(
          LIB,
          {
            "b/Cargo.toml": manifest("b", "[dependencies]\nshop.workspace = true\n"),
            "b/src/lib.rs": "pub use shop::scale;\n",
            "c/Cargo.toml": manifest("c", uses("b", "../b")),
            "c/src/lib.rs": "pub fn run() { b::scale(1); }\n",
          },
          '[workspace]\nmembers = ["b", "c"]\ndependencies.shop.path = "."\n',
        ),
      "c/src/lib.rs:1",
    ],
    [
      "another workspace",
      () =>
        crate(LIB, {
          "app/Cargo.toml": manifest("app", `${uses("shop", "..")}[workspace]\n`),
          "app/src/lib.rs": CALL,
        }),
      "app/src/lib.rs:1",
    ],
    [
      "a package that includes the file",
      () =>
        crate(LIB, {
          "app/Cargo.toml": manifest("app"),
          "app/src/lib.rs": `#[path = "../../src/lib.rs"] mod shop; ${CALL}`,
        }),
      "app/src/lib.rs:1",
    ],
    [
      "a test of a library that has three errors",
      () => crate(`#![deny(warnings)]\n${LIB}${THREE_ERRORS}`, { "tests/t.rs": CALL }),
      "tests/t.rs:1",
    ],
  ])("a caller in %s is looked at", async (_name, make, place) => {
    const dir = make();
    const before = snapshot(dir);
    expect(errorCodes(await addParameter(dir))).toEqual([`${place} E0061`]);
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect(snapshot(dir)).toEqual(before);
  });

  test("a borrow error shows beside old errors", async () => {
    const dir = crate(LIB + THREE_ERRORS);
    expect(errorCodes(await edit(dir, "n * 2", "n = 1; n"))).toEqual(["src/lib.rs:2 E0384"]);
    expect((await astLens(dir, "check")).stdout).toMatch(/src\/lib\.rs:4.*E0308/);
  });

  test.each([
    ["a glob import", "use gone::*;\n", {}],
    ["a type, which keeps a test from building", "pub struct A(Gone);\n", { "tests/t.rs": CALL }],
    ["a build script", "", { "build.rs": 'fn main() { panic!("no") }' }],
  ])("an old error in %s rejects", async (_name, text, files) => {
    const { verdict } = await safeEdit(crate(LIB + text, files));
    expect(verdict.errors[0].message).toContain("stops the checker early");
  });

  test("looking past an error adds none", async () => {
    const dir = crate("pub fn all() -> impl Iterator<Item = u8> {\n    0..1\n}\n", { "tests/t.rs": "" });
    expect(errorCodes(await edit(dir, "0..1", "gone(); 0..1"))).toEqual(["src/lib.rs:2 E0425"]);
  });

  test("columns count UTF-16 units after a BOM, and an error in a macro stands at the call", async () => {
    const dir = crate(
      '\ufeffpub fn f() { let _ = "😀"; /**/ }\r\nmacro_rules! m { () => { gone() } }\r\npub fn g() {}\r\n',
    );
    expect((await edit(dir, "/**/", "gone();")).verdict.errors).toMatchObject([{ line: 1, column: 28 }]);
    expect((await edit(dir, "g() {}", "g() { m!() }")).verdict.errors).toMatchObject([
      { line: 3, column: 14 },
    ]);
  });

  test("the mirror follows the disk, whatever the mtimes", async () => {
    const dir = crate(`${LIB}mod a;\n`, { "src/a.rs": "" });
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect(errorCodes(await op(dir, ["write", "src/a/mod.rs"], "\n"))).toEqual(["src/lib.rs:4 E0761"]);
    writeFiles(dir, { "src/a.rs": "pub fn run() { crate::scale(1); }" });
    utimesSync(join(dir, "src/a.rs"), 1, 1);
    expect(errorCodes(await addParameter(dir))).toEqual(["src/a.rs:1 E0061"]);
  });

  test("gates at the same time do not see each other's change", async () => {
    const dir = crate(LIB, { "tests/t.rs": CALL });
    const results = await Promise.all([safeEdit(dir), addParameter(dir), safeEdit(dir)]);
    expect(results.map(({ code }) => code)).toEqual([0, 1, 0]);
  });

  test("outside dependencies, ignored files, links and build scripts work, and the tree stays clean", async () => {
    const outside = project({ "Cargo.toml": manifest("tax"), "src/lib.rs": "pub fn rate() {}" });
    const dir = crate(
      `${LIB}mod ignored;\nmod linked;\nmod made;\npub use tax::rate;\n`,
      {
        ".gitignore": "ignored.rs\n",
        "src/ignored.rs": "",
        "build.rs":
          'fn main() { for f in ["src/made.rs", "include/a.h"] { std::fs::write(f, "").unwrap() } }',
        "include/a.h": "mine",
      },
      uses("tax", `../${basename(outside)}`),
    );
    symlinkSync("ignored.rs", join(dir, "src/linked.rs"));
    const before = [snapshot(dir), snapshot(outside)];
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect([snapshot(dir), snapshot(outside)]).toEqual(before);
  });

  test("what no target builds gets its syntax checked, and the verdict says so", async () => {
    const dir = crate(
      `/// \`\`\`\n/// shop::scale(1);\n/// \`\`\`\n${LIB}#[cfg(target_os = "none")]\nfn bare() {}\n`,
    );
    const syntaxOnly = {
      code: 0,
      verdict: { level: "syntax" },
      warnings: expect.arrayContaining([expect.stringContaining("only its syntax")]),
    };
    expect(await op(dir, ["write", "src/new.rs"], "mod a;\nfn f() { crate::g() }\n")).toMatchObject(
      syntaxOnly,
    );
    expect(errorCodes(await op(dir, ["write", "src/new.rs"], "\nfn f() { let = 1; }\n"))).toEqual([
      "src/new.rs:2 expected-pattern-found",
    ]);
    expect(await edit(dir, "bare() {}", "bare() { gone() }")).toMatchObject(syntaxOnly);
    expect(await safeEdit(dir)).toMatchObject({
      ...accepted,
      warnings: [expect.stringContaining("doc-tests")],
    });
  });

  test("another platform is one other than the target that cargo is configured for", async () => {
    // Without `core`, the target need not be installed.
    vi.stubEnv("RUSTC_BOOTSTRAP", "1");
    const dir = crate(
      '#![feature(no_core)]\n#![no_core]\n#[cfg(unix)]\npub mod a {}\n#[cfg(target_arch = "wasm32")]\npub mod b {}\n',
      { ".cargo/config.toml": '[build]\ntarget = "wasm32-unknown-unknown"\n' },
      "[lib]\ntest = false\nbench = false\n",
    );
    expect((await edit(dir, "a {}", "a { use gone; }")).verdict).toMatchObject({
      accepted: true,
      level: "syntax",
    });
    expect(await edit(dir, "b {}", "c {}")).toMatchObject({ ...accepted, warnings: [] });
  });

  test("manifests are gated, and crates that are not downloaded are named", async () => {
    const absent = '[dependencies]\nast-lens-absent = "1"\n';
    vi.stubEnv("CARGO_HOME", project());
    const dir = crate(`${LIB}pub async fn f() {}\n`, {
      "fuzz/Cargo.toml": manifest("fuzz", `${absent}shop.path = ".."\n`),
      "fuzz/src/lib.rs": LIB,
    });
    expect(errorCodes(await edit(dir, "2021", "2015", "Cargo.toml"))).toEqual(["src/lib.rs:4 E0670"]);
    expect(errorCodes(await edit(dir, "2021", "1999", "Cargo.toml"))).toContain("Cargo.toml:1 cargo");
    expect(await safeEdit(dir)).toMatchObject({
      ...accepted,
      warnings: [expect.stringContaining("fuzz/Cargo.toml")],
    });
    expect(await safeEdit(dir, "fuzz/src/lib.rs")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("cargo fetch"),
    });
  });

  test.each([
    ["crashes", 'echo "Segmentation fault" >&2; exit 139', 1, "stopped early"],
    [
      "lacks its toolchain",
      `echo "error: toolchain 'nightly' is not installed" >&2; exit 1`,
      4,
      "toolchain install",
    ],
  ])("a cargo that %s accepts nothing", async (_name, script, code, reason) => {
    const dir = crate(LIB);
    const shims = programs({
      cargo: `[ "$1" = check ] && { ${script}; }\nexec "${findTools("cargo")[0]}" "$@"`,
    });
    vi.stubEnv("PATH", `${shims}:${process.env.PATH}`);
    const result = await safeEdit(dir);
    expect(result.code).toBe(code);
    expect(JSON.stringify(result)).toContain(reason);
  });

  test("a project inside a larger workspace, with build output and large data", async () => {
    const outer = project({
      "Cargo.toml": '[workspace]\nmembers = ["shop"]\npackage.edition = "2021"\n',
      "Cargo.lock": "version = 3\n",
      "shop/.git/HEAD": "",
      "shop/Cargo.toml": '[package]\nname = "shop"\nedition.workspace = true\n',
      "shop/src/lib.rs": `${LIB}pub const DATA: &[u8; 2_000_000] = include_bytes!("../data/large.bin");\n`,
      "shop/data/large.bin": "x".repeat(2_000_000),
      "shop/target/CACHEDIR.TAG": "",
    });
    const before = snapshot(outer);
    expect(await safeEdit(join(outer, "shop"))).toMatchObject(accepted);
    expect(snapshot(outer)).toEqual(before);
  });

  test("old mirrors are removed", async () => {
    const mirrors = join(process.env.AST_LENS_CACHE_DIR, "rust", "mirrors");
    for (const age of [1, 2, 3, 4, 5]) {
      writeFiles(mirrors, { [`old${age}/entries.json`]: "[]" });
      utimesSync(join(mirrors, `old${age}/entries.json`), 10 - age, 10 - age);
    }
    await safeEdit(repository({ "src/lib.rs": LIB }));
    expect(readdirSync(mirrors)).toHaveLength(4);
    expect(existsSync(join(mirrors, "old3"))).toBe(true);
  });

  test("rustfmt follows the crate's edition and settings", async () => {
    const dir = crate("pub async fn f() -> u8 {\n  1\n}\n", { "rustfmt.toml": "tab_spaces = 2\n" });
    await execute(dir, ["edit", "src/lib.rs", "--old", "1", "--new", "let n=1;n"]);
    expect(read(dir, "src/lib.rs")).toBe("pub async fn f() -> u8 {\n  let n = 1;\n  n\n}\n");
  });
});
