import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { inlineSymbol } from "../../src/ops/inline-symbol";
import { execute, lacks, read, repository } from "../support/ops";
import { project } from "../support/project";
import { changed, failure, planned } from "./planning";
import "../toolchains/python-program";

const indented = (body) => body.replace(/^/gm, "    ");
const run = (dir, program, ...args) => execFileSync(program, args, { cwd: dir, encoding: "utf8" });

// Each case is the body of a function, in which `v` is inlined. `kept` has what the result contains.
const LANGUAGES = {
  JavaScript: {
    file: "a.mjs",
    tools: [],
    prelude: "let n = 0;\nconst next = () => ++n;\nconst o = { x: 1, m() { return this === o; } };\n",
    wrap: (body, i) => `function f${i}(a = 2, b = 3) {\n${body}\n}\n`,
    main: (ids) => ids.map((i) => `console.log(f${i}(), n);\n`).join(""),
    run: (dir) => run(dir, process.execPath, "a.mjs"),
    kept: [
      ["const v = a + b;\nreturn v * v + v;", "{\nreturn (a + b) * (a + b) + (a + b);"],
      ["const v = (a * b);\nreturn v + 1;", "return a * b + 1;"],
      ["const v = -a;\nreturn [-v, v ** 2, 1 - v];", "[-(-a), (-a) ** 2, 1 - -a]"],
      ["const v = a || b;\nreturn v ?? 1;", "(a || b) ?? 1"],
      ["const v = a ? 0 : 1;\nreturn v ? v : 2;", "(a ? 0 : 1) ? a ? 0 : 1 : 2"],
      ["const v = 1;\nreturn [v.toFixed(), { v }];", "[(1).toFixed(), { v: 1 }]"],
      ["const v = next();\nreturn Math.abs(v) + next();", "Math.abs(next()) + next()"],
      ["const v = next();\nb = v;\nreturn b;", "b = next();"],
      ["const v = o.m;\nreturn v();", "(0, o.m)()"],
      ["const v = o?.x;\nreturn v.y;", "(o?.x).y"],
      ["const v = [1]\nb = a\nv.push(2)\nreturn b", ";[1].push(2)"],
      ["b = next\nconst v = 1;\n[a] = [5]\nreturn a + v", "b = next\n;[a]"],
      ["b = next\nfunction v() { return 1 }\n[a] = [5]\nreturn a + v()", "b = next\n;[a]"],
      ["if (!a) var v = 1;\nreturn b;", "if (!a) {}\nreturn b;"],
      ["const v = { a };\nnext();\nv.a.toFixed();", "({ a }).a"],
      ["const w = 1, v = 2, x = 3;\nreturn w + v + x;", "const w = 1, x = 3;"],
      ["const w = 1, v = w;\nreturn [v].map((v) => v);", "const w = 1;\nreturn [w].map((v) => v)", "v@5"],
      ["const v = a;\na = v + 1;\nreturn a;", "a = a + 1"],
      ["// Why.\nconst v = a; // How.\nreturn v;", "// Why.\n// How.\nreturn a"],
      ["const x = o.x;\nreturn x;", "return o.x;", "x@5"],
      ["const v = o.x;\nif (a) return v + v;", "o.x + o.x"],
      ["const v = (x) => x + 1;\nreturn [1].map(v);", "map((x) => x + 1)"],
      ["const v = (x) => x * x;\nreturn 1 / v(a + 1);", "{\nreturn 1 / ((a + 1) * (a + 1));"],
      ["function v(x, y) { return x - y; }\nreturn v(v(a, 1), 2);", "return a - 1 - 2;"],
      ["function v(x, y) { return x - y; }\nreturn v(next(), next());", "next() - next()"],
      [
        "function v(x, y = 5, z) { return [x, y, z]; }\nreturn [v(1), v(1, a), v(1, undefined), v(1, 2)];",
        "[1, (a === undefined ? 5 : a), undefined]",
      ],
      ["const v = (x) => ({ x });\nreturn [1].map((k) => v(k));", "(k) => ({ x: k })"],
      ["const v = (x) => x;\nreturn [v(a + b) * 2, [1].map(v)];", "const v = (x) => x;\nreturn [(a + b) * 2"],
    ],
    refused: [
      ["const v = next(); return v + v", "used 2 times"],
      ["const v = []; return v === v", "new object"],
      ["const v = next();", "would be lost"],
      ["const v = next(); return a && v", "does not always run"],
      ["const v = next(); return a?.m(v)", "does not always run"],
      ["const v = next(); if (a) return; return v", "move past"],
      ["const v = next(); return next() - v", "move past `next()`"],
      ["const v = next(); return n + v", "move past `n`"],
      ["const v = next(); o.x += v", "move past `o.x`"],
      ["const v = a++; return a + v", "move past `a`"],
      ["const v = next(); while (a--) b += v", "a loop"],
      ["const v = next(); return () => v", "another function"],
      ["const v = next(); try { return v } catch {}", "handled by"],
      ["let v = 1; v++; return v", "is changed at"],
      ["let v = 1; [v] = [2]; return v", "is changed at"],
      ["const v = a; a = 1; return v", "a may change"],
      ["const v = a; for (;;) { b += v; a++ }", "a may change"],
      ["const v = a; const g = () => v; a = 1; return g()", "a may change"],
      ["const v = n; next(); return v", "may change n"],
      ["const v = o.x; next(); return v", "may change `o.x`"],
      ["const v = o.x; o.x = 2; return v", "may change `o.x`"],
      ["const v = o.x; return () => v", "may have changed"],
      ["const v = a; return [1].map((a) => a + v)", "a means something else"],
      ["const v = this; return function () { return v }", "`this` means something else"],
      ["if (a) { var v = 1 } return v", "may not have its value"],
      ["const { v } = o; return v", "declared by itself"],
      ["for (const v = 1; ; ) return v", "head of a loop"],
      ["const v = 1; return eval('v')", "by its name"],
      ["const v = (x) => x + x; return v(next())", "used 2 times"],
      ["const v = (x, y) => y - x; return v(next(), next())", "move past"],
      ["const v = (x, y) => y - x; return v(n, next())", "may change n"],
      ["const v = () => 1; return v(next())", "would be lost"],
      ["const v = (x) => x; return v(...a)", "hides which"],
      ["const v = (...x) => x; return v(1)", "not a plain name"],
      ["const v = (x) => x && v(x - 1); return v(1)", "recursive"],
      ["const v = async () => 1; return v()", "async"],
      ["function v() { return arguments } return v(1)", "arguments"],
      ["function v() { next(); return 1 } return v()", "more than one"],
      ["function v() { return 1 } v = next; return v()", "defined again"],
      ["function v() { return 1 }", "nothing calls"],
      ["const v = (x) => x++; return v(a)", "is changed"],
      ["const v = (x) => [1].map((a) => a + x); return v(a)", "captured"],
      ["const v = (x = 1) => x; return v(next())", "may be undefined"],
      ["const v = (x) => () => x; for (var i of a) b.push(v(i))", "i may have changed"],
      ["const v = a; class K { static { a++ } } return v", "a may change"],
      ["const v = n; class K { static k = next() } return v", "may change n"],
      ["const v = n; class K { [next()]() {} } return v", "may change n"],
    ],
  },
  Python: {
    file: "a.py",
    tools: ["python3"],
    prelude: "n = 0\nd = {1: 2}\ndef step():\n    global n\n    n += 1\n    return n\n",
    wrap: (body, i) => `def f${i}(a=2, b=3):\n${indented(body)}\n`,
    main: (ids) => ids.map((i) => `print(f${i}(), n)\n`).join(""),
    run: (dir) => run(dir, "python3", "a.py"),
    kept: [
      ["v = a + 1\nreturn v * v, -v, dict(v=v)", "(a + 1) * (a + 1), -(a + 1), dict(v=a + 1)"],
      ["v = a < b\nreturn v == True, not v", "(a < b) == True, not a < b"],
      ["v = -a\nreturn v ** 2", "(-a) ** 2"],
      ["for i in d:\n    v = i\n    b += v\nreturn b", "b += i"],
      ["v = a\ndef g(a=1):\n    a = 2\nreturn v", "return a"],
      ["v = 1, 2\nreturn len(v)", "len((1, 2))"],
      ["v = 1\nreturn v.real, [v for v in [v]]", "(1).real, [v for v in [1]]"],
      ['v = "x"\nreturn f"{v}!"', `f"{'x'}!"`],
      ["v = step()\nreturn [x for x in range(v)]", "range(step())"],
      ["v = step()\nd[step()] = v\nreturn d", "d[step()] = step()"],
      ["v = step()\nreturn a if v else b", "a if step() else b"],
      ["v = [1] if a else []\nreturn [x for x in v]", "in ([1] if a else [])"],
      ["v = (a +\n     b)\nreturn v", "return (a +\n"],
      [
        'def v(x, y=4):\n    """Doc."""\n    return x - y\nreturn v(a), v(y=1, x=b) * 2',
        "b=3):\n    return a - 4, (b - 1) * 2",
      ],
      ["def v(x):\n    return x + 1\nreturn v(a\n  + b), v(max(\n  a, b))", "+ b) + 1, max("],
      ["def v(x: int):\n    return sum(x)\nreturn v(k for k in d)", "sum((k for k in d))"],
    ],
    refused: [
      ["v = step()\nreturn v + v", "used 2 times"],
      ["v = 1\nv += 1\nreturn v", "is changed"],
      ["v = 1\ndef g():\n    nonlocal v\n    v = 2\nreturn v", "is changed"],
      ["v = n\nstep()\nreturn v", "may change n"],
      ["v = step()\nd[v] = step()", "move past"],
      ["v = step()\nreturn [v for _ in d]", "a loop"],
      ["v = step()\nreturn v if a else b", "does not always run"],
      ["v = step()\nwith a:\n    return v", "handled by"],
      ["v = d[a]\nif b:\n    return v", "may fail"],
      ["v = a + b\na.append(1)\nreturn v", "contents of a"],
      ["v = a + b\nv.append(1)\nreturn v", "new object"],
      ["v = a\nreturn [v for a in d]", "a means something else"],
      ["if a:\n    v = 1\nreturn v", "may not have its value"],
      ["def v(x):\n    return lambda: x\nreturn [v(i) for i in d]", "i may have changed"],
      ["for i in d:\n    if i:\n        v = i\n        b = lambda: v", "i may have changed"],
      ["v = a\ndef a(): pass\nreturn v", "a may change"],
      ["v = n\ndef g(k=step()): pass\nreturn v", "may change n"],
      ["v = lambda k=a: k\na = 5\nreturn v()", "a may change"],
      ["v = (k for k in a)\na = 5\nreturn list(v)", "a may change"],
      ["v = w = 1\nreturn v", "in one piece"],
      ['v = 1\nreturn f"{v=}"', "prints the text"],
      ['v = "\\n"\nreturn f"{v}"', "cannot stand"],
      ["@step\ndef v():\n    return 1\nreturn v()", "decorator"],
      ["def v(x=[]):\n    return x\nreturn v()", "no constant"],
      ["def v(*x):\n    return x\nreturn v()", "any number"],
      ["def v(x):\n    return x\nreturn v()", "does not fit"],
      ["def v(x, y):\n    return x - y\nreturn v(y=step(), x=step())", "move past"],
    ],
  },
  Go: {
    file: "a.go",
    tools: ["go"],
    prelude:
      'package main\n\nimport "fmt"\n\ntype P struct{ v int }\n\nfunc (p *P) inc() { p.v++ }\n\nvar n int\n\nfunc next() int { n++; return n }\n',
    wrap: (body, i) => `func f${i}(a int, p P) any {\n${body}\n}\n`,
    main: (ids) => `func main() {\n${ids.map((i) => `fmt.Printf("%#v\\n", f${i}(2, P{1}))\n`).join("")}}\n`,
    run: (dir) => run(dir, "go", "run", "a.go"),
    kept: [
      ["v := a\nswitch {\ncase v > 1:\nreturn v\n}\nreturn 0", "case a > 1:\nreturn a"],
      ["var v any = a\nswitch x := v.(type) {\ncase int:\nreturn x\n}\nreturn 0", "any(a).(type)"],
      ["var v *P = nil\nreturn v", "(*P)(nil)"],
      ["v := 1.5\nreturn v * 2", "* 2"],
      ["v := -a\nreturn 1-v", "1-(-a)"],
      ["v := []int{1}\nfor _, x := range v {\na += x\n}\nreturn a", "range "],
      ["v := &p\nreturn v.v", "(&p).v"],
      ["v := 'a'\nreturn v + 1", "'a'"],
      ['v := len("ab")\nreturn v / 4.0', "/ 4.0"],
      ["const v int8 = 3\nreturn v", "int8(3)"],
      ["v := a + 1\nreturn v * v", "(a + 1) * (a + 1)"],
      ["var v float64 = 3\nreturn v / 2", "float64(3) / 2"],
      ["v := 3\nreturn []any{v / 2.0, v + a, v + 1}", "int(3) / 2.0, 3 + a, 3 + 1"],
      ["const v = 3\nreturn v / 2.0", "return 3 / 2.0"],
      ["const (\nw = 1\nv = w + 1\n)\nreturn v", "const (\nw = 1\n)\nreturn w + 1"],
      ["v := a\nreturn []any{P{v: v}, map[int]int{v: 1}}", "P{v: a}, map[int]int{a: 1}"],
      [
        "type M map[int]int\ntype L = []M\nv := a\nreturn []any{M{v: 1}, L{{v: 2}}, []*P{{v: v}}[0].v}",
        "M{a: 1}, L{{a: 2}}, []*P{{v: a}}",
      ],
      [
        "type T struct{ T int }\nv := a\nreturn []any{T{T: v}, map[P]int{{v: v}: 1}}",
        "T{T: a}, map[P]int{{v: a}: 1}",
      ],
      ["v := P{1}\nif v == p {\nreturn 1\n}\nreturn 0", "if (P{1}) == p"],
      ["if v := next(); v > 0 {\nreturn 1\n}\nreturn 0", "if next() > 0 {"],
      ["v := next()\nreturn fmt.Sprint(v, next())", "Sprint(next(), next())"],
    ],
    refused: [
      ["v := next()\nreturn v + v", "used 2 times"],
      ["q := &a\nv := a\n*q = 5\nreturn v", "may change a"],
      ["for _, x := range []int{1} {\nv := x\ndefer func() { n = v }()\n}\nreturn 0", "x may have changed"],
      ["v := 1\nreturn &v", "is changed"],
      ["v := p\nv.v = 2\nreturn v", "is changed"],
      ["v := p\nv.inc()\nreturn p", "may be changed"],
      ["v := p\np.inc()\nreturn v", "p may change"],
      ["v := n\nreturn v + next()", "may change n"],
      ["v := a\nagain:\nn = v\na++\ngoto again", "`goto again`"],
      ["type M map[int]int\nv := M{a: 1}\na++\nreturn v", "a may"],
      ["v := other.Map{a: 1}\na++\nreturn v", "a may"],
      ["v, w := 1, 2\nreturn v + w", "in one piece"],
      ["const (\nv = iota\nw\n)\nreturn v", "its place"],
      ["v := next()\nfor a < v {\na++\n}\nreturn a", "a loop"],
    ],
  },
  Rust: {
    file: "a.rs",
    tools: ["rustc"],
    prelude: "#[derive(Debug, PartialEq)]\nstruct S { v: i32 }\nfn next() -> i32 { 1 }\n",
    wrap: (body, i) => `fn f${i}(a: i32) -> impl std::fmt::Debug {\n${body}\n}\n`,
    main: (ids) => `fn main() {\n${ids.map((i) => `println!("{:?}", f${i}(2));\n`).join("")}}\n`,
    run: (dir) => run(dir, "rustc", "-Awarnings", "--edition=2021", "a.rs") + run(dir, `${dir}/a`),
    kept: [
      ["let v = a + 1;\n(v * 2, S { v }, vec![v])", "((a + 1) * 2, S { v: a + 1 }, vec![a + 1])"],
      ["let v: u8 = 200;\n!v", "!200_u8"],
      ["const v: u8 = 1 << 2;\nv.leading_zeros()", "(1_u8 << 2).leading", "v@6"],
      ['let v = a * 2;\nformat!("{v} {{v}} {v:?} {}", v)', '{}", a * 2, v = a * 2)'],
      ["let v = S { v: 1 };\nif v == (S { v: a }) { 1 } else { 2 }", "if (S { v: 1 }) =="],
      ["let a = a + 1;\na * 2", "{\n(a + 1) * 2", "a@5:5"],
      ["let v = a..9;\n(v).len()", "(a..9).len()"],
      ["let r = &[a, 2];\nlet v = *r;\nv[0]", "(*r)[0]"],
      ["let v = if a > 1 { 1 } else { 2 };\nv + 1", "(if a > 1 { 1 } else { 2 }) + 1"],
      ["let t = (next, 1);\nlet v = t.0;\nv()", "(t.0)()"],
      ["let v: f32 = 1.;\nv / 3.0", "1.0_f32"],
      ["let v: f32 = 1f32;\nv / 3.0", "1f32 / 3.0"],
      ["let v: bool = a > 1;\nv && a < 3", "a > 1 && a < 3"],
      ["let v: S = S { v: a };\nv", "\nS { v: a }\n"],
      ['let v: i32 = a;\nassert_eq!(v, 2, "{v}",);\nassert!(v > 1);', "v = a)"],
      ['let v = a / a;\nformat!("{v} {w}", w = 1)', "w = 1, v = a / a"],
      ["let v = a;\nif let Some(a) = None::<i32> { a } else { v }", "else { a }"],
      ["let v = a + 1;\nmatch Some(1) { Some(k) => k + v, None => 0 }", "k + (a + 1)"],
      ["let v = a as i64;\nv < 3", "(a as i64) < 3"],
      ['let v: u8 = "7".parse().unwrap();\n!v', "identity::<u8>("],
      ["let v = a;\nlet v = v + 1;\nv", "let v = a + 1;", "v@5"],
    ],
    refused: [
      ["let v = next();\nv + v", "used 2 times"],
      ["#[cfg(test)]\nlet v = 1;\nv", "has the attribute"],
      ["let Some(v) = Some(1) else { panic!() };\nv", "neither"],
      ["let mut b = 1;\nlet v = b;\nshow(&mut b);\nv", "b may change"],
      ["let mut b = 1;\nlet v = b;\nb.grow();\nv", "b may change"],
      ["let v = next();\nif a > 0 && v > 0 { 1 } else { 0 }", "does not always run"],
      [
        "struct G;\nimpl Drop for G { fn drop(&mut self) {} }\nfn g() -> G { G }\nlet v = g();\nshow(&v);\nnext()",
        "would be dropped",
      ],
      ["let mut v = 1;\nv.add_assign(1);\nv", "declared `mut`"],
      ["let mut b = 1;\nlet v = b;\n(b, _) = (2, 3);\nv", "b may change"],
      ["let mut v = 1;\nS { v } = s;\nv", "is changed"],
      ["let mut b = 1;\nlet v = b;\nlet ref mut r = b;\n*r = 2;\nv", "b may change"],
      ["let mut v = 1;\nv += 1;\nv", "is changed"],
      ["let v = a;\nlet a = 5;\nv + a", "a means something else"],
      ["let v = a;\nstringify!(v)", "argument of a macro"],
      ["let v = next();\ndebug_assert!(v > 0);", "does not always run"],
      ["let v = M.lock().unwrap();\nshow(&v);\nnext()", "would be dropped"],
    ],
  },
};

