import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf, testMissingBrace, testSavedForms } from "../support/outlines";
import { testSymbolEdits } from "../support/symbol-edits";

const file = "a.swift";
const source = `// Sells things.

import Foundation
@testable import Shop.Core

let key = "s3cr3t"

/// Größe 📦
@available(*, message: "s3cr3t")
public final class Cart<T>: Base {
#if os(iOS)
    public private(set) var size: Int { 1 }
#endif
    init?(_ key: String = "s3cr3t", to other: sending T) {}
    deinit {}

    // MARK: Adding
    /// Adds.
    func add() {}

    fileprivate static func == (a: Cart, b: Cart) -> Bool {
        let name = a.raw as? String ?? ""
        queue.async {








        }
        return ()
    }
#if DEBUG
    subscript(i: Int) -> T { items[i] }
#endif
}

private extension Shop.Cart where T: Item {
    func hidden() {}
}

protocol Pricer {
    associatedtype Money
    var price: Money { get }
}

enum Size: String {
    case small = "s3cr3t"
    case mid, large
}
typealias Id = Int
infix operator +++: Tight
precedencegroup Tight {}
macro trace(_ n: Int) = #externalMacro(module: "a", type: "b")
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+constant key 6-6",
      "+class Cart 9-38",
      "  +getter size 12-12",
      "  +constructor init 14-14",
      "  +method deinit 15-15",
      "  +method add 19-19",
      "  -method == 21-34",
      "    -block async 23-32",
      "  +method subscript 36-36",
      "-impl Cart 40-42",
      "  -method hidden 41-41",
      "+interface Pricer 44-47",
      "  +type Money 45-45",
      "  +getter price 46-46",
      "+enum Size 49-52",
      "+type Id 53-53",
      "+type +++ 54-54",
      "+type Tight 55-55",
      "+function trace 56-56",
    ]
  `);
});

test("signatures are whole, and hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "let key",
      "@available(*, message: …) public final class Cart<T>: Base",
      "public private(set) var size: Int",
      "init?(_ key: String = …, to other: sending T)",
      "deinit",
      "func add()",
      "fileprivate static func == (a: Cart, b: Cart) -> Bool",
      "async",
      "subscript(i: Int) -> T",
      "private extension Shop.Cart where T: Item",
      "func hidden()",
      "protocol Pricer",
      "associatedtype Money",
      "var price: Money { get }",
      "enum Size: String",
      "typealias Id = Int",
      "infix operator +++: Tight",
      "precedencegroup Tight",
      "macro trace(_ n: Int)",
    ]
  `);
});

test("the doc and the imports", async () => {
  expect(await outlineJson(file, source)).toMatchObject({
    doc: "Sells things.",
    imports: ["Foundation", "Shop.Core"],
    unparsed: [],
  });
});

testSavedForms(file, source);

testMissingBrace(
  file,
  "class A {\n  func before() {}\n  func broken() {\n    if a {\n  }\n  func after() {}\n}\n",
);

// biome-ignore format: a table
testSymbolEdits(file, source, [
  ["replace", {"symbol": "add", "body": "func add() {\n  run()\n}"}, "func add() {}", "func add() {\n        run()\n    }"],
  ["insert after", {"after": "Money", "body": "func f()"}, "Money\n", "Money\n    func f()\n"],
  ["insert below a last #endif", {"into": "Cart", "body": "func f() {}"}, "#endif\n}", "#endif\n    func f() {}\n}"],
  ["insert a case", {"into": "Size", "body": "case huge"}, "large\n", "large\n    case huge\n"],
  ["delete, leaving the mark", {"symbol": "add"}, "    /// Adds.\n    func add() {}\n", ""],
]);
