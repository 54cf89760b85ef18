import { describe, expect, test, vi } from "vitest";
import { edit, errorLines, lacks, repository, snapshot } from "../support/ops";
import { project } from "../support/project";
import { jarOf, shareJavaCache } from "../toolchains/java-projects";

describe.skipIf(lacks("javac", "gradle"))("Java in a Gradle project", () => {
  shareJavaCache();

  test("libraries, source sets and the projects that depend on one come from the build", {
    timeout: 400_000,
  }, async () => {
    vi.stubEnv("GRADLE_USER_HOME", project({}));
    const log = jarOf({
      "lib/Log.java": "package lib;\npublic class Log { public static void say(String text) {} }\n",
    });
    const cart = "core/code/core/Cart.java";
    const dir = repository({
      "settings.gradle": 'include "core", "app"\n',
      "core/build.gradle": `plugins { id "java-library" }
        sourceSets.main.java.srcDirs = ["code"]
        dependencies { implementation files(${JSON.stringify(log)}) }`,
      "app/build.gradle": 'plugins { id "java" }\ndependencies { implementation project(":core") }\n',
      [cart]: 'package core;\npublic class Cart {\n  public void open() { lib.Log.say("open"); }\n}\n',
      "app/src/main/java/Main.java": "class Main {\n  void run() { new core.Cart().open(); }\n}\n",
    });
    const before = snapshot(dir);
    expect(await edit(dir, cart, '"open"', '"opened"')).toMatchObject({
      code: 0,
      verdict: { level: "types" },
    });
    expect(errorLines(await edit(dir, cart, "open()", "open(int door)"))).toEqual([
      "app/src/main/java/Main.java:2",
    ]);
    const hidden = await edit(
      dir,
      "app/src/main/java/Main.java",
      "new core.Cart().open()",
      'lib.Log.say("")',
    );
    expect(errorLines(hidden)).toEqual(["app/src/main/java/Main.java:2"]);
    expect(await edit(dir, "app/build.gradle", "dependencies", 'version = "2"\ndependencies')).toMatchObject({
      code: 0,
    });
    const unlinked = await edit(dir, "app/build.gradle", 'implementation project(":core")', "");
    expect(errorLines(unlinked)).toEqual(["app/src/main/java/Main.java:2"]);
    expect(snapshot(dir)).toEqual(before);
  });
});
