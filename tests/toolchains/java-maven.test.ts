import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { edit, errorCodes, errorLines, lacks, repository, snapshot } from "../support/ops";
import { jarOf, shareJavaCache } from "./java-projects";

const LOMBOK = join(__dirname, "../../.tools/lib/lombok.jar");
const proved = { code: 0, verdict: { level: "types" }, warnings: [] };

const pom = (name, rest) =>
  `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>${rest}</project>\n`;
const dependency = (group, name, rest = "") =>
  `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>1</version>${rest}</dependency>`;
const local = (name, jar) =>
  dependency("local", name, `<scope>system</scope><systemPath>${jar}</systemPath>`);

describe.skipIf(lacks("javac", "mvn"))("Java in a Maven project", () => {
  shareJavaCache();
  const CART = "core/src/main/java/core/Cart.java";
  const MAIN = "app/src/main/java/app/Main.java";
  let dir: string;
  const shop = () => {
    dir ??= repository({
      "pom.xml": pom(
        "all",
        "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
      ),
      "core/pom.xml": pom(
        "core",
        `<properties><maven.compiler.release>9</maven.compiler.release></properties>
        <dependencies>
          ${local("log", jarOf({ "lib/Log.java": "package lib;\npublic class Log { public static void say(String text) {} }\n" }))}
          ${dependency("absent", "asserts", "<scope>test</scope>")}
        </dependencies>`,
      ),
      "app/pom.xml": pom(
        "app",
        `<properties><maven.compiler.release>11</maven.compiler.release></properties>
        <dependencies>${dependency("shop", "core")}</dependencies>
        <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration>
          <failOnWarning>true</failOnWarning><compilerArgs><arg>-Xlint:rawtypes</arg></compilerArgs>
        </configuration></plugin></plugins></build>`,
      ),
      [CART]:
        'package core;\npublic class Cart {\n  public int size() {\n    lib.Log.say("size");\n    return 0;\n  }\n}\n',
      "core/src/test/java/core/Fake.java":
        "package core;\nclass Fake {\n  void run() { absent.Asserts.that(1); }\n}\n",
      [MAIN]: "package app;\nclass Main {\n  int count = new core.Cart().size();\n}\n",
    });
    return dir;
  };

  test("a call of a library is proved, and the build leaves nothing behind", async () => {
    const before = snapshot(shop());
    expect(await edit(shop(), CART, '"size"', '"size" + 1')).toMatchObject(proved);
    expect(snapshot(shop())).toEqual(before);
  });

  test("a wrong argument, a class of the tests and an API above the release are all certain", async () => {
    const wrong = 'say(1);\n    new Fake();\n    "".isBlank()';
    expect(errorLines(await edit(shop(), CART, 'say("size")', wrong))).toEqual(
      [4, 5, 6].map((line) => `${CART}:${line}`),
    );
  });

  test("a module that depends on the changed one is checked, without having been built", async () => {
    expect(errorLines(await edit(shop(), CART, "size()", "size(int unit)"))).toEqual([`${MAIN}:3`]);
  });

  test("a warning is an error where the build says so", async () => {
    expect(errorCodes(await edit(shop(), MAIN, "int count", "java.util.List all;\n  int count"))).toEqual([
      `${MAIN}:3 raw.class.use`,
    ]);
  });

  test("a library that is not downloaded is named, with the command that gets it", async () => {
    expect(await edit(shop(), "core/src/test/java/core/Fake.java", "that(1)", "that(2)")).toMatchObject({
      code: 4,
      stderr: expect.stringMatching(/absent:asserts.*run mvn test-compile/),
    });
  });

  test.skipIf(!existsSync(LOMBOK))("Lombok's members are there, and no others", async () => {
    const dir = repository({
      "pom.xml": pom("users", `<dependencies>${local("lombok", LOMBOK)}</dependencies>`),
      "src/main/java/User.java": "@lombok.Data class User { private int age; }\n",
      "src/main/java/Page.java": "class Page {\n  int show(User user) {\n    return 0;\n  }\n}\n",
    });
    const body = "user.setAge(1);\n    return user.getSize();";
    expect(errorLines(await edit(dir, "src/main/java/Page.java", "return 0;", body))).toEqual([
      "src/main/java/Page.java:4",
    ]);
  });
});
