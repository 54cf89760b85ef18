import { program } from "../support/program";
import { inlinesInBodies, refusesInBodies, refusesInFiles, run } from "./inlining";

const language = {
  file: "a.rs",
  tools: ["rustc"],
  prelude: program`
    #[derive(Debug, PartialEq)]
    struct S { v: i32 }
    fn next() -> i32 { 1 }
  `,
  wrap: (body, i) => `fn f${i}(a: i32) -> impl std::fmt::Debug {\n${body}}\n`,
  main: (ids) => `fn main() {\n${ids.map((i) => `println!("{:?}", f${i}(2));\n`).join("")}}\n`,
  run: (dir) => run(dir, "rustc", "-Awarnings", "--edition=2021", "a.rs") + run(dir, `${dir}/a`),
};

inlinesInBodies(language, {
  "uses in a tuple, a shorthand field and vec!": {
    before: program`
      let v = a + 1;
      (v * 2, S { v }, vec![v])
    `,
    after: "((a + 1) * 2, S { v: a + 1 }, vec![a + 1])\n",
  },
  "a declared type becomes a suffix": {
    before: program`
      let v: u8 = 200;
      !v
    `,
    after: "!200_u8\n",
  },
  "a shift takes the suffix on its left": {
    symbol: "v@2",
    before: program`
      const v: u8 = 1 << 2;
      v.leading_zeros()
    `,
    after: "(1_u8 << 2).leading_zeros()\n",
  },
  "a format string gets a named argument": {
    before: program`
      let v = a * 2;
      format!("{v} {{v}} {v:?} {}", v)
    `,
    after: 'format!("{v} {{v}} {v:?} {}", a * 2, v = a * 2)\n',
  },
  "a struct in a condition gets parentheses": {
    before: program`
      let v = S { v: 1 };
      if v == (S { v: a }) { 1 } else { 2 }
    `,
    after: "if (S { v: 1 }) == (S { v: a }) { 1 } else { 2 }\n",
  },
  "a variable that shadows its own operand": {
    symbol: "a@1:5",
    before: program`
      let a = a + 1;
      a * 2
    `,
    after: "(a + 1) * 2\n",
  },
  "a range does not get two pairs of parentheses": {
    before: program`
      let v = a..9;
      (v).len()
    `,
    after: "(a..9).len()\n",
  },
  "a dereference gets parentheses before an index": {
    before: program`
      let r = &[a, 2];
      let v = *r;
      v[0]
    `,
    after: program`
      let r = &[a, 2];
      (*r)[0]
    `,
  },
  "an if as an operand gets parentheses": {
    before: program`
      let v = if a > 1 { 1 } else { 2 };
      v + 1
    `,
    after: "(if a > 1 { 1 } else { 2 }) + 1\n",
  },
  "a field that is called gets parentheses": {
    before: program`
      let t = (next, 1);
      let v = t.0;
      v()
    `,
    after: program`
      let t = (next, 1);
      (t.0)()
    `,
  },
  "a float that ends in a dot gets a digit before its suffix": {
    before: program`
      let v: f32 = 1.;
      v / 3.0
    `,
    after: "1.0_f32 / 3.0\n",
  },
  "a number that has a suffix gets no second one": {
    before: program`
      let v: f32 = 1f32;
      v / 3.0
    `,
    after: "1f32 / 3.0\n",
  },
  "a comparison needs no type": {
    before: program`
      let v: bool = a > 1;
      v && a < 3
    `,
    after: "a > 1 && a < 3\n",
  },
  "a struct literal states its own type": {
    before: program`
      let v: S = S { v: a };
      v
    `,
    after: "S { v: a }\n",
  },
  "an assertion's message gets a named argument": {
    before: program`
      let v: i32 = a;
      assert_eq!(v, 2, "{v}",);
      assert!(v > 1);
    `,
    after: program`
      assert_eq!(a, 2, "{v}", v = a);
      assert!(a > 1);
    `,
  },
  "a named argument joins the others": {
    before: program`
      let v = a / a;
      format!("{v} {w}", w = 1)
    `,
    after: 'format!("{v} {w}", w = 1, v = a / a)\n',
  },
  "a pattern's variable does not reach the else": {
    before: program`
      let v = a;
      if let Some(a) = None::<i32> { a } else { v }
    `,
    after: "if let Some(a) = None::<i32> { a } else { a }\n",
  },
  "a use in a match arm": {
    before: program`
      let v = a + 1;
      match Some(1) { Some(k) => k + v, None => 0 }
    `,
    after: "match Some(1) { Some(k) => k + (a + 1), None => 0 }\n",
  },
  "a cast gets parentheses before <": {
    before: program`
      let v = a as i64;
      v < 3
    `,
    after: "(a as i64) < 3\n",
  },
  "a declared type still chooses the impl": {
    before: program`
      let v: u8 = "7".parse().unwrap();
      !v
    `,
    after: '!std::convert::identity::<u8>("7".parse().unwrap())\n',
  },
  "a variable that the next one shadows": {
    symbol: "v@1",
    before: program`
      let v = a;
      let v = v + 1;
      v
    `,
    after: program`
      let v = a + 1;
      v
    `,
  },
  "a declared type still settles that of its operand": {
    before: program`
      let b = 200;
      let v: u8 = b;
      !v
    `,
    after: program`
      let b = 200;
      !std::convert::identity::<u8>(b)
    `,
  },
});

