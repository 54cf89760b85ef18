import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf, testMissingBrace, testSavedForms } from "../support/outlines";
import { testSymbolEdits } from "../support/symbol-edits";

const file = "a.scala";
const source = `// Sells things.

package shop

import a.{b, c}, d.e.*
import f.g as h

val Key = "s3cr3t"

/** Größe 📦 */
@named("s3cr3t")
private[shop] case class Cart(key: String = "s3cr3t") extends Base {
  def this() = this("")
  val job = new Job { def run() = 1 }
  private[this] def +(n: Int)(implicit o: Ord): Int = n match {








    case _ => 1
  }
}

trait Pricer:
  def price: Int =
    val a = 1
    a

  /** Is it free? */
  def isFree =
    price == 0
    || price < 0
  end isFree

enum Size:
  case Small, Large
  def rank = 0
end Size

given Ord[Cart] with
  def compare(a: Cart) = 0
given none: Ord[Size] with {}
extension (cart: Cart)
  def total = 1
package object util { type Id = Int; var (x, Some(y)) = make() }
class CartSuite extends Suite {
  describe("a cart") {
    it("adds") { check() }
  }
  "it" should "empty" in { check() }
}
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+constant Key 8-8",
      "+class Cart 11-26",
      "  +constructor this 13-13",
      "  +field job 14-14",
      "    +method run 14-14",
      "  -method + 15-25",
      "    -block match 15-25",
      "+interface Pricer 28-37",
      "  +method price 29-31",
      "  +method isFree 34-37",
      "+enum Size 39-42",
      "  +method rank 41-41",
      "+class given_Ord_Cart 44-45",
      "  +method compare 45-45",
      "+function none 46-46",
      "+impl Cart 47-48",
      "  +method total 48-48",
      "+namespace util 49-49",
      "  +type Id 49-49",
      "  +variable x 49-49",
      "  +variable y 49-49",
      "+class CartSuite 50-55",
      "  +suite a cart 51-53",
      "    +test adds 52-52",
      "  +test empty 54-54",
    ]
  `);
});

test("signatures are whole, and hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "val Key",
      "@named(…) private[shop] case class Cart(key: String = …) extends Base",
      "def this()",
      "val job",
      "def run()",
      "private[this] def +(n: Int)(implicit o: Ord): Int",
      "match",
      "trait Pricer",
      "def price: Int",
      "def isFree",
      "enum Size",
      "def rank",
      "given Ord[Cart]",
      "def compare(a: Cart)",
      "given none: Ord[Size]",
      "extension (cart: Cart)",
      "def total",
      "package object util",
      "type Id = Int",
      "var (x, Some(y))",
      "var (x, Some(y))",
      "class CartSuite extends Suite",
      "describe a cart",
      "it adds",
      "in empty",
    ]
  `);
});

test("the doc and the imports", async () => {
  expect(await outlineJson(file, source)).toMatchObject({
    doc: "Sells things.",
    imports: ["a", "d.e", "f.g"],
    unparsed: [],
  });
});

testSavedForms(file, source);

testMissingBrace(
  file,
  "class A {\n  def before() = 1\n  def broken() = {\n    if (a) {\n  }\n  def after() = 1\n}\n",
);

// biome-ignore format: a table
testSymbolEdits(file, source, [
  ["replace, leaving the next doc", {"symbol": "price", "body": "def price: Int =\n    2"}, "val a = 1\n    a\n", "2\n"],
  ["insert after", {"after": "Size", "body": "type A = Int"}, "end Size\n", "end Size\n\ntype A = Int\n"],
  ["insert below an end marker", {"into": "Pricer", "body": "def tax = 1"}, "end isFree\n", "end isFree\n\n  def tax = 1\n"],
  ["insert above an end marker", {"into": "Size", "body": "def f = 1"}, "rank = 0\n", "rank = 0\n  def f = 1\n"],
  ["insert into braces", {"into": "Cart", "body": "def f = 1"}, "=> 1\n  }\n", "=> 1\n  }\n  def f = 1\n"],
  ["delete with the end marker", {"symbol": "isFree"}, "  /** Is it free? */\n  def isFree =\n    price == 0\n    || price < 0\n  end isFree\n\n", ""],
]);

test("a body that the grammar cannot read hides no declaration", async () => {
  const text = `object A:
  def f(a: Int = 1)(using Context): Int =
    run(this.stop: A => Unit, "x"
      ) match
      // why
      case _ => 1

  def g: Int
  val h = 2
`;
  expect((await outlineJson(file, text)).unparsed).toEqual([]);
  expect(await sketchOf(file, text)).toEqual(["+class A 1-9", "  +method f 2-6", "  +method g 8-8"]);
});
