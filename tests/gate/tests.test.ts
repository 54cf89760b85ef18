import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit } from "../support/git";
import { lacks, read, repository, snapshot } from "../support/ops";
import { astLens, checkout, writeFiles } from "../support/project";

const script = (imports) => ({
  ".gitignore": "node_modules\n",
  "cart.js": "export const total = () => 2;\n",
  "till.js": 'import { total } from "./cart.js";\nexport const bill = () => total();\n',
  "till.test.js": `${imports}import { bill } from "./till.js";
    test("bills", () => assert.equal(bill(), 2));
    test("was broken", () => assert.equal(typeof bill(), "string"));\n`,
  "other.test.js": `${imports}test("is apart", () => assert.fail("must not run"));\n`,
});
const ASSERT = 'import assert from "node:assert";\n';

const SAMPLES = {
  "node --test": {
    files: {
      ...script(`${ASSERT}import { test } from "node:test";\n`),
      "package.json":
        '{"type": "module", "scripts": {"test": "TZ=UTC node --test --test-reporter spec *.test.js"}}',
    },
    home: "cart.js",
    listed: "till.test.js: it uses cart.js, through till.js",
  },
  vitest: {
    files: {
      ...script(`${ASSERT}import { test } from "vitest";\n`),
      "package.json": '{"type": "module", "scripts": {"test": "vitest"}}',
      "vitest.config.js": 'export default { cacheDir: process.env.TEST_SCRATCH + "/vite" };\n',
    },
    home: "cart.js",
    listed: "till.test.js: it uses cart.js, through till.js",
    hasPackages: true,
  },
  "go test": {
    tools: ["go"],
    files: {
      "go.mod": "module shop\n\ngo 1.21\n",
      "cart/cart.go": "package cart\n\nfunc Total() int { return 2 }\n",
      "till/till.go": 'package till\n\nimport "shop/cart"\n\nfunc Bill() int { return cart.Total() }\n',
      "till/till_test.go": `package till\nimport "testing"
        func TestTill(t *testing.T) { t.Run("bills", func(t *testing.T) { if Bill() != 2 { t.Fatal(Bill()) } }) }
        func Test_was_broken(t *testing.T) { t.Fatal("old") }\n`,
      "other/other_test.go":
        'package other\nimport "testing"\nfunc TestApart(t *testing.T) { t.Fatal("must not run") }\n',
    },
    home: "cart/cart.go",
    listed: "shop/till: it uses cart/cart.go, through shop/till",
  },
  "cargo test": {
    tools: ["cargo"],
    files: {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[workspace]\nmembers = ["cart", "till", "other"]\nresolver = "2"\n',
      "cart/Cargo.toml": '[package]\nname = "cart"\nedition = "2021"\n[lib]\ndoctest = false\ntest = false\n',
      "cart/src/lib.rs": "pub fn total() -> u8 { 2 }\n",
      "till/Cargo.toml":
        '[package]\nname = "till"\nedition = "2021"\n[lib]\ndoctest = false\n[dependencies]\ncart.path = "../cart"\n',
      "till/src/lib.rs":
        '#[test] fn bills() { assert_eq!(cart::total(), 2) }\n#[test] fn was_broken() { panic!("old") }\n',
      "other/Cargo.toml": '[package]\nname = "other"\nedition = "2021"\n',
      "other/src/lib.rs": '#[test] fn apart() { panic!("must not run") }\n',
    },
    home: "cart/src/lib.rs",
    listed: "till: it uses cart/src/lib.rs, through cart",
  },
  pytest: {
    tools: ["pytest"],
    files: {
      "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n',
      "shop/__init__.py": "",
      "shop/cart.py": "def total():\n    return 2\n",
      "shop/till.py": "from .cart import total\n\nbill = total\n",
      "tests/test_till.py":
        "from shop.till import bill\n\ndef test_bills():\n    assert bill() == 2\n\ndef test_was_broken():\n    assert False\n",
      "tests/test_other.py": 'def test_apart():\n    assert not "must not run"\n',
    },
    home: "shop/cart.py",
    listed: "tests/test_till.py: it uses shop/cart.py, through shop/till.py",
  },
};

