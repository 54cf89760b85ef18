import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { estimateFileTokens, estimateTokens } from "../../src/outline/tokens";
import { longModule, outlineText } from "../support/outlines";

const source = `/**
 * Double-entry ledger.
 * It keeps balances for each currency apart.
 */

import { randomUUID } from "node:crypto";
import { Money } from "./money.js";

export class Ledger {
  post(entry: Entry, options: PostingOptions): Receipt {
    try {} catch {}
  }
  private audit(since: Date, until: Date): Report {
    try {} finally {}
  }
}
export function open(path: string): Ledger {}
function migrate(from: Version, to: Version): void {
}
export const LIMIT: number = 5;
`;

test("--budget 0 sheds nothing", async () => {
  expect(await outlineText("ledger.ts", source, "--budget", "0")).toBe(`# ledger.ts (20 LoC, 6 decls)

> Double-entry ledger.
> It keeps balances for each currency apart.

## Imports
node:crypto, ./money.js

## Types
- \`class Ledger\` (L9–16)
  - \`post(entry: Entry, options: PostingOptions): Receipt\` (L10–12)
    - try/catch (L11)
  - \`private audit(since: Date, until: Date): Report\` (L13–15)
    - try/finally (L14)

## Functions
- \`function open(path: string): Ledger\` (L17)
- \`function migrate(from: Version, to: Version): void\` (L18–19)

## Values
- \`const LIMIT: number\` (L20)
`);
});

test("detail goes in the documented order, and public names never do", async () => {
  const ladder = [
    "try/finally",
    "try/catch",
    "since: Date",
    "./money.js",
    "entry: Entry",
    "post(entry",
    "open(path",
    "migrate",
    "audit",
  ];
  const lost = [];
  for (let budget = 250; budget > 0; budget--) {
    const text = await outlineText("ledger.ts", source, "--budget", String(budget));
    const gone = ladder.filter((detail) => !text.includes(detail));
    expect(gone).toEqual(ladder.slice(0, gone.length));
    expect(text).toMatch(/Ledger.*L9–16.*post.*L10–12.*open.*L17.*LIMIT.*L20/s);
    if (gone.length < ladder.length) expect(estimateTokens(text)).toBeLessThanOrEqual(budget);
    lost.push(gone.length);
  }
  expect(new Set(lost)).toEqual(new Set([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));
});

test("the default budget stops at parameter names, even over budget", async () => {
  const crowded = Array.from(
    { length: 200 },
    (_, i) => `${i % 2 ? "export " : ""}function f${i}(a: A) {}\n`,
  ).join("");
  const text = await outlineText("a.ts", crowded);
  expect(text).toContain("f199(a) L200");
  expect(text).toContain("f198 L199");
});

test("the estimate is within 15% of a real tokenizer", async () => {
  for (const budget of ["0", "120", "1"])
    for (const file of [source, longModule(50)]) {
      const text = await outlineText("ledger.ts", file, "--budget", budget);
      expect(Math.abs(estimateTokens(text) / encode(text).length - 1)).toBeLessThan(0.15);
    }
  expect(Math.abs(estimateFileTokens(longModule(90)) / encode(longModule(90)).length - 1)).toBeLessThan(0.15);
});

/** Enough declarations to bring the default budget down to its last step. */
const crowd = (declare) => Array.from({ length: 80 }, (_, i) => declare(`filler${i}`)).join("");
const CROWDS = {
  cpp: crowd((name) => `int ${name}(int a);\n`),
  scala: crowd((name) => `def ${name}(a: Int) = 1\n`),
  rb: crowd((name) => `def ${name}(a) = 1\n`),
  go: crowd((name) => `func ${name}(a int) {}\n`),
  py: crowd((name) => `def ${name}(a): ...\n`),
};

test.each([
  [
    "overloads that read alike share their text",
    "cpp",
    "class A {\n public:\n  int at(int i);\n  int at(Key key);\n  int at(long i) {\n  }\n private:\n  int at(char i);\n  int at(bool b);\n};\n",
    "A L1–10: at(i) L3 L5–6, at(key) L4; private: at L8 L9",
  ],
  [
    "a definition joins its prototype",
    "cpp",
    "struct A {\n  void f(int n);\n  void g();\n};\nvoid A::f(int n) {\n}\n",
    "A L1–4: f(n) L2 L5–6, g() L3",
  ],
  [
    "a companion joins its class, unless it has members",
    "scala",
    "class A\nobject A\nclass B\nobject B { def f = 1 }\n",
    "A L1 L2, B L3\n- B L4: f L4",
  ],
  [
    "a language without overloads repeats the name",
    "py",
    "class A:\n  def f(self): ...\n  def f(self): ...\n",
    "A L1–3: f() L2, f() L3",
  ],
  [
    "Ruby's marks need no code span",
    "rb",
    "class A\n  def ok?; end\n  def save!(a, &block); end\n  def b=(c); end\n  def <(d); end\nend\n",
    "A L1–6: ok? L2, save!(a, &block) L3, b=(c) L4, `<(d)` L5",
  ],
  [
    "a private type's label covers its members",
    "go",
    "package a\ntype t int\nfunc (t) f() {}\n",
    "private: t L2: f L3",
  ],
  [
    "private members are still told from public ones",
    "py",
    "class _A:\n  def f(self): ...\n  def _g(self): ...\n",
    "private: _A L1–3: f() L2; private: _g L3",
  ],
  [
    "the methods of a type from elsewhere share its line",
    "go",
    "package a\nfunc (T) F(n int) {}\nfunc (T) g() {}\n",
    "methods of T: F(n) L2; private: g L3",
  ],
])("%s", async (_, extension, code, expected) => {
  expect(await outlineText(`a.${extension}`, code + CROWDS[extension])).toContain(`\n- ${expected}\n`);
});
