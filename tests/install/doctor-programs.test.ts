import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { gateFindings, unusedLanguages } from "../../src/install/doctor/languages";
import { lacks, repository } from "../support/ops";
import { programs, project } from "../support/project";

async function detailOf(language, ...folders) {
  vi.stubEnv("PATH", folders.join(delimiter));
  return (await gateFindings(project())).find(({ name }) => name === language).detail;
}

test.each([
  [
    "a compiler under its other name",
    "c",
    [{ clang: "", clangd: "", cmake: "", meson: "" }],
    "gate level types",
  ],
  [
    "a JDK without Gradle",
    "java",
    [{ javac: "", mvn: "" }],
    "gate level types; gradle is missing, for Gradle projects",
  ],
  ["a compiler behind a dead shim", "lua", [{ luac: "exit 1" }, { "luac5.3": "" }], "gate level syntax"],
  [
    "rust-analyzer behind a dead shim",
    "rust",
    [{ cargo: "", "rust-analyzer": "exit 1" }, { "rust-analyzer": "" }],
    "gate level types",
  ],
  [
    "only the first cargo",
    "rust",
    [{ cargo: "exit 1" }, { cargo: "", "rust-analyzer": "" }],
    "no gate without --check; cargo is missing, for the gate",
  ],
  ["gopls without go", "go", [{ gopls: "" }], "no gate without --check; go is missing, for the gate"],
])("doctor finds what the ops would run: %s", async (_, language, folders, detail) => {
  expect(await detailOf(language, ...folders.map((scripts) => programs(scripts)))).toBe(detail);
});

test.skipIf(lacks("go")).each([
  ["GOPATH", "bin", "gate level types"],
  ["GOBIN", ".", "gate level types"],
  ["GOPATH", "elsewhere", "gate level types; gopls is missing, for renames"],
])("doctor seeks gopls where go installs it: %s/%s", async (variable, folder, detail) => {
  const path = project();
  symlinkSync(findTools("go")[0], join(path, "go"));
  for (const name of ["GOPATH", "GOBIN"]) vi.stubEnv(name, project());
  vi.stubEnv(variable, programs({ [join(folder, "gopls")]: "" }));
  expect(await detailOf("go", path)).toBe(detail);
});

test("leaves out the languages that a repository lacks, and none outside one", async () => {
  const unused = await unusedLanguages(repository({ "a.py": "" }));
  expect([unused.includes("python"), unused.includes("zig")]).toEqual([false, true]);
  expect(await unusedLanguages(project({ "a.py": "" }))).toEqual([]);
});
