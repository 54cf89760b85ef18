import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const source = `//! Sells things.

const std = @import("std");
pub const tax = @import("tax.zig");
var count: u8 = 0;
pub const Cart = struct {
    items: u8 = 0,
    pub fn add(self: *Cart, n: u8) !void {
        defer {
            count += 1;
        }
        const Local = struct { a: u8 };
    }
    fn hidden() void {}
};
const Error = error{Full};
const Handle = opaque {};
pub fn List(comptime T: type) type {
    return struct {
        pub fn first() T {}
    };
}
export fn start() void {}
test "adds up" {}
comptime {}
`;

test("declarations", async () => {
  expect(await sketchOf("a.zig", source)).toEqual([
    "+constant tax 4-4",
    "-variable count 5-5",
    "+struct Cart 6-15",
    "  +method add 8-13",
    "    -block defer 9-11",
    "    -struct Local 12-12",
    "  -method hidden 14-14",
    "-enum Error 16-16",
    "-struct Handle 17-17",
    "+struct List 18-22",
    "  +method first 20-20",
    "+function start 23-23",
    "-test adds up 24-24",
    "+block comptime 25-25",
  ]);
  expect(await outlineJson("a.zig", source)).toMatchObject({
    doc: "Sells things.",
    imports: ["std", "tax.zig"],
    unparsed: [],
  });
});

testSavedForms("a.zig", source);

// biome-ignore format: a table
test.each([
  ["pub const key: []const u8 = \"s3cr3t\";", ["pub const key: []const u8"]],
  ["pub extern \"c\" fn f(\n    a: u8,\n    ...\n) void;", ["pub extern \"c\" fn f(a: u8, ...) void"]],
  ["const E = enum(u8) { async, b };", ["const E = enum(u8)"]],
  ["fn f() void {\n    asm volatile (\"nop\" ::: .{ .memory = true });\n}", ["fn f() void"]],
])("the signatures of %j", async (text, signatures) => {
  expect(await signaturesOf("a.zig", text)).toEqual(signatures);
  expect((await outlineJson("a.zig", text)).unparsed).toEqual([]);
});

// biome-ignore format: a table
test.each([
  ["replace", replaceSymbol, "/// Doc\npub fn f() void {}\n", { symbol: "f", body: "fn f() u8 {}" }, "/// Doc\nfn f() u8 {}\n"],
  ["insert after", insertSymbol, "const a = 1;\n", { after: "a", body: "const b = 2;" }, "const a = 1;\nconst b = 2;\n"],
  ["insert a field", insertSymbol, "const A = struct {\n    x: u8,\n};\n", { into: "A", body: "y: u8," }, "const A = struct {\n    x: u8,\n    y: u8,\n};\n"],
  ["insert a method after fields", insertSymbol, "const A = struct {\n    x: u8,\n};\n", { into: "A", body: "fn f() void {}" }, "const A = struct {\n    x: u8,\n    fn f() void {}\n};\n"],
  ["insert into an empty struct", insertSymbol, "const A = struct {};\n", { into: "A", body: "fn f() void {}" }, "const A = struct {\n    fn f() void {}\n};\n"],
  ["delete a field", deleteSymbol, "const A = struct {\n    /// Doc\n    x: u8,\n    y: u8,\n};\n", { symbol: "A.x" }, "const A = struct {\n    y: u8,\n};\n"],
])("%s", async (_, op, text, args, expected) => {
  expect(await changed(op, "a.zig", text, args)).toBe(expected);
});
