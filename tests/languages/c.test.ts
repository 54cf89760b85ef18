import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const source = `/* Größe 📦 of things. */

#ifndef SHOP_H
#define SHOP_H
#include <stdio.h>
#include "tax.h"
#ifdef __cplusplus
extern "C" {
#endif
#define KEY "s3cr3t" /* why */
#define MAX(a, b) \\
  ((a) > (b) ? (a) : (b))
BEGIN_DECLS
typedef struct cart {
  int count;
} Cart;
struct later;
enum colour { RED, GREEN = 2 };
static const char *const names[] = { "a" };
int a, *b;
SHOP_API int WINAPI total(const Cart *cart, ...) NOTHROW;
#ifdef WIN
static void pause(void) {}
#else
static void pause(void) {}
#endif
#if WIDE
int open_cart(long id) {
#else
int open_cart(int id) {
#endif
  each_item(id) { use(struct x *); }
}
#if 0
it's not code {
#endif
int old(a, b)
  int a; char *b;
{
}
#ifdef __cplusplus
}
#endif
#endif
`;

test("declarations", async () => {
  expect(await sketchOf("a.c", source)).toEqual([
    "+constant KEY 10-10",
    "+function MAX 11-12",
    "+struct cart 14-16",
    "+struct Cart 14-16",
    "+enum colour 18-18",
    "-constant names 19-19",
    "+variable a 20-20",
    "+variable b 20-20",
    "+function total 21-21",
    "-function pause 23-23",
    "-function pause 25-25",
    "+function open_cart 28-33",
    "+function old 37-40",
  ]);
  expect(await outlineJson("a.c", source)).toMatchObject({
    doc: "Größe 📦 of things.",
    imports: ["stdio.h", "tax.h"],
    unparsed: [],
  });
});

testSavedForms("a.c", source);

// biome-ignore format: a table
test.each([
  ["static const char *key = \"s3cr3t\";", ["static const char *key"]],
  ["#define KEY \"s3cr3t\"\n#define F(a, rest...) a\n", ["#define KEY", "#define F(a, rest...)"]],
  ["API(int)\nf(int a, // why\n  char *b);", ["API(int) f(int a, char *b)"]],
  ["LUA_API int (lua_gettop) (lua_State *L);", ["LUA_API int (lua_gettop) (lua_State *L)"]],
  ["int ZEXPORT deflate OF((z_streamp s));", ["int ZEXPORT deflate OF((z_streamp s))"]],
  ["void (*signal(int n, void (*h)(int)))(int);", ["void (*signal(int n, void (*h)(int)))(int)"]],
  ["typedef int (*compare)(void *, void *);", ["typedef int (*compare)(void *, void *)"]],
  ["__attribute__((deprecated(\"s3cr3t\"))) int f(void);", ["__attribute__((deprecated( ))) int f(void)"]],
  ["typedef struct { int a; } PACKED A, *PA;", ["typedef struct {…} A", "typedef struct {…} *PA"]],
  ["static struct { int a; } table[] = { {1} };", ["static struct {…} table"]],
  ["int unused UNUSED = 1;", ["int unused UNUSED"]],
  ["#define A /* why */\n#define B  \n#define C // why\nint d;", ["#define A", "#define B", "#define C", "int d"]],
  ["struct POINT origin;", ["struct POINT origin"]],
  ["typedef struct a_s { int x; } FAR a;", ["struct a_s", "typedef struct a_s {…} a"]],
  ["int a = PICK(int *, struct x), *b = { ROW(1) ROW(2) };", ["int a", "int b"]],
  ["START_UP() {}", ["START_UP()"]],
  ["PHP_FUNCTION(strlen) {}", ["PHP_FUNCTION(strlen)"]],
  ["int new(int class) {}", ["int new(int class)"]],
  ["enum e {\n  A,\n#define A A\n  B DEPRECATED = 2\n};", ["enum e"]],
])("the signatures of %j", async (text, signatures) => {
  expect(await signaturesOf("a.c", text)).toEqual(signatures);
  expect((await outlineJson("a.c", text)).unparsed).toEqual([]);
});

// biome-ignore format: a table
test.each([
  ["replace keeps the doc, and takes the macro", replaceSymbol, "/** Doc */\nAPI int f(void) {\n  a();\n}\n", { symbol: "f", body: "int f(int a) {}" }, "/** Doc */\nint f(int a) {}\n"],
  ["replace a struct", replaceSymbol, "struct a { int x; };\n", { symbol: "a", body: "struct a { long x; };" }, "struct a { long x; };\n"],
  ["replace a macro", replaceSymbol, "#define F(a) \\\n  (a) /* why */\nint b;\n", { symbol: "F", body: "#define F(a) a" }, "#define F(a) a /* why */\nint b;\n"],
  ["insert after a struct", insertSymbol, "struct a { int x; };\n", { after: "a", body: "int b;" }, "struct a { int x; };\nint b;\n"],
  ["insert a macro after a struct", insertSymbol, "struct a { int x; };\n", { after: "a", body: "#define B 1" }, "struct a { int x; };\n#define B 1\n"],
  ["insert into a struct, past its #endif", insertSymbol, "typedef struct {\n  int x;\n#if A\n  int y;\n#endif\n} P;\n", { into: "P", body: "int z;" }, "typedef struct {\n  int x;\n#if A\n  int y;\n#endif\n  int z;\n} P;\n"],
  ["insert into an enum", insertSymbol, "enum e {\n  A = 1\n};\n", { into: "e", body: "B" }, "enum e {\n  A = 1,\n  B\n};\n"],
  ["delete within a branch", deleteSymbol, "#ifdef A\n// Doc\nHOT\nint f(void) {}\n#endif\n", { symbol: "f" }, "#ifdef A\n#endif\n"],
  ["delete a struct", deleteSymbol, "int a;\nstruct b { int x; } PACKED;\nint c;\n", { symbol: "b" }, "int a;\nint c;\n"],
  ["delete a prototype", deleteSymbol, "int a;\nBEGIN_DECLS\nint f(void) NOTHROW;\n", { symbol: "f" }, "int a;\nBEGIN_DECLS\n"],
])("%s", async (_, op, text, args, expected) => {
  expect(await changed(op, "a.c", text, args)).toBe(expected);
});

test("a large block is a landmark", async () => {
  expect(await sketchOf("a.c", `int f(void) {\n  switch (a) {${"\n".repeat(9)}  }\n}`)).toEqual([
    "+function f 1-12",
    "  -block switch 2-11",
  ]);
});

test.each([
  ["brace", "int f(void) {\n  if (a) {\n    b();\n}\n\nAPI int g(void) {\n}\n"],
  ["semicolon", "int f\nint h;\n\n\n\nAPI int g(void) {\n}\n"],
])("a missing %s hides no neighbour", async (_, text) => {
  expect(await sketchOf("a.c", text)).toContain("+function g 6-7");
});

test("a missing semicolon is reported", async () => {
  expect((await outlineJson("a.c", "int f\nint h;\n")).unparsed).not.toEqual([]);
});

test("a function without a type keeps its name", async () => {
  expect(await sketchOf("a.c", "main(argc) {}\nSTART_UP() {}")).toEqual([
    "+function main 1-1",
    "+function START_UP 2-2",
  ]);
});
