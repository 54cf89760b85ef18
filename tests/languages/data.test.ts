import { describe, expect, test } from "vitest";
import { outlineJson, outlineText, sketchOf } from "../support/outlines";
import { astLens, project } from "../support/project";

const brief = async (name, source) =>
  (await sketchOf(name, source)).map((line) => line.replace("+", "")).join("|");

// biome-ignore format: one row for each case
describe("outlines", () => test.each([
  ["a.md", "# A\ntext\n\n## B ##\nx\n\n#### C\n## D\n\n# E", "heading A 1-8|  heading B 4-7|    heading C 7-7|  heading D 8-8|heading E 10-10"],
  ["a.md", "\ufeff# Größe 📦\r\nx\r\n\r\nTwo\r\nlines\r\n---\r\n", "heading Größe 📦 1-6|  heading Two lines 4-6"],
  ["a.md", "---\n# no\ntitle: x\n---\nA\n===\n", "document frontmatter 1-4|heading A 5-6"],
  ["a.md", "+++\na = 1\n+++\n#\n", "document frontmatter 1-3|heading # 4-4"],
  ["a.md", "````\n```\n# no\n````\n~~~\n# no\n~~~\n    # no\n<!--\n# no\n-->\n<pre>\n# no\n</pre>\n#no\n# A", "heading A 16-16"],
  ["a.md", "- ```sh\n  # no\n  ```\n1. x\n\n   ```\n   # no\n# A\n", "heading A 8-8"],
  ["a.md", "# A\n- item\n---\n> q\n---\n\n---\n***\n---\n| a |\n---\n<!-- x -->\n---\n", "heading A 1-13"],
  ["a.md", "# The **`a*b`** [link](x) \\<C#> {#id}\n```a``` b\n# C#\n", "heading The a*b link <C#> 1-2|heading C# 3-3"],
  ["a.json", '\ufeff{\r\n// c\r\n"a": {"b\\u0041": 1},\r\n"c": [1,\r\n{"name": "x"}],\r\n}', "key a 3-3|  key bA 3-3|key c 4-5|  item 1 5-5|    key name 5-5"],
  ["a.jsonl", '{"a":1}\n{"b":2}\n', "document 0 1-1|  key a 1-1|document 1 2-2|  key b 2-2"],
  ["a.yaml", "\ufeffa:\r\n  b: |\r\n    c: 1\r\n\r\n# d\r\n'e f': &x [1, {g: 2}]\r\n", "key a 1-3|  key b 2-3|key e f 6-6|  item 1 6-6|    key g 6-6"],
  ["a.yml", "s:\n- name: x\n  <<: *y\n- 2\n-\n  - k:\n# end\n", "key s 1-6|  item 0 2-3|    key name 2-2|    key << 3-3|  item 2 5-6|    item 0 6-6|      key k 6-6"],
  ["a.yaml", "---\na: 1\n---\n---\n? b\n: c: 2\n...\n", "document 0 1-2|  key a 2-2|document 1 4-6|  key b 5-6|    key c 6-6"],
  ["a.html", "<body>\n<div><section id=s>\n<h2>A &amp;\n<b>B</b></h2>\n</section></div>\n<!-- <form> -->\n<script>'<nav>'</script>", "element body 1-7|  element section#s 2-5|    heading A & B 3-4|  element script 7-7"],
  ["a.html", "<ul>\n<li id=a>x\n<li id=b>y\n</ul></p></i>\n<input id=c>\n<h1></h1>", "element li#a 2-2|element li#b 3-3|element input#c 5-5|heading h1 6-6"],
])("%s %j", async (name, source, expected) => expect(await brief(name, source)).toBe(expected)));