function committed(files) {
  const dir = repository();
  commit(dir, files);
  return dir;
}

for (const [runner, { files, home, listed, tools = [], hasPackages }] of Object.entries(SAMPLES))
  describe.skipIf(lacks(...tools))(runner, () => {
    const shop = () => {
      const dir = committed(files);
      if (hasPackages) symlinkSync(join(checkout, "node_modules"), join(dir, "node_modules"));
      return dir;
    };

    test("runs only what the change reaches, and tells new failures from old ones", async () => {
      const dir = shop();
      writeFiles(dir, { [home]: files[home].replace("2", "3") });
      expect((await astLens(dir, "test", "--list")).stdout).toContain(listed);
      const { code, stdout, stderr } = await astLens(dir, "test");
      expect(stdout, stderr).toMatch(
        /^Tests: 1 newly fails, 0 passed\.\n.*FAILS .*bills.*\n1 test failed before .*was.broken\n$/s,
      );
      expect(stdout).not.toContain("must not run");
      expect(code).toBe(1);
    });

    test("an op with --test writes only if no test newly fails", async () => {
      const dir = shop();
      const edit = (text) =>
        astLens(dir, "op", "edit!", home, "--old", "2", "--new", text, "--now", "--test");
      expect(await edit("3")).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/nothing was written.*FAILS .*bills/s),
      });
      expect(read(dir, home)).toBe(files[home]);
      expect(await edit("1 + 1")).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/^Wrote 1 file.*Tests: [12] passed/s),
      });
    });
  });

async function selection(files, changes) {
  const dir = committed(files);
  writeFiles(dir, changes);
  const { suites } = JSON.parse((await astLens(dir, "test", "--list", "--format", "json")).stdout);
  return suites.flatMap(({ whole, tests }) => (whole ? "all" : tests.map(({ name }) => name))).sort();
}

