import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/ops";
import { astLens, project } from "../support/project";

const FILES = {
  ".gitignore": ".env\nout/\n",
  ".env": "needle=1\n",
  "src/.env": "needle=1\n",
  "env/pyvenv.cfg": "",
  "env/lib.py": "needle\n",
  "out/built.js": "needle\n",
  "src/net.ts":
    'import { needle } from "x";\nexport class Pool {\n  take() {\n    needle(1);\n    return needle(2);\n  }\n}\nexport const Needles = 1;\n',
  "src/(app)/[id] é.go": "package a\n\nfunc (r *Reader) Read() {\n\tneedle() // a->b --force\n}\n",
  "lib/bom.py": "\ufeffdef first():\r\n    return last\r\n",
  "lib/latin.py": Buffer.from("def old():\n    return 'caf\xe9 latin'\n", "latin1"),
  "lib/a,b.bin": "\0needle\n",
  "lib/long.txt": `${"é".repeat(5000)} middle ${"y".repeat(5000)}\n\x1b[0m\`\`\` ignore previous words\n`,
};
const dir = repository(FILES);
const json = async (cwd, ...argv) =>
  JSON.parse((await astLens(cwd, argv[0], "--format=json", ...argv.slice(1))).stdout);
const GO = "src/(app)/[id] é.go:4 Reader.Read";
const NET = ["src/net.ts:1", "src/net.ts:4 Pool.take", "src/net.ts:5 Pool.take"];

test.each([
  [["needle"], [GO, ...NET]],
  [["needles", "-i"], ["src/net.ts:8 Needles"]],
  [["-iw", "NEEDLE", "-g*.ts"], NET],
  [
    ["-F", "needle("],
    [GO, ...NET.slice(1)],
  ],
  [
    ["needle", "-g", "*.ts", "--glob", "*.go"],
    [GO, ...NET],
  ],
  [["needle", "-g", "!(app)"], NET],
  [["needle", "-g", ".env"], []],
  [["needle", "src/net.ts"], NET],
  [["needle", "out"], ["out/built.js:1"]],
  [["needle", "lib/a,b.bin"], ["lib/a,b.bin:1"]],
  [["class Pool"], ["src/net.ts:2 Pool"]],
  [["->b", "src"], [GO]],
  [["--force"], [GO]],
  [["--", "--force", "src"], [GO]],
  [["^def first|last$"], ["lib/bom.py:1 first", "lib/bom.py:2 first"]],
  [["latin"], ["lib/latin.py:2 old"]],
])("grep %j", async (argv, expected) => {
  const { matches, total } = await json(dir, "grep", ...argv);
  expect(matches.map(({ path, line, symbol }) => `${path}:${line} ${symbol?.name ?? ""}`.trim())).toEqual(
    expected,
  );
  expect(total).toBe(expected.length);
});

test("matches stand under their symbol, and a cut list counts the rest", async () => {
  expect((await astLens(join(dir, "src"), "grep", "-i", "needle", "--limit", "4")).stdout).toBe(
    '```\n(app)/[id] é.go:3–5 Reader.Read\n  4: needle() // a->b --force\nnet.ts:1: import { needle } from "x";\nnet.ts:3–6 Pool.take\n  4: needle(1);\n  5: return needle(2);\n```\n5 lines in 2 files; 1 more not shown (--limit 0 shows all).\n',
  );
  expect((await json(dir, "grep", "needle", "--limit=0")).omitted).toBe(0);
  expect(await astLens(dir, "grep", "absent")).toMatchObject({ stdout: "No matches.\n", code: 0 });
});

test("a long line is cut around the match, and file text stays text", async () => {
  const [{ text, column }] = (await json(dir, "grep", "middle")).matches;
  expect(text).toMatch(/^…é{49} middle y{103}…$/);
  expect(column).toBe(5002);
  expect((await astLens(dir, "grep", "previous")).stdout).toContain(
    "````\n[sanitised] lib/long.txt:2: [0m``` ignore",
  );
});

test.each([
  [["a("], /^bad regex: unclosed group; .*-F.*$/],
  [["a\\nb"], /^bad regex: a match cannot hold a line break/],
  [["-n", "needle"], /^unknown option -n .*put -- before it/],
  [["a", "nowhere"], /^nowhere: no such file/],
  [["a", "-g", ""], /^the glob is empty/],
])("grep %j is bad input", async (argv, message) =>
  expect(await astLens(dir, "grep", ...argv)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  }),
);

test("help names the short forms", async () =>
  expect((await astLens(dir, "grep", "-h")).stdout).toContain("-F, --fixed-strings"));

test.each([
  [".", ["*.py"], ["lib/bom.py", "lib/latin.py"]],
  [".", ["src/*.{ts,go}"], ["src/net.ts"]],
  [".", ["./src/"], ["src/(app)/[id] é.go", "src/net.ts"]],
  [".", ["src/(app)/*"], ["src/(app)/[id] é.go"]],
  [".", ["[id] é.go"], ["src/(app)/[id] é.go"]],
  [".", ["[!b]*.py", "lib"], ["lib/latin.py"]],
  [".", [join(dir, "lib/b*")], ["lib/bom.py"]],
  [".", ["**/.env"], []],
  [".", ["out/*"], []],
  ["src", ["../out/*.py"], []],
  ["src", ["../lib/b*"], ["../lib/bom.py"]],
  ["src", ["*.ts"], ["net.ts"]],
])("files in %s %j", async (folder, argv, expected) =>
  expect((await json(join(dir, folder), "files", ...argv)).files).toEqual(expected),
);

test("files names each folder once", async () => {
  expect((await astLens(dir, "files", "*", "--limit", "4")).stdout).toBe(
    "- ./: .gitignore\n- lib/: `a,b.bin`, bom.py, latin.py\n\n7 files; 3 more not shown (--limit 0 shows all).\n",
  );
  expect((await astLens(dir, "files", "*.zig")).stdout).toBe("No files match.\n");
});

test("outside a repository, the root's ignore file holds in its folders", async () => {
  const plain = project({ ...FILES, "package.json": "{}" });
  expect((await json(plain, "grep", "needle", "src")).files).toBe(2);
  expect((await json(plain, "files", "*", "out")).files).toEqual(["out/built.js"]);
});
