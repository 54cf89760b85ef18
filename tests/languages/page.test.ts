import { expect, test } from "vitest";
import { languagePage } from "../../build/language-page";
import { fileTypeOf } from "../../src/languages/registry";
import { read } from "../support/ops";
import { checkout } from "../support/project";

test("docs/languages.md is as `npm run docs` writes it", async () => {
  expect(read(checkout, "docs/languages.md")).toBe(await languagePage());
});

test.each([
  ["bin/tool", "#!/usr/bin/python3.11\n", "python"],
  ["my.dir/tool", "#! /usr/bin/env -S A=1 node --flag\r\n", "javascript"],
  [".hidden", "#!/bin/sh\n", "bash"],
  ["tool", "no shebang", undefined],
  ["tool.txt", "#!/bin/sh\n", undefined],
  ["A.PY", "", "python"],
  ["a.h", "int f(void);", "c"],
  ["a.h", "namespace n { class A {}; }", "cpp"],
])("%s holding %j is %s", (path, text, name) => {
  expect(fileTypeOf(path, () => text)?.name).toBe(name);
});
