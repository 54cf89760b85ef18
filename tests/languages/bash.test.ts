import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketch, sketchOf, testSavedForms } from "../support/outlines";

const source = `#!/usr/bin/env bash
# shellcheck disable=SC2034
# Größe 📦 of carts.

source "\${BASH_SOURCE%/*}/lib.sh"
readonly KEY="s3cr3t"
export token=1
count=0
count=1
export -f build
build() {
  step() { :; }
  for f in *.@(jar|zip); do
    [[ $f == @(a|[h?]) && $1 != -- ]] && f=\${f//</\\&lt;}
    work
    work
    work
    work
    work
    work
    work
  done
}
function _hidden {
  cat <<E
fake() {
E
} >&2
ns::sub() ( : )
if true; then
  . ./extra.sh
  fast() { :; }
fi
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.sh", source)).toEqual([
    "+constant KEY 6-6",
    "+variable token 7-7",
    "-variable count 8-8",
    "+function build 11-23",
    "  -function step 12-12",
    "  -block for 13-22",
    "-function _hidden 24-28",
    "+function ns::sub 29-29",
    "+function fast 32-32",
  ]);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf("a.sh", source)).toEqual([
    "readonly KEY",
    "export token",
    "count",
    "build()",
    "step()",
    "for",
    "function _hidden",
    "ns::sub()",
    "fast()",
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.sh", source)).toMatchObject({
    doc: "Größe 📦 of carts.",
    imports: ["${BASH_SOURCE%/*}/lib.sh", "./extra.sh"],
    unparsed: [],
  });
});

testSavedForms("a.sh", source);

test("a syntax error spares its neighbours", async () => {
  const { symbols, unparsed } = await outlineJson(
    "a.sh",
    "a() {\n  :\n}\nb() {\n  if x; then\n}\nc() {\n  :\n}\n",
  );
  expect(sketch(symbols)).toEqual(expect.arrayContaining(["+function a 1-3", "+function c 7-9"]));
  expect(unparsed).not.toEqual([]);
});

test.each([
  [".bashrc", ""],
  ["tool", "#!/bin/sh"],
  ["tar", "# completion   -*- shell-script -*-"],
])("%s is known by its name or first line", (path, text) => {
  expect(fileTypeOf(path, () => text)?.name).toBe("bash");
});

test.each([
  [
    "replace keeps a heredoc as it is",
    replaceSymbol,
    "if a; then\n  f() { :; }\nfi\n",
    { symbol: "f", body: "f() {\n  cat <<E\nx\nE\n}" },
    "if a; then\n  f() {\n    cat <<E\nx\nE\n  }\nfi\n",
  ],
  [
    "insert after",
    insertSymbol,
    "f() {\n  :\n}\n",
    { after: "f", body: "g() {\n  :\n}" },
    "f() {\n  :\n}\n\ng() {\n  :\n}\n",
  ],
  [
    "delete takes the doc and leaves the shebang",
    deleteSymbol,
    "#!/bin/sh\n# Doc.\nf() { :; }\ng() { :; }\n",
    { symbol: "f" },
    "#!/bin/sh\ng() { :; }\n",
  ],
])("%s", async (_name, op, before, args, after) => {
  expect(await changed(op, "a.sh", before, args)).toBe(after);
});
