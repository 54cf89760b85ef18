import { describe, expect, test } from "vitest";
import { repository } from "../support/ops";
import { longModule } from "../support/outlines";
import { astLens } from "../support/project";

const steps = (name, count, indent = "  ") =>
  Array.from({ length: count }, (_, i) => `${indent}${name}(${i});\n`).join("");

const files = {
  "a.ts":
    "\ufeffimport 'x';\r\n\r\nexport class A {\r\n  /** Doc ``` */\r\n  @log\r\n  run() {}\r\n  size = 1;\r\n}\r\n",
  "big.ts": `export class Big {\n  size = 1;\n${longModule(40).replaceAll("export function ", "")}}\n`,
  "min.js": `${"var x;".repeat(200)}function f(){return 1}`,
  "a.md": "# A\n\n## Set up\ntext\n\n## Next\n",
  "a.json": '{\n  "a": {\n    "b": [1, 2]\n  }\n}\n',
  "a.yml": "jobs:\n  # Builds.\n  build:\n    run: make\n",
  "a.xyz": "one\ntwo\nthree\n",
  "a.bin": "\0",
  "src/send.ts": `export function send(request) {
${steps("prepare", 45)}  if (request.isOpen) {
    try {
${steps("write", 3, "      ")}    } catch (error) {
      if (isTimeout(error)) {
        retry(request);
        return;
      }
    }
  }
${steps("finish", 45)}}
`,
  "src/doc.py": `def area(side):
    """The area of a square.

    It is exact.
    It takes any number.
    It rounds nothing.
    It never fails.
    """
    # One.
    return side * side
`,
};
const show = (...argv) => astLens(repository(files), "show", ...argv);

test.each([
  ["a.ts", "A.run", "````\n== a.ts:4–6 A.run\n  /** Doc ``` */\n  @log\n  run() {}\n````\n"],
  ["a.ts", "size", "\n  size = 1;\n"],
  ["min.js", "f", "\nfunction f(){return 1}\n"],
  ["a.md", "Set up", "\n## Set up\ntext\n```"],
  ["a.json", "a.b", '\n    "b": [1, 2]\n```'],
  ["a.yml", "jobs.build", "\n  # Builds.\n  build:\n    run: make\n```"],
])("%s %s", async (file, selector, expected) => {
  expect(await show(file, selector)).toMatchObject({ code: 0, stdout: expect.stringContaining(expected) });
});

test("-n numbers the lines", async () => {
  expect((await show("a.ts", "run", "-n")).stdout).toContain("5\t  @log\n6\t  run() {}\n");
});

test("one call takes symbols, lines and files from anywhere, and prints a symbol once", async () => {
  const { stdout, code } = await show("a.ts", "run", "area", "a.xyz:2-9", "send.ts:3-4", "A.run", "a.yml");
  expect([stdout.match(/^== .*/gm), code]).toEqual([
    [
      "== a.ts:4–6 A.run",
      "== src/doc.py:1–10 area",
      "== a.xyz:2–3",
      "== src/send.ts:3–4 in send",
      "== a.yml:1–4",
    ],
    0,
  ]);
  expect(stdout).toContain("in send\n  prepare(1);\n  prepare(2);\n==");
});

test("a qualifier that no symbol has is dropped", async () => {
  expect((await show("geometry.area")).stdout).toContain("== src/doc.py:1–10 area");
});

test("a very large class or file gives its outline, unless --full", async () => {
  for (const { stdout } of [await show("big.ts", "Big"), await show("big.ts")]) {
    expect(stdout).toMatch(/or --full.*step39\(amount, rate\) L471–482/s);
    expect(stdout).not.toContain("Math.round");
  }
  expect((await show("big.ts", "Big", "--full", "-n")).stdout).toContain("483\t}");
});

