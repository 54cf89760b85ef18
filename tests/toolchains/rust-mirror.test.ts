import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { git } from "../support/git";
import { errorCodes, lacks, read, repository, snapshot } from "../support/ops";
import { checkout, project, writeFiles } from "../support/project";
import { accepted, addParameter, crate, edit, LIB, manifest, safeEdit, uses } from "./rust-projects";

const SECRET = "made-up-key-123";
const CALL = "pub fn run() { crate::scale(1); }\n";

const mirrors = () => join(process.env.AST_LENS_CACHE_DIR, "rust", "mirrors");
const filesIn = (dir) =>
  readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? path : [];
  });
const holding = (text, dir = mirrors()) => filesIn(dir).filter((path) => readFileSync(path).includes(text));
const many = (folder) =>
  Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${folder}/${n}.txt`, "bulk"]));
const commit = (dir) => {
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--message=start");
};

describe.skipIf(lacks("cargo"))("the copy that cargo works in", () => {
  test("a build script changes nothing in the project, around it, or behind a link", async () => {
    const script = `fn main() {
    for path in ["../include/api.h", "../../beside.txt", "../linked/a.txt", "../cache/0.txt", "../large.bin", "src/made.rs"] {
        std::fs::write(path, "").unwrap();
    }
}`;
    const outer = project({
      "beside.txt": "mine",
      "elsewhere/a.txt": "mine",
      "tax/Cargo.toml": manifest("tax"),
      "tax/src/lib.rs": "pub fn rate() {}",
      "shop/.gitignore": "cache\n",
      "shop/include/api.h": "mine",
      "shop/large.bin": "x".repeat(3_000_000),
      "shop/core/build.rs": script,
      "shop/core/src/lib.rs": `${LIB}mod made;\npub use tax::rate;\n`,
      ...many("shop/cache"),
    });
    const dir = join(outer, "shop");
    writeFiles(dir, { "core/Cargo.toml": manifest("shop", uses("tax", join(outer, "tax"))) });
    git(dir, "init", "--quiet");
    symlinkSync(join(outer, "elsewhere"), join(dir, "linked"));
    const before = snapshot(outer);
    expect(await safeEdit(dir, "core/src/lib.rs")).toMatchObject(accepted);
    expect(snapshot(outer)).toEqual(before);
  });

  test("ignored files are compiled, and neither they nor a large folder are kept or built twice", async () => {
    const dir = crate(`${LIB}mod generated;\npub const KEY: &str = include_str!("../.env");\n`, {
      ".gitignore": ".env\ngenerated\ndata\n",
      ".env": SECRET,
      "src/generated/mod.rs": `// a note in generated code\n${CALL}`,
      ...many("data"),
    });
    const outputTimes = () =>
      filesIn(mirrors())
        .filter((path) => path.endsWith(".rmeta"))
        .map((path) => statSync(path).mtimeMs);
    expect(await safeEdit(dir)).toMatchObject(accepted);
    const first = outputTimes();
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect(outputTimes()).toEqual(first);
    expect(
      [SECRET, "a note in generated code", "bulk", "data/7.txt"].flatMap((text) => holding(text)),
    ).toEqual([]);
    expect(errorCodes(await addParameter(dir))).toEqual(["src/generated/mod.rs:2 E0061"]);
  });

  test("a build script gets the large ignored folder that it needs, and what it read is not kept", async () => {
    const script = `fn main() {
    assert_eq!(std::fs::read_dir("assets").unwrap().count(), 300);
    println!("cargo:rustc-env=KEY={}", std::fs::read_to_string(".env").unwrap());
}`;
    const dir = crate(`${LIB}pub const KEY: &str = env!("KEY");\n`, {
      ".gitignore": ".env\nassets\n",
      ".env": SECRET,
      "build.rs": script,
      ...many("assets"),
    });
    expect(await safeEdit(dir)).toMatchObject(accepted);
    expect([...holding(SECRET), ...holding("bulk")]).toEqual([]);
  });

  test("no copy of an ignored file outlives a kill", async () => {
    const [temporary, signals] = [project(), project()];
    const script = `fn main() {
    std::fs::copy(".env", std::env::var("OUT_DIR").unwrap() + "/key").unwrap();
    std::fs::write(std::env::var("STARTED").unwrap(), "").unwrap();
    loop { std::thread::park() }
}`;
    const dir = crate(LIB, { ".gitignore": ".env\n", ".env": SECRET, "build.rs": script });
    const env = { ...process.env, TMPDIR: temporary, STARTED: join(signals, "started") };
    const argv = ["op", "edit", "src/lib.rs", "--old", "n * 2", "--new", "n * 3"];
    const child = spawn(join(checkout, "bin/ast-lens"), argv, { cwd: dir, env, stdio: "ignore" });
    const copies = () => [...holding(SECRET), ...holding(SECRET, temporary)];
    try {
      await vi.waitUntil(() => existsSync(env.STARTED), 60_000);
      expect(copies()).toHaveLength(2);
    } finally {
      child.kill("SIGKILL");
    }
    await vi.waitFor(() => expect(copies()).toEqual([]), 20_000);
  });

  test("what a build script generates wins over a stale ignored file, each time", async () => {
    const script = `fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    std::fs::write("src/made.rs", "pub fn fresh() {}").unwrap();
}`;
    const files = { ".gitignore": "made.rs\n", "src/made.rs": "pub fn stale() {}", "build.rs": script };
    const dir = crate(`${LIB}pub mod made;\n`, files);
    for (const _ of [1, 2]) expect(await edit(dir, "n * 2", "made::fresh(); n")).toMatchObject(accepted);
  });

  test("a change reaches a package through a linked folder, and a submodule that uses it", async () => {
    const plugin = repository({
      "Cargo.toml": manifest("plugin", uses("shop", "../core")),
      "src/lib.rs": "pub fn run() { shop::shared::scale(1); }\n",
    });
    commit(plugin);
    const dir = repository({
      "core/Cargo.toml": manifest("shop"),
      "core/src/lib.rs": "pub mod shared;\n",
      "shared/mod.rs": LIB,
    });
    symlinkSync("../../shared", join(dir, "core/src/shared"));
    git(dir, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", plugin, "plugin");
    expect(errorCodes(await addParameter(dir, "shared/mod.rs"))).toEqual(["plugin/src/lib.rs:1 E0061"]);
    expect(await safeEdit(dir, "shared/mod.rs")).toMatchObject({ ...accepted, warnings: [] });
  });

  test("a fresh linked worktree uses the main worktree's ignored lock file, where the manifests agree", async () => {
    const vendored = (version, text) => ({
      [`vendor/tax-${version}/Cargo.toml`]: manifest("tax").replace("0.1.0", version),
      [`vendor/tax-${version}/.cargo-checksum.json`]: '{"files":{}}',
      [`vendor/tax-${version}/src/lib.rs`]: text,
    });
    const lock = `version = 3
[[package]]
name = "shop"
version = "0.1.0"
dependencies = ["tax"]
[[package]]
name = "tax"
version = "1.0.0"
source = "registry+https://github.com/rust-lang/crates.io-index"
`;
    const files = {
      ".gitignore": "Cargo.lock\n",
      ".cargo/config.toml": '[source]\ncrates-io.replace-with = "here"\nhere.directory = "vendor"\n',
      "Cargo.lock": lock,
      ...vendored("1.0.0", "pub fn old() {}"),
      ...vendored("1.1.0", ""),
    };
    const main = crate(LIB, files, '[dependencies]\ntax = "1"\n');
    commit(main);
    const dir = join(project(), "linked");
    git(main, "worktree", "add", "--quiet", dir);
    expect(await edit(dir, "n * 2", "tax::old(); n")).toMatchObject(accepted);
    expect([existsSync(join(dir, "Cargo.lock")), read(main, "Cargo.lock")]).toEqual([false, lock]);
    writeFiles(dir, { "Cargo.toml": manifest("shop", '[dependencies]\ntax = ">=1"\n') });
    expect(errorCodes(await edit(dir, "n * 2", "tax::old(); n"))).toEqual(["src/lib.rs:2 E0425"]);
  });

  test("a project inside a larger workspace, with build output and large data", async () => {
    const outer = project({
      "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\npackage.edition = "2021"\n',
      "Cargo.lock": "version = 3\n",
      "crates/tax/Cargo.toml": manifest("tax"),
      "crates/tax/src/lib.rs": "",
      "crates/shop/.git/HEAD": "",
      "crates/shop/Cargo.toml": '[package]\nname = "shop"\nedition.workspace = true\n',
      "crates/shop/src/lib.rs": `${LIB}pub const DATA: &[u8; 3_000_000] = include_bytes!("../../large.bin");\n`,
      "crates/large.bin": "x".repeat(3_000_000),
      "crates/shop/target/CACHEDIR.TAG": "",
    });
    const before = snapshot(outer);
    expect(await safeEdit(join(outer, "crates/shop"))).toMatchObject(accepted);
    expect(snapshot(outer)).toEqual(before);
  });

  test("a mirror that an earlier release made is removed", async () => {
    writeFiles(mirrors(), { "earlier/entries.json": "[]", "earlier/tree/.env": SECRET });
    await safeEdit(repository({ "src/lib.rs": LIB }));
    expect([readdirSync(mirrors()).length, holding(SECRET)]).toEqual([1, []]);
  });
});
