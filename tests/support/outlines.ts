import { expect, test } from "vitest";
import { astLens, project } from "./project";

export async function outlineText(name, source, ...flags) {
  return (await astLens(project({ [name]: source }), "outline", "--threshold", "0", ...flags, name)).stdout;
}

export async function outlineJson(name, source) {
  return JSON.parse(await outlineText(name, source, "--format", "json"));
}

export function allSymbols(symbols = []) {
  return symbols.flatMap((symbol) => [symbol, ...allSymbols(symbol.children)]);
}

/** One line a symbol, such as `+class Shape 1-4`: `+` is public, and members are indented. */
export function sketch(symbols = [], indent = "") {
  return symbols.flatMap((s) => [
    `${indent}${s.public ? "+" : "-"}${s.kind} ${s.name} ${s.startLine}-${s.endLine}`,
    ...sketch(s.children, `${indent}  `),
  ]);
}

export const sketchOf = async (name, source) => sketch((await outlineJson(name, source)).symbols);

export const signaturesOf = async (name, source) =>
  allSymbols((await outlineJson(name, source)).symbols).map((symbol) => symbol.signature);

/** A TypeScript module of `count` exported functions, 12 lines each. */
export function longModule(count) {
  const body = "  total += Math.round(amount * rate) + lookUpTheSurcharge(account, total);\n".repeat(8);
  return Array.from(
    { length: count },
    (_, i) =>
      `export function step${i}(amount: number, rate: number) {\n  let total = 0;\n${body}  return total;\n}\n`,
  ).join("");
}

export function testSavedForms(name, source) {
  test("a BOM, CRLF and no final newline change nothing", async () => {
    const saved = `\ufeff${source.trimEnd().replaceAll("\n", "\r\n")}`;
    expect(await outlineText(name, saved)).toBe(await outlineText(name, source));
  });
}

/** `source` has a function that lacks a closing brace, between two named `before` and `after`. */
export function testMissingBrace(name, source) {
  test("a missing brace leaves the neighbours", async () => {
    expect(await outlineText(name, source)).toMatch(/before.*after.*Unparsed/s);
  });
}
