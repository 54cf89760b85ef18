import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Lines } from "../../src/base/lines";
import { fileTypeNamed, languageWith } from "../../src/languages/registry";
import { readSymbols } from "../../src/syntax/read-symbols";
import { checkout } from "../support/project";

async function skeletonOf(text, type, isForNames = false) {
  return (await languageWith(fileTypeNamed(type).name).indexing?.())?.skeleton(text, isForNames);
}

async function read(text, language) {
  const file = await readSymbols(new Lines(text), language);
  return JSON.stringify(file, (key, value) => (key === "start" || key === "end" ? undefined : value), 1);
}

// Each GONE is cut, and nothing that the symbols depend on.
const CASES = [
  ["ts", "export const a: {\n  <\n    const T extends string,\n  >(t: T): T;\n} = b;\n// GONE\n"],
  [
    "go",
    "// Doc.\npackage p\n\n// GONE\nfunc A(x struct {\n\tn int\n}) interface{} {\n\ts := \"}\" + `\n}\n` + '}' // }\n\treturn GONE\n}\n",
  ],
  [
    "go",
    "package p\n\ntype T struct {\n\tGONE int\n}\ntype I interface {\n\tM()\n}\nvar V = []int{\n\tGONE,\n}\n",
  ],
  [
    "rs",
    "impl<'a> T<'a> {\n    /// GONE\n    pub fn a(&self) -> char {\n        r#\"\n    }\"#; GONE('}')\n    }\n}\ntrait U {\n    fn b();\n    fn c() {\n        GONE\n    }\n}\n",
  ],
  [
    "ts",
    "/** Doc. */\n\nimport a from 'a';\n/** GONE */\nexport function f() {\n  const s = `\n}\n${{ a: `}` }}` + /[}'`]/.source / 2;\n  return GONE;\n}\n",
  ],
  [
    "ts",
    "export class A extends mix() {\n  x = 1;\n  m(): {\n    a: string;\n  } {\n    switch (x) {\n      case 1:\n        return GONE;\n    }\n  }\n}\n",
  ],
  [
    "ts",
    "export const a = make(\n  GONE,\n), b = 2;\nexport const c = dual<\n  GONE\n>(\n  GONE\n);\nconst d = async (\n  kept: number,\n) =>\n  run(\n    GONE\n  );\n",
  ],
  [
    "ts",
    "namespace N {\n  const x = 1;\n}\ndescribe('s', () => {\n  const y = 1;\n  it('t', () => {\n    const z = 1;\n  });\n});\n",
  ],
  [
    "tsx",
    "export const A = memo(\n  (props: P) => {\n    const x = GONE;\n    return <a>it's</a>;\n  }\n);\nconst B = () => (\n  <GONE />\n);\n",
  ],
  [
    "js",
    "#!/usr/bin/env node\n// Doc.\n\nconst a = require(\n  'a'\n);\nconst o = {\n  m() {\n    return GONE;\n  },\n};\n",
  ],
  [
    "py",
    'def a(\n    x,\n):\n    s = """\ndef no(): pass\n"""\n    return (GONE,\n1) + \\\n2\n    # after\n\nclass B:\n    def one(self): return 1\n    async def m(self):\n\t\t\t\t\tGONE  # (\n',
  ],
];

test.each(
  CASES.flatMap(([name, text]) => [
    [name, text],
    [name, text.replaceAll("\n", "\r\n")],
  ]),
)("a skeleton has the same symbols: %s %#", async (name, text) => {
  const language = await fileTypeNamed(name).outline();
  const skeleton = await skeletonOf(text, name);
  expect(skeleton).not.toContain("GONE");
  expect(await read(skeleton, language)).toBe(await read(text, language));
});

test("a skeleton for names loses the bodies of tests, and of no other statement", async () => {
  const kept = "wrap('w', () => {\n  function kept() {}\n});\nif (x) {\n  exports.a = 1;\n}\n";
  const text = `\ndescribe("s", () => {\n  it("t", () => GONE);\n});\n${kept}`;
  expect(await skeletonOf(text, "typescript", true)).toBe(`\ndescribe("s", () => {\n\n});\n${kept}`);
  expect(await skeletonOf(text, "typescript")).toBe(text);
});

test.each([
  ["go", "func a() {\n"],
  ["go", "}\n"],
  ["rust", "/* /* */ } */"],
  ["typescript", "const a = `"],
  ["typescript", "a)"],
  ["typescript", "}"],
  ["typescript", "{"],
  ["python", "a = 'b\n"],
  ["python", "a = (\n"],
  ["python", ")"],
  ["java", "class A {}"],
])("there is no skeleton of %s %j", async (grammar, text) =>
  expect(await skeletonOf(text, grammar)).toBeUndefined(),
);

test("the skeletons of real source have the same symbols", async () => {
  const language = await fileTypeNamed("ts").outline();
  for (const name of readdirSync(join(checkout, "src/base"))) {
    const text = readFileSync(join(checkout, "src/base", name), "utf8");
    expect(await read((await skeletonOf(text, "typescript")) ?? text, language), name).toBe(
      await read(text, language),
    );
  }
});
