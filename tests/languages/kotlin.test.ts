import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf, testMissingBrace, testSavedForms } from "../support/outlines";
import { testSymbolEdits } from "../support/symbol-edits";

const file = "a.kt";
const source = `// Sells things.

package shop

import a.b.*
import a.C as D

const val KEY = "s3cr3t"
private var count = 0

/** Größe 📦 */
@Named("s3cr3t")
internal data class Cart(
    val key: String = "s3cr3t",
) : Base() {
    init { load() }
    constructor(n: Int) : this("s3cr3t")
    val size: Int
        get() = 1
    val job = object : Job { override fun run() {} }

    /** Adds. */
    fun \`adds one\`(n: Int) = n + 1

    private fun <T> List<T>.each() {
        scope.launch(io) {








        }
    }
    companion object { fun of() = 1 }
}

@A(B::class)
@C(1)
data object Empty

@A("x")
private annotation class Marker

@A("x")
object Plain
enum class Size {
    SMALL,
    LARGE;

    fun rank() = 0
}
fun interface Pricer {
    fun price(): Int
}
typealias Id = Int
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+constant KEY 8-8",
      "-variable count 9-9",
      "+class Cart 12-38",
      "  +block init 16-16",
      "  +constructor constructor 17-17",
      "  +getter size 18-19",
      "  +field job 20-20",
      "    +method run 20-20",
      "  +method adds one 23-23",
      "  -method each 25-36",
      "    -block launch 26-35",
      "  +class Companion 37-37",
      "    +method of 37-37",
      "+class Empty 40-42",
      "-class Marker 44-45",
      "+class Plain 47-48",
      "+enum Size 49-54",
      "  +method rank 53-53",
      "+interface Pricer 55-57",
      "  +method price 56-56",
      "+type Id 58-58",
    ]
  `);
});

test("signatures are whole, and hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "const val KEY",
      "private var count",
      "@Named(…) internal data class Cart(val key: String = …) : Base()",
      "init",
      "constructor(n: Int)",
      "val size: Int",
      "val job",
      "override fun run()",
      "fun \`adds one\`(n: Int)",
      "private fun <T> List<T>.each()",
      "launch",
      "companion object",
      "fun of()",
      "@A(B::class) @C(1) data object Empty",
      "@A(…) private annotation class Marker",
      "@A(…) object Plain",
      "enum class Size",
      "fun rank()",
      "fun interface Pricer",
      "fun price(): Int",
      "typealias Id = Int",
    ]
  `);
});

test("the doc and the imports", async () => {
  expect(await outlineJson(file, source)).toMatchObject({
    doc: "Sells things.",
    imports: ["a.b.*", "a.C"],
    unparsed: [],
  });
});

testSavedForms(file, source);

testMissingBrace(
  file,
  "class A {\n  fun before() {}\n  fun broken() {\n    if (a) {\n  }\n  fun after() {}\n}\n",
);

// biome-ignore format: a table
testSymbolEdits(file, source, [
  ["replace", {"symbol": "adds one", "body": "fun one() {\n  say(\"\"\"\n x\"\"\")\n}"}, "fun `adds one`(n: Int) = n + 1", "fun one() {\n        say(\"\"\"\n x\"\"\")\n    }"],
  ["insert after", {"after": "KEY", "body": "val b = 1"}, "private var", "val b = 1\nprivate var"],
  ["insert into", {"into": "Pricer", "body": "fun tax(): Int"}, "price(): Int\n", "price(): Int\n    fun tax(): Int\n"],
  ["insert an entry", {"after": "SMALL", "body": "MID"}, "SMALL,\n", "SMALL,\n    MID,\n"],
  ["delete the last entry", {"symbol": "LARGE"}, ",\n    LARGE;", ";"],
  ["delete with annotations", {"symbol": "Plain"}, "@A(\"x\")\nobject Plain\n", ""],
]);

test.each([
  "class A<T>\n@Api internal constructor(val a: T) {\n  fun f() {}\n}\n",
  "class A {\n  fun f(suspend: () -> Unit) {\n    if (suspend(1)) g(suspend = 1)\n  }\n}\n",
])("syntax that the grammar lacks: %j", async (text) => {
  expect(await outlineJson(file, text)).toMatchObject({
    symbols: [{ children: [{ name: "f" }] }],
    unparsed: [],
  });
});
