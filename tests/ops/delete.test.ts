import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deleteFile } from "../../src/ops/delete-file";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { execute, lacks, read, repository } from "../support/ops";
import { program } from "../support/program";
import { GO, RUST } from "./compiled";
import { changed, failure, planned } from "./planning";
import "../toolchains/python-program";
import "../toolchains/typescript-compiler";

/** Each line has a gutter, as in a diff: `-` for one that goes, and `+` for one that comes. */
function sides(files) {
  const side = (text, other) =>
    /^[-+]/m.test(text)
      ? text.replace(new RegExp(`^\\${other}.*\n`, "gm"), "").replace(/^[-+ ] ?/gm, "")
      : text;
  const entries = Object.entries(files);
  return {
    before: Object.fromEntries(entries.map(([path, text]) => [path, side(text, "+")])),
    after: Object.fromEntries(
      entries.filter(([, text]) => /^[-+]/m.test(text)).map(([path, text]) => [path, side(text, "-")]),
    ),
  };
}

/** Deletes from the first file. */
async function check(symbol, files, orphans = true) {
  const { before, after } = sides(files);
  const { texts, target } = await planned(deleteSymbol, before, {
    file: Object.keys(files)[0],
    symbol,
    orphans,
  });
  expect(texts).toEqual(after);
  return String(target);
}

describe("several symbols", () => {
  test("lines are those of the file as it is, and a member goes with its class", () =>
    check(
      ["one@1", "Two.run", "Two", "four@7", "one"],
      {
        "a.java": program`
        - class one {}
        - class Two {
        -   void run() {}
        - }
          class Three {}

        - class four {}
        -
          class Five {}
      `,
      },
      false,
    ));

  test("the last of a group takes the keyword along", () =>
    check(
      ["a", "b"],
      {
        "a.ts": program`
        - const a = 1, b = 2;
          export {};
      `,
      },
      false,
    ));

  test("names that are declared in one piece go together, and an empty block gets pass", () =>
    check(
      ["a", "b", "K.x", "K.y"],
      {
        "a.py": program`
        - a, b = 1, 2
          class K:
        -     x = 1
        -     y = 2
        +     pass
      `,
      },
      false,
    ));

  test("items of a list keep their numbers", async () => {
    expect(await changed(deleteSymbol, "a.json", '{"a": 1, "b": 2, "c": 3}\n', { symbol: ["a", "c"] })).toBe(
      '{"b": 2}\n',
    );
  });

  test.each([
    ["no symbol", { symbol: [] }, "at least one"],
    [
      "orphans in a language without them",
      { symbol: "A", orphans: true },
      "--orphans does not work in this language",
    ],
  ])("rejects %s", (_, args, reason) =>
    expect(changed(deleteSymbol, "A.java", "class A {}\n", args)).rejects.toMatchObject(failure(reason)),
  );
});

describe("what would not compile without the symbol", () => {
  test("its entry in an export list goes, but not a namesake that is passed on", () =>
    check(
      ["f", "g"],
      {
        "a.ts": program`
        - const f = 1;
        - const g = 2;
          const h = 3;
        - export { f as first, h };
        - export { g };
        + export { h };
          export { f } from "./b";
      `,
        "b.ts": "export const f = 4;\n",
      },
      false,
    ));

  test("a module stays a module", () =>
    check("f", { "a.ts": "- const f = 1;\n- export { f };\n+ export {};\n" }, false));

  test("its entry in __all__ goes, but not for a member of that name", () =>
    check(
      ["f", "K.g"],
      {
        "a.py": program`
          from b import *
        - __all__ = ["f", "g", "K"]
        + __all__ = ["g", "K"]
        - f = 1
          class K:
        -     g = 2
              h = 3
      `,
      },
      false,
    ));

  test.each([
    [true, "-"],
    [false, " "],
  ])("with noUnusedLocals %s, its import has the mark %j", (noUnusedLocals, mark) =>
    check(
      "f",
      {
        "a.ts": `${mark} import { one } from "./b";\n- export const f = one;\n  export const g = 2;\n`,
        "b.ts": "export const one = 1;\n",
        "tsconfig.json": JSON.stringify({ compilerOptions: { noUnusedLocals } }),
      },
      false,
    ),
  );
});