describe.each(Object.entries(LANGUAGES))(
  "%s",
  (_, { file, tools, prelude, wrap, main, run, kept, refused }) => {
    const inlined = async (body, i = 0, symbol = "v") =>
      (
        await changed(inlineSymbol, file, prelude + wrap(body, i), {
          symbol: symbol === "v" ? `f${i}.v` : symbol,
        })
      ).slice(prelude.length);

    test.each(kept)("inlines %j", async (body, expected, symbol) => {
      expect(await inlined(body, 0, symbol)).toContain(expected);
    });

    test.each(refused)("refuses %j", async (body, reason) => {
      await expect(inlined(body)).rejects.toMatchObject(failure(reason, 1));
    });

    test.skipIf(lacks(...tools))("the program prints the same", { timeout: 120_000 }, async () => {
      const output = (functions) =>
        run(project({ [file]: prelude + functions.join("") + main([...kept.keys()]) }));
      const after = await Promise.all(kept.map(([body, , symbol], i) => inlined(body, i, symbol)));
      expect(output(after)).toBe(output(kept.map(([body], i) => wrap(body, i))));
    });
  },
);

describe("projects", { timeout: 120_000 }, () => {
  const GO = { "go.mod": "module m\n\ngo 1.21\n" };
  test.each([
    [
      "a type",
      { "a.ts": "export function f() {\n  const v: string[] = [];\n  return v.length;\n}\n" },
      "v",
      { "a.ts": "export function f() {\n  return ([] as string[]).length;\n}\n" },
    ],
    [
      "CRLF and a BOM",
      { "a.ts": "\ufeffconst é = 1;\r\nexport const w = é;\r\n" },
      "é",
      { "a.ts": "\ufeffexport const w = 1;\r\n" },
    ],
    [
      "one call",
      { "a.ts": "const v = (x: any) => x.y;\nv(o);\nv(p);\nexport {};\n" },
      "v@3",
      { "a.ts": "const v = (x: any) => x.y;\nv(o);\n(p as any).y;\nexport {};\n" },
    ],
    [
      "a private method",
      {
        "a.ts":
          "export class A {\n  k = 1;\n  private v(x: number) {\n    return this.k + x;\n  }\n  g() {\n    return this.v(2);\n  }\n}\n",
      },
      "A.v",
      { "a.ts": "export class A {\n  k = 1;\n  g() {\n    return this.k + 2;\n  }\n}\n" },
    ],
    [
      "imports",
      {
        "a.ts": "export const k = 2;\nexport const v = k + 1;\n",
        "b.ts": 'import { v as w } from "./a";\n\nexport const x = w * 2;\n',
      },
      "v",
      {
        "a.ts": "export const k = 2;\n",
        "b.ts": 'import { k } from "./a";\n\nexport const x = (k + 1) * 2;\n',
      },
    ],
    [
      "a public function",
      {
        "a.ts": "export const v = (x: number) => x + 1;\n",
        "b.ts": 'import * as a from "./a";\nexport const x = a.v(2);\n',
      },
      "v",
      { "b.ts": "export const x = 2 + 1;\n" },
    ],
    [
      "a module that runs code",
      {
        "a.ts": "export const v = 1;\nconsole.log();\n",
        "b.ts": 'import { v } from "./a";\nconsole.log(v);\n',
      },
      "v",
      { "a.ts": "console.log();\n", "b.ts": 'import "./a";\nconsole.log(1);\n' },
    ],
    [
      "a Python module that runs code",
      { "p/a.py": "V = 1\nprint()\n", "p/b.py": "from .a import V\nprint(V)\n" },
      "V",
      { "p/a.py": "print()\n", "p/b.py": "from . import a\nprint(1)\n" },
    ],
    [
      "a nested Python module that runs code",
      { "p/q/é.py": "V = 1\nprint()\n", "p/b.py": "from .q.é import V\nprint(V)\n" },
      "V",
      { "p/q/é.py": "print()\n", "p/b.py": "from .q import é\nprint(1)\n" },
    ],
    [
      "__all__",
      { "a.py": '__all__ = ["V"]\nV = 1\nprint(V)\n' },
      "V",
      { "a.py": '__all__ = ["V"]\nV = 1\nprint(1)\n' },
    ],
    [
      "imports from elsewhere",
      {
        "p/a.ts": 'import { j, k } from "./k";\nexport const v = () => j + k;\n',
        "p/k.ts": "export const j = 1, k = 2;\n",
        "all.ts": 'export * from "./p/k";\n',
        "b.ts": 'import { k } from "./all";\nimport { v } from "./p/a";\nv() + k;\n',
      },
      "v",
      { "b.ts": 'import { k } from "./all";\nimport { j } from "./p/k";\nj + k + k;\n' },
    ],
    [
      "a package's entry",
      { "p/a.py": "K = 1\ndef v():\n    return K\n", "p/__init__.py": "from .a import v\nx = v()\ndel v\n" },
      "v",
      { "p/__init__.py": expect.stringMatching(/import (K, v|v, K)\nx = K\ndel v/) },
    ],
    [
      "Python modules",
      {
        "a.py": "import math\n\nK = 1\n\n\ndef _v(x):\n    return math.floor(x)\n",
        "b.py": "from a import K, _v\n\nprint(_v(K))\n",
      },
      "_v",
      {
        "a.py": "K = 1\n",
        "b.py": expect.stringMatching(/^(?=.*import math\n)(?=.*import K\n).*print\(math.floor\(K\)\)/s),
      },
    ],
    [
      "a Go package",
      {
        "a.go": 'package m\n\nimport "time"\n\nconst k = 2\nconst v = k * time.Second\n',
        "b.go": "package m\n\nvar W = v\n",
        ...GO,
      },
      "v",
      {
        "a.go": "package m\n\nconst k = 2\n",
        "b.go": 'package m\n\nimport "time"\n\nvar W = k * time.Second\n',
      },
    ],
  ])("%s", async (_, files, symbol, expected) => {
    const { texts } = await planned(inlineSymbol, files, { file: Object.keys(files)[0], symbol });
    expect(texts).toEqual(expected);
  });

  test.each([
    [{ "a.ts": "export const v = [];\n", "C.vue": "import { v } from './a'" }, "v", "C.vue needs v to stay"],
    [{ "a.ts": "const v = 1;\nexport type T = typeof v;\n" }, "v", "needs a name"],
    [
      { "a.ts": "const k = 2;\nexport const v = k;\n", "b.ts": 'import { v } from "./a";\nv;\n' },
      "v",
      "k is not visible at b.ts:2",
    ],
    [
      {
        "a.ts":
          "export class A { v() { return 1; } g() { return this.v(); } }\nclass B extends A { v() { return 2; } }\n",
      },
      "A.v",
      "also defined",
    ],
    [
      {
        "a.ts": 'import { n, up } from "./b";\nconst v = n;\nup();\nv;\n',
        "b.ts": "export let n = 0;\nexport const up = () => n++;\n",
      },
      "v",
      "n may change at b.ts:2",
    ],
    [{ "a.py": "def f():\n    global g\n    g = 1\ng = 0\nv = g\nf()\nprint(v)\n" }, "v", "may change g"],
    [
      {
        "a.ts": "export const k = 1;\nexport const v = k;\n",
        "k.ts": "export const k = 2;\n",
        "b.ts": 'import { v } from "./a";\nimport { k } from "./k";\nv + k;\n',
      },
      "v",
      "k means something else",
    ],
    [
      {
        "a.go": "//go:build js\n\npackage m\n\nconst v = 1\n",
        "b.go": "//go:build !js\n\npackage m\n\nconst v = 2\n",
      },
      "v",
      "for another build",
    ],
    [{ "a.py": "class A:\n    v = 1\n" }, "A.v", "can override"],
  ])("refuses %j", async (files, symbol, reason) => {
    await expect(planned(inlineSymbol, files, { file: Object.keys(files)[0], symbol })).rejects.toMatchObject(
      failure(reason, 1),
    );
  });

  test.skipIf(lacks("go", "gopls"))("Go calls go through gopls", async () => {
    const files = {
      ...GO,
      "a.go": "package m\n\nfunc v(x int) int { return x + 1 }\n\nfunc F(a int) int { return v(a) * 2 }\n",
    };
    const { texts } = await planned(inlineSymbol, files, { file: "a.go", symbol: "v" });
    expect(texts["a.go"]).toBe("package m\n\nfunc F(a int) int { return (a + 1) * 2 }\n");
  });

  test.skipIf(lacks("go", "gopls"))("a Go call that gopls declines keeps its types", async () => {
    const head =
      "package m\n\nvar K = 2\n\nfunc next() int { return 1 }\n\nfunc g(a, b int, c any) int { return a }\n\n";
    const files = {
      ...GO,
      "a.go": `${head}func v(x int, y float64) int { return g(next(), x, y) }\n\nfunc F() bool { return K > 0 && v(K, 1) > 0 }\n`,
    };
    const { texts } = await planned(inlineSymbol, files, { file: "a.go", symbol: "v" });
    expect(texts["a.go"]).toBe(`${head}func F() bool { return K > 0 && g(next(), K, float64(1)) > 0 }\n`);
  });

  test("passes the gate, and says why a declaration stays", async () => {
    const dir = repository({
      "a.ts": "export function v(x: number) {\n  return x + 1;\n}\nexport const w = v(1);\n",
    });
    const result = await execute(dir, ["inline-symbol", "a.ts", "v"]);
    expect(result.code).toBe(0);
    expect(JSON.stringify(result)).toContain("stays: it is public");
    expect(read(dir, "a.ts")).toContain("w = 1 + 1;");
  });
});

