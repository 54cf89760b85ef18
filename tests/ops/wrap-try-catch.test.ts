import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { wrapTryCatch } from "../../src/ops/wrap-try-catch";
import { execute, read, repository } from "../support/ops";
import { changed, failure } from "./planning";

const CATCH = "  } catch (error) {\n    throw error;\n  }\n";
const EXCEPT = "    except Exception:\n        raise\n";

// biome-ignore format: a table
it.each([
  ["a.js", 'function f() {\n  "use strict";\n  // Why\n  g(`a\n b`);\n\n  h(); // How\n}\n', undefined, `function f() {\n  "use strict";\n  try {\n    // Why\n    g(\`a\n b\`);\n\n    h(); // How\n${CATCH}}\n`],
  ["a.ts", "function f(): 1;\nfunction f() { return 1 }\n", undefined, `function f(): 1;\nfunction f() {\n  try {\n    return 1\n${CATCH}}\n`],
  ["a.ts", "export const f = (a = () => 1) => a();\n", undefined, `export const f = (a = () => 1) => {\n  try {\n    return a();\n${CATCH}};\n`],
  ["a.js", "function f() {\r\n\tg();\r\n}\r\n", "return 0;", "function f() {\r\n\ttry {\r\n\t\tg();\r\n\t} catch {\r\n\t\treturn 0;\r\n\t}\r\n}\r\n"],
  ["a.js", "function f() {}\n", undefined, "function f() {}\n"],
  ["a.py", 'def f():\n    """Doc."""\n    return """a\n    b"""\n', undefined, `def f():\n    """Doc."""\n    try:\n        return """a\n    b"""\n${EXCEPT}`],
  ["a.py", "def f(): return 1\n", undefined, `def f():\n    try:\n        return 1\n${EXCEPT}`],
  ["a.py", "def f():\n    g(error=1)\n", "log.error(error)\nraise", "def f():\n    try:\n        g(error=1)\n    except Exception as error:\n        log.error(error)\n        raise\n"],
])("wraps a function once: %s %j", async (file, before, handler, after) => {
  expect(await changed(wrapTryCatch, file, before, { symbol: "f", handler })).toBe(after);
  expect(await changed(wrapTryCatch, file, after, { symbol: "f", handler })).toBe(after);
});

// biome-ignore format: a table
it.each([
  ["a.js", "if (x) {\n  const a = 1;\n  var b = a;\n  g(b);\n}\n", "2-3", `if (x) {\n  try {\n    const a = 1;\n    var b = a;\n${CATCH}  g(b);\n}\n`],
  ["a.py", "if x:\n    a = 1\n    g(a)\n", "2", `if x:\n    try:\n        a = 1\n${EXCEPT}    g(a)\n`],
])("wraps a range: %s %j", async (file, before, symbol, after) => {
  expect(await changed(wrapTryCatch, file, before, { symbol })).toBe(after);
});

it.each([
  ["a.js", "if (x) {\n  g();\n}\n", { symbol: "1-2" }, failure("not whole statements", 1)],
  ["a.js", "if (x)\n  g();\nelse\n  h();\n", { symbol: "1-2" }, failure("not whole statements", 1)],
  ["a.js", "const { k: [a = 1] } = o;\ng({ a });\n", { symbol: "1-1" }, failure("a is declared in", 1)],
  ["a.js", "g();\nfunction g() {}\n", { symbol: "2-2" }, failure("used at L1", 1)],
  ["a.ts", "using a = g();\nh();\n", { symbol: "1-1" }, failure("disposed of earlier", 1)],
  ["a.ts", 'import "a";\n', { symbol: "1-1" }, failure("top level", 1)],
  ["a.py", "def f(error):\n    g()\n", { symbol: "f", handler: "h(error)" }, failure("rename that", 1)],
  ["a.js", "g();\n", { symbol: "1-2" }, failure("has lines 1-1")],
  ["a.js", "class A { m() {} }\n", { symbol: "A" }, failure("not a function")],
  ["a.js", "g();\n", { symbol: "1-1", handler: " " }, failure("--handler is empty")],
])("rejects %s %j", (file, text, args, error) =>
  expect(changed(wrapTryCatch, file, text, args)).rejects.toMatchObject(error),
);

it("keeps what a program prints", async () => {
  const dir = repository({
    "a.mjs":
      "function f() {\n  console.log(`a\n  b`);\n  throw new Error('c');\n}\ntry { f() } catch (e) { console.log(String(e)) }\n",
  });
  expect((await execute(dir, ["wrap-try-catch", "a.mjs", "f"])).code).toBe(0);
  expect(read(dir, "a.mjs")).toContain(CATCH);
  expect(execFileSync(process.execPath, ["a.mjs"], { cwd: dir, encoding: "utf8" })).toBe(
    "a\n  b\nError: c\n",
  );
});