describe("orphans in TypeScript and JavaScript", { timeout: 120_000 }, () => {
  test("helpers, types and imports go, however they use each other", async () => {
    const target = await check("report", {
      "a.ts": program`
        - import { pad, trim } from "./text";
        + import { trim } from "./text";
          import { unused } from "./text";

        - interface Row {}
        - const cache = new Map<string, Row>();
        - /** Calls odd. */
        - const even = (n: number): boolean => !n || odd(n - 1);
        - const odd = (n: number): boolean => !even(n) && cache.has(pad(""));
          const started = console.log("start");
          function shared() {}
          function neverUsed() {}
          export function open() {}
        - export const report = () => [even(1), started, shared(), open(), trim("")];
          // Is it even?
          export const other = (odd: { even: 1 }) => [shared(), trim("an odd one"), odd.even];
      `,
      "text.ts": "export const pad = String, trim = String, unused = 1;\n",
      "tsconfig.json": "{}",
    });
    expect(target).toMatch(/report \(.*\), with even, odd, cache, Row$/);
  });

  test("a private method goes, unless it is decorated or reached from elsewhere", () =>
    check("Cart.total", {
      "a.ts": program`
          declare const logged: any;
          export class Cart {
        -   #sum() {}
        -   private round() {}
            private tested() {}
            @logged private traced() {}
            add() {}
        -   total() {
        -     return [this.#sum(), this.round(), this.tested(), this.traced(), this.add()];
        -   }
          }
      `,
      "a.test.ts": 'import { Cart } from "./a";\nnew Cart()["tested"]();\n',
      "tsconfig.json": "{}",
    }));

  test("a module with an effect is still loaded, and a type in JSDoc is a use", () =>
    check("run", {
      "a.cjs": program`
        - const { join } = require("node:path");
        - const plugin = require("./plugin.cjs");
        + require("./plugin.cjs");
        - const os = require("node:os"), fs = require("node:fs");
        - const url = require("node:url"), vm = require("node:vm");
        + const vm = require("node:vm");
          class Shape {}
        - function run() {
        -   return [join, plugin, os, fs, url, new Shape()];
        - }
          /** @param {Shape} shape */
          exports.draw = (shape) => vm;
      `,
      "plugin.cjs": "globalThis.plugins = 1;\n",
    }));

  test("a script's function stays for the page that calls it", () =>
    check("run", {
      "a.js": program`
          function save() {}
        - function load() {}
        - function run() {
        -   save(load());
        - }
      `,
      "index.html": '<button onclick="save()"></button>\n',
    }));
});

describe("orphans in Python", () => {
  test("helpers and imports go, and so does a guard that is left empty", () =>
    check("report", {
      "a.py": program`
        - import os
          import os.path as osp
        - import re, sys
        + import sys
          import unused
          from fractions import Fraction
          from os import sep
          from time import time  # noqa: F401
        - from typing import TYPE_CHECKING

        - if TYPE_CHECKING:
        -     from decimal import Decimal
        -
        - _WORD = re.compile("w")
          _LOG = open("log")
        - def _clean(text: "Decimal"):
        -     return _WORD.sub("", os.name)
          def _patched(): ...
          def _on_start(): ...
        - def report():
        -     return _clean(_LOG), _patched(), _on_start(), Fraction, time, sys
          def other(event):
              """Does not _clean.

              >>> Fraction(1)
              """
              return osp, sep, getattr(sys, f"_on_{event}")
      `,
      "test_a.py": 'from unittest.mock import patch\npatch("a._patched")\n',
      "b.py": "def _clean(): ...\n_clean()\n",
    }));

  test("a helper goes from the module that it was imported from, which still loads", () =>
    check("report", {
      "a.py": program`
        - from util import _pad as pad
        + import util
        - def report():
        -     return pad()
      `,
      "util.py": program`
          print("loaded")
        - def _pad(): ...
      `,
    }));

  test("what registers itself stays, as does a method that a base may call", () =>
    check(["Page.show", "Box.show"], {
      "a.py": program`
          from web import View, route
          class Base:
              def __init_subclass__(cls): ...
          class _Plugin(Base): ...
          @route
          def _index(): ...
          class Page(View):
              def _render(self): ...
        -     def show(self): return self._render(), _index, _Plugin
          class Box:
        -     @staticmethod
        -     def _size(): ...
              @route
              def _open(self): ...
        -     def show(self): return self._size(), self._open()
      `,
    }));
});

describe("Go", { timeout: 120_000 }, () => {
  test("imports go without --orphans, and one that registers something stays as _", () =>
    check(
      "Report",
      {
        "a.go": program`
          package shop

          import (
          	"fmt"
        - 	"image/png"
        + 	_ "image/png"
        - 	str "strings"

        - 	"example.com/go-yaml"
        - 	"shop/driver"
        - 	"shop/text"
        + 	_ "shop/driver"
          )

          func helper() { fmt.Println() }

        - func Report() { fmt.Println(helper, png.Encode, str.Cut, yaml.Load, driver.Name, text.Pad) }
        -
          func Other(str struct{ n int }) int { return str.n }
      `,
        "driver/a.go": "package driver\n\nfunc init() {}\n",
        "text/a.go": "package text\n",
        ...GO.files,
      },
      false,
    ));

  test.skipIf(lacks("go"))("a dot import goes with its last use", () =>
    check(
      "Shout",
      {
        "a.go": program`
            package shop

            import (
            	. "math"
          - 	. "strings"
            )

          - func Shout() (string, float64) { return ToUpper("a"), Pi }
          -
            func Round(ToUpper float64) float64 { return Floor(ToUpper) }
        `,
        ...GO.files,
      },
      false,
    ),
  );

  test("a method leaves an interface, and its implementations stay", () =>
    check("Store.Get", {
      "a.go": program`
          package shop

          type Store interface {
        - 	// Get reads.
        - 	Get() string
          	Put(string)
          }

          type disk struct{}

          func (disk) Get() string { return "" }
      `,
      ...GO.files,
    }));

  test("orphans go from the whole package, and a type takes its methods", () =>
    check("Report", {
      "a.go": program`
          package shop

        - type Report struct{ rows []row }
        -
        - func (Report) Print() { use(errEmpty, started, first, tested, exported) }
        -
          func use(...any) int { return 0 }
      `,
      "b.go": program`
          package shop

        - import "errors"
        -
          const (
          	first = iota
          	second
          )

        - type row int
        -
        - func (r row) String() string { return "" }
        -
        - var errEmpty = errors.New("empty")
          var started = use()

          //export exported
          func exported() {}

          func tested() {}
      `,
      "b_test.go": "package shop\n\nvar _ = tested\n",
      ...GO.files,
    }));

  test.skipIf(lacks("go"))("the gate accepts a deletion that took an import's last use", async () => {
    const dir = repository({
      ...GO.files,
      "a.go": 'package shop\n\nimport "fmt"\n\nfunc A() { fmt.Println() }\n\nfunc B() {}\n',
    });
    expect(await execute(dir, ["delete-symbol", "a.go", "A", "B"])).toMatchObject({ code: 0 });
    expect(read(dir, "a.go")).toBe("package shop\n");
  });
});

