import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketch, sketchOf, testSavedForms } from "../support/outlines";

const source = `#!/usr/bin/lua

--[[ Größe 📦 of carts. ]]

local json = require "json"
local insert = require("util").insert
require "boot"
local M = {}
local KEY <const> = "s3cr3t"
local later
local function trim(s) end
local function hidden(a,
                      ...)
  local step = function() end
  run(function()
    work()
    work()
    work()
    work()
    work()
    work()
    work()
    work()
  end)
end
function later() end
function M.open(path) end
function M:close() end
M._raw = function(self) end
M["odd-name"] = function() end
M.trim = trim
handlers = { limit = 1, get = function() end, nested = { put = function() end } }
if jit then
  count = 1
  function fast() end
end
describe("cart", function()
  it("is free", function() end)
end)
return M
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.lua", source)).toEqual([
    "+struct M 8-8",
    "-constant KEY 9-9",
    "+function trim 11-11",
    "-function hidden 12-25",
    "  -function step 14-14",
    "  -block function 15-24",
    "-function later 26-26",
    "+function open 27-27",
    "+method close 28-28",
    "-method _raw 29-29",
    "+function odd-name 30-30",
    "+variable trim 31-31",
    "+struct handlers 32-32",
    "  +function get 32-32",
    "  +field nested 32-32",
    "    +function put 32-32",
    "+function fast 35-35",
    "-suite cart 37-39",
    "  -test is free 38-38",
  ]);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf("a.lua", source)).toEqual([
    "local M",
    "local KEY",
    "local function trim(s)",
    "local function hidden(a, ...)",
    "local step = function()",
    "function",
    "function later()",
    "function M.open(path)",
    "function M:close()",
    "M._raw = function(self)",
    'M["odd-name"] = function()',
    "M.trim",
    "handlers",
    "get = function()",
    "nested",
    "put = function()",
    "function fast()",
    'describe "cart"',
    'it "is free"',
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.lua", source)).toMatchObject({
    doc: "Größe 📦 of carts.",
    imports: ["json", "util", "boot"],
    unparsed: [],
  });
});

test.each([
  ["return function(a) end", ["+function return 1-1"]],
  ["local function f() end\nreturn { f = f }", ["+function f 1-1"]],
  ["local t = 1\nt = 2\nreturn setmetatable(t, {})", ["+variable t 1-1"]],
  ["t = { { f = function() end }, 1 }", ["+struct t 1-1", "  +block table 1-1", "    +function f 1-1"]],
])("%j is listed", async (code, symbols) => {
  expect(await sketchOf("a.lua", code)).toEqual(symbols);
});

testSavedForms("a.lua", source);

test("a syntax error spares its neighbours", async () => {
  const { symbols, unparsed } = await outlineJson(
    "a.lua",
    "function a()\nend\nfunction b()\n  if x then\nend\nfunction c()\nend\n",
  );
  expect(sketch(symbols)).toEqual(expect.arrayContaining(["+function a 1-2", "+function c 6-7"]));
  expect(unparsed).not.toEqual([]);
});

test.each([
  [".luacheckrc", ""],
  ["tool", "#!/usr/bin/lua5.1"],
])("%s is known by its name or first line", (path, text) => {
  expect(fileTypeOf(path, () => text)?.name).toBe("lua");
});

test.each([
  [
    "replace keeps a long string as it is",
    replaceSymbol,
    "local t = {\n  f = function() end,\n}\n",
    { symbol: "t.f", body: "f = function()\n  return [[\nx]]\nend" },
    "local t = {\n  f = function()\n    return [[\nx]]\n  end,\n}\n",
  ],
  [
    "replace a function that was declared ahead",
    replaceSymbol,
    "local f\nfunction f() end\n",
    { symbol: "f", body: "function f(x) end" },
    "local f\nfunction f(x) end\n",
  ],
  [
    "insert after",
    insertSymbol,
    "function f()\nend\n",
    { after: "f", body: "function g()\nend" },
    "function f()\nend\n\nfunction g()\nend\n",
  ],
  [
    "insert into a module",
    insertSymbol,
    "local M = {}\n\nfunction M.f()\nend\n\nreturn M\n",
    { into: "M", body: "function M.g()\nend" },
    "local M = {}\n\nfunction M.f()\nend\n\nfunction M.g()\nend\n\nreturn M\n",
  ],
  [
    "insert into a returned table",
    insertSymbol,
    "return {\n  f = function() end\n}\n",
    { into: "return", body: "g = 1" },
    "return {\n  f = function() end,\n  g = 1\n}\n",
  ],
  [
    "delete takes the doc",
    deleteSymbol,
    "local M = {}\n\n--- Doc.\nfunction M:f()\nend\n\nreturn M\n",
    { symbol: "M.f" },
    "local M = {}\n\nreturn M\n",
  ],
  [
    "delete by the name as it is written",
    deleteSymbol,
    "function M:f() end\nfunction N:f() end\n",
    { symbol: "M:f" },
    "function N:f() end\n",
  ],
])("%s", async (_name, op, before, args, after) => {
  expect(await changed(op, "a.lua", before, args)).toBe(after);
});
