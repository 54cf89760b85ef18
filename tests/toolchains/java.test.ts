import { describe, expect, test } from "vitest";
import { edit, errorLines, execute, lacks, op, repository } from "../support/ops";
import { shareJavaCache } from "./java-projects";

const untold = (cause) => ({ code: 4, stderr: expect.stringMatching(cause) });
const proved = { code: 0, verdict: { level: "types" }, warnings: [] };
const pom = (release) => `<project><maven.compiler.release>${release}</maven.compiler.release></project>\n`;

describe.skipIf(lacks("javac"))("Java without a build that can be asked", () => {
  shareJavaCache();

  const ant = {
    "build.xml": "<project/>\n",
    "p/Shop.java": `package p;
import lib.Checked;
import lib.Log;
public class Shop {
  java.util.List<String> items;
  Log log;
  @Checked int count() { return items.size(); }
  static int price(int n) { return n; }
  void open() {
    log.info(
      "open");
  }
}
`,
    "p/ShopTest.java": `package p;
import static lib.Assert.assertEquals;
import lib.Test;
class ShopTest {
  Object task = new Object() { void run() { assertEquals(0, 0); } };
  @Test void prices() {
    assertEquals(1, Shop.price(1));
  }
}
`,
  };
  const change = (from, to, path = "p/Shop.java") => edit(repository(ant), path, from, to);

  test("a change whose lines were fully checked is written, beside a missing library", async () => {
    const dir = repository(ant);
    const argv = ["edit", "p/Shop.java", "--old", "size()", "--new", "size() + 1"];
    expect(await execute(dir, argv)).toMatchObject(proved);
  });

  test("errors on the JDK's types and the project's are certain", async () => {
    const from = "size(); }\n  static int price(int n) { return n; }";
    const to = 'length(); }\n  static int price(int n, int m) { }\n  Map<?, ?> map;\n  int text = "";';
    expect(errorLines(await change(from, to))).toEqual([
      "p/Shop.java:7",
      "p/Shop.java:8",
      "p/Shop.java:9",
      "p/Shop.java:10",
      "p/ShopTest.java:7",
    ]);
  });

  test("a new abstract method is checked in classes that inherit it from afar", async () => {
    const dir = repository({
      "A.java": "abstract class A {\n  void f() {}\n}\n",
      "B.java": "abstract class B extends A {}\n",
      "C.java": "class C extends B {}\n",
    });
    expect(errorLines(await edit(dir, "A.java", "void f() {}", "abstract void f();"))).toEqual(["C.java:1"]);
  });

  test("a syntax error is certain", async () => {
    expect(errorLines(await change("size()", "size("))).toEqual(["p/Shop.java:7"]);
  });

  test("a new use of a library is untold", async () => {
    const added = "  @Test void more() throws Exception { assertEquals(2, 2); }\n  @Test";
    expect(await change("  @Test", added, "p/ShopTest.java")).toMatchObject(untold(/libraries on CLASSPATH/));
  });

  test("an argument of a library's method is untold, though javac reports nothing there", async () => {
    expect(await change('"open"', "1")).toMatchObject(untold(/Shop\.java:11 depends on a type/));
  });

  test("so is a call on a library's type that another file declares", async () => {
    const user = "package p;\nclass User {\n  void f(Shop shop) {\n    shop.open();\n  }\n}\n";
    const dir = repository({ ...ant, "p/User.java": user });
    expect(await edit(dir, "p/User.java", "open()", "log.anything()")).toMatchObject(
      untold(/User\.java:4 depends on a type/),
    );
  });

  test("a new signature is untold where its result goes to a library", async () => {
    expect(await change("static int price", "static long price")).toMatchObject(
      untold(/ShopTest\.java:7 uses price/),
    );
  });

  test("removing the import of a library that is still used is not accepted", async () => {
    expect(await change("import lib.Checked;\n", "")).toMatchObject(untold(/lost the import/));
  });

  test("a class that the change removes is not a missing library", async () => {
    const dir = repository({
      "build.xml": "<project/>\n",
      "p/A.java": "package p;\npublic class A {}\n",
      "q/B.java": "package q;\nimport p.A;\nclass B { A a; }\n",
    });
    const patch = "*** Begin Patch\n*** Delete File: p/A.java\n*** End Patch\n";
    expect(errorLines(await op(dir, ["apply-patch"], patch))).toEqual(["q/B.java:2", "q/B.java:3"]);
  });

  test("members that Lombok or a missing superclass may supply are untold", async () => {
    const dir = repository({
      "build.xml": "<project/>\n",
      "User.java": "@lombok.Data class User { int age; }\n",
      "Page.java": "class Page extends lib.View {\n  Object show(User user) {\n    return null;\n  }\n}\n",
    });
    const body = "draw(); new Page().hide(); new User(1); return user.getAge();";
    expect(await edit(dir, "Page.java", "return null;", body)).toMatchObject(
      untold(/not on CLASSPATH could explain Page\.java:3/),
    );
  });

  test("syntax that the project's level may have, and the JDK lacks, is untold", async () => {
    const dir = repository({ "pom.xml": pom(99), "A.java": "class A { int a = 1; }\n" });
    expect(await edit(dir, "A.java", "= 1", "= #1")).toMatchObject(untold(/asks for Java 99/));
  });

  test("an API that is newer than the project's level is not accepted", async () => {
    const dir = repository({
      "pom.xml": pom(9),
      "module-info.java": "module a {}\n",
      "A.java": 'class A { boolean a = "".isEmpty(); }\n',
    });
    expect(await edit(dir, "A.java", "isEmpty", "isBlank")).toMatchObject(untold(/Java 9/));
  });

  test("main code that starts to import from the tests is not accepted", async () => {
    const dir = repository({
      "build.xml": "<project/>\n",
      "src/main/java/p/A.java": "package p;\nclass A {}\n",
      "src/test/java/q/Fake.java": "package q;\npublic class Fake {}\n",
    });
    expect(await edit(dir, "src/main/java/p/A.java", "class", "import q.Fake;\nclass")).toMatchObject(
      untold(/the first in src\/main\/java/),
    );
  });

  test("of two classes with one name, each is checked with its own module", async () => {
    const dir = repository({
      "one/p/Util.java": "package p;\nclass Util { static int one; }\n",
      "two/p/Util.java": "package p;\nclass Util { static int two; }\n",
      "two/p/Main.java": "package p;\nclass Main { int n = Util.two; }\n",
    });
    expect(await edit(dir, "two/p/Main.java", "Util.two", "Util.two + 1")).toMatchObject(proved);
    expect(errorLines(await edit(dir, "two/p/Util.java", "int two", "int one"))).toEqual([
      "two/p/Main.java:2",
    ]);
  });
});
