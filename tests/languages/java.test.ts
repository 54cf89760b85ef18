import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf, testMissingBrace, testSavedForms } from "../support/outlines";
import { testSymbolEdits } from "../support/symbol-edits";

const file = "a.java";
const source = `// Sells things.

package shop;

import java.util.List;
import static java.lang.Math.*;

/** Größe 📦 */
@Path("/carts")
public class Cart<T> extends Base {
    static final String KEY = "s3cr3t";
    private int a, b[];
    static { load(); }
    private final Runnable job = new Runnable() { public void run() {} };

    Cart() {}

    /** Adds. */
    @Named("s3cr3t")
    protected void add(
        T item,
        int... more
    ) {
        run(new Task<T>() {








        });
    }

    private void add() {}
}

interface Pricer {
    int price();
    private void log() {}
}

public enum Size {
    SMALL("s3cr3t") { int rank() { return 1; } },
    LARGE;

    int rank() { return 0; }
}

public record Point(int x) { public Point {} }
public @interface Named { String value() default "s3cr3t"; }
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+class Cart 9-37",
      "  +block static 13-13",
      "  -field job 14-14",
      "    -method run 14-14",
      "  -constructor Cart 16-16",
      "  +method add 19-34",
      "    -block new Task 24-33",
      "  -method add 36-36",
      "-interface Pricer 39-42",
      "  -method price 40-40",
      "  -method log 41-41",
      "+enum Size 44-49",
      "  +field SMALL 45-45",
      "    -method rank 45-45",
      "  -method rank 48-48",
      "+class Point 51-51",
      "  +constructor Point 51-51",
      "+interface Named 52-52",
      "  +method value 52-52",
    ]
  `);
});

test("signatures are whole, and hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "@Path("/carts") public class Cart<T> extends Base",
      "static",
      "private final Runnable job",
      "public void run()",
      "Cart()",
      "@Named(…) protected void add(T item, int... more)",
      "new Task",
      "private void add()",
      "interface Pricer",
      "int price()",
      "private void log()",
      "public enum Size",
      "SMALL",
      "int rank()",
      "int rank()",
      "public record Point(int x)",
      "public Point",
      "public @interface Named",
      "String value()",
    ]
  `);
});

test("the doc and the imports", async () => {
  expect(await outlineJson(file, source)).toMatchObject({
    doc: "Sells things.",
    imports: ["java.util.List", "java.lang.Math.*"],
    unparsed: [],
  });
});

testSavedForms(file, source);

testMissingBrace(
  file,
  "class A {\n  void before() {}\n  void broken() {\n    if (a) {\n  }\n  void after() {}\n}\n",
);

// biome-ignore format: a table
testSymbolEdits(file, source, [
  ["replace an overload, keeping a text block", {"symbol": "add@36", "body": "void add() {\n  say(\"\"\"\n x\"\"\");\n}"}, "private void add() {}", "void add() {\n        say(\"\"\"\n x\"\"\");\n    }"],
  ["insert after", {"after": "price", "body": "int tax();"}, "price();\n", "price();\n    int tax();\n"],
  ["insert into an enum", {"into": "Size", "body": "void f() {}"}, "return 0; }\n", "return 0; }\n\n    void f() {}\n"],
  ["insert after the last constant", {"after": "LARGE", "body": "HUGE"}, "LARGE;", "LARGE,\n    HUGE;"],
  ["insert before the last constant", {"before": "LARGE", "body": "MID"}, "LARGE;", "MID,\n    LARGE;"],
  ["delete the last constant", {"symbol": "LARGE"}, ",\n    LARGE;", ";"],
  ["delete a field", {"symbol": "KEY"}, "    static final String KEY = \"s3cr3t\";\n", ""],
]);
