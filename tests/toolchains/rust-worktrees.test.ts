import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { seedTarget } from "../../src/languages/rust/project/seed";
import { commit, git } from "../support/git";
import { edit, errorLines, lacks, read, repository } from "../support/ops";
import { project, writeFiles } from "../support/project";

const manifest = (name, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;

describe.skipIf(lacks("cargo"))("Rust in several worktrees", () => {
  test("they share one copy, and each is judged by its own files", async () => {
    const cache = project();
    vi.stubEnv("AST_LENS_CACHE_DIR", cache);
    const main = repository();
    commit(main, {
      "Cargo.toml": manifest("shop"),
      "src/lib.rs": "mod a;\npub fn b() { a::one(); }\n",
      "src/a.rs": "pub fn one() {}\n",
    });
    const other = join(project(), "other");
    git(main, "worktree", "add", "--quiet", other);
    writeFiles(other, { "src/a.rs": "pub fn one() {}\npub fn two() {}\n" });
    const callTwo = (dir) => edit(dir, "src/lib.rs", "a::one();", "a::one(); a::two();");
    expect(errorLines(await callTwo(main))).toEqual(["src/lib.rs:2"]);
    expect(await callTwo(other)).toMatchObject({ code: 0 });
    expect(errorLines(await callTwo(main))).toEqual(["src/lib.rs:2"]);
    expect(readdirSync(join(cache, "rust/mirrors"))).toHaveLength(1);
  });

  test("cargo takes the seeded dependencies for fresh, and the project's own crate is left out", async () => {
    const library = repository();
    commit(library, {
      "Cargo.toml": manifest("parts"),
      "src/lib.rs": "pub fn one() {}\n",
      "build.rs": "fn main() {}\n",
    });
    const dir = project({
      "Cargo.toml": manifest("shop", `[dependencies]\nparts.git = "file://${encodeURI(library)}"\n`),
      "src/lib.rs": "",
    });
    const env = { ...process.env, CARGO_HOME: project(), CARGO_NET_OFFLINE: "false" };
    const check = (target) =>
      spawnSync("cargo", ["check", "--verbose", "--target-dir", target], { cwd: dir, env, encoding: "utf8" })
        .stderr;
    const [own, seeded] = [join(dir, "target"), project()];
    expect(check(own)).toContain("Finished");
    const times = () =>
      readdirSync(own, { recursive: true }).map((path) => statSync(join(own, path)).mtimeMs);
    const before = times();
    await seedTarget(own, seeded, read(dir, "Cargo.lock"));
    expect(check(seeded)).toMatch(/Fresh parts.*Checking shop/s);
    expect(times()).toEqual(before);
  });
});