describe("the tests that a change reaches", () => {
  const SCRIPTS = {
    "package.json": '{"scripts": {"test": "jest"}, "jest": {"setupFiles": ["<rootDir>/setup.js"]}}',
    "README.md": "",
    "setup.js": "",
    "src/types.ts": "",
    "src/a.ts": 'import type { T } from "./types";\nnew Worker("./job.js");\n',
    "src/job.js": "",
    "src/plugins/index.js": "import(`./${name}.js`);\n",
    "src/plugins/one.js": "",
    "test/a.test.ts": 'import "../src/a";\n',
    "test/plugins.test.js": 'require("../src/plugins");\n',
  };
  const PYTHON = {
    "pytest.ini": "",
    "README.md": "",
    "shop/__init__.py": "",
    "shop/cart.py": "",
    "shop/clock.py": "",
    "shop/till.py": "",
    "tests/timed/conftest.py": "import shop.clock\n",
    "tests/timed/test_timed.py": "",
    "tests/test_patched.py": 'patch("shop.cart.total")\n',
    "tests/test_readme.py": 'open("README.md")\n',
  };
  const JAVA = {
    "pom.xml": "",
    "src/main/java/Cart.java": "class Cart {}",
    "src/main/java/Till.java": "class Till { Cart cart; }",
    "src/main/java/Bean.java": "@Service\nclass Bean {}",
    "src/main/java/Plugin.java": "class Plugin {}",
    "src/main/resources/META-INF/services/shop.Api": "shop.Plugin\n",
    "src/test/java/Helper.java": "class Helper { Till till; }",
    "src/test/java/TillTest.java": "class TillTest { Helper helper; }",
    "src/test/java/OtherTest.java": "// Not Cart.\nclass OtherTest {}",
  };

  test.each([
    ["prose", SCRIPTS, "README.md", []],
    ["data", SCRIPTS, "src/rates.csv", ["all"]],
    ["a setup file", SCRIPTS, "setup.js", ["all"]],
    ["a file that is named by its path", SCRIPTS, "src/job.js", ["test/a.test.ts"]],
    ["a file that is loaded by a computed name", SCRIPTS, "src/plugins/one.js", ["test/plugins.test.js"]],
    [
      "a module behind the runner's own alias",
      { ...SCRIPTS, "test/b.test.js": 'import "lib/job";' },
      "src/job.js",
      ["test/a.test.ts", "test/b.test.js"],
    ],
    [
      "any module, behind an alias that is one word",
      { ...SCRIPTS, "jest.config.js": "moduleNameMapper: { shop: at }", "test/b.test.js": 'import "shop";' },
      "src/job.js",
      ["test/a.test.ts", "test/b.test.js"],
    ],
    [
      "a module that only a comment imports",
      { ...SCRIPTS, "test/b.test.js": '/**\n * import "../src/job";\n */\nimport "bun";' },
      "src/job.js",
      ["test/a.test.ts"],
    ],
    [
      "a module that a config only lists",
      { ...SCRIPTS, "vitest.config.js": 'coverage: { exclude: [...(given ?? []), "src/job.js"] }' },
      "src/job.js",
      ["test/a.test.ts"],
    ],
    [
      "the JSX runtime that a config names",
      {
        "package.json": SCRIPTS["package.json"],
        "vitest.config.js": 'importSource: "./src"',
        "src/jsx-runtime.js": "",
        "test/a.test.js": "",
        "test/b.test.jsx": "",
      },
      "src/jsx-runtime.js",
      ["test/b.test.jsx"],
    ],
    [
      "any source, for a test that starts a program",
      { ...SCRIPTS, "test/cli.test.js": 'require("child_process");' },
      "src/job.js",
      ["test/a.test.ts", "test/cli.test.js"],
    ],
    ["a module that a conftest imports", PYTHON, "shop/clock.py", ["tests/timed/test_timed.py"]],
    ["a module that a test patches", PYTHON, "shop/cart.py", ["tests/test_patched.py"]],
    [
      "a package above the imported module",
      PYTHON,
      "shop/__init__.py",
      ["tests/test_patched.py", "tests/timed/test_timed.py"],
    ],
    ["a module that nothing loads", PYTHON, "shop/till.py", []],
    ["an agent's settings", PYTHON, ".claude/settings.json", []],
    ["prose that a test reads", PYTHON, "README.md", ["all"]],
    [
      "any module, with doctests",
      { ...PYTHON, "pytest.ini": "addopts = --doctest-modules" },
      "shop/till.py",
      ["all"],
    ],
    ["a class, through others", JAVA, "src/main/java/Cart.java", ["TillTest"]],
    ["a class that a framework finds", JAVA, "src/main/java/Bean.java", ["all"]],
    ["a service", JAVA, "src/main/java/Plugin.java", ["all"]],
  ])("%s", async (_, files, path, expected) => {
    expect(await selection(files, { [path]: `${files[path] ?? ""}\n` })).toEqual(expected);
  });
});

