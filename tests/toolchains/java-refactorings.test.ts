import { afterAll, describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { runProgram } from "../../src/cli/program";
import { addImport } from "../../src/ops/add-import";
import { changeSignature } from "../../src/ops/change-signature";
import { fixImports } from "../../src/ops/fix-imports";
import { moveFile } from "../../src/ops/move";
import { removeImport } from "../../src/ops/remove-import";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { changed, workspaceOf } from "../ops/planning";
import { lacks, repository } from "../support/ops";
import { program } from "../support/program";
import { expectRename, unmarked } from "../support/renames";
import { shareJavaCache } from "./java-projects";

describe.skipIf(lacks("javac"))("refactoring Java", () => {
  shareJavaCache();
  const session = new Session();
  afterAll(() => session.close());
  const contextOf = (files) => ({ workspace: workspaceOf(unmarked(files)), session });
  const after = async (op, context, args) => context.workspace.with(await op.plan(args, context));

  describe("rename-symbol", () => {
    const files = {
      "shop/Store.java": program`
        package shop;
        /** Größe 📦: {@link #§put(String)} is not {@link Disk#put(int)}. */
        public interface Store {
          void §put(String key);
          int size();
        }
      `,
      "shop/Disk.java": program`
        package shop;
        public class Disk {
          int §used;
          public void §put(String key) { put(key.length()); }
          public void put(int size) { §used += size; }
          public int size() { int free = 9; return free - §used; }
          public static int §round(int n) { return n; }
          public static int round(long n) { return 0; }
          /** @param §unit Of bytes. */
          int scaled(int §unit) { return §unit; }
          void keep(long n) {}
          void store(int n) { keep(n); }
          @Override public String toString() { return "disk"; }
        }
      `,
      "shop/Cache.java": program`
        package shop;
        class Cache extends Disk implements Store {
          record Entry(String §label) {
            Entry { §label = §label.trim(); }
          }
          void fill(Store store, lib.Bag bag) throws Exception {
            new Store() { public void §put(String key) {} public int size() { return 0; } }.§put(new Entry("").§label());
            java.util.List.of("").forEach(store::§put);
            Disk.class.getMethod("¿put", String.class);
            bag.¿put("a");
          }
        }
      `,
    };
    let context: ReturnType<typeof contextOf>;
    const shared = () => {
      context ??= contextOf(files);
      return context;
    };

    test.each([
      ["a method with its implementations, and not its overload", "shop/Store.java", "put"],
      ["a field", "shop/Disk.java", "used"],
      ["a parameter with its doc", "shop/Disk.java", "scaled.unit"],
      ["a record's component with its accessor", "shop/Cache.java", "label@3"],
    ])("renames %s", (_, file, symbol) => expectRename(shared(), files, { file, symbol }));

    test.each([
      ["toString", "text", "must keep the name of java.lang.Object.toString()"],
      ["used", "free", "would capture"],
      ["store", "keep", "would capture"],
      ["used", "class", "cannot be a name"],
    ])("refuses %s as %s", async (symbol, name, reason) => {
      await expect(
        renameSymbol.plan({ file: "shop/Disk.java", symbol, new: name }, shared()),
      ).rejects.toThrow(reason);
    });

    test("a static import is doubled where another overload is used too", async () => {
      const user = "import static shop.Disk.round;\nclass User { int n = round(1) + round(1L); }\n";
      const context = contextOf({ "shop/Disk.java": files["shop/Disk.java"], "User.java": user });
      const renamed = await after(renameSymbol, context, {
        file: "shop/Disk.java",
        symbol: "round@7",
        new: "fit",
      });
      expect(renamed.read("User.java")).toBe(
        "import static shop.Disk.round;\nimport static shop.Disk.fit;\nclass User { int n = fit(1) + round(1L); }\n",
      );
    });

    test("a class takes its constructors, its file and its entry as a service along", async () => {
      const context = contextOf({
        "shop/Tape.java":
          "\ufeffpackage shop;\r\npublic class Tape {\r\n  Tape() {}\r\n  Tape next = new Tape();\r\n}\r\n",
        "META-INF/services/shop.Tape": "shop.Tape\nshop.Tapestry\n",
      });
      const renamed = await after(renameSymbol, context, {
        file: "shop/Tape.java",
        symbol: "Tape@2",
        new: "Reel",
      });
      expect(await renamed.files()).toEqual(["META-INF/services/shop.Reel", "shop/Reel.java"]);
      expect(renamed.read("META-INF/services/shop.Reel")).toBe("shop.Reel\nshop.Tapestry\n");
      expect(renamed.state("shop/Reel.java").bytes.toString()).toBe(
        "\ufeffpackage shop;\r\npublic class Reel {\r\n  Reel() {}\r\n  Reel next = new Reel();\r\n}\r\n",
      );
    });
  });

  describe("change-signature", () => {
    let context: ReturnType<typeof contextOf>;
    const change = async (symbol, parameters, rest = {}) => {
      context ??= contextOf({
        "Box.java": program`
          class Box {
            enum Size { SMALL(1), ANY; Size(int n) {} Size() { this(0); } }
            Box(int width, String label) {}
            /**
             * @param key Which.
             * @param times How often.
             */
            int put(String key, int times) { return times; }
            void put(Object key) {}
            static int sub(int a, int b) { return a - b; }
            int tick() { return 1; }
            void send(String text, int unused) {}
            void send(CharSequence text) {}
            void run() {
              new Box(1, "a") {}.put("k", 2);
              java.util.stream.Stream.of(1).reduce(Box::sub);
              sub(tick(), tick() + 1);
              send("a", 1);
              send("b");
            }
            @Override public boolean equals(Object other) { return false; }
          }
        `,
        "Crate.java":
          'class Crate extends Box {\n  Crate() { super(2, "b"); }\n  int put(String k, int n) { return super.put(k, n); }\n}\n',
      });
      const changed = await after(changeSignature, context, {
        file: "Box.java",
        symbol,
        parameters,
        ...rest,
      });
      return changed.read("Box.java") + changed.read("Crate.java");
    };

    test("a method changes with its override, and a new type is imported", async () => {
      const text = await change("put@8", "times, key, Map<String, Long> tags", { value: ["tags=Map.of()"] });
      expect(text).toContain("int put(int times, String key, Map<String, Long> tags) {");
      expect(text).toContain('{}.put(2, "k", Map.of());');
      expect(text).toContain("import java.util.Map;\n\nclass Crate");
      expect(text).toContain(
        "int put(int n, String k, Map<String, Long> tags) { return super.put(n, k, tags); }",
      );
    });

    test("a constructor changes with super, an anonymous class and an enum's constants", async () => {
      const text = await change("Box@3", "label, width");
      expect(text).toContain('new Box("a", 1) {}');
      expect(text).toContain('super("b", 2);');
      expect(await change("Size@2:30", "n, long cost", { value: ["cost=5"] })).toContain(
        "SMALL(1, 5), ANY; Size(int n, long cost) {} Size() { this(0, 5); }",
      );
    });

    test("arguments keep the order of their effects, and a method reference is wrapped", async () => {
      const text = await change("sub", "b, a", { unsure: "include" });
      expect(text).toContain("var a = tick();\n    sub(tick() + 1, a);");
      expect(text).toContain("reduce((a, b) -> Box.sub(b, a))");
    });

    test.each([
      ["send@12", "text", "an overload"],
      ["equals", "other, int... more", "may rely on the old parameters"],
    ])("refuses %s as (%s)", async (symbol, parameters, reason) => {
      await expect(change(symbol, parameters)).rejects.toThrow(reason);
    });
  });

  describe("move-file", () => {
    const files = {
      "src/a/Cart.java": "package a;\n\nimport b.Tax;\n\npublic class Cart { Item item; Tax tax; }\n",
      "src/a/Item.java": "package a;\n\npublic class Item { Cart cart; }\n",
      "src/b/Tax.java":
        'package b;\n\nimport a.*;\n\npublic class Tax { Item item; String of = "a.Cart"; a.Cart cart; }\n',
    };

    test("a class gets its new package and name, and imports follow both ways", async () => {
      const moved = await after(moveFile, contextOf(files), {
        from: "src/a/Cart.java",
        to: "src/b/Basket.java",
      });
      expect(Object.fromEntries(moved.changed.map((path) => [path, moved.read(path)]))).toEqual({
        "src/a/Item.java": "package a;\n\nimport b.Basket;\n\npublic class Item { Basket cart; }\n",
        "src/b/Basket.java": "package b;\n\nimport a.Item;\n\npublic class Basket { Item item; Tax tax; }\n",
        "src/b/Tax.java": files["src/b/Tax.java"].replaceAll("a.Cart", "b.Basket"),
      });
    });

    test("a folder is a package, and an import of all of it follows", async () => {
      const moved = await after(moveFile, contextOf(files), { from: "src/a", to: "src/c/d" });
      expect(moved.read("src/c/d/Item.java")).toBe("package c.d;\n\npublic class Item { Cart cart; }\n");
      expect(moved.read("src/b/Tax.java")).toBe(files["src/b/Tax.java"].replaceAll(/\ba\./g, "c.d."));
    });
  });

  test("fix-imports removes, adds and sorts, and keeps what a doc links to", async () => {
    const context = contextOf({
      "p/A.java": program`
        package p;

        import java.util.Set;
        import java.io.File;
        import java.util.Queue;

        /** See {@link Queue}. */
        class A { Set<List<B>> all; }
      `,
      "q/B.java": "package q;\npublic class B {}\n",
    });
    expect((await after(fixImports, context, { files: ["p/A.java"] })).read("p/A.java")).toContain(
      "\n\nimport java.util.List;\nimport java.util.Queue;\nimport java.util.Set;\nimport q.B;\n\n/**",
    );
  });

  test("refs tells overloads and constructors apart", async () => {
    const dir = repository({
      "A.java": "class A {\n  A() {}\n  A(int n) { this(); }\n  void f(int n) {}\n  void f(String s) {}\n}\n",
      "B.java": 'class B extends A {\n  void f(int n) { new A(1).f("");\n    new A().f(1); }\n}\n',
    });
    const refs = async (symbol) =>
      JSON.parse((await runProgram(["refs", "A.java", symbol, "--format", "json"], dir)).output);
    const places = ({ references }) => references.map(({ path, line }) => `${path}:${line}`);
    expect(places(await refs("A@2"))).toEqual(["A.java:3", "B.java:3"]);
    expect(places(await refs("A@1"))).toEqual(["B.java:1", "B.java:2", "B.java:3"]);
    const method = await refs("f@4");
    expect(places(method)).toEqual(["B.java:3"]);
    expect(method).toMatchObject({ exact: true, implementations: [{ path: "B.java" }] });
  });
});

describe("adding and removing a Java import", () => {
  const text =
    "package p;\n\nimport static a.B.c;\n\nimport java.io.File;\nimport java.util.Set;\n\nclass A {}\n";

  test.each([
    [{ module: "java.util", names: ["List"] }, "File;\nimport java.util.List;\nimport java.util.Set;"],
    [{ module: "org.junit.Assert.assertTrue" }, "a.B.c;\nimport static org.junit.Assert.assertTrue;\n\n"],
  ])("%j goes into its group", async (args, expected) => {
    expect(await changed(addImport, "A.java", text, args)).toContain(expected);
  });

  test("a second class of one name is refused", async () => {
    await expect(changed(addImport, "A.java", text, { module: "shop.File" })).rejects.toThrow(
      "already imports java.io.File",
    );
  });

  test("a package takes all of its imports along", async () => {
    expect(await changed(removeImport, "A.java", text, { module: "java.util" })).toBe(
      text.replace("import java.util.Set;\n", ""),
    );
  });
});
