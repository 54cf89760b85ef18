// fix-imports keeps what a program does. Each case has the file before and after, or only once if it stays.
import { afterAll, describe, expect, test } from "vitest";
import { applyEdits } from "../../src/base/edits";
import { Session } from "../../src/base/session";
import { fixImports } from "../../src/ops/fix-imports";
import { program } from "../support/program";
import { workspaceOf } from "./planning";
import "../toolchains/python-program";
import "../toolchains/typescript-compiler";

const session = new Session();
afterAll(() => session.close());

/** All cases share one project. */
function check(extension, others, cases) {
  const rows = Object.entries(cases).map(([title, each], i) => [
    title,
    { file: `case${i}.${extension}`, ...each },
  ]);
  const workspace = workspaceOf({
    ...others,
    ...Object.fromEntries(rows.map(([, { file, before }]) => [file, before])),
  });
  test.each(rows)("%s", { timeout: 120_000 }, async (_, { file, before, after = before, warning }) => {
    const { files, warnings } = await fixImports.plan({ files: [file] }, { workspace, session });
    expect(applyEdits(before, files.get(file).edits)).toBe(after);
    expect(warnings.map(String)).toEqual(warning ? [expect.stringContaining(warning)] : []);
  });
}

describe("JavaScript", () =>
  check(
    "mjs",
    {
      "env.mjs": 'process.env.DB = "prod";\nexport const env = 1;\n',
      "db.mjs": "export const db = process.env.DB;\n",
      "apple.mjs": "export const apple = 1;\n",
      "list.mjs": "export const list = [];\n",
      "plugin.mjs": 'import { list } from "./list.mjs";\nexport default list.push(1);\n',
      "barrel.mjs": 'export { env } from "./env.mjs";\n',
      "hen.mjs": 'import { egg } from "./egg.mjs";\nexport const hen = () => egg;\n',
      "egg.mjs": 'import { hen } from "./hen.mjs";\nexport const egg = [hen];\n',
      "a.css": "",
      "b.css": "",
    },
    {
      "nothing but Node's own modules passes a module with an effect": {
        before: program`
          import { env } from "./barrel.mjs";
          import { db } from "./db.mjs";
          import { apple } from "./apple.mjs";
          import os from "node:os";
          console.log(env, db, apple, os);
        `,
        after: program`
          import os from "node:os";
          import { env } from "./barrel.mjs";
          import { apple } from "./apple.mjs";
          import { db } from "./db.mjs";
          console.log(env, db, apple, os);
        `,
      },
      "the modules of a cycle keep their order, while others pass them": {
        before: program`
          import { hen } from "./hen.mjs";
          import { egg } from "./egg.mjs";
          import { apple } from "./apple.mjs";
          console.log(hen, egg, apple);
        `,
        after: program`
          import { apple } from "./apple.mjs";
          import { hen } from "./hen.mjs";
          import { egg } from "./egg.mjs";
          console.log(hen, egg, apple);
        `,
      },
      "style sheets keep their order": {
        before: program`
          import b from "./b.css";
          import a from "./a.css";
          console.log(a, b);
        `,
      },
      "a module that registers something still loads": {
        before: program`
          import { apple } from "./apple.mjs";
          import plugin from "./plugin.mjs"; // Adds itself.
          export {};
        `,
        after: program`
          import "./plugin.mjs"; // Adds itself.
          export {};
        `,
        warning: "./plugin.mjs is still loaded",
      },
      "the import by which a cycle is entered still loads": {
        before: program`
          import { egg } from "./egg.mjs";
          import { hen } from "./hen.mjs";
          console.log(hen);
        `,
        after: program`
          import "./egg.mjs";
          import { hen } from "./hen.mjs";
          console.log(hen);
        `,
        warning: "./egg.mjs is still loaded",
      },
      "an import goes if an earlier one has loaded its module": {
        before: program`
          import { env } from "./barrel.mjs";
          import { env as again } from "./env.mjs";
          console.log(env);
        `,
        after: program`
          import { env } from "./barrel.mjs";
          console.log(env);
        `,
      },
      "an import that the compiler drops anyway goes": {
        file: "typed.ts",
        before: program`
          import plugin from "./plugin.mjs";
          export {};
        `,
        after: "export {};\n",
      },
    },
  ));

