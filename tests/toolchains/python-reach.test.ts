import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cacheFolder } from "../../src/base/folders";
import { layoutOf } from "../../src/languages/python/project/layout";
import { workspaceOf } from "../ops/planning";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { project, writeFiles } from "../support/project";
import { SITE, sharedSession, VENV, verdictOf } from "./python-support";

const session = sharedSession();

describe("the files that imports reach", () => {
  const user = (module) => `from ${module} import fee\nfee()\n`;
  const dir = repository({
    ...VENV,
    ".gitignore": "build/\n*_gen.py\n.venv/\n",
    "pytest.ini": "[pytest]\npythonpath = tools/lib\n",
    "pkg/__init__.py": "",
    "pkg/core.py": "def fee(): ...\n",
    "pkg/build/run.py": user("pkg.core"),
    "pkg/api_gen.py": `${user(".core")}def login(hunter2): ...\n`,
    "pkg/client.py": "from .api_gen import login\nlogin()\n",
    "build/lib/pkg/__init__.py": "",
    "build/lib/pkg/stale.py": user("pkg.core"),
    "common/prices.py": "def fee(): ...\n",
    "pkg/shop.py": user(".shared.prices"),
    "tools/lib/by_setting.py": "def fee(): ...\n",
    "tools/extra/by_conftest.py": "def fee(): ...\n",
    "tests/conftest.py": `import pathlib, sys
EXTRA = pathlib.Path(__file__).parent.parent / "tools" / "extra"
sys.path.insert(0, str(EXTRA))
`,
    "tests/by_rootdir.py": "def fee(): ...\n",
    "tests/unit/test_a.py": ["by_setting", "by_conftest", "by_rootdir"].map(user).join(""),
  });
  git(dir, "add", "--force", "pkg/build/run.py");
  symlinkSync("../common", join(dir, "pkg/shared"));
  symlinkSync(project({ "plugin.py": user("pkg.core") }), join(dir, "plugins"));
  git(
    dir,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    commit(repository({ "use.py": user("pkg.core") })),
    "sub",
  );
  const needsArgument = ["fee()", "fee(n)"];

  it.each([
    ["pkg/core.py", ["pkg/api_gen.py:2", "pkg/build/run.py:2", "plugins/plugin.py:2", "sub/use.py:2"]],
    ["common/prices.py", ["pkg/shop.py:2"]],
    ["tools/lib/by_setting.py", ["tests/unit/test_a.py:2"]],
    ["tools/extra/by_conftest.py", ["tests/unit/test_a.py:4"]],
    ["tests/by_rootdir.py", ["tests/unit/test_a.py:6"]],
  ])("finds every caller of %s", async (path, places) => {
    const expected = places.map((place) => `${place} reportCallIssue`).join("\n");
    expect(await verdictOf(session, dir, { [path]: needsArgument })).toBe(expected);
  });

  it("rejects a change of pytest's settings that loses a module", async () => {
    const verdict = await verdictOf(session, dir, { "pytest.ini": ["tools/lib", "tools"] });
    expect(verdict).toBe("tests/unit/test_a.py:1 reportMissingImports");
  });

  it("keeps no message that quotes an ignored file", async () => {
    expect(await verdictOf(session, dir, { "pkg/client.py": ["login()\n", "login()\nx = 1\n"] })).toBe(
      "accepted",
    );
    const folder = join(cacheFolder(), "python");
    const kept = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(kept).not.toEqual([]);
    expect(
      kept.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes("hunter2")),
    ).toEqual([]);
  });
});

it.each([
  { "tox.ini": "[pytest]\npythonpath =\n    .\n    lib\n" },
  { "setup.cfg": "[tool:pytest]\npythonpath = . lib\n" },
  { "pytest.toml": '[pytest]\npythonpath = ["lib"]\n' },
  { "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ". lib"\n' },
  { "pyproject.toml": '[tool.mypy]\nmypy_path = "$MYPY_CONFIG_FILE_DIR/lib"\n' },
  { "docs/conf.py": 'sys.path.append(os.path.join(os.path.dirname(__file__), "..", "lib"))\n' },
])("imports from the folder that %j names", async (files) => {
  const { roots, added } = await layoutOf(workspaceOf({ ...files, "lib/a.py": "" }));
  expect([...roots, ...added]).toContain("lib");
});

describe("a linked worktree without a venv", () => {
  const main = commit(repository(), {
    ".gitignore": ".venv/\n",
    "uv.lock": "",
    "pyproject.toml": '[project]\ndependencies = ["library"]\n',
    "odd/place/tool.py": "def use(): ...\n",
    "src/app/__init__.py": "",
    "src/app/main.py": "import library, tool\npass\n",
  });
  const worktree = (files = {}) => {
    const dir = join(project(), "tree");
    git(main, "worktree", "add", "--detach", dir);
    writeFiles(dir, files);
    return dir;
  };
  const dir = worktree();
  writeFiles(main, {
    ...VENV,
    [`${SITE}/library.py`]: "def call(a): ...\n",
    [`${SITE}/app.pth`]: `${main}/src\n${main}/odd/place\n`,
    "odd/place/tool.py": "def use(only_in_main): ...\n",
    "src/app/only_in_main.py": "",
  });

  it.each([
    ["library.call(1); tool.use()", "accepted"],
    ["library.call()", "src/app/main.py:2 reportCallIssue"],
    ["import app.only_in_main", "src/app/main.py:2 reportMissingImports"],
  ])("judges %s with the main worktree's libraries and its own modules", async (line, expected) => {
    expect(await verdictOf(session, dir, { "src/app/main.py": ["pass", line] })).toBe(expected);
  });

  it("does not use them where the lock files differ", async () => {
    const other = worktree({ "uv.lock": "version = 2\n" });
    expect(await verdictOf(session, other, { "src/app/main.py": ["pass", "library.call(1)"] })).toMatch(
      /^exit 4: .*uv sync/,
    );
  });
});