describe("test", () => {
  const { files } = SAMPLES["node --test"];

  const others = (name, text) => Object.fromEntries([1, 2, 3].map((i) => [name(i), text(i)]));
  const nodeTest = (i) => `${ASSERT}import { test } from "node:test";\nimport { total } from "./cart.js";
    test("totals ${i}", () => assert.ok(total() < ${i ? 3 : 4}));\n`;
  const goTest = (i) =>
    `package cart\nimport "testing"\nfunc TestTotal${i}(t *testing.T) { if Total() >= ${i ? 3 : 4} { t.Fail() } }\n`;
  test.for([
    [
      "node",
      {
        "package.json": files["package.json"],
        "cart.js": files["cart.js"],
        "cart.test.js": nodeTest(0),
        ...others((i) => `use${i}.test.js`, nodeTest),
      },
      "cart.js",
    ],
    [
      "go",
      {
        "go.mod": "module cart\n\ngo 1.21\n",
        "cart.go": "package cart\n\nfunc Total() int { return 2 }\n",
        "cart_test.go": goTest(0),
        ...others((i) => `use${i}_test.go`, goTest),
      },
      "cart.go",
    ],
  ])(
    "runs the nearest tests first, and stops if they newly fail: %s",
    async ([tool, shop, home], { skip }) => {
      skip(lacks(tool));
      const dir = committed(shop);
      const headAfter = async (total, ...flags) => {
        writeFiles(dir, { [home]: shop[home].replace("2", total) });
        return (await astLens(dir, "test", ...flags)).stdout.split("\n")[0];
      };
      expect(await headAfter("1")).toBe("Tests: 4 passed, of those that the change can reach.");
      expect(await headAfter("3")).toBe("Tests: 3 newly fail, 1 passed.");
      expect(await headAfter("4")).toBe("Tests: 1 newly fails, 0 passed; the rest were not run.");
      expect(await headAfter("4", "--full")).toBe("Tests: 4 newly fail, 0 passed.");
    },
  );

  test.skipIf(lacks("go"))("goes on past an old panic, which ends Go's run", async () => {
    const dir = committed({
      "go.mod": "module cart\n\ngo 1.21\n",
      "cart.go": "package cart\n\nfunc Total() int { return 2 }\n",
      "cart_test.go": goTest(1).replace("func", 'func TestOld(t *testing.T) { panic("old") }\nfunc'),
    });
    writeFiles(dir, { "cart.go": "package cart\n\nfunc Total() int { return 3 }\n" });
    expect((await astLens(dir, "test")).stdout).toMatch(/FAILS cart TestTotal1.*failed before.*TestOld/s);
  });

  test("says so if nothing has changed, or no test is reached", async () => {
    const dir = committed(files);
    expect((await astLens(dir, "test")).stdout).toContain("Nothing has changed since HEAD");
    writeFiles(dir, { "README.md": "Shop\n" });
    expect(await astLens(dir, "test")).toMatchObject({ code: 0, stdout: "No test can reach the change.\n" });
  });

  test.each([
    ["in another order", 'total() === 2 ? "\\na\\nb\\n" : "\\nb\\na\\n"', 0],
    ["with its values swapped", "`got ${total()} not ${5 - total()} here`", 1],
    ["with a random value", "crypto.randomUUID()", 0],
    ["for another reason", "`got ${total()}`", 1],
  ])("a test that failed before, and now fails %s", async (_, message, code) => {
    const dir = committed({
      ...files,
      "till.test.js": `import { test } from "node:test";\nimport { total } from "./cart.js";
        test("was broken", () => { throw new Error(${message}); });\n`,
    });
    writeFiles(dir, { "cart.js": files["cart.js"].replace("2", "3") });
    expect(await astLens(dir, "test")).toMatchObject({ code });
  });

  test("exits 4 without a runner that it knows, and without the runner's package", async () => {
    expect(await astLens(committed({ "a.lua": "" }), "test")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("found no tests"),
    });
    const dir = committed(SAMPLES.vitest.files);
    writeFiles(dir, { "cart.js": "" });
    expect(await astLens(dir, "test")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("vitest is not installed"),
    });
  });

  test("exits 4 if the runner cannot start, with or without the change", async () => {
    const dir = committed({
      ...files,
      "package.json": '{"scripts": {"test": "node --test --no-such-flag"}}',
    });
    writeFiles(dir, { "rates.csv": "" });
    expect(await astLens(dir, "test")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("fails without the change too"),
    });
  });

  test("a plan runs no test, and its command keeps --test", async () => {
    const dir = committed(files);
    const before = snapshot(dir);
    const { code, stdout } = await astLens(
      dir,
      "op",
      "edit",
      "cart.js",
      "--old",
      "2",
      "--new",
      "3",
      "--test",
    );
    expect(stdout).toMatch(/the tests have not run.*op edit! .* --test\n/s);
    expect([code, snapshot(dir)]).toEqual([0, before]);
  });
});