describe("Rust", { timeout: 240_000 }, () => {
  test.skipIf(lacks("cargo"))("a trait's import goes with its last call, and a type takes its impls", () =>
    check("report", {
      "src/lib.rs": program`
          use std::collections::HashSet;
        - use std::fmt::{Display, Write};
        + use std::fmt::Display;

        - const WIDTH: usize = 2;
          const SHOWN: usize = 3;
        - #[derive(Debug)]
        - struct Row;
        - impl Row {
        -     fn new() -> Row { Row }
        - }
          #[no_mangle]
          extern "C" fn linked() {}
        - pub fn report(out: &mut String) {
        -     linked();
        -     write!(out, "{WIDTH} {:?} {}", Row::new(), SHOWN).unwrap();
        - }
          pub fn other(value: impl Display) -> String { format!("{value:SHOWN$}") }
      `,
      ...RUST.files,
    }),
  );

  test("a file takes its mod line along, with what only it used", async () => {
    const { before, after } = sides({
      "src/lib.rs": program`
        - /// Old.
        - #[cfg(unix)]
        - pub mod old;
        - #[path = "other/place.rs"]
        - mod moved;
          mod outer {
        -     mod inner;
              fn stays() {}
          }
          mod kept;
        - fn helper() {}
      `,
      "src/old/mod.rs": "mod part;\nfn run() { super::helper() }\n",
      "src/old/part.rs": "",
      "src/other/place.rs": "",
      "src/outer/inner.rs": "",
      "src/kept.rs": "mod old;\n",
      "src/kept/old.rs": "",
    });
    const paths = ["src/old", "src/other/place.rs", "src/outer/inner.rs"];
    const { texts, files } = await planned(deleteFile, before, { paths, orphans: true });
    expect(texts).toEqual(after);
    expect([...files.values()].filter(({ remove }) => remove)).toHaveLength(4);
  });
});

describe("delete-file", { timeout: 120_000 }, () => {
  const files = {
    "tsconfig.json": "{}",
    "a.ts": 'import { b } from "./b";\nexport const a = b;\n',
    "b.ts": "export const b = 1;\n",
    "main.ts": "export {};\n",
    "docs/b.md": "# B\n",
  };

  test("a file that is still imported stays, and goes with its importer", async () => {
    const dir = repository(files);
    expect(await execute(dir, ["delete-file", "b.ts"])).toMatchObject({ code: 1 });
    expect(await execute(dir, ["delete-file", "a.ts", "b.ts", "docs", "--orphans"])).toMatchObject({
      code: 0,
    });
    expect(Object.keys(files).filter((path) => existsSync(join(dir, path)))).toEqual([
      "tsconfig.json",
      "main.ts",
    ]);
  });

  test.each([
    ["delete-file link", ""],
    ["delete-file link/", ""],
    ["delete-file link", "link\n"],
    ["move-file link other", ""],
  ])("%s does not remove the symlink's target, with %j ignored", async (command, ignored) => {
    const dir = repository({ ...files, ".gitignore": ignored });
    symlinkSync("docs", join(dir, "link"));
    expect(await execute(dir, command.split(" "))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("is a symlink to docs"),
    });
  });

  test.each([
    ["no path", [], "at least one"],
    ["the whole project", ["."], "whole project"],
    ["a missing path", ["c.ts"], "no such file or folder"],
  ])("rejects %s", (_, paths, reason) =>
    expect(planned(deleteFile, files, { paths })).rejects.toMatchObject(failure(reason)),
  );
});

test("a Python method that its class finds by a computed name is not deleted", async () => {
  const text =
    'class A:\n    def run(self, step):\n        return getattr(self, f"_do_{step}", None)\n\n    def _do_open(self):\n        pass\n';
  await expect(planned(deleteSymbol, { "a.py": text }, { file: "a.py", symbol: "_do_open" })).rejects.toThrow(
    "a.py:3 finds _do_open by a computed name",
  );
});
