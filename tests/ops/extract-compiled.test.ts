import { describe, expect, test } from "vitest";
import { extract as go } from "../../src/languages/go/extract";
import { extract as rust } from "../../src/languages/rust/extract";
import { lacks } from "../support/ops";
import { GO, program, RUST } from "./compiled";
import { extracted } from "./extracting";
import { failure } from "./planning";

// Each row is a function with its range between « and », and the reason if it must be refused.
const GO_CASES = [
  [
    '() string {\ns, ok, a, p := "a", true, [1]int{1}, T{}\n«if !ok {\nreturn "x"\n}\nu, w, x, y := s, ok, a, p»\nreturn fmt.Sprint(u, w, x, y)\n}',
  ],
  [
    "() any {\na, n := [2]int{1, 2}, 1\n«s := a[:]\nq := &n\nm := map[int]T{n: {n: n}}\n*q += len(m)»\ns[0] = 5\nreturn []any{a, n, *q}\n}",
  ],
  ["() int {\na := 1\n«switch a {\ncase 1:\nfallthrough\ndefault:\nreturn 2\n}»\n}"],
  ["() int {\na := 1\n«for i := 0; ; i++ {\nfor {\nbreak\n}\nif i < a {\ncontinue\n}\nreturn i\n}»\n}"],
  ["() int {\n«select {\ndefault:\nreturn 2\n}»\n}"],
  ["() int {\nfunc() {\nif true {\n«fmt.Println(1)\nreturn»\n}\nfmt.Println(2)\n}()\nreturn 1\n}"],
  ["() (n int) {\ndefer func() { n++ }()\n«n = 4\nif n > 3 {\nreturn\n}»\nreturn 9\n}"],
  ["() any {\nh := md5.New()\n«n := h.Size()»\nreturn n\n}"],
  ["() int {\na := 1\n«// why\nb := a + 1 // two\na++»\nreturn a + b\n}"],
  ["() any {\nvar a [2]int\np := T{}\n«a[0] = 1\np.n = 2»\nreturn []any{a, p}\n}"],
  ["() any {\np := T{}\n«p.add()»\nreturn p\n}"],
  ["() int {\na := 1\np := &a\n«a = 2\n*p += a»\nreturn a\n}"],
  ["() int {\na := 1\nf := func() { a++ }\n«f()\nb := a»\nreturn b\n}"],
  ["() int {\na := 0\nfor i := 0; i < 3; i++ {\nfmt.Println(a)\n«a += i + 1»\n}\nreturn 0\n}"],
  ["() (n int) {\ndefer func() { recover() }()\n«n = 4\npanic(1)»\n}"],
  ["() (n int) {\n«n = 4\nif n > 3 {\nreturn\n}»\nreturn 9\n}"],
  [
    "() int {\ns := 0\nouter:\nfor i := range 9 {\n«s += i\nif i == 1 {\ncontinue outer\n}\nif i == 4 {\nbreak\n}\nif i > 7 {\nreturn -1\n}»\ns *= 2\n}\nreturn s\n}",
  ],
  [
    "() (int, error) {\na, err := two()\n«b, err := two()\nif b > 5 {\nreturn two()\n}»\nreturn a + b, err\n}",
  ],
  ['() string {\n«var b strings.Builder\nb.WriteString(`a\n  b`)»\nb.WriteString("c")\nreturn b.String()\n}'],
  ["() int {\nconst k = 2\nvar v any = 3\nswitch x := v.(type) {\ncase int:\n«return x * k»\n}\nreturn 0\n}"],
  ["() int {\na := 1\nif a := a + 1; a > 0 {\n«a := a * 2\nfmt.Println(a)»\n}\nreturn a\n}"],
  ["() int {\n«for {\nswitch {\ndefault:\nreturn 1\n}\n}»\n}"],
  ["() int {\nconst (\nj = iota\ni\n)\nconst two = i + 1\nconst k = two * 2\n«a := k + j»\nreturn a\n}"],
  ["() any {\nk, n := 1, 2\n«m := []M{{k: 2}, M{k: T{n: 3}.n}}»\nreturn []any{m, k, n}\n}"],
  ["() int {\n«defer fmt.Println(1)»\nreturn 1\n}", "defer"],
  ["() int {\ndefer func() {\n«recover()»\n}()\nreturn 1\n}", "recover"],
  ["() int {\n«a := 1\np := &a»\n*p = 2\nreturn a\n}", "shared"],
  ["() int {\n«goto end»\nend:\nreturn 1\n}", "crosses"],
  ["() any {\ntype L int\n«a := L(1)»\nreturn a\n}", "both or neither"],
  ["() int {\n«if true {»\nreturn 2\n}\nreturn 1\n}", "not whole statements"],
];
const goProgram = (functions, calls) => `package main
import (
	"crypto/md5"
	"fmt"
	"strings"
)
type T struct{ n int }
type M map[int]int
var k = 9
func (t *T) add() { t.n++ }
func two() (int, error) { return 2, nil }
${functions.map((each) => `func ${each}`).join("\n")}
func main() { ${calls.map((name) => `fmt.Println(${name}())`).join("; ")} }
`;