describe("Python", () =>
  check(
    "py",
    {
      "shared.py": "DEBUG = False\n",
      "local.py": "DEBUG = True\n",
      "setup_env.py": 'import os\nos.environ["DB"] = "prod"\n',
      "apple.py": "X = 1\n",
      "hen.py": "X = 1\nimport egg\n",
      "egg.py": "from hen import X\n",
      "base.py": "class Plugin:\n    def __init_subclass__(cls): ...\n",
      "plugins/__init__.py": "",
      "plugins/csv.py": "from base import Plugin\nclass Csv(Plugin): ...\nclass Tsv(Csv): ...\n",
      "plugins/zip.py": 'print("zip")\n',
      "user.py": program`
        from unittest.mock import patch
        import passing
        from passing import floor
        patch("passing.time.sleep")
        passing.json
      `,
      "star_user.py": "from passing import *\nceil(1)\n",
    },
    {
      "star imports keep their place": {
        before: program`
          import sys
          import os
          from shared import *
          # Overrides.
          from local import *  # Last.

          print(DEBUG, os, sys)
        `,
        after: program`
          import os
          import sys
          from shared import *
          # Overrides.
          from local import *  # Last.

          print(DEBUG, os, sys)
        `,
      },
      "the later of two bindings still wins": {
        before: program`
          from shared import DEBUG
          from local import DEBUG

          print(DEBUG)
        `,
      },
      "a module with an effect stays before the others": {
        before: program`
          import setup_env
          import shared
          import apple

          print(setup_env, shared, apple)
        `,
        after: program`
          import setup_env
          import apple
          import shared

          print(setup_env, shared, apple)
        `,
      },
      "the standard library passes a module with an effect": {
        before: program`
          import setup_env
          import json

          print(setup_env, json)
        `,
        after: program`
          import json

          import setup_env

          print(setup_env, json)
        `,
      },
      "the modules of a cycle keep their order": {
        before: program`
          import hen
          import egg

          print(hen, egg)
        `,
      },
      "submodules with effects keep their order in one statement": {
        before: program`
          from plugins import zip, csv

          print(zip, csv)
        `,
      },
      "one name stays of a module whose classes register themselves": {
        before: program`
          import apple
          from plugins.csv import Csv, Tsv
        `,
        after: "from plugins.csv import Csv\n",
        warning: "the unused import of Csv stays",
      },
      "a function keeps an import that it makes for its effect": {
        before: program`
          def ready():
              import json
              import plugins.zip
        `,
        after: program`
          def ready():
              import plugins.zip
        `,
        warning: "plugins.zip loads there",
      },
      "a noqa for another rule does not hide an effect": {
        before: "import setup_env  # noqa: E402\n",
        warning: "the unused import of setup_env stays",
      },
      "a doctest needs an import": {
        before: program`
          from fractions import Fraction


          def half(x):
              """
              >>> half(Fraction(1))
              Fraction(1, 2)
              """
              return x / 2
        `,
      },
      "a patch or another module needs an import": {
        file: "passing.py",
        before: program`
          import json
          import os
          import time
          from math import ceil, floor, pi
        `,
        after: program`
          import json
          import time
          from math import ceil, floor
        `,
      },
    },
  ));

describe("TypeScript", () =>
  check(
    "ts",
    {
      "tsconfig.json": '{ "include": ["*.ts"], "compilerOptions": { "verbatimModuleSyntax": true } }',
      "plugin.ts": 'console.log("loaded");\nexport const plugin = 1;\nexport interface Shape {}\n',
      "shape.ts": "export interface Box {}\n",
    },
    {
      "verbatimModuleSyntax loads an unused import, but no import of types": {
        before: program`
          import type { Box } from "./shape";
          import { plugin } from "./plugin";
          import type { Shape } from "./plugin";
          export type A = Box;
        `,
        after: program`
          import "./plugin";
          import type { Box } from "./shape";
          export type A = Box;
        `,
        warning: "./plugin is still loaded",
      },
    },
  ));
