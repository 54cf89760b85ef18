import { describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { addImport } from "../../src/ops/add-import";
import { fixImports } from "../../src/ops/fix-imports";
import { removeImport } from "../../src/ops/remove-import";
import { lacks, op, read, repository } from "../support/ops";
import { failure, planned, workspaceOf } from "./planning";
import "../toolchains/python-program";

/** The file after the op, which must change nothing when it runs again. */
async function after(which, file, text, words, options = {}) {
  const [module, ...names] = words.split(" ");
  const session = new Session();
  const run = async (workspace) =>
    workspace.with(await which.plan({ file, module, names, ...options }, { workspace, session }));
  try {
    const once = await run(workspaceOf({ [file]: text, "own/__init__.py": "", "go.mod": "module x.io/m\n" }));
    expect((await run(once)).text(file)).toBe(once.text(file));
    return once.state(file).bytes.toString();
  } finally {
    await session.close();
  }
}

describe("add-import", () => {
  test.for([
    ["a.ts", "import {a, c} from 'm'\n", "m b as x d", "import {a, b as x, c, d} from 'm'\n"],
    [
      "a.ts",
      "import {a} from 'a'\nimport z from './z'\n",
      "m b",
      "import {a} from 'a'\nimport {b} from 'm'\nimport z from './z'\n",
    ],
    [
      "a.ts",
      '\ufeffimport {\r\n\tb, // why\r\n\ta,\r\n} from "m";\r\n',
      "m c",
      '\ufeffimport {\r\n\tb, // why\r\n\ta,\r\n\tc,\r\n} from "m";\r\n',
    ],
    ["a.ts", 'import d from "m";\n', "m a", 'import d, { a } from "m";\n'],
    ["a.ts", "let x;\n", "m a", 'import d, { a } from "m";\n\nlet x;\n', { default: "d" }],
    ["a.ts", 'import { a } from "m";\n', "m T", 'import { a, type T } from "m";\n', { type: true }],
    ["a.ts", 'import { a, type T } from "m";\n', "m T", 'import { a, T } from "m";\n'],
    [
      "a.js",
      '#!/bin/node\n"use client";\n',
      "m",
      '#!/bin/node\n"use client";\nimport * as n from "m";\n',
      { namespace: "n" },
    ],
    ["a.js", 'import a from "z";\nf();\n', 'a"$&', 'import a from "z";\nimport "a\\"$&";\nf();\n'],
    ["a.js", "const { a } = require('m');\n", "m b as c", "const { a, b: c } = require('m');\n"],
    [
      "a.cjs",
      "const a = require('m');\nf();\n",
      "n",
      "const a = require('m');\nconst n = require('n');\nf();\n",
      { default: "n" },
    ],
    [
      "a.py",
      '#!/bin/python\n"""Doc."""\ndef f(): ...\n',
      "numpy as np",
      '#!/bin/python\n"""Doc."""\n\nimport numpy as np\n\n\ndef f(): ...\n',
    ],
    ["a.py", "#!/bin/python\n# About x.\nx = 1\n", "os", "#!/bin/python\n\nimport os\n\n# About x.\nx = 1\n"],
    ["a.py", "import os\n", "__future__ annotations", "from __future__ import annotations\n\nimport os\n"],
    ["a.py", "import os\nimport sys\n", "os.path", "import os\nimport os.path\nimport sys\n"],
    [
      "a.py",
      "import os\n\nimport own\n",
      "yaml load dump",
      "import os\n\nfrom yaml import dump, load\n\nimport own\n",
    ],
    [
      "a.py",
      "from . import (\n    a,\n    c\n)\n",
      ". b d",
      "from . import (\n    a,\n    b,\n    c,\n    d\n)\n",
    ],
    [
      "a.go",
      'package a\n\nimport "os"\n',
      "math/rand r",
      'package a\n\nimport (\n\tr "math/rand"\n\t"os"\n)\n',
    ],
    ["a.go", "package a\n", "embed as _", 'package a\n\nimport _ "embed"\n'],
    [
      "a.rs",
      "//! Doc.\n\n/// F.\nfn f() {}\n",
      "std::io Write Read as _",
      "//! Doc.\n\nuse std::io::{Read as _, Write};\n\n/// F.\nfn f() {}\n",
    ],
    [
      "a.rs",
      "use std::{fmt, io::{self, Write}};\n",
      "std::io::Read",
      "use std::{fmt, io::{self, Read, Write}};\n",
    ],
    [
      "a.rs",
      "#[cfg(unix)]\nuse std::io::Write;\n",
      "std::io Read",
      "use std::io::Read;\n#[cfg(unix)]\nuse std::io::Write;\n",
    ],
    ["a.py", "import os", "sys", "import os\nimport sys"],
    ["a.py", "import os\nimport own\n", "yaml", "import os\nimport yaml\nimport own\n"],
    ["a.rs", "use std::fmt;\n", "std::io", "use std::fmt;\nuse std::io;\n"],
    ["a.rs", "use std::fmt;\n", "crate::b *", "use std::fmt;\n\nuse crate::b::*;\n"],
  ])("%s: %j gets %s", async ([file, text, words, expected, options]) => {
    expect(await after(addImport, file, text, words, options)).toBe(expected);
  });

  test.for([
    ["a.ts", "const { x: [a] } = f();\n", "m a", "a already means something else at a.ts:1", 1],
    ["a.ts", 'import a from "m";\n', "m a", "a already means", 1],
    ["a.py", "def a(): ...\n", "m a", "a already means", 1],
    ["a.go", 'package a\nimport "math/rand/v2"\n', "crypto/rand", "rand already means", 1],
    ["a.go", "package a\nvar os = 1\n", "os", "os already means", 1],
    ["a.py", "from m import (a,\n", "os", "do not parse", 1],
    ["a.rs", "struct A;\n", "m A", "A already means", 1],
    ["a.ts", "", "m a};f()", "is not a JavaScript name", 2],
    ["a.ts", "", "m\nn", "one line", 2],
    ["a.js", "", "m T", "needs a TypeScript file", 2, { type: true }],
    ["a.py", "", "os;f()", "is not a module", 2],
    ["a.py", "", "m a as", "between a name and its alias", 2],
    ["a.py", "", "m a b as a", "two names", 2],
    ["a.py", "", "m", "are for TypeScript", 2, { default: "d" }],
    ["a.go", "package a\n", "os a b", "whole packages", 2],
    ["a.rs", "", "a;b", "is not a Rust path", 2],
    ["a.c", "", "m", "does not work in this language", 2],
  ])("%s: %j does not get %j", async ([file, text, words, message, code, options]) => {
    await expect(after(addImport, file, text, words, options)).rejects.toMatchObject(failure(message, code));
  });

  test.for([
    [[], 'import "./b";\n'],
    [["b"], 'import { b } from "./b";\n'],
  ])("takes the token after the names %j", async ([names, expected]) => {
    const dir = repository({ "a.ts": "export {};\n", "b.ts": "export const b = 1;\n" });
    const words = ["a.ts", "./b", ...names];
    const { token } = await op(dir, ["add-import", ...words]);
    expect((await op(dir, ["add-import!", ...words])).code).toBe(2);
    expect((await op(dir, ["add-import!", ...words, token])).code).toBe(0);
    expect(read(dir, "a.ts")).toBe(`${expected}\nexport {};\n`);
  });
});

describe("remove-import", () => {
  test.for([
    ["a.ts", 'import d, { c, b as x, a } from "m";\n', "m x d", 'import { c, a } from "m";\n'],
    ["a.ts", 'import d, { a } from "m";\n', "m a", 'import d from "m";\n'],
    ["a.ts", 'import "m";\nimport * as n from "m"; // why\n\nf();\n', "m", "f();\n"],
    ["a.ts", 'import { a, type T } from "m";\n', "m", 'import { a } from "m";\n', { type: true }],
    ["a.js", 'const a = require("m"), { b, c } = require("n");\n', "m", 'const { b, c } = require("n");\n'],
    [
      "a.js",
      'const {\n  a, // one\n  b, // two\n} = require("m");\n',
      "m a",
      'const {\n  b, // two\n} = require("m");\n',
    ],
    ["a.py", "import os, sys\nfrom os import sep\n\nx = 1\n", "os", "import sys\n\nx = 1\n"],
    ["a.py", "import os; import sys\n", "os", "import sys\n"],
    ["a.py", "from m import a, \\\n    b\n", "m b", "from m import a\n"],
    [
      "a.py",
      "if x:\n    from m import a\ndef f():\n    from m import a\n",
      "m a",
      "if x:\n    pass\ndef f():\n    from m import a\n",
    ],
    ["a.go", 'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n', "os", 'package a\n\nimport (\n\t"fmt"\n)\n'],
    ["a.go", 'package a\n\nimport _ "embed"\n', "embed", "package a\n"],
    ["a.rs", "use std::{fmt, io::{self, Read}};\n", "std::io Read", "use std::{fmt, io};\n"],
    ["a.rs", "#[cfg(unix)]\nuse m::{A, B, C};\npub use m::D;\n", "m", "pub use m::D;\n"],
  ])("%s: %j loses %s", async ([file, text, words, expected, options]) => {
    expect(await after(removeImport, file, text, words, options)).toBe(expected);
  });
});

describe.skipIf(lacks("cargo"))("fix-imports for Rust", () => {
  const manifest = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n[features]\nx = []\n';
  const fixed = (text, path = "src/lib.rs") =>
    planned(fixImports, { "Cargo.toml": manifest, "src/lib.rs": "", [path]: text }, { files: [path] });

  test("adds, removes and sorts, and keeps what a feature, a test or another crate needs", async () => {
    const rest = `pub use std::mem;
#[cfg(feature = "x")]
use std::env;
pub fn f() -> (HashMap<u8, u8>, Cell<u8>) { todo!() }
#[cfg(feature = "x")]
pub fn g(_: Rc<u8>) {}
#[test]
fn t() { Arc::new(1); }
`;
    const { texts } = await fixed(
      `use std::sync::Arc;\nuse std::rc::Rc;\nuse std::cell::{Cell, RefCell};\nuse std::fs;\n${rest}`,
    );
    expect(texts["src/lib.rs"]).toBe(
      `use std::cell::Cell;\nuse std::collections::HashMap;\nuse std::rc::Rc;\nuse std::sync::Arc;\n${rest}`,
    );
  });

  test("names the choices, and removes nothing from a crate with errors", async () => {
    const { texts, warnings } = await fixed("use std::fs;\npub fn f(_: Ordering) {}\n");
    expect(texts).toEqual({});
    expect(warnings.map(String)).toEqual([
      expect.stringContaining("std::cmp::Ordering or"),
      expect.stringContaining("no import was removed"),
    ]);
  });

  test("keeps a trait that another platform may need", async () => {
    const rest = 'use std::io::Write;\n#[cfg(target_os = "redox")]\nfn f() { std::io::stdout().flush(); }\n';
    expect((await fixed(`use std::fs;\n${rest}`)).texts["src/lib.rs"]).toBe(rest);
  });

  test("refuses a file that no target compiles", async () => {
    await expect(fixed("", "src/lost.rs")).rejects.toMatchObject(failure("no target compiles", 1));
  });
});