const RUST_CASES = [
  [
    '() {\n«let w = W { a: vec![], b: None };\nprintln!("{}", w.a.len() + w.b.iter().count());»\nprintln!("end");\n}',
  ],
  ['() {\n«let _h: Box<dyn Send> = Box::new(Guard(1));»\nprintln!("end");\n}', "dropped"],
  [
    "() -> Result<Vec<(u8, u8)>, String> {\nlet a = 1;\n«if a > 1 {\nreturn Ok(vec![]);\n}\nlet b = Ok::<u8, String>(a)?;»\nOk(vec![(a, b)])\n}",
  ],
  ["() -> Option<u8> {\nlet a = 1;\n«if a > 1 {\nreturn None;\n}»\nSome(a)\n}"],
  ["() -> u8 {\nlet a = 1;\n«if a > 0 {\nreturn 5;\n}»\na\n}"],
  [
    '() -> std::fmt::Result {\nuse std::fmt::Write;\nlet mut s = String::new();\n«write!(s, "a")?;\nlet n = s.len();»\nprintln!("{n}");\nOk(())\n}',
  ],
  ["() -> u8 {\nlet f = |a: u8| {\n«if a > 0 {\nreturn 1;\n}»\n2\n};\nf(1)\n}", "closure"],
  [
    '() -> u8 {\nstruct M(u8, Guard);\nimpl M {\nfn go(self) -> u8 {\n«let a = self.0 + 1;»\nprintln!("end");\na\n}\n}\nM(1, Guard(1)).go()\n}',
  ],
  [
    "() -> u8 {\nlet a = Some(1u8);\n(|| -> Option<u8> {\nlet b = {\n«let c = a?;\nc + 1»\n};\nSome(b)\n})().unwrap()\n}",
  ],
  [
    "() -> u8 {\nstruct D(u8);\nimpl D {\nfn new() -> D { D(0) }\n}\nimpl Iterator for D {\ntype Item = u8;\nfn next(&mut self) -> Option<u8> {\n«self.0 += 1;»\nSome(self.0)\n}\n}\nD::new().nth(2).unwrap()\n}",
  ],
  [
    "() -> u8 {\nstruct C { a: u8, b: u8 }\nimpl C {\nfn go(&mut self) {\nlet a = &mut self.a;\n«self.b += *a;»\n*a += 1;\n}\n}\nlet mut c = C { a: 1, b: 2 };\nc.go();\nc.a + c.b\n}",
  ],
  ["() -> Option<u8> {\n«None»\n}"],
  ["() -> u8 {\nfn two() -> u8 { 2 }\n«let a = two();»\na\n}", "both or neither"],
  [
    '() {\nlet mut n = 0;\nlet mut q = [0; 2];\nfor i in 0..3 {\nprintln!("{n}{q:?}");\n«n += i;\nq[0] += 1;\nassert!(n < 9);»\n}\n}',
  ],
  [
    '() -> Result<usize, String> {\nlet mut s = S { text: "ab" };\n«let a = s.next()?;\nif a.is_empty() {\nreturn Err("x".into());\n}»\nlet b = s.next()?;\nOk(a.len() + b.len())\n}',
  ],
  [
    '() -> usize {\nlet (a, b) = ("a ", String::from("b "));\n«let c = a.trim();\nlet d = b.trim();»\nc.len() + d.len()\n}',
  ],
  ['() -> u8 {\nfor i in 0..5 {\n«if i == 3 {\nreturn i;\n}\nlet j = i + 1;»\nprintln!("{j}");\n}\n0\n}'],
  ['() -> u8 {\nfor i in 0..5 {\n«if i == 3 {\nbreak;\n}»\nprintln!("{i}");\n}\n0\n}'],
  ["() -> u8 {\nlet a = 2;\nif a > 1 {\n«let b = a * 2;\nreturn b;»\n}\n0\n}"],
  [
    '() {\nlet g = Guard(1);\n«let s = String::from("a\n  b");\nprintln!("{s}{}", g.0);»\nprintln!("end");\n}',
  ],
  ['() {\n«let _g = &Guard(1);»\nprintln!("end");\n}', "the borrowed Guard(1)"],
  ['() {\n«let _ = (1, &Guard(1).0);»\nprintln!("end");\n}', "the borrowed Guard(1)"],
  ['() {\n«let ref _g = Guard(1);»\nprintln!("end");\n}', "dropped"],
  ['() {\n«let _g = { &mut Box::new(Guard(1)) };»\nprintln!("end");\n}', "dropped"],
  [
    '() {\nlet n = 1;\n«let (a, b) = (&n, &2);\nlet s = &String::from("a");\nlet t: &str = &format!("b");\nlet p = &S { text: t };\nprintln!("{a}{b}{s}{}", p.text);»\nprintln!("end");\n}',
  ],
  ["() -> u8 {\nloop {\n«break 1;»\n}\n}", "takes a value out"],
  ['() {\n«println!("{}", { return; 1 });»\n}', "inside a macro"],
  ["() -> u8 {\n#[allow(unused)]\n«let a = 1;»\na\n}", "parts an attribute"],
  ["() -> u8 {\nuse std::cmp::max;\nconst K: u8 = J + 1;\nconst J: u8 = 1;\n«let a = max(K, 1);»\na\n}"],
  [
    "() -> u8 {\nlet mut n = 0;\n'o: for i in 0..3 {\nfor j in 0..3 {\n«if j > i {\ncontinue 'o;\n}\nn += 1;»\n}\n}\nn\n}",
  ],
  ["() -> Option<u8> {\nlet a = Some(1u8);\n«let b = a?;\nlet c = b.checked_add(1)?;»\nSome(b + c)\n}"],
  ['() {\nlet a = 1;\n«if a > 1 {\nreturn;\n}»\nprintln!("end");\n}'],
  ['() {\n«let _g = Guard(1);»\nprintln!("end");\n}', "dropped"],
  ["() -> u8 {\nloop {\n«if true { break; }\nif false { continue; }»\n}\n1\n}", "both"],
];
const rustProgram = (functions, calls) => `struct Guard(u8);
impl Drop for Guard { fn drop(&mut self) { println!("drop"); } }
struct W { a: Vec<String>, b: Option<Box<W>> }
struct S<'a> { text: &'a str }
impl<'a> S<'a> { fn next(&mut self) -> Result<&'a str, String> { Ok(self.text) } }
${functions.map((each) => `fn ${each}`).join("\n")}
fn main() { ${calls.map((name) => `println!("{:?}", ${name}());`).join(" ")} }
`;