describe("single files", { timeout: 120_000 }, () => {
  test.each([
    [
      "a.tsx",
      "const v = Box;\nexport const e = <div><v /></div>;\nexport const w = v;\n",
      "v",
      "<v /></div>;\nexport const w = Box",
    ],
    ["a.tsx", "const V = ui.Box;\nexport const e = <V />;\n", "V", "<ui.Box />"],
    ["a.mjs", "const v = make();\nnew v();\nexport {};\n", "v", "new (make())()"],
    ["a.mjs", "const v = new A;\nv.x;\nexport {};\n", "v", "(new A).x"],
    [
      "a.mjs",
      "const __proto__ = null;\nuse({ __proto__ });\nexport {};\n",
      "__proto__",
      '["__proto__"]: null',
    ],
    ["a.mjs", 'const v = eval;\nv("1");\nexport {};\n', "v", '(0, eval)("1")'],
    ["a.ts", "const v: N = 1 + 2;\nuse(v * 2);\nexport {};\n", "v", "((1 + 2) as N) * 2"],
    [
      "a.mjs",
      'const v = x => x + 1;\nfor (const k of l) use(v(k));\nexport { v as w } from "x";\n',
      "v",
      "use(k + 1)",
    ],
    ["a.mjs", "const w = 1, v = 2;\nuse(v, w);\nexport {};\n", "v", "const w = 1;"],
    [
      "a.mjs",
      "class A {\n  constructor() { this.k = []; }\n  m() { const v = next(); this.k.push(v); }\n}\n",
      "A.m.v",
      "this.k.push(next())",
    ],
    [
      "a.mjs",
      "class A {\n  #v() {\n    return [\n      1,\n    ];\n  }\n  m() { return this.#v(); }\n}\n",
      "A.#v",
      "return [\n    1,\n  ];",
    ],
    ["a.ts", "enum E { A }\nconst v = E.A;\nexport const f = () => v;\n", "v", "() => E.A"],
    ["a.mjs", "const v = `${a}`;\nconsole.log(a);\nuse(v);\nexport {};\n", "v", "use(`${a}`)"],
    ["a.py", "v = 1\nclass K:\n  v = v\n  w = v\n", "v@1", "v = 1\n  w = v"],
    [
      "a.mjs",
      "const v = 1;\nexport function f(b = v) { var v = 2; return v; }\n",
      "v@1",
      "(b = 1) { var v = 2; return v;",
    ],
    ["a.py", "def f(a):\n  if a:\n    v = 1\n", "f.v", "    pass"],
    ["a.py", 'def f(a):\n  v = "x"\n  return f"{v}", f\'{v}\'\n', "f.v", "f\"{'x'}\", f'{\"x\"}'"],
    ["a.py", "def f(d):\n  v = d[0]\n  n = 1\n  return v + n\n", "f.v", "return d[0] + n"],
    ["a.py", "def f(a):\n  v = 1\n  return [(w := v) for _ in a], w\n", "f.v", "(w := 1)"],
    [
      "a.go",
      "package m\n\nconst k = 1 << 2\n\nfunc f() any {\n\tv := k + 1\n\treturn v / 2.0\n}\n",
      "f.v",
      "int(k + 1) / 2.0",
    ],
    ["a.go", "package m\n\nconst k int8 = 1\n\nfunc f() any {\n\tv := k\n\treturn v\n}\n", "f.v", "return k"],
    [
      "a.go",
      'package m\n\nfunc f(s string) any {\n\tvar v string = "a"\n\tw := []byte(s)\n\treturn v + string(w)\n}\n',
      "f.v",
      '"a" + string(w)',
    ],
    [
      "a.go",
      "package m\n\nfunc f(s string) any {\n\tv := []byte(s)\n\treturn v\n}\n",
      "f.v",
      "return []byte(s)",
    ],
    ["a.go", "package m\n\nfunc f(n uint) any {\n\tv := 1\n\treturn v << n\n}\n", "f.v", "int(1) << n"],
  ])("inlines in %s: %j", async (file, text, symbol, expected) => {
    expect(await changed(inlineSymbol, file, text, { symbol })).toContain(expected);
  });

  test.each([
    ["a.mjs", "const v = v + 1;\nexport {};\n", "v@1:7", "its own value"],
    ["a.mjs", "function v() { return 1; }\nexport {};\n", "v", "nothing calls v"],
    ["a.mjs", "function v() { return 1; }\nuse(v);\nv();\nexport {};\n", "v@2", "does not call v"],
    ["a.mjs", "function f() { const v = 1; return v +* 2; }\n", "v", "syntax error"],
    [
      "a.mjs",
      "const v = (x) => function () { return x; };\nfunction g() { return v(this); }\nexport {};\n",
      "v",
      "means something else",
    ],
    ["a.mjs", "const v = (x = next()) => x;\nv();\nexport {};\n", "v", "no constant"],
    ["a.mjs", "const v = o.x;\ntry { use(v); } catch {}\nexport {};\n", "v", "handled by"],
    ["a.mjs", "const v = g;\ng = 2;\nuse(v);\nexport {};\n", "v", "g may change"],
    ["a.mjs", "const v = `${a}`;\nfill(a);\nuse(v);\nexport {};\n", "v", "contents of a"],
    [
      "a.mjs",
      "const a = [];\nconst v = `${a}`;\nexport const f = () => v;\na[0] = 1;\n",
      "v",
      "contents of a",
    ],
    ["a.mjs", "let i = 0;\nfor (;;) { i++; const v = i; use(() => v); }\nexport {};\n", "v", "i may change"],
    [
      "a.mjs",
      "class A { m() { const v = next(); this.k.push(v); } n() { this.k = []; } }\n",
      "A.m.v",
      "move past",
    ],
    ["a.mjs", "const v = [];\nexport { v };\nuse(v);\n", "v", "evaluated twice"],
    [
      "a.ts",
      "class A {\n  @d\n  private v() { return 1; }\n  m() { return this.v(); }\n}\n",
      "A.v",
      "decorator",
    ],
    ["a.tsx", "const V = c ? A : B;\nexport const e = <V />;\n", "V", "needs a name"],
    ["a.ts", "function f(a) { const v = a; (a as any) = 2; return v; }\n", "v", "a may change"],
    ["a.js", "function f(a) { const v = a.x; return delete v; }\n", "v", "would remove something else"],
    ["a.py", "def _v(x): return x\n_v(1, 2)\n", "_v", "does not fit"],
    ["a.py", "async def v(): return 1\nv()\n", "v", "is async"],
    ["a.py", "def __dir__(): return []\n__dir__()\n", "__dir__", "Python itself"],
    ["a.py", "__x__ = 1\n", "__x__", "by its name"],
    ["a.py", "def v():\n  print(1)\n  return 1\nv()\n", "v", "more than one"],
    ["a.py", "def v(): return locals()\nv()\n", "v", "means something else"],
    ["a.py", "def f(a):\n  for v in a: print(v)\n", "v@2:7", "neither"],
    ["a.py", "def f(a, b):\n  v = a + b\n  v[0] = 1\n  return v\n", "f.v", "new object"],
    [
      "a.go",
      'package m\n\nimport "math"\n\nfunc f() any {\n\tv := math.Pi + 1\n\treturn v / 2.0\n}\n',
      "f.v",
      "constant",
    ],
    ["a.go", "package m\n\nconst (\n\tv = 5\n\tw = iota\n)\n\nvar x = v\n", "v", "its place"],
    ["a.go", "package m\n\nfunc f(v int) int { return v }\n", "v@3:8", "neither"],
    [
      "a.rs",
      "const v: u8 = 1;\nfn f() { #[cfg(a)] let w = v; }\nstruct A;\nimpl T for A { const K: u8 = 1; }\n",
      "K",
      "belongs to a trait",
    ],
  ])("refuses in %s: %j", async (file, text, symbol, reason) => {
    await expect(changed(inlineSymbol, file, text, { symbol })).rejects.toMatchObject(failure(reason, 1));
  });
});
