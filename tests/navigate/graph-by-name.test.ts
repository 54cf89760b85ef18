import { beforeEach, describe, expect, test, vi } from "vitest";
import { MissingTool } from "../../src/base/errors";
import { languageOf } from "../../src/languages/registry";
import { astLens } from "../support/project";
import { asking } from "./graph-projects";

// `run` passes its parameter to `load` through an alias, and `load` returns it.
// biome-ignore format: a table
const FILES = {
  "a.c": "int load(int k);\nint run(int a) { int b = a; return load(b); }\nint load(int k) { return k; }\n// load(1)\n",
  "A.java": 'class A {\n int load(int k) { return k; }\n void run(int a) { int b = a; this.load(b); String s = "load(1)"; }\n}\n',
  "a.cs": "class A {\n T load<T>(T k) { return k; }\n void run(int a) { var b = a; load<int>(k: b); }\n}\n",
  "a.rb": "def load(k)\n  k\nend\ndef run(a)\n  b = a\n  load b\nend\n",
  "a.php": "<?php\nfunction load($k) { return $k; }\nfunction run($a) { $b = $a; load($b); }\n",
  "a.lua": "function load(k) return k end\nfunction run(a) local b = a; load(b) end\n",
  "a.swift": "func load(k: Int) -> Int { return k }\nfunc run(_ a: Int) { let b = a; load(k: b) }\n",
  "a.zig": "fn load(k: u8) u8 { return k; }\nfn run(a: u8) void { const b = a; _ = load(b); }\n",
  "a.sol": "contract A {\n function load(uint k) public returns (uint) { return k; }\n function run(uint a) public { uint b = a; load(b); }\n}\n",
  "a.kt": "fun load(k: Int): Int { return k }\nfun run(a: Int) { val b = a; load(k = b) }\n",
  "a.scala": "def load(k: Int) = k\ndef run(a: Int) = { val b = a; load(k = b) }\n",
  "a.cpp": "template <class T> T load(T k) { return k; }\nvoid run(int a) { auto b = a; ::load<int>(b); }\n",
};

beforeEach(() => {
  for (const file of ["a.c", "a.cpp", "A.java"])
    vi.spyOn(languageOf(file), "resolver").mockRejectedValue(new MissingTool("it", "get it"));
});

describe.each(Object.keys(FILES))("%s", (file) => {
  const { json, names, flows } = asking({ [file]: FILES[file], "notes.py": "load(1)\n" });

  test("references, callees and flow go by name", async () => {
    expect(await json("refs", file, file === "a.c" ? "load@3" : "load")).toMatchObject({
      exact: false,
      references: [{ role: "call", in: expect.stringMatching(/run$/) }],
    });
    expect(await names("callees", file, "run")).toEqual([expect.stringMatching(/load$/)]);
    expect((await flows(file, "run", "a")).map((move) => move.replaceAll("A.", ""))).toEqual([
      "run aliased b",
      "run passed load k",
      "load returned",
    ]);
  });
});

describe("namesakes", () => {
  const { cwd, text, names } = asking({
    "A.java": "public class A { public static void go() {} public void size() {} }",
    "B.java": "public class B { public static void go() {} public void size() {} }",
    "C.java":
      "class C { void run(Object o) { A.go(); new B(); o.size(); } private void go() {} void own() { go(); } }",
    "broken.lua": "function load() end\nfunction run() load(( ]] end\n",
    "long.lua": `function f() end\nx = { ${"1, ".repeat(300)}f(), ${"2, ".repeat(300)} }\n`,
    "a.sh": "greet() { echo greet; }\nmain() { greet you; }\nmain\n",
    "a.pl":
      "sub greet { 1 }\nsub main { greet(); }\nsub other { $h{greet} = \\&greet; 'greet()' } # greet()\n",
  });

  test("a qualifier picks one, and a name that fits several is reported", async () => {
    expect(await names("callees", "C.java", "run")).toEqual(["A.go", "B"]);
    expect(await text("callees", "C.java", "run")).toContain("several symbols have the name: size.");
  });

  test("a file's private namesake keeps its own calls", async () => {
    expect(await names("callers", "A.java", "go")).toEqual(["C.run"]);
  });

  test("show --calls", async () => {
    const { stdout } = await astLens(cwd, "show", "a.sh", "greet", "--calls");
    expect(stdout).toContain(
      "Callers:\n  a.sh:2 main\nCallees:\n  greet calls nothing in this project.\nBy name",
    );
    const json = JSON.parse(
      (await astLens(cwd, "show", "a.sh", "gone", "main", "--calls", "--format", "json")).stdout,
    );
    expect(json).toMatchObject({
      name: "main",
      exact: false,
      callers: [{ name: "(top level)" }],
      callees: [{ name: "greet" }],
    });
  });

  test("code that does not parse is named", async () => {
    expect(await text("refs", "broken.lua", "load")).toContain(
      "Not parsed, and may hold more: `broken.lua L2`.",
    );
  });

  test("a long line is cut around the use", async () => {
    expect(await text("refs", "long.lua", "f")).toMatch(/`….{30,50}f\(\).{60,90}…`/);
  });

  test("Perl", async () => {
    await expect(text("flow", "a.pl", "greet", { param: "x" })).rejects.toThrow("cannot be followed");
    expect(await names("callers", "a.pl", "greet")).toEqual(["main"]);
  });
});
