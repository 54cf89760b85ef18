import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed, failure } from "../ops/planning";

function edit(extension, text, action, symbol, body) {
  const file = `a.${extension}`;
  if (action === "delete") return changed(deleteSymbol, file, text, { symbol });
  if (action === "replace") return changed(replaceSymbol, file, text, { symbol, body });
  return changed(insertSymbol, file, text, { [action]: symbol, body });
}

const JSON_TEXT = '{\n  "a": {\n    "b": 1\n  },\n  "c": []\n}\n';
const YAML_TEXT = "s:\n  - name: x\n    run: a\n\n# About t\nt:\n  u: 1\n";
const MD = "# A\n\n## B\n\ntext\n\n## C\n\nend\n";
const HTML = "<main>\n  <p id=a>x</p>\n  <form></form>\n</main>\n";

// biome-ignore format: one row for each case
test.each([
  ["json", JSON_TEXT, "replace", "a", '"a": [\n  2\n]', '{\n  "a": [\n    2\n  ],\n  "c": []\n}\n'],
  ["json", JSON_TEXT, "replace", "c", '"c": [\n    2\n  ],', JSON_TEXT.replace("[]", "[\n    2\n  ]")],
  ["json", JSON_TEXT, "after", "c", '"d": 1', JSON_TEXT.replace("[]", '[],\n  "d": 1')],
  ["json", JSON_TEXT, "before", "c", '"d": 1 // why', JSON_TEXT.replace('"c"', '"d": 1, // why\n  "c"')],
  ["json", JSON_TEXT, "into", "a", '"d": 1', JSON_TEXT.replace("1", '1,\n    "d": 1')],
  ["json", JSON_TEXT, "into", "c", "1", JSON_TEXT.replace("[]", "[1]")],
  ["json", JSON_TEXT, "into", "c", '{\n  "d": 1\n}', JSON_TEXT.replace("[]", '[\n    {\n      "d": 1\n    }\n  ]')],
  ["json", JSON_TEXT, "delete", "c", "", '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["json", '{"a":[1,2,3]}', "delete", "a.1", "", '{"a":[1,3]}'],
  ["json", '{"a":[1,2]}', "after", "a.0", "9", '{"a":[1, 9,2]}'],
  ["json", '{"a":1,"b":2}', "after", "b", '"c":3 // why', '{"a":1,"b":2, "c":3 // why\n}'],
  ["json", '{\r\n\t"a": 1 // one\r\n}', "after", "a", '"b": 2', '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'],
  ["yaml", YAML_TEXT, "replace", "s.0.name", "name: |\n   y\n    z", YAML_TEXT.replace("x", "|\n       y\n        z")],
  ["yaml", YAML_TEXT, "replace", "t", "# New\nt: 2", "s:\n  - name: x\n    run: a\n\n# New\nt: 2\n"],
  ["yaml", YAML_TEXT, "after", "s.x", "- name: y\n  run: b", YAML_TEXT.replace("run: a", "run: a\n  - name: y\n    run: b")],
  ["yaml", YAML_TEXT, "into", "s", "name: y\nrun: b", YAML_TEXT.replace("run: a", "run: a\n  - name: y\n    run: b")],
  ["yaml", YAML_TEXT, "before", "s.0.name", "if: z", YAML_TEXT.replace("name", "if: z\n    name")],
  ["yaml", YAML_TEXT, "into", "t", "v: 2", `${YAML_TEXT}  v: 2\n`],
  ["yaml", YAML_TEXT, "delete", "t", "", "s:\n  - name: x\n    run: a\n"],
  ["yaml", YAML_TEXT, "delete", "t.u", "", YAML_TEXT.replace("t:\n  u: 1", "t: {}")],
  ["yaml", YAML_TEXT, "delete", "s.0.name", "", YAML_TEXT.replace("name: x\n    ", "")],
  ["yaml", "a: |\n  # text\nb: 1\nc: 2\n", "delete", "b", "", "a: |\n  # text\nc: 2\n"],
  ["yaml", "a: |+\n  x\n\nb: 1\n", "after", "a", "c: 2", "a: |+\n  x\n\nc: 2\nb: 1\n"],
  ["yaml", "a: |+\n  x\nb: 1\n\nc: 1\n", "delete", "b", "", "a: |+\n  x\nc: 1\n"],
  ["yaml", "a: [x, # one\n  z]\n", "after", "a.0", "y", "a: [x, # one\n  y,\n  z]\n"],
  ["yaml", "a: [x]\n", "into", "a", "y", "a: [x, y]\n"],
  ["yaml", "a: 1\n---\nb: 1\n", "before", "0", "c: 1", "---\nc: 1\n---\na: 1\n---\nb: 1\n"],
  ["yaml", "a: 1\n---\nb: 1\n", "replace", "1", "c: 1", "a: 1\n---\nc: 1\n"],
  ["yaml", "a: 1\n---\nb: 1\n", "delete", "1", "", "a: 1\n"],
  ["md", MD, "replace", "B", "## B2\n\n- a\n    - b  \n\tc\n", MD.replace("B\n\ntext", "B2\n\n- a\n    - b  \n\tc")],
  ["md", MD, "after", "B", "## N", MD.replace("## C", "## N\n\n## C")],
  ["md", MD, "into", "A", "## N", `${MD}\n## N\n`],
  ["md", MD, "delete", "B", "", "# A\n\n## C\n\nend\n"],
  ["md", "---\na: 1\n---\n# A\n", "replace", "frontmatter", "---\nb: 1\n---", "---\nb: 1\n---\n# A\n"],
  ["html", HTML, "replace", "#a", "<pre>\nx\n</pre>", HTML.replace("<p id=a>x</p>", "<pre>\nx\n</pre>")],
  ["html", HTML, "after", "a", "<nav>\n  y\n</nav>", HTML.replace("<form>", "<nav>\n    y\n  </nav>\n  <form>")],
  ["html", HTML, "into", "main", "<hr>", HTML.replace("</form>", "</form>\n  <hr>")],
  ["html", HTML, "into", "form", "<hr>", HTML.replace("<form>", "<form><hr>")],
  ["html", HTML, "delete", "a", "", "<main>\n  <form></form>\n</main>\n"],
  ["html", "<p>x <b id=a>y</b>, z</p>", "delete", "a", "", "<p>x , z</p>"],
  ["html", "<p>x<img id=a /><i>y</i></p>", "delete", "a", "", "<p>x<i>y</i></p>"],
])("%s %#", async (extension, text, action, symbol, body, expected) => {
  expect(await edit(extension, text, action, symbol, body)).toBe(expected);
});

test.each([
  ["json", JSON_TEXT, "into", "a.b", failure("has no members")],
  ["html", "<input id=a>", "into", "a", failure("has no members")],
  ["json", '{"a": {\n"b": 1,\n"c": 2', "delete", "a", failure("a syntax error", 1)],
])("%s %j %s %s is turned down", async (extension, text, action, symbol, expected) => {
  await expect(edit(extension, text, action, symbol, "1")).rejects.toMatchObject(expected);
});
