import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "cart.dart";
const source = `import 'package:shop/item.dart' as shop;
part 'cart.g.dart';

const _key = 's3cr3t';
var count = 0;
typedef Pricer<T> = int Function(T);

/// Größe 📦
@immutable
class Cart<T> extends Base {
  final int size;
  const Cart(this.size, {String name = 's3cr3t'});
  Cart.empty() : size = 0;

  @override
  int get hashCode => size;

  bool operator ==(Object other) => true;
  void _clear();
}

extension type Id(int value) {}
extension on String {}
enum Kind { small, large }

void main() {
  group('a cart', () {
    test('is empty', () => onTap!());
  });
}
`;

test("declarations", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "-constant _key 4-4",
      "+variable count 5-5",
      "+type Pricer 6-6",
      "+class Cart 9-20",
      "  +constructor Cart 12-12",
      "  +constructor empty 13-13",
      "  +getter hashCode 15-16",
      "  +method operator == 18-18",
      "  -method _clear 19-19",
      "+class Id 22-22",
      "+impl String 23-23",
      "+enum Kind 24-24",
      "+function main 26-30",
      "  -suite a cart 27-29",
      "    -test is empty 28-28",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "const _key",
      "var count",
      "typedef Pricer<T> = int Function(T)",
      "@immutable class Cart<T> extends Base",
      "const Cart(this.size, {String name = …})",
      "Cart.empty()",
      "@override int get hashCode",
      "bool operator ==(Object other)",
      "void _clear()",
      "extension type Id(int value)",
      "extension on String",
      "enum Kind",
      "void main()",
      "group 'a cart'",
      "test 'is empty'",
    ]
  `);
});

test("imports", async () => {
  expect((await outlineJson(file, source)).imports).toEqual(["package:shop/item.dart", "cart.g.dart"]);
});

test("deleting a variable takes its keyword and its semicolon", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "count" })).toBe(
    source.replace("var count = 0;\n", ""),
  );
});

test("deleting a getter takes its annotation", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "Cart.hashCode" })).toBe(
    source.replace(/ {2}@override.*?;\n\n/s, ""),
  );
});

testSavedForms(file, source);
