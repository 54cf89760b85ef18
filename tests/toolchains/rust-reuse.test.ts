import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/base/workspace";
import { buildAround } from "../../src/languages/rust/check/build";
import { edit, errorLines, lacks } from "../support/ops";
import { project, writeFiles } from "../support/project";
import { crate, manifest, uses, watchCargo } from "./rust-projects";

const LIB = 'pub fn scale(n: u32) {}\n#[cfg(feature = "x")]\npub fn run() { scale(1); }\n';
const OPTIONAL = "[features]\nx = []\n";
const DEFAULT = `${OPTIONAL}default = ["x"]\n`;
const addParameter = (dir) => edit(dir, "src/lib.rs", "n: u32", "n: u32, m: u32");

describe.skipIf(lacks("cargo"))("what the Rust gate reuses", () => {
  const tax = { "tax/Cargo.toml": manifest("tax"), "tax/src/lib.rs": "" };
  const forTests = uses("tax", "tax").replace("[", "[dev-");
  test.each([
    ["no dependency", {}, OPTIONAL, 2],
    ["a dependency that only the tests of one set need", tax, DEFAULT + forTests, 2],
    ["a dependency that the tests of both sets need", tax, OPTIONAL + forTests, 1],
    ["a dependency", tax, DEFAULT + uses("tax", "tax"), 1],
    ["a build script", { "build.rs": "fn main() {}\n" }, OPTIONAL, 1],
  ])(
    "two sets of features get a target folder each only if they share nothing: %s",
    async (_, files, settings, folders) => {
      const runsOf = watchCargo();
      expect(errorLines(await addParameter(crate(LIB, files, settings)))).toEqual(["src/lib.rs:3"]);
      expect(new Set(runsOf("check").map((line) => line.split(" ")[1])).size).toBe(folders);
    },
  );

  test.each([
    ["a function that only the usual code spells", "idle", "", 1],
    ["a parameter with a namesake under a feature", "n", "", 1],
    ["a function that is called under a feature", "scale", "", 2],
    ["a function that a macro calls", "idle", "macro_rules! wait { () => { idle() } }\n", 2],
  ])(
    "a rename is built with other features only if it reaches their code: %s",
    async (_, from, rest, builds) => {
      const runsOf = watchCargo();
      const text = `${LIB.replace("run()", "run(n: u8)")}pub fn idle() {}\n${rest}`;
      const start = text.search(new RegExp(`\\b${from}[(:]`));
      const files = new Map([
        ["src/lib.rs", { edits: [{ start, end: start + from.length, text: "fresh" }] }],
      ]);
      const workspace = Workspace.open(crate(text, {}, OPTIONAL));
      await buildAround(workspace.with({ files, isMechanical: true, renamed: { from, to: "fresh" } }), [
        "src/lib.rs",
      ]);
      expect(runsOf("check")).toHaveLength(builds);
    },
  );

  test("features that a dependency refuses together are tried together only once", async () => {
    const wire = project({
      "Cargo.toml": manifest("wire", "[features]\nbig = []\nsmall = []\n"),
      "src/lib.rs": '#[cfg(all(feature = "big", feature = "small"))]\ncompile_error!("pick one");\n',
    });
    const dir = crate(LIB, {}, `${uses("wire", wire)}[features]\nx = ["wire/big"]\ny = ["wire/small"]\n`);
    const runsOf = watchCargo();
    const runsFor = async (change) => {
      const earlier = runsOf("check").length;
      const { errors } = await buildAround(Workspace.open(dir).with({ files: new Map([change]) }), [
        "src/lib.rs",
      ]);
      const lines = errors.filter(({ code }) => code === "E0061").map(({ line }) => line);
      return { lines, runs: runsOf("check").length - earlier };
    };
    await buildAround(Workspace.open(dir), ["src/lib.rs"]);
    expect(runsOf("check")).toHaveLength(4);
    const start = LIB.indexOf("n: u32");
    expect(await runsFor(["src/lib.rs", { edits: [{ start, end: start, text: "m: u8, " }] }])).toMatchObject({
      lines: [3],
    });
    expect(await runsFor(["src/lib.rs", { edits: [{ start, end: start, text: " " }] }])).toEqual({
      lines: [],
      runs: 3,
    });
    expect(await runsFor(["Cargo.toml", { edits: [{ start: 0, end: 0, text: "\n" }] }])).toEqual({
      lines: [],
      runs: 4,
    });
  });

  test("cargo is asked for the packages again once a manifest changes, or a file comes or goes", async () => {
    const runsOf = watchCargo();
    const dir = crate(LIB);
    for (const _ of [1, 2]) expect((await addParameter(dir)).code).toBe(0);
    expect(runsOf("metadata")).toHaveLength(1);
    writeFiles(dir, { "Cargo.toml": manifest("shop", OPTIONAL) });
    expect(errorLines(await addParameter(dir))).toEqual(["src/lib.rs:3"]);
    writeFiles(dir, { "tests/t.rs": "" });
    await addParameter(dir);
    rmSync(join(dir, "tests/t.rs"));
    await addParameter(dir);
    expect(runsOf("metadata")).toHaveLength(4);
  });
});