describe("folds", () => {
  test("--focus keeps the matches with the conditions around them", async () => {
    expect((await show("send", "--focus", "istimeout")).stdout).toBe(`\`\`\`
== src/send.ts:1–104 send
export function send(request) {
… 2–46
  if (request.isOpen) {
    try {
… 49–51
    } catch (error) {
      if (isTimeout(error)) {
        retry(request);
        return;
… 56–103
}
\`\`\`
`);
  });

  test("JSON has the whole source, and the folds beside it", async () => {
    const { source, folds } = JSON.parse((await show("send", "--focus", "retry", "--format", "json")).stdout);
    expect(source).toBe(files["src/send.ts"].trimEnd());
    expect(folds[0]).toEqual({ startLine: 2, endLine: 46 });
  });

  test("a function that --focus does not match is whole", async () => {
    expect((await show("send", "--focus", "absent")).stdout).toContain(files["src/send.ts"]);
  });

  test("one line of a long function gives the code around it", async () => {
    const { stdout } = await show("src/send.ts:100");
    expect(stdout).toMatch(/send\(request\) \{\n… 2–79\n {2}finish\(21\);/);
  });

  test("a long doc keeps its start and its closing mark, unless --full", async () => {
    expect((await show("area")).stdout).toContain('any number.\n… 6–7\n    """\n    # One.\n');
    expect((await show("area", "--full")).stdout).toContain(files["src/doc.py"]);
  });
});

describe("a name with several declarations", () => {
  const long = (signature) => `export function ${signature} {\n${steps("work", 50)}}\n`;
  const several = {
    "a.ts": `export const short = 1;\n${long("load(path: string)")}export function beside() {}\n`,
    "b.ts": `export const short = 2;\n${long("load(id: number)")}`,
    "c.test.ts": "const short = 3;\n",
    "A.java": `class A {\n  int f(String s) {\n${steps("g", 40)}  }\n  int f(int n) {\n${steps("h", 40)}  }\n}\n`,
    "m.h": "namespace db {\nclass M {\n  // Finds it.\n  int Get();\n};\n}\nint plain(void);\n",
    "m.cc": `int M::Get() {\n${steps("look", 80)}}\nstatic int own(void);\nint plain(void) { return own(); }\nstatic int own(void) { return plain(); }\n`,
  };
  const run = (...argv) => astLens(repository(several), ...argv);

  test("short ones are all printed, and a test's is listed", async () => {
    const { stdout, code } = await run("show", "short");
    expect([stdout, code]).toEqual([
      expect.stringMatching(/short = 1;.*short = 2;.*other short\nc.test.ts:1 /s),
      0,
    ]);
  });

  test("long ones are told apart by their signatures", async () => {
    const { stdout, stderr, code } = await run("show", "load");
    expect([stdout, code]).toEqual(["", 2]);
    expect(stderr).toMatch(/a.ts:2–53 load: .*load\(path: string\).*b.ts:2–53 load: .*load\(id: number\)/s);
  });

  test("the one in the file of another named symbol is printed, and the rest are listed", async () => {
    expect((await run("show", "load", "beside")).stdout).toMatch(
      /== a.ts:2–53 load\n.*== other load\nb.ts:2–53/s,
    );
  });

  test("an overload set is one symbol", async () => {
    expect((await run("show", "A.f")).stdout.match(/^== .*/gm)).toEqual([
      "== A.java:2–43 A.f",
      "== A.java:44–85 A.f",
    ]);
  });

  test("a prototype and its definition are one symbol", async () => {
    expect((await run("show", "M::Get")).stdout).toMatch(/look\(79\).*Finds it/s);
    expect((await run("callers", "plain")).stdout).toContain("m.cc:85 own");
    expect((await run("op", "rename-symbol", "plain")).stderr).toContain("missing NEW");
    expect((await run("callees", "own")).stdout).toContain("plain");
  });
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
});

test.each([
  [["sendRequest"], "no such file or symbol; the nearest: send"],
  [["a.xyz", "a"], "symbols cannot be read from this kind of file"],
  [["a.xyz:7"], "a.xyz has 3 lines"],
  [["a.bin"], "a.bin is not UTF-8 text"],
  [["gone.ts:3"], "gone.ts: no such file"],
  [["send", "--focus", "("], "--focus: "],
])("%j names the cause", async (argv, cause) => {
  expect(await show(...argv)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
