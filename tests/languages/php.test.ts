import { expect, test } from "vitest";
import { fileTypeOf } from "../../src/languages/registry";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketch, sketchOf, testSavedForms } from "../support/outlines";

const source = `<?php
/** Größe 📦 of carts. */

namespace Shop;

use App\\Money as M;
use App\\Models\\{User, Order};
require_once __DIR__ . '/boot.php';

const KEY = "s3cr3t";
define('LIMIT', 3);
#[Route("/carts")]
final class Cart extends Base {
    private int $a = 1, $b;
    public function __construct(
        private string $password = "hunter2",
    ) {}
    protected static function audit(int ...$all): void {
        $step = function ($x) {};
        run(function () {
            work();
            work();
            work();
            work();
            work();
            work();
            work();
            work();
        });
    }
}
interface Priced { function price(); }
trait Logs {}
enum Size: string { case Big = 'b'; }
if (!function_exists('helper')) {
    function helper() {}
}
describe('cart', function () {
    it('is free', fn () => 1);
});
Route::get('/users', function () {});
return new class extends Migration {
    public function up() {}
};
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf("a.php", source)).toEqual([
    "+namespace Shop 4-4",
    "+constant KEY 10-10",
    "+constant LIMIT 11-11",
    "+class Cart 12-31",
    "  +constructor __construct 15-17",
    "  -method audit 18-30",
    "    -function step 19-19",
    "    -block closure 20-29",
    "+interface Priced 32-32",
    "  +method price 32-32",
    "+class Logs 33-33",
    "+enum Size 34-34",
    "+function helper 36-36",
    "-suite cart 38-40",
    "  -test is free 39-39",
    "-block get 41-41",
    "+class class 42-44",
    "  +method up 43-43",
  ]);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf("a.php", source)).toEqual([
    "namespace Shop",
    "const KEY",
    "define('LIMIT')",
    '#[Route("/carts")] final class Cart extends Base',
    "public function __construct(private string $password = …)",
    "protected static function audit(int ...$all): void",
    "$step = function ($x)",
    "closure",
    "interface Priced",
    "function price()",
    "trait Logs",
    "enum Size: string",
    "function helper()",
    'describe "cart"',
    'it "is free"',
    "get('/users')",
    "return new class extends Migration",
    "public function up()",
  ]);
});

test("the doc and the imports", async () => {
  expect(await outlineJson("a.php", source)).toMatchObject({
    doc: "Größe 📦 of carts.",
    imports: ["App\\Money", "App\\Models", "./boot.php"],
    unparsed: [],
  });
});

test.each([
  ["<p>Hi</p>\n<?php function f() {} ?>\n<p>", ["+function f 2-2"]],
  ["<?php namespace A { const B = 1; }", ["+namespace A 1-1", "  +constant B 1-1"]],
  ["<?php namespace { function f() {} }", ["+function f 1-1"]],
  ["<?php require $path; on('x', fn () => 1); $a->b = fn () => 1; return 1;", []],
])("%j is read", async (code, symbols) => {
  expect(await sketchOf("a.php", code)).toEqual(symbols);
});

testSavedForms("a.php", source);

test("a syntax error spares its neighbours", async () => {
  const { symbols, unparsed } = await outlineJson(
    "a.php",
    "<?php\nclass A {\n    function a() {}\n    function b() {\n        if ($x) {\n    }\n    function c() {}\n}\nfunction d() {}\n",
  );
  expect(sketch(symbols)).toEqual(
    expect.arrayContaining(["+class A 2-8", "  +method c 7-7", "+function d 9-9"]),
  );
  expect(unparsed).not.toEqual([]);
});

test.each([
  ["page.phtml", ""],
  ["artisan", "#!/usr/bin/env php"],
])("%s is known by its name or first line", (path, text) => {
  expect(fileTypeOf(path, () => text)?.name).toBe("php");
});

test.each([
  [
    "replace takes a new doc",
    replaceSymbol,
    "<?php\nclass A {\n    /** Old. */\n    #[Pure]\n    function f() {}\n}\n",
    { symbol: "A::f", body: '/** New. */\nfunction f() {\n    return "a\nb";\n}' },
    '<?php\nclass A {\n    /** New. */\n    function f() {\n        return "a\nb";\n    }\n}\n',
  ],
  [
    "insert after",
    insertSymbol,
    "<?php\nfunction f() {}\n",
    { after: "f", body: "function g() {}" },
    "<?php\nfunction f() {}\n\nfunction g() {}\n",
  ],
  [
    "insert into an empty class",
    insertSymbol,
    "<?php\nclass A\n{\n}\n",
    { into: "A", body: "public $x;" },
    "<?php\nclass A\n{\n    public $x;\n}\n",
  ],
  [
    "delete a property",
    deleteSymbol,
    "<?php\nclass A {\n    /** Doc. */\n    private $x = 1;\n    const B = 2;\n}\n",
    { symbol: "A.x" },
    "<?php\nclass A {\n    const B = 2;\n}\n",
  ],
])("%s", async (_name, op, before, args, after) => {
  expect(await changed(op, "a.php", before, args)).toBe(after);
});