for (const [title, tools, language, extract, cases, write] of [
  ["Go", ["go", "gopls"], GO, go, GO_CASES, goProgram],
  ["Rust", ["cargo", "rust-analyzer"], RUST, rust, RUST_CASES, rustProgram],
])
  describe.skipIf(lacks(...tools))(`extract-function in ${title}`, () => {
    test("keeps what the program prints, or refuses", async () => {
      const { path } = language;
      const marked = write(
        cases.map(([code], i) => `f${i}${code}`),
        cases.map((_, i) => `f${i}`),
      );
      const lineAt = (offset) => marked.slice(0, offset).split("\n").length;
      const spans = [...marked.matchAll(/«[^»]*/g)].map(({ 0: range, index }) => ({
        startLine: lineAt(index),
        endLine: lineAt(index + range.length),
      }));
      const { context, output } = program(language, { [path]: marked.replace(/[«»]/g, "") });
      const edits = [];
      try {
        for (const [i, [code, reason]] of cases.entries()) {
          const outcome = await extract(context, path, spans[i], `part${i}`).catch((error) => error);
          expect.soft(outcome.message, code).toEqual(reason && expect.stringContaining(reason));
          edits.push(...(outcome.files?.get(path).edits ?? []));
        }
      } finally {
        await context.session.close();
      }
      const after = context.workspace.with({ files: new Map([[path, { edits }]]) });
      if (process.env.SHOW) console.log(after.read(path));
      expect(after.read(path).match(/(func|fn) part\d+/g)).toHaveLength(
        cases.filter(([, reason]) => !reason).length,
      );
      expect(output(after)).toBe(output(context.workspace));
    }, 240_000);
  });

test.each([
  ["init", "Go cannot call"],
  ["min", "would hide Go's own min"],
])("refuses the name %s in Go", async (name, reason) => {
  const marked = "package m\n\nfunc f() {\n>\tprint(1)\n}\n";
  await expect(extracted("a.go", marked, { name })).rejects.toMatchObject(failure(reason, 1));
});
