import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const source = `using System;
using Json = System.Text.Json;
namespace Shop
{
    /// <summary>Doc</summary>
    [Serializable]
    public class Cart<T> : Base
#if NET
        , IDisposable
#endif
    {
        const string Key = "s3cr3t";
        public int Count { get; set; } = 1;
        public int Total => 1;
        public Cart(int n) : base(n) {}
        ~Cart() {}
#if DEBUG
        void Log() {}
#else
        internal void Log() {}
#endif
        public void Add(T item, params T[] more)
        {
            int Twice(int a) => a * 2;
            Action step = () => {};
        }
        void IDisposable.Dispose() {}
        public static Cart<T> operator +(Cart<T> a, T b) => a;
        public static implicit operator int(Cart<T> a) => 1;
        public T this[int i] => default;
    }
    interface IPricer { int Price { get; } }
    public record struct Point(int X);
    file enum Colour { Red }
    public delegate void Done();
}
`;

test("declarations", async () => {
  expect(await sketchOf("a.cs", source)).toEqual([
    "+namespace Shop 3-36",
    "  +class Cart 6-31",
    "    +getter Total 14-14",
    "    +constructor Cart 15-15",
    "    -method ~Cart 16-16",
    "    -method Log 18-18",
    "    +method Log 20-20",
    "    +method Add 22-26",
    "      -function Twice 24-24",
    "      -function step 25-25",
    "    +method Dispose 27-27",
    "    +method operator + 28-28",
    "    +method operator int 29-29",
    "    +method this 30-30",
    "  +interface IPricer 32-32",
    "    +getter Price 32-32",
    "  +struct Point 33-33",
    "  -enum Colour 34-34",
    "  +type Done 35-35",
  ]);
  expect(await outlineJson("a.cs", source)).toMatchObject({
    imports: ["System", "System.Text.Json"],
    unparsed: [],
  });
});

testSavedForms("a.cs", source);

// biome-ignore format: a table
test.each([
  ["namespace A.B;\npublic record R(int X);", ["namespace A.B", "public record R(int X)"]],
  ["class A {\n  [Key(\"s3cr3t\")]\n  A(string key = @\"s3cr3t\") : this(1) {}\n}", ["class A", "[Key(…)] A(string key = …)"]],
  ["class A { public int B { get => 1; private set {} } }", ["class A", "public int B { get; private set; }"]],
  ["class A { int B =>\n#if X\n  1;\n#else\n  2;\n#endif\n}", ["class A", "int B"]],
  ["static int Twice(int a) => a * 2;", ["static int Twice(int a)"]],
])("the signatures of %j", async (text, signatures) => {
  expect(await signaturesOf("a.cs", text)).toEqual(signatures);
  expect((await outlineJson("a.cs", text)).unparsed).toEqual([]);
});

// biome-ignore format: a table
test.each([
  ["replace", replaceSymbol, "class A\n{\n    /// Doc\n    [Old]\n    void F() {}\n}\n", { symbol: "A.F", body: "void F()\n{\n    G(@\"a\n b\");\n}" }, "class A\n{\n    /// Doc\n    void F()\n    {\n        G(@\"a\n b\");\n    }\n}\n"],
  ["insert after", insertSymbol, "class A\n{\n    int x;\n}\n", { after: "x", body: "int y;" }, "class A\n{\n    int x;\n    int y;\n}\n"],
  ["insert into, past an #endif", insertSymbol, "class A\n{\n    int w;\n#if B\n    int x;\n#endif\n}\n", { into: "A", body: "int y;" }, "class A\n{\n    int w;\n#if B\n    int x;\n#endif\n    int y;\n}\n"],
  ["insert into an enum", insertSymbol, "enum E\n{\n    A,\n}\n", { into: "E", body: "B" }, "enum E\n{\n    A,\n    B,\n}\n"],
  ["delete", deleteSymbol, "class A\n{\n    #region R\n    /// Doc\n    int X { get; } = 1;\n    #endregion\n}\n", { symbol: "X" }, "class A\n{\n    #region R\n    #endregion\n}\n"],
])("%s", async (_, op, text, args, expected) => {
  expect(await changed(op, "a.cs", text, args)).toBe(expected);
});

test("a large lambda is a landmark", async () => {
  expect(
    await sketchOf("a.cs", `void F() {\n  Run(() => {${"\n".repeat(9)}});\n  Run(() => {});\n}`),
  ).toEqual(["-function F 1-13", "  -block lambda 2-11"]);
});
