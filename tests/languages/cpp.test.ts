import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, outlineText, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const source = `#include <vector>
namespace shop VISIBILITY(default) {
template <typename T, int N = (1 > 2)>
class SHOP_API Cart final : public Base<T, N> {
  Q_OBJECT
  void hidden();
 public:
  explicit Cart(int n) : n_{n}, m_(2) {}
  ~Cart() override = default;
  CONSTEXPR bool operator<(const Cart& other) const noexcept;
  explicit operator bool() const;
  using Item = std::pair<T, int>;
  friend void swap(Cart& a, Cart& b) {}
 private slots:
  int n_ GUARDED_BY(mu_) = 0;
  DISALLOW_COPY(Cart);
  struct Node { void link(); };
};
template <typename T>
auto Cart<T>::add(std::map<int, T> items) -> int {
  auto step = [](int a) { return a; };
}
namespace {
int helper() { return 1; }
}
enum class Colour : char { red };
constexpr int kMax = 3;
}
TEST(Cart, Adds) {}
`;

test("declarations", async () => {
  expect(await sketchOf("a.cpp", source)).toEqual([
    "+namespace shop 2-28",
    "  +class Cart 3-18",
    "    -method hidden 6-6",
    "    +constructor Cart 8-8",
    "    +method ~Cart 9-9",
    "    +method operator< 10-10",
    "    +method operator bool 11-11",
    "    +type Item 12-12",
    "    +function swap 13-13",
    "    -struct Node 17-17",
    "      -method link 17-17",
    "  +method add 19-22",
    "    -function step 21-21",
    "  -namespace (anonymous) 23-25",
    "    -function helper 24-24",
    "  +enum Colour 26-26",
    "  +constant kMax 27-27",
    "+function Adds 29-29",
  ]);
  expect(await outlineJson("a.cpp", source)).toMatchObject({ imports: ["vector"], unparsed: [] });
});

testSavedForms("a.cpp", source);

// biome-ignore format: a table
test.each([
  ["void f(std::string key = \"s3cr3t\");", ["void f(std::string key = )"]],
  ["A::A() : key(\"s3cr3t\") {}", ["A::A()"]],
  ["Key key(\"s3cr3t\");\nKey other{\"s3cr3t\"};", ["Key key", "Key other"]],
  ["template <class T>\n  requires Small<T>\n[[nodiscard]] T f(T a) {}", ["template <class T> requires Small<T> [[nodiscard]] T f(T a)"]],
  ["template <> struct hash<A> {};", ["template <> struct hash<A>"]],
  ["template <class T> concept Small = sizeof(T) < 4;", ["template <class T> concept Small = sizeof(T) < 4"]],
  ["int A::operator()(int a) const {}", ["int A::operator()(int a) const"]],
  ["void f() try { a(); } catch (...) {}", ["void f() try"]],
  ["inline int f NO_EXPANSION(int a) {}\nstruct B {};", ["inline int f NO_EXPANSION(int a)", "struct B"]],
  ["struct A {\n TESTED:\n  API friend int f(A a) {}\n};", ["struct A", "API friend int f(A a)"]],
  ["template < class T, if_t < is<T>::value, int > = 0 > T f() {}", ["template < class T, if_t < is<T>::value, int > = 0 > T f()"]],
  ["template <int N, if_t<N < 2> = 0> int f() {}", ["template <int N, if_t<N < 2> = 0> int f()"]],
  ["class A { friend int b::f(int); };", ["class A"]],
  ["TEST_CASE(\"adds up\") {}", ["TEST_CASE(\"adds up\")"]],
  ["extern \"C\" int f();", ["extern \"C\" int f()"]],
  ["namespace a::b {}\nusing namespace a;\nclass Later;\ntemplate class V<int>;", ["namespace a::b"]],
])("the signatures of %j", async (text, signatures) => {
  expect(await signaturesOf("a.cpp", text)).toEqual(signatures);
  expect((await outlineJson("a.cpp", text)).unparsed).toEqual([]);
});

// biome-ignore format: a table
test.each([
  ["replace a method outside its class", replaceSymbol, "// Doc\ntemplate <class T>\nvoid A<T>::f() {}\n", { symbol: "A::f", body: "void A::f() {}" }, "// Doc\nvoid A::f() {}\n"],
  ["replace keeps a raw string", replaceSymbol, "class A {\n  void f();\n};\n", { symbol: "A.f", body: "void f() {\n  g(R\"(a\n b)\");\n}" }, "class A {\n  void f() {\n    g(R\"(a\n b)\");\n  }\n};\n"],
  ["insert a function after a class", insertSymbol, "class A {};\n", { after: "A", body: "void f() {}" }, "class A {};\nvoid f() {}\n"],
  ["insert into a class", insertSymbol, "class A {\n public:\n  void f();\n};\n", { into: "A", body: "void g();" }, "class A {\n public:\n  void f();\n  void g();\n};\n"],
  ["insert below a last label", insertSymbol, "class A {\n  void f();\n public:\n};\n", { into: "A", body: "void g();" }, "class A {\n  void f();\n public:\n  void g();\n};\n"],
  ["insert into a namespace", insertSymbol, "namespace a {\nint b;\n}\n", { into: "a", body: "int c;" }, "namespace a {\nint b;\nint c;\n}\n"],
  ["delete a template class", deleteSymbol, "int a;\ntemplate <class T>\nclass API B {};\n", { symbol: "B" }, "int a;\n"],
  ["delete an operator", deleteSymbol, "struct A {\n  A();\n  bool operator==(A) const = default;\n};\n", { symbol: "operator==" }, "struct A {\n  A();\n};\n"],
])("%s", async (_, op, text, args, expected) => {
  expect(await changed(op, "a.cpp", text, args)).toBe(expected);
});

test.each([
  ["class A {};", "cpp"],
  ["#include <vector>\nint f();", "cpp"],
  ['/* class A { */\n#include <stdio.h>\nextern "C" {\nint f();\n}', "c"],
])("the header %j is %s", async (text, language) => {
  expect((await outlineJson("a.h", text)).language).toBe(language);
});

test("methods stand under their class within a namespace", async () => {
  expect(await outlineText("a.cc", "namespace n {\nvoid A::f(int a) {}\n}")).toContain(
    "  - methods of A\n    - `void A::f(int a)` (L2)",
  );
});

test("a large lambda is a landmark", async () => {
  expect(await sketchOf("a.cpp", `void f() {\n  run([] {${"\n".repeat(9)}});\n  run([] {});\n}`)).toEqual([
    "+function f 1-13",
    "  -block lambda 2-11",
  ]);
});

test("a constructor or destructor that is defaulted outside its class is listed", async () => {
  const text = await outlineText(
    "a.cc",
    "A::A() = default;\nA::~A() = default;\nA::A(const A& a)\n  = default;\nint x;\n",
  );
  expect(text).toContain("`A::A()` (L1)");
  expect(text).toContain("`A::~A()` (L2)");
  expect(text).toContain("`A::A(const A& a)` (L3–4)");
  expect(text).not.toContain("Unparsed");
});
