import { describe, expect, it } from "vitest";
import { addDecorator } from "../../src/ops/add-decorator";
import { addDerive } from "../../src/ops/add-derive";
import { addStructTags } from "../../src/ops/add-struct-tags";
import { changed, failure, planned } from "./planning";

async function expectOnce(op, file, before, args, after) {
  expect(await changed(op, file, before, args)).toBe(after);
  expect(await changed(op, file, after, args)).toBe(after);
}

describe("add-derive", () => {
  // biome-ignore format: a table
  it.each([
    ["/// Doc\n#[repr(C)]\npub struct P;\n", "/// Doc\n#[repr(C)]\n#[derive(Debug, Clone)]\npub struct P;\n"],
    ["#[derive(Eq)]\n// Why\nenum P { A }\n", "#[derive(Eq, Debug, Clone)]\n// Why\nenum P { A }\n"],
    ["#[derive(std::fmt::Debug)]\nstruct P;\n", "#[derive(std::fmt::Debug, Clone)]\nstruct P;\n"],
    ["#[derive(\n    Eq,\n)]\nstruct P;\n", "#[derive(\n    Eq,\n    Debug,\n    Clone,\n)]\nstruct P;\n"],
    ["#[derive()]\nstruct P;\n", "#[derive(Debug, Clone)]\nstruct P;\n"],
    ["mod m {\r\n\tstruct P;\r\n}\r\n", "mod m {\r\n\t#[derive(Debug, Clone)]\r\n\tstruct P;\r\n}\r\n"],
    ["struct P;\nimpl P {}\n", "#[derive(Debug, Clone)]\nstruct P;\nimpl P {}\n"],
  ])("%j", (before, after) => expectOnce(addDerive, "a.rs", before, { symbol: "P", traits: ["Debug,Clone", "Debug"] }, after));

  it.each([
    ["a.rs", "#[cfg_attr(test, derive(Debug))]\nstruct P;\n", "Debug", failure("under cfg_attr", 1)],
    ["a.rs", "fn P() {}\n", "Debug", failure("is not a struct")],
    ["a.rs", "struct P;\n", "De)bug", failure("is not a trait")],
    ["a.py", "class P: pass\n", "Debug", failure("only in rust")],
  ])("rejects %s %j", (file, text, trait, error) =>
    expect(changed(addDerive, file, text, { symbol: "P", traits: [trait] })).rejects.toMatchObject(error),
  );
});

describe("add-decorator", () => {
  // biome-ignore format: a table
  it.each([
    ["a.py", "cache", "# Doc\ndef f():\n    def f(): pass\n", "# Doc\n@cache\ndef f():\n    def f(): pass\n"],
    ["a.py", "@a('x')", "@b  # why\nclass f: pass\n", "@a('x')\n@b  # why\nclass f: pass\n"],
    ["a.py", "a('x')", '@a("x")  # why\ndef f(): pass\n', '@a("x")  # why\ndef f(): pass\n'],
    ["a.py", "a(1)", "@a(2)\ndef f(): pass\n", "@a(1)\n@a(2)\ndef f(): pass\n"],
    ["a.py", "cache", "class A:\n\t@staticmethod\n\tdef f(): pass\n", "class A:\n\t@staticmethod\n\t@cache\n\tdef f(): pass\n"],
    ["a.py", "cache", "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): pass\n", "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\n@cache\ndef f(a): pass\n"],
    ["a.ts", "A()", "/** Doc */\nexport class f {}\n", "/** Doc */\n@A()\nexport class f {}\n"],
    ["a.ts", "A", "@B\nexport class f {}\n", "@A\n@B\nexport class f {}\n"],
    ["a.ts", "A", "export @B class f {}\n", "export @A @B class f {}\n"],
    ["a.ts", "A", "class C {\n  @B\n  f() {}\n}\n", "class C {\n  @A\n  @B\n  f() {}\n}\n"],
    ["a.ts", "A", "class C {\n  f(): void;\n  f(a?: 1) {}\n}\n", "class C {\n  f(): void;\n  @A\n  f(a?: 1) {}\n}\n"],
    ["a.ts", "A", "class C { private f = 1; }\n", "class C { @A private f = 1; }\n"],
  ])("%s %s %j", (file, decorator, before, after) => expectOnce(addDecorator, file, before, { symbol: "f", decorator }, after));

  it.each([
    ["function f() {}\n", "f", "A", "is not a class"],
    ["class C { constructor() {} }\n", "constructor", "A", "cannot have a decorator"],
    ["class C {}\n", "C", "A\nB", "must be one line"],
  ])("rejects %j", (text, symbol, decorator, message) =>
    expect(changed(addDecorator, "a.ts", text, { symbol, decorator })).rejects.toMatchObject(
      failure(message),
    ),
  );
});

describe("add-struct-tags", () => {
  const struct = (fields) => `package a\n\ntype T struct {\n\t${fields}\n}\n`;

  // biome-ignore format: a table
  it.each([
    ["UserIDs []int // Why", {}, 'UserIDs []int `json:"user_ids"` // Why'],
    ["HTTPServerID int", { case: "camel", omitempty: true }, 'HTTPServerID int `json:"httpServerId,omitempty"`'],
    ["SHA256Sum, IPv6, c int", {}, 'SHA256Sum int `json:"sha256_sum"`\n\tIPv6 int `json:"ipv6"`\n\tc int'],
    ['A int `json:"-"`', { tags: "json,yaml" }, 'A int `json:"-" yaml:"a"`'],
    ['Größe int "db:\\"g\\""', {}, 'Größe int "db:\\"g\\" json:\\"größe\\""'],
    ["Base\n\t*io.Reader\n\tsecret int", {}, "Base\n\t*io.Reader\n\tsecret int"],
    ["A []struct{ X, Y int }", {}, 'A []struct{ X int `json:"x"`; Y int `json:"y"` } `json:"a"`'],
    ["A, B struct{ X int }", {}, 'A struct{ X int `json:"x"` } `json:"a"`\n\tB struct{ X int `json:"x"` } `json:"b"`'],
  ])("%j", (before, args, after) => expectOnce(addStructTags, "a.go", struct(before), { symbol: "T", ...args }, struct(after)));

  it("warns that the keys change", async () => {
    const { warnings } = await planned(
      addStructTags,
      { "a.go": struct("ID int") },
      { file: "a.go", symbol: "T" },
    );
    expect(warnings).toEqual([expect.stringMatching(/serialised keys change.*ID → id/)]);
  });

  it.each([
    [struct('ID int\n\tKey int `json:"id"`'), {}, failure("would both have", 1)],
    [struct("ID int"), { tags: "a b" }, failure("not a tag's name")],
    ["package a\n\ntype T int\n", {}, failure("is not a struct")],
  ])("rejects %j", (text, args, error) =>
    expect(changed(addStructTags, "a.go", text, { symbol: "T", ...args })).rejects.toMatchObject(error),
  );
});
