import { expect, test } from "vitest";
import { longModule } from "../support/outlines";
import { astLens, project } from "../support/project";

const files = {
  "a.ts":
    "\ufeffimport 'x';\r\n\r\nexport class A {\r\n  /** Doc ``` */\r\n  @log\r\n  run() {}\r\n  size = 1;\r\n}\r\n",
  "big.ts": `export class Big {\n  size = 1;\n${longModule(40).replaceAll("export function ", "")}}\n`,
  "min.js": `${"var x;".repeat(200)}function f(){return 1}`,
  "a.md": "# A\n\n## Set up\ntext\n\n## Next\n",
  "a.json": '{\n  "a": {\n    "b": [1, 2]\n  }\n}\n',
  "a.yml": "jobs:\n  # Builds.\n  build:\n    run: make\n",
  "a.xyz": "",
};
const show = (...argv) => astLens(project(files), "show", ...argv);

test.each([
  ["a.ts", "A.run", "## method A.run (L5–6)\n````\n4\t  /** Doc ``` */\n5\t  @log\n6\t  run() {}\n````\n"],
  ["a.ts", "size", "7\t  size = 1;\n"],
  ["min.js", "f", "\n1\tfunction f(){return 1}\n"],
  ["a.md", "Set up", "\n3\t## Set up\n4\ttext\n```"],
  ["a.json", "a.b", '\n3\t    "b": [1, 2]\n```'],
  ["a.yml", "jobs.build", "\n2\t  # Builds.\n3\t  build:\n4\t    run: make\n```"],
])("%s %s", async (file, selector, expected) => {
  expect(await show(file, selector)).toMatchObject({ code: 0, stdout: expect.stringContaining(expected) });
});

test("a very large class gives its outline, unless --full", async () => {
  const { stdout } = await show("big.ts", "Big");
  expect(stdout).toMatch(/add --full.*step39\(amount, rate\) L471–482/s);
  expect(stdout).not.toContain("Math.round");
  expect((await show("big.ts", "Big", "--full")).stdout).toContain("483\t}");
});

test("an unknown symbol exits 2, and the others are still shown", async () => {
  const { stdout, stderr, code } = await show("a.ts", "rnu", "run", "--format", "json");
  expect(JSON.parse(stdout)).toEqual({
    path: "a.ts",
    name: "A.run",
    kind: "method",
    startLine: 5,
    endLine: 6,
    sourceLine: 4,
    source: "  /** Doc ``` */\n  @log\n  run() {}",
  });
  expect([stderr, code]).toEqual([expect.stringContaining("the nearest: A.run"), 2]);
  expect((await show("a.xyz", "a")).code).toBe(2);
});
