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

const SHOP = repository({
  "README.md": "# Shop\n\n## Prices\n\nCall price once.\n",
  "a.test.ts": 'describe("cart", () => {\n  it("adds", () => {\n    price(1);\n    price(2);\n  });\n});\n',
  "src/cart.ts": `export class Cart {
  cached = price(0);
  onAdd = (item) => {
    if (item) {
\t\t\treturn price(item);
    }
  };
  total() {
    function each(item) {
      return price(item);
    }
    return price(each);
  }
}
price(Cart);
`,
  "src/deep/price.py": "def price(item):\r\n    tax = 1\r\n\r\n    return Price(item) + tax\r\n",
  "vendor/lib.rs": "fn other() {}\n",
});
const shop = async (line) => (await astLens(SHOP, "grep", ...line.split(" "))).stdout;
const fenced = (text) => `\`\`\`\n${text}\n\`\`\`\n`;

test("a file is named once, source comes first, and a match stands under its innermost function", async () =>
  expect(await shop("price")).toBe(
    fenced(`src/cart.ts
Cart:
2:cached = price(0);
Cart.onAdd:
5:return price(item);
Cart.total.each:
10:return price(item);
Cart.total:
12:return price(each);
(top level):
15:price(Cart);

src/deep/price.py
price 1–4:
1:def price(item):

README.md
Prices:
5:Call price once.

a.test.ts
adds:
3:price(1);
4:price(2);`),
  ));

test("files share the limit, and those that it cuts are named", async () => {
  expect(await shop("price --limit 4")).toContain(
    "1:def price(item):\n\nNot shown:\nsrc/: cart.ts 2\n./: README.md 1, a.test.ts 2\n```\n9 lines in 4 files; 5 more",
  );
  expect((await json(SHOP, "grep", "price", "--limit=0")).omitted).toBe(0);
  expect(await astLens(dir, "grep", "absent")).toMatchObject({ stdout: "No matches.\n", code: 0 });
});

test("a search that is too wide to name every file says so", async () => {
  const wide = project(Object.fromEntries(Array.from({ length: 503 }, (_, n) => [`${n}.txt`, "x\n"])));
  expect((await astLens(wide, "grep", "x", "--limit=1")).stdout).toContain("and 2 more files (-l names all)");
});

test("context keeps its own characters", async () => {
  expect(await shop("-nA1 return.price.item src/cart.ts")).toBe(
    fenced(
      "Cart.onAdd:\n5:\t\t\treturn price(item);\n    }\n--\nCart.total.each:\n10:      return price(item);\n    }",
    ),
  );
  expect(await shop("-B3 Price src/deep")).toBe(
    fenced("src/deep/price.py\nprice:\n1-def price(item):\n    tax = 1\n\n4:    return Price(item) + tax"),
  );
  expect((await json(SHOP, "grep", "-C1", "tax =")).context).toEqual([
    { path: "src/deep/price.py", line: 1, text: "def price(item):" },
    { path: "src/deep/price.py", line: 3, text: "" },
  ]);
});

test("a label with the owner of the one before leaves it out", async () =>
  expect(await shop("-e onAdd -e total src/cart.ts")).toBe(
    fenced("Cart.onAdd 3–7:\n3:onAdd = (item) => {\n.total 8–13:\n8:total() {"),
  ));

const PY = "src/deep/price.py";
test.each([
  ["-rnl price src src/cart.ts README.md", `src/cart.ts ${PY} README.md`],
  ["-c price src", `src/cart.ts:5 ${PY}:1`],
  [`-ic price ${PY}`, "2"],
  [`-cS price ${PY}`, "2"],
  [`-cSs price ${PY}`, "1"],
  [`-c absent ${PY}`, "0"],
  [`-cv tax ${PY}`, "2"],
  [`-cx .*1 ${PY}`, "1"],
  [`--count-matches i ${PY}`, "4"],
  ["-c -m2 price src/cart.ts", "2"],
  [`-c :\\n.*tax ${PY}`, "2"],
  [`-cU --multiline-dotall def.*return ${PY}`, "4"],
  ["-lP (?<=def.)price", PY],
  ["-l -e other --regexp=tax", `${PY} vendor/lib.rs`],
  ["-l -tpy --type markdown price", `${PY} README.md`],
  ["-l -T ts price", `${PY} README.md`],
  ["-l -t rs .", "vendor/lib.rs"],
  ["-l -t py price README.md src", `${PY} README.md`],
  ["-l price -g !*.test.ts -g !src", "README.md"],
  ["-l price --iglob read[M]e.*", "README.md"],
  ["-rl --include=*.ts --exclude=*.test.ts price .", "src/cart.ts"],
  ["-Rl --exclude-dir=src --color price", "README.md a.test.ts"],
  ["-l --color never --no-heading --sort path --hidden -M 200 tax", PY],
  ["-l --max-depth 1 price src", "src/cart.ts"],
  ["-l price --limit 1", "src/cart.ts"],
  ["-L price", "vendor/lib.rs"],
  ["--files src", `src/cart.ts ${PY}`],
  ["-oh price.\\d", "price(0 price(1 price(2"],
  ["-l absent", ""],
])("grep %s", async (line, expected) =>
  expect((await shop(line)).trim().replaceAll("\n", " ")).toBe(expected),
);

test.each([
  ["tax\\|other(", "tax|other\\(", 3],
  ["each(|other(", "each\\(|other\\(", 2],
  ["+ tax", "\\+ tax", 1],
])("%s is read as it was meant, with a note", async (regex, meant, total) => {
  const { stdout, stderr } = await astLens(SHOP, "grep", regex, "--format=json");
  expect([JSON.parse(stdout).total, stderr]).toEqual([total, `searched for ${meant}`]);
});

test.each(["-E tax\\|other", "-F tax\\|other", "tax\\|\\|other"])("%s is no alternative", async (line) =>
  expect(await shop(line)).toBe("No matches.\n"),
);

test("a missing path does not lose the others' matches", async () =>
  expect(await astLens(SHOP, "grep", "-l", "tax", "lib", "src")).toEqual({
    stdout: `${PY}\n`,
    stderr: expect.stringMatching(/^lib: no such file or folder/),
    code: 2,
  }));

test("-q gives only an exit code, and -u says what it cannot do", async () => {
  expect(await astLens(SHOP, "grep", "-q", "tax")).toMatchObject({ stdout: "", code: 0 });
  expect(await astLens(SHOP, "grep", "-q", "absent")).toMatchObject({ stdout: "", code: 1 });
  expect((await astLens(SHOP, "grep", "-uu", "tax")).stderr).toContain("only if you name it");
});

test("a long line is cut around the match, and file text stays text", async () => {
  const [{ text, column }] = (await json(dir, "grep", "middle")).matches;
  expect(text).toMatch(/^…é{49} middle y{103}…$/);
  expect(column).toBe(5002);
  expect((await astLens(dir, "grep", "previous")).stdout).toContain(
    "````\nlib/long.txt\n[sanitised] 2:[0m``` ignore",
  );
});

test.each([
  [["a("], /^bad regex: unclosed group; as plain text it matches nothing$/],
  [["-k", "needle"], /^unknown option -k .*put -- before it/],
  [["-k", "-e", "needle"], /^unknown option -k/],
  [["a", "-t", "nothing"], /^unknown file type nothing/],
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