// biome-ignore format: one row for each case
test.each([
  ["a.json", '{"a": [{"name": "hunter2", "id": "hunter2"}, "hunter2"]}', []],
  ["a.json", '{"a": 1\n"b": 2,\n"hunter2",\n"c": "x" "hunter2",\nd: 1, "e": [}\n', [2]],
  ["a.json", '{"a": {\n"b": "hunter2\n', [2]],
  ["a.yaml", "a:\n- name: hunter2\n- {hunter2}\n- {{ hunter2 }}\nb: >\n  hunter2: x\nc: 'x\n  hunter2: y'\n", []],
  ["a.yaml", "a: hunter2: x\nb: 1\n", [1]],
  ["a.yaml", "a: 1\nb: x\n  hunter2: y\n", [2]],
  ["a.yaml", "a: 1\nhunter2\n", [2]],
  ["a.yaml", "a: 1\nb: [hunter2\n", [2]],
  ["a.yaml", 'a: 1\nb: "hunter2\n', [2]],
  ["a.md", "---\nkey: hunter2\n---\n", []],
  ["a.html", '<script src="//u:hunter2@h/a.js?k=hunter2">"hunter2"</script><input id=a value=hunter2>', []],
])("no value shows, and damage is named: %s %j", async (name, source, brokenFrom) => {
  const outline = await outlineJson(name, source);
  expect(JSON.stringify(outline) + (await outlineText(name, source))).not.toContain("hunter2");
  expect(outline.unparsed.map(({ startLine }) => startLine)).toEqual(brokenFrom);
});

test("a page's title is its doc, and its scripts and styles are imports", async () => {
  const page = '<title>Shop</title><link rel=stylesheet href=a.css><script src="b.js"></script>';
  expect(await outlineJson("a.html", page)).toMatchObject({ doc: "Shop", imports: ["a.css", "b.js"] });
});

describe("size", () => {
  const entries = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, value]));
  const lock = { name: "x", packages: entries(3000, { version: "1" }), last: { a: { b: 1 } } };

  test("a long table is sampled, and what follows it stays", async () => {
    const text = await outlineText("a.json", JSON.stringify(lock, null, 2));
    expect(text).toContain("… 2990 more L34–9003\n- last L9005–9009\n  - a L9006–9008: b L9007\n");
    expect(text.length).toBeLessThan(1000);
  });

  test("deeper levels go first", async () => {
    const text = await outlineText("a.json", JSON.stringify(lock, null, 2), "--budget", "55");
    expect(text).toContain("packages L3–9004 (+3000)");
    expect(text).toContain("last L9005–9009");
  });

  test("the top level is cut last, to a count", async () => {
    const source = JSON.stringify(entries(3000, { inner: 1 }), null, 2);
    const text = await outlineText("a.json", source);
    expect(text).toMatch(/p0 L2–4 \(\+1\).*… 2\d{3} more L\d+–9001\n$/s);
    expect(text).not.toContain("inner");
    expect(await outlineText("a.json", source, "--budget", "0")).toContain("p2999");
  });

  test("one long line has an outline", async () => {
    const { stdout } = await astLens(project({ "a.json": JSON.stringify(lock) }), "outline", "a.json");
    expect(stdout).toContain("packages L1");
  });

  test("depth does not overflow the stack", async () => {
    expect(await outlineText("a.json", `${'{"a":'.repeat(20000)}1${"}".repeat(20000)}`)).toContain("a L1");
  });
});

// biome-ignore format: one row for each case
test.each([
  ["a.json", `{"a":{"b":[{"c":"found"},{"c":2}]},"pad":"${"x".repeat(900)}"}`, "a.b.0.c", '"c":"found"\n'],
  ["a.json", '{"a.b": [\n1,\n"found"\n]}', "a.b.1", '"found"'],
  ["a.json", '[{"id": 7,\n"c": "found"},\n{"c": 2}]', "7.c", '"found"'],
  ["a.yaml", "steps:\n- name: Build it\n  run: found\n- run: b\n", "steps.Build it.run", "run: found"],
  ["a.yaml", "a: 1\n---\nmetadata:\n  name: web\n# Why\na: 2\n", "web.a", "# Why"],
  ["a.md", "# A\n## Use `x` v1.2\nfound\n# B\n", "Use x v1.2", "found"],
  ["a.md", "# A\n## Use `x`\nfound\n# B\n", "## Use `x`", "found"],
  ["a.md", "# A\n## C\n# B\n## C\nfound\n", "B.C", "found"],
  ["a.html", "<main>\n<p id=x>found</p>\n</main>", "#x", "found"],
])("show finds it: %s %#", async (name, source, selector, expected) => {
  const { stdout } = await astLens(project({ [name]: source }), "show", name, selector);
  expect(stdout).toContain(expected);
});
