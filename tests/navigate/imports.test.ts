import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { ImportResolver } from "../../src/navigate/imports";
import { Listing } from "../../src/navigate/listing";
import { Ranking } from "../../src/navigate/rank";
import { indexTree } from "../../src/navigate/tree-index";
import { project } from "../support/project";

const MANIFESTS = {
  "go.mod": "module example.com/m\n",
  "ui/package.json": '{"name": "@my/ui"}',
  "web/base.json": '{"compilerOptions": {"paths": {"state": ["./src/store"], "parts/*": ["./src/ui/*"]}}}',
  "web/tsconfig.json": '{"extends": "./base.json"}',
  "kit/package.json": JSON.stringify({
    name: "kit",
    exports: { "./forms": { import: "./dist/input.js" } },
    imports: { "#log": "./src/console.ts" },
  }),
  "core/Cargo.toml": '[package]\nname = "my-core"\n',
};

test.each([
  ["a/b.ts", "../c.js", "c.ts", "a/c.ts"],
  ["a.ts", "./lib/", "lib/index.ts", "lib/other.ts"],
  ["a.ts", "@/lib/x", "src/lib/x.ts", "src/x.ts"],
  ["a.ts", "@my/ui", "ui/src/index.ts", "index.ts"],
  ["a.ts", "@my/ui/button", "ui/button.ts", "button.ts"],
  ["a.ts", "fs", "", "fs.ts"],
  ["web/a.ts", "state", "web/src/store/index.ts", "web/state.ts"],
  ["web/a.ts", "parts/menu", "web/src/ui/menu.tsx", "web/parts/menu.tsx"],
  ["a.ts", "kit/forms", "kit/src/input.ts", "kit/forms.ts"],
  ["kit/a.ts", "#log", "kit/src/console.ts", "kit/log.ts"],
  ["p/q/a.py", "..b", "p/b.py", "p/q/b.py"],
  ["p/a.py", ".", "p/__init__.py", "a.py"],
  ["t/a.py", "p.b", "src/p/b.py", "b.py"],
  ["p/__init__.py", "json", "", "p/json.py"],
  ["a.go", "example.com/m/db", "db/x.go db/y.go", "db/x_test.go"],
  ["a.go", "errors", "", "errors/e.go"],
  ["src/lib.rs", "crate::a::b::Item", "src/a/b.rs", "src/a/mod.rs"],
  ["src/a/b.rs", "super::Item", "src/a/mod.rs", "src/lib.rs"],
  ["src/a.rs", "self::b", "src/a/b.rs", "src/b.rs"],
  ["app/main.rs", "my_core::Item", "core/src/lib.rs", "app/lib.rs"],
  ["src/a.rs", "std::fs", "", "src/fs.rs"],
  ["src/a.c", "b.h", "src/b.h", "src/b.c"],
  ["src/a.c", "lib/b.h", "include/lib/b.h", "include/lib/b.c"],
  ["A.java", "com.x.B", "java/com/x/B.java", "java/com/y/B.java"],
  ["A.java", "com.x.B.member", "com/x/B.java", "com/x/C.java"],
  ["A.java", "com.x.*", "com/x/B.java com/x/C.java", "com/D.java"],
  ["a.php", "App\\Models\\User", "app/Models/User.php", "app/User.php"],
  ["x/a.rb", "util", "x/lib/util.rb", "a/util.rb"],
])("in %s, %s is %j and not %s", async (from, specifier, expected, decoy) => {
  const files = [from, decoy, ...expected.split(" ").filter(Boolean)].map((path) => ({
    path,
    language: fileTypeOf(path).name,
  }));
  const root = project({ ...MANIFESTS, ...Object.fromEntries(files.map(({ path }) => [path, ""])) });
  const resolver = await ImportResolver.of({ root, files, others: Object.keys(MANIFESTS) });
  expect(
    resolver
      .resolve(files[0], specifier)
      .map(({ path }) => path)
      .join(" "),
  ).toBe(expected);
});

test.each([
  [
    "a barrel",
    {
      "a.ts": "export function no() {}",
      "z.ts": "export function first() {}\nexport function used() {}",
      "index.ts": "export * from './a';\nexport * from './z';",
      "u.ts": "import { used as x } from './index';",
      "v.ts": "import * as all from '.';\nall.used();",
    },
  ],
  [
    "a Python module imported by name",
    {
      "p/a.py": "def no(): pass",
      "p/z.py": "def first(): pass\ndef used(): pass",
      "u.py": "from p import z as y\ny.used()",
    },
  ],
  [
    "a Go package without go.mod",
    {
      "p/a.go": "package p\nfunc No() {}\nfunc Nor() {}\nfunc Not() {}\n",
      "p/z.go": "package p\nfunc First() {}\nfunc Used() {}\n",
      "u.go": 'package u\nimport "x.org/m/p"\nvar x = p.Used()\n',
    },
  ],
  [
    "a Rust list",
    {
      "lib.rs": "mod a;",
      "a.rs": "use crate::{z};\nfn f() { z::used() }",
      "z.rs": "pub fn first() {}\npub fn used() {}",
    },
  ],
  [
    "importers that are tests",
    {
      "a.ts": "export function no() {}",
      "z.ts": "export function first() {}\nexport function used() {}",
      "u.ts": "const { used } = require('./z');",
      "a.test.ts": "import './a';",
      "b.test.ts": "import './a';",
    },
  ],
])("the most used file and name are found through %s", async (_, files) => {
  const ranking = await Ranking.of(await indexTree(new Listing(project(files))));
  const [[top]] = [...ranking.weights()].filter(([file]) => file.names.length).sort((a, b) => b[1] - a[1]);
  expect(top.path).toMatch(/z\.\w+$/);
  expect(ranking.mostUsedFirst(top)[0][0]).toMatch(/used/i);
});