refusesInBodies(language, {
  "a call that would run twice": {
    source: program`
      let v = next();
      v + v
    `,
    reason: "used 2 times",
  },
  "a variable with an attribute": {
    source: program`
      #[cfg(test)]
      let v = 1;
      v
    `,
    reason: "has the attribute",
  },
  "a variable from let-else": {
    source: program`
      let Some(v) = Some(1) else { panic!() };
      v
    `,
    reason: "neither",
  },
  "an operand that is borrowed mutably": {
    source: program`
      let mut b = 1;
      let v = b;
      show(&mut b);
      v
    `,
    reason: "b may change",
  },
  "an operand that a method may change": {
    source: program`
      let mut b = 1;
      let v = b;
      b.grow();
      v
    `,
    reason: "b may change",
  },
  "a call that would run only after &&": {
    source: program`
      let v = next();
      if a > 0 && v > 0 { 1 } else { 0 }
    `,
    reason: "does not always run",
  },
  "a guard that would be dropped early": {
    source: program`
      struct G;
      impl Drop for G { fn drop(&mut self) {} }
      fn g() -> G { G }
      let v = g();
      show(&v);
      next()
    `,
    reason: "would be dropped",
  },
  "a mut variable that a method may change": {
    source: program`
      let mut v = 1;
      v.add_assign(1);
      v
    `,
    reason: "declared `mut`",
  },
  "an operand that is assigned in a tuple": {
    source: program`
      let mut b = 1;
      let v = b;
      (b, _) = (2, 3);
      v
    `,
    reason: "b may change",
  },
  "a variable that is assigned by destructuring": {
    source: program`
      let mut v = 1;
      S { v } = s;
      v
    `,
    reason: "is changed",
  },
  "an operand that is bound by ref mut": {
    source: program`
      let mut b = 1;
      let v = b;
      let ref mut r = b;
      *r = 2;
      v
    `,
    reason: "b may change",
  },
  "a variable that is incremented": {
    source: program`
      let mut v = 1;
      v += 1;
      v
    `,
    reason: "is changed",
  },
  "an operand that is shadowed before the use": {
    source: program`
      let v = a;
      let a = 5;
      v + a
    `,
    reason: "a means something else",
  },
  "a use in an unknown macro": {
    source: program`
      let v = a;
      stringify!(v)
    `,
    reason: "argument of a macro",
  },
  "a call that would move into debug_assert!": {
    source: program`
      let v = next();
      debug_assert!(v > 0);
    `,
    reason: "does not always run",
  },
  "a lock that would be released early": {
    source: program`
      let v = M.lock().unwrap();
      show(&v);
      next()
    `,
    reason: "would be dropped",
  },
});

refusesInFiles({
  "a trait's constant": {
    file: "a.rs",
    symbol: "K",
    source: program`
      const v: u8 = 1;
      fn f() { #[cfg(a)] let w = v; }
      struct A;
      impl T for A { const K: u8 = 1; }
    `,
    reason: "belongs to a trait",
  },
});
