import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { errorCodes, execute, lacks, op, read, snapshot } from "../support/ops";
import { astLens, programs, project, writeFiles } from "../support/project";
import {
  accepted,
  addParameter,
  cannotTell,
  crate,
  edit,
  LIB,
  manifest,
  safeEdit,
  uses,
} from "./rust-projects";

const CALL = "pub fn run() { shop::scale(1); }\n";
const THREE_ERRORS = `pub fn a() -> u8 { "a" }\npub fn b() { missing(); }\npub fn c(s: String) { drop(s); drop(s); }\n`;
const FEATURES = '[features]\ndefault = ["std"]\nstd = []\nx = []\ny = []\n';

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
    expect(snapshot(dir)).toEqual(before);
  });

  test("a safe edit passes under every set of features, though some exclude each other", async () => {
    const guard = '#[cfg(all(feature = "x", feature = "y"))]\ncompile_error!("pick one");\n';
    const dir = crate(gated('feature = "x"') + guard, {}, FEATURES);
    expect(await safeEdit(dir)).toMatchObject({ ...accepted, warnings: [] });
  });

  test("a safe edit passes in a library that has three errors and a test", async () => {
    const dir = crate(`#![deny(warnings)]\n${LIB}${THREE_ERRORS}`, { "tests/t.rs": CALL });
    expect(await safeEdit(dir)).toMatchObject(accepted);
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
  ])("an old error in %s proves nothing", async (_name, text, files) => {
    expect(await safeEdit(crate(LIB + text, files))).toMatchObject(cannotTell("could hide new ones"));
  });

  test("an old type error hides borrow errors in its function, so an edit there proves nothing", async () => {
    const dir = crate(`pub fn run(s: String) {
    missing();
    drop(s);
}
`);
    expect(await edit(dir, "drop(s);", "drop(s); drop(s);")).toMatchObject(cannotTell("src/lib.rs:2 E0425"));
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

  test("what no target builds gets its syntax checked, and the verdict says so", async () => {
    const dir = crate(`/// \`\`\`\n/// shop::scale(1);\n/// \`\`\`\n${LIB}`);
    expect(await op(dir, ["write", "src/new.rs"], "mod a;\nfn f() { crate::g() }\n")).toMatchObject({
      code: 0,
      verdict: { level: "syntax" },
      warnings: [expect.stringContaining("only its syntax")],
    });
    expect(errorCodes(await op(dir, ["write", "src/new.rs"], "\nfn f() { let = 1; }\n"))).toEqual([
      "src/new.rs:2 expected-pattern-found",
    ]);
    expect(await safeEdit(dir)).toMatchObject({
      ...accepted,
      warnings: [expect.stringContaining("doc-tests")],
    });
  });

  test("manifests are gated", async () => {
    const dir = crate(
      "pub async fn f() {}\n",
      { "tax/Cargo.toml": manifest("tax"), "tax/src/lib.rs": "" },
      uses("tax", "tax"),
    );
    const change = async (from, to) => errorCodes(await edit(dir, from, to, "Cargo.toml"));
    expect(await change("2021", "2015")).toEqual(["src/lib.rs:1 E0670"]);
    expect(await change("2021", "1999")).toContain("Cargo.toml:1 cargo");
    expect(await change('path = "tax"', 'path = "tax", version = "2"')).toContain("Cargo.toml:1 cargo");
  });

  test("a crate that is not downloaded is named only where the verdict depends on it", async () => {
    vi.stubEnv("CARGO_HOME", project());
    const dir = crate(`${LIB}\npub fn spare() {}\n`, {
      "fuzz/Cargo.toml": manifest("fuzz", '[dependencies]\nast-lens-absent = "1"\nshop.path = ".."\n'),
      "fuzz/src/lib.rs": LIB,
    });
    const missing = cannotTell("run `cargo fetch --manifest-path fuzz/Cargo.toml`");
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect(await addParameter(dir)).toMatchObject(missing);
    expect(await op(dir, ["delete-symbol", "src/lib.rs", "scale"])).toMatchObject(missing);
    expect(await op(dir, ["delete-symbol", "src/lib.rs", "spare"])).toMatchObject(accepted);
    expect(await safeEdit(dir, "fuzz/src/lib.rs")).toMatchObject(missing);
    expect((await edit(dir, "n * 2", "n *", "fuzz/src/lib.rs")).code).toBe(1);
  });

  test("a system library that a member lacks is named only where the verdict depends on it", async () => {
    const files = {
      "demo/Cargo.toml": manifest("demo", uses("shop", "..")),
      "demo/build.rs":
        'fn main() { panic!("The system library `gtk4` required by crate `demo` was not found.") }',
      "demo/src/lib.rs": CALL,
    };
    const dir = crate(LIB, files, '[workspace]\nmembers = ["demo"]\n');
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect(await addParameter(dir)).toMatchObject(cannotTell("the system library gtk4 is not installed"));
  });

  test("a dependent package that cargo refuses on every machine is skipped", async () => {
    const files = {
      "ci/Cargo.toml": manifest("ci", '[dependencies]\nshop = { path = "..", version = "2" }\n'),
      "ci/src/lib.rs": LIB,
    };
    const dir = crate(LIB, files, '[workspace]\nexclude = ["ci"]\n');
    expect((await edit(dir, "0.1.0", "0.1.1", "Cargo.toml")).code).toBe(0);
    expect(await addParameter(dir)).toMatchObject({
      ...accepted,
      warnings: [expect.stringContaining("cargo refuses ci/Cargo.toml")],
    });
    expect((await safeEdit(dir, "ci/src/lib.rs")).code).toBe(4);
  });

  test("a Rust that is too old is named", async () => {
    const dir = crate(LIB, {}, 'rust-version = "1.999"\n');
    expect(await safeEdit(dir)).toMatchObject(cannotTell("needs Rust 1.999; run `rustup update`"));
  });

  test("the files that code embeds are gated", async () => {
    const lib = `#![doc = include_str!("../README.md")]
pub const KEY: &[u8; 3] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/key.txt"));
pub const SIZE: u8 = include!("size.in");
`;
    const dir = crate(lib, { "README.md": "Shop\n", "data/key.txt": "abc", "src/size.in": "1" });
    expect(errorCodes(await edit(dir, "abc", "abcd", "data/key.txt"))).toEqual(["src/lib.rs:2 E0308"]);
    expect(errorCodes(await edit(dir, "1", '"one"', "src/size.in"))).toEqual(["src/size.in:1 E0308"]);
    const removal = "*** Begin Patch\n*** Delete File: README.md\n*** End Patch\n";
    expect(errorCodes(await op(dir, ["apply-patch"], removal))).toContain("src/lib.rs:1 couldn-t-read");
    vi.stubEnv("PATH", programs({ git: `exec "${findTools("git")[0]}" "$@"` }));
    expect((await edit(dir, "Shop", "A shop", "README.md")).code).toBe(0);
  });

  test.each([
    ["crashes", 'echo "Segmentation fault" >&2; exit 139', "stopped early"],
    [
      "lacks its toolchain",
      `echo "error: toolchain 'nightly' is not installed" >&2; exit 1`,
      "toolchain install",
    ],
  ])("a cargo that %s accepts nothing", async (_name, script, reason) => {
    const dir = crate(LIB);
    const shims = programs({
      cargo: `[ "$1" = check ] && { ${script}; }\nexec "${findTools("cargo")[0]}" "$@"`,
    });
    vi.stubEnv("PATH", `${shims}:${process.env.PATH}`);
    expect(await safeEdit(dir)).toMatchObject(cannotTell(reason));
  });

  test("rustfmt follows the crate's edition and settings", async () => {
    const dir = crate("pub async fn f() -> u8 {\n  1\n}\n", { "rustfmt.toml": "tab_spaces = 2\n" });
    await execute(dir, ["edit", "src/lib.rs", "--old", "1", "--new", "let n=1;n"]);
    expect(read(dir, "src/lib.rs")).toBe("pub async fn f() -> u8 {\n  let n = 1;\n  n\n}\n");
  });
});
