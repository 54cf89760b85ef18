// `test` with the runners that are slow to start or need packages of their own.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commit } from "../support/git";
import { lacks, repository } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";

async function expectOneNewFailure(files, home, prepare = () => {}) {
  const dir = repository();
  commit(dir, files);
  prepare(dir);
  writeFiles(dir, { [home]: files[home].replace("2", "3") });
  const { code, stdout, stderr } = await astLens(dir, "test");
  expect(stdout, stderr).toMatch(
    /^Tests: 1 newly fails, 0 passed\.\n.*FAILS .*bills.*\n1 test failed before .*wasBroken.*\n$/s,
  );
  expect(code).toBe(1);
}

test.skipIf(!existsSync(join(__dirname, "../slow/node_modules/.bin/jest")))("jest", () =>
  expectOneNewFailure(
    {
      ".gitignore": "node_modules\n",
      "package.json": '{"scripts": {"test": "jest"}}',
      "cart.js": "exports.total = () => 2;\n",
      "cart.test.js": `const { total } = require("./cart");
        test("bills", () => expect(total()).toBe(2));
        test("wasBroken", () => expect(typeof total()).toBe("string"));\n`,
      "other.test.js": 'test("is apart", () => { throw new Error("must not run") });\n',
    },
    "cart.js",
    (dir) => symlinkSync(join(__dirname, "../slow/node_modules"), join(dir, "node_modules")),
  ),
);

const JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];

test.skipIf(lacks("javac", "gradle") || !JUNIT.every(existsSync))("Gradle", { timeout: 400_000 }, () => {
  vi.stubEnv("GRADLE_USER_HOME", project({}));
  return expectOneNewFailure(
    {
      ".gitignore": "build\n.gradle\n",
      "build.gradle": `plugins { id "java" }\ndependencies { testImplementation files(${JSON.stringify(JUNIT)}) }\n`,
      "src/main/java/Cart.java": "class Cart { static int total() { return 2; } }\n",
      "src/test/java/CartTest.java": `public class CartTest {
        @org.junit.Test public void bills() { org.junit.Assert.assertEquals(2, Cart.total()); }
        @org.junit.Test public void wasBroken() { org.junit.Assert.fail("old"); }
      }\n`,
      "src/test/java/OtherTest.java":
        "public class OtherTest { @org.junit.Test public void apart() { org.junit.Assert.fail(); } }\n",
    },
    "src/main/java/Cart.java",
  );
});
