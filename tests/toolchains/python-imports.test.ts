import { beforeEach, describe, expect, it, vi } from "vitest";
import { applyEdits } from "../../src/base/edits";
import { Workspace } from "../../src/base/workspace";
import { format } from "../../src/languages/python/formatter";
import { fixImports } from "../../src/languages/python/imports/fix-imports";
import { execute, lacks, read, repository } from "../support/ops";
import { programs, project } from "../support/project";
import { sharedSession } from "./python-support";

vi.setConfig({ testTimeout: 180_000 });
const session = sharedSession();

const TIDIED = [
  [
    "src/app/sorted.py",
    "from app import x\nimport requests\nimport sys, os, re\n\nprint(x, requests, sys, os)\n",
    "import os\nimport sys\n\nimport requests\n\nfrom app import x\n\nprint(x, requests, sys, os)\n",
  ],
  ["src/app/__init__.py", "from .b import y\nfrom .a import x\n", "from .a import x\nfrom .b import y\n"],
  ["kept.py", "import readline  # noqa: F401\nfrom os import sep as sep\n"],
  ["optional.py", "try:\n    import ssl\nexcept ImportError:\n    pass\n"],
  ["compat/names.py", "import os\n"],
  [
    "test_it.py",
    "import os\n\nfrom app import db\n\n\ndef test(db): ...\n",
    "from app import db\n\n\ndef test(db): ...\n",
  ],
  [
    "test_marked.py",
    'import pytest\n\nfrom app import db, web\n\n\n@pytest.mark.usefixtures("db", "class")\ndef test(request):\n    request.getfixturevalue("web")\n',
  ],
  ["test_automatic.py", "from app.setup import clean, plain\n", "from app.setup import clean\n"],
  ["test_bare.py", "import os", ""],
  ["nested.py", "if x := 1:\n    import os\n    import re\n", "if x := 1:\n    pass\n"],
  [
    "crlf.py",
    '"😀"; import re\r\nimport sys, os\r\n\r\nsys, os\r\n',
    '"😀"; \r\nimport os\r\nimport sys\r\n\r\nsys, os\r\n',
  ],
  [
    "sub/own.py",
    "from os import sep, name\n\nsep, name\n",
    "from os import name\nfrom os import sep\n\nsep, name\n",
  ],
];
const workspace = Workspace.open(
  repository({
    ...Object.fromEntries(TIDIED),
    "pyproject.toml": '[tool.ruff.lint.per-file-ignores]\n"compat/*" = ["F4"]\n',
    "sub/ruff.toml": 'extend = "../pyproject.toml"\n[lint.isort]\nforce-single-line = true\n',
    "bad/ruff.toml": "[lint.isort]\nforce-single-line = 1\n",
    "bad/a.py": "",
    "src/app/setup.py": "@pytest.fixture(\n    autouse=True,\n)\ndef clean(): ...\ndef plain(): ...\n",
    "broken.py": "import (\n",
    "src/app/a.py": "from math import floor, sqrt\ndef helper(): ...\n",
    "lacking.py": '#!/bin/python\n"""Doc."""\n\n# Why.\nprint(os.sep, helper, Any, sqrt, Path, nowhere)\n',
  }),
);

async function fixed(path) {
  const { edits, warnings } = await fixImports({ workspace, session }, path);
  return { text: applyEdits(workspace.text(path), edits), warnings: warnings.map(String) };
}

const formatted = (files, path = "a.py", text = "x = ( 'a' )\n") =>
  format({ workspace: Workspace.open(project(files)), session }, path, text);

for (const build of ["PATH", "WebAssembly"])
  describe.skipIf(build === "PATH" && lacks("ruff"))(`with ruff from ${build}`, () => {
    beforeEach(() => void (build === "PATH" || vi.stubEnv("PATH", "")));

    it.each(TIDIED)("tidies %s", async (path, before, after = before) => {
      expect(await fixed(path)).toEqual({ text: after, warnings: [] });
    });

    it("names bad settings", () => expect(fixed("bad/a.py")).rejects.toThrow(/ruff failed.*boolean/));

    it.each([
      [{}, undefined],
      [{ "ruff.toml": "line-length = 80\n" }, undefined],
      [{ "pyproject.toml": '[tool.ruff.format]\nquote-style = "single"\n' }, "x = 'a'\n"],
      [{ ".pre-commit-config.yaml": "hooks:\n  - id: ruff-format\n" }, 'x = "a"\n'],
    ])("formats as %j says", async (files, expected) => {
      expect(await formatted(files)).toBe(expected);
    });

    it("formats neither an excluded file nor broken text", async () => {
      const files = { "ruff.toml": '[format]\nexclude = ["gen/*"]\n' };
      expect((await formatted(files, "gen/a.py", "x=1\n")) ?? "x=1\n").toBe("x=1\n");
      expect(await formatted(files, "a.py", "x = (\n")).toBeUndefined();
    });
  });

it("adds what is unambiguous, and names the rest", async () => {
  expect(await fixed("lacking.py")).toEqual({
    text: `#!/bin/python\n"""Doc."""\n\nimport os\nfrom math import sqrt\nfrom typing import Any\n\nfrom app.a import helper\n\n# Why.\nprint(os.sep, helper, Any, sqrt, Path, nowhere)\n`,
    warnings: [expect.stringMatching(/"Path" is ambiguous.*pathlib/), expect.stringContaining('"nowhere"')],
  });
});

it("refuses a file that does not parse", () => expect(fixed("broken.py")).rejects.toThrow(/fix the syntax/));

it("hands the text to black where the project uses it and it is installed", async () => {
  const files = { "pyproject.toml": "[tool.black]\n" };
  vi.stubEnv("PATH", "");
  expect(await formatted(files)).toBeUndefined();
  vi.stubEnv("PATH", programs({ black: 'read -r line; echo "$line # $1 $2 $4"' }));
  expect(await formatted(files)).toBe("x = ( 'a' ) # --quiet --stdin-filename -\n");
});

it("fixes imports through the op, past a library that is not installed", async () => {
  const dir = repository({ "a.py": "import absent, re\n\nabsent.go(os.sep)\n" });
  expect(await execute(dir, ["fix-imports", "a.py"])).toMatchObject({ code: 0 });
  expect(read(dir, "a.py")).toBe("import os\n\nimport absent\n\nabsent.go(os.sep)\n");
});
