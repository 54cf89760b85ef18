import { describe, expect, test } from "vitest";
import { edit, errorLines, lacks, repository, snapshot } from "../support/ops";
import { jarOf, shareJavaCache } from "../toolchains/java-projects";

describe.skipIf(lacks("kotlinc", "mvn"))("Kotlin in a Maven project", () => {
  shareJavaCache();

  test("libraries and source sets come from the build, and Java's callers count", async () => {
    const log = jarOf({
      "lib/Log.java": "package lib;\npublic class Log { public static void say(String text) {} }\n",
    });
    const cart = "src/main/kotlin/Cart.kt";
    const dir = repository({
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
        <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <dependencies><dependency><groupId>local</groupId><artifactId>log</artifactId><version>1</version>
          <scope>system</scope><systemPath>${log}</systemPath></dependency></dependencies>
        <build><plugins><plugin><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-maven-plugin</artifactId>
          <version>2.0.0</version></plugin></plugins></build></project>`,
      [cart]: 'class Cart {\n  fun open() { lib.Log.say("open") }\n}\n',
      "src/main/java/Main.java": "class Main {\n  void run() { new Cart().open(); }\n}\n",
      "samples/Unbuilt.kt": "class Cart : Absent()\n",
    });
    const before = snapshot(dir);
    expect(await edit(dir, cart, '"open"', '"opened"')).toMatchObject({
      code: 0,
      verdict: { level: "types" },
    });
    expect(errorLines(await edit(dir, cart, "Log.say", "Log.shout"))).toEqual([`${cart}:2`]);
    expect(errorLines(await edit(dir, cart, "open()", "open(door: Int)"))).toEqual([
      "src/main/java/Main.java:2",
    ]);
    expect(snapshot(dir)).toEqual(before);
  });
});
