import { program } from "../support/program";
import { inlinesInBodies, inlinesInFiles, refusesInBodies, refusesInFiles, run } from "./inlining";

const language = {
  file: "a.mjs",
  tools: [],
  prelude: program`
    let n = 0;
    const next = () => ++n;
    const o = { x: 1, m() { return this === o; } };
  `,
  wrap: (body, i) => `function f${i}(a = 2, b = 3) {\n${body}}\n`,
  main: (ids) => ids.map((i) => `console.log(f${i}(), n);\n`).join(""),
  run: (dir) => run(dir, process.execPath, "a.mjs"),
};

inlinesInBodies(language, {
  "a sum gets parentheses where it is multiplied": {
    before: program`
      const v = a + b;
      return v * v + v;
    `,
    after: "return (a + b) * (a + b) + (a + b);\n",
  },
  "parentheses that are not needed go": {
    before: program`
      const v = (a * b);
      return v + 1;
    `,
    after: "return a * b + 1;\n",
  },
  "a negation does not fuse with a sign or a power": {
    before: program`
      const v = -a;
      return [-v, v ** 2, 1 - v];
    `,
    after: "return [-(-a), (-a) ** 2, 1 - -a];\n",
  },
  "|| does not mix with ??": {
    before: program`
      const v = a || b;
      return v ?? 1;
    `,
    after: "return (a || b) ?? 1;\n",
  },
  "a conditional gets parentheses only as a condition": {
    before: program`
      const v = a ? 0 : 1;
      return v ? v : 2;
    `,
    after: "return (a ? 0 : 1) ? a ? 0 : 1 : 2;\n",
  },
  "a number as a receiver, and in a shorthand property": {
    before: program`
      const v = 1;
      return [v.toFixed(), { v }];
    `,
    after: "return [(1).toFixed(), { v: 1 }];\n",
  },
  "a call moves into the first thing that runs": {
    before: program`
      const v = next();
      return Math.abs(v) + next();
    `,
    after: "return Math.abs(next()) + next();\n",
  },
  "a call moves into an assignment": {
    before: program`
      const v = next();
      b = v;
      return b;
    `,
    after: program`
      b = next();
      return b;
    `,
  },
  "inlining a method keeps it unbound": {
    before: program`
      const v = o.m;
      return v();
    `,
    after: "return (0, o.m)();\n",
  },
  "an optional chain ends where it did": {
    before: program`
      const v = o?.x;
      return v.y;
    `,
    after: "return (o?.x).y;\n",
  },
  "a line that now starts with a bracket gets a semicolon": {
    before: program`
      const v = [1]
      b = a
      v.push(2)
      return b
    `,
    after: program`
      b = a
      ;[1].push(2)
      return b
    `,
  },
  "removing a variable does not join the lines around it": {
    before: program`
      b = next
      const v = 1;
      [a] = [5]
      return a + v
    `,
    after: program`
      b = next
      ;[a] = [5]
      return a + 1
    `,
  },
  "removing a function does not join the lines around it": {
    before: program`
      b = next
      function v() { return 1 }
      [a] = [5]
      return a + v()
    `,
    after: program`
      b = next
      ;[a] = [5]
      return a + 1
    `,
  },
  "an if keeps a body": {
    before: program`
      if (!a) var v = 1;
      return b;
    `,
    after: program`
      if (!a) {}
      return b;
    `,
  },
  "an object at the start of a statement gets parentheses": {
    before: program`
      const v = { a };
      next();
      v.a.toFixed();
    `,
    after: program`
      next();
      ({ a }).a.toFixed();
    `,
  },
  "a variable leaves the middle of its list": {
    before: program`
      const w = 1, v = 2, x = 3;
      return w + v + x;
    `,
    after: program`
      const w = 1, x = 3;
      return w + 2 + x;
    `,
  },
  "an inner variable of the same name stays": {
    symbol: "v@1",
    before: program`
      const w = 1, v = w;
      return [v].map((v) => v);
    `,
    after: program`
      const w = 1;
      return [w].map((v) => v);
    `,
  },
  "an operand may be the target of the use": {
    before: program`
      const v = a;
      a = v + 1;
      return a;
    `,
    after: program`
      a = a + 1;
      return a;
    `,
  },
  "the comments at the variable stay": {
    before: program`
      // Why.
      const v = a; // How.
      return v;
    `,
    after: program`
      // Why.
      // How.
      return a;
    `,
  },
  "a variable may have the name of the member that it reads": {
    symbol: "x@1",
    before: program`
      const x = o.x;
      return x;
    `,
    after: "return o.x;\n",
  },
  "a member is read twice when nothing comes between": {
    before: program`
      const v = o.x;
      if (a) return v + v;
    `,
    after: "if (a) return o.x + o.x;\n",
  },
  "a function that is only handed on moves as a value": {
    before: program`
      const v = (x) => x + 1;
      return [1].map(v);
    `,
    after: "return [1].map((x) => x + 1);\n",
  },
  "an argument gets parentheses at each use": {
    before: program`
      const v = (x) => x * x;
      return 1 / v(a + 1);
    `,
    after: "return 1 / ((a + 1) * (a + 1));\n",
  },
  "a call in the arguments of another": {
    before: program`
      function v(x, y) { return x - y; }
      return v(v(a, 1), 2);
    `,
    after: "return a - 1 - 2;\n",
  },
  "arguments with effects keep their order": {
    before: program`
      function v(x, y) { return x - y; }
      return v(next(), next());
    `,
    after: "return next() - next();\n",
  },
  "defaults apply to arguments that are missing or undefined": {
    before: program`
      function v(x, y = 5, z) { return [x, y, z]; }
      return [v(1), v(1, a), v(1, undefined), v(1, 2)];
    `,
    after:
      "return [[1, 5, undefined], [1, (a === undefined ? 5 : a), undefined], [1, 5, undefined], [1, 2, undefined]];\n",
  },
  "an object as an arrow's body gets parentheses": {
    before: program`
      const v = (x) => ({ x });
      return [1].map((k) => v(k));
    `,
    after: "return [1].map((k) => ({ x: k }));\n",
  },
  "a function that is also used as a value stays": {
    before: program`
      const v = (x) => x;
      return [v(a + b) * 2, [1].map(v)];
    `,
    after: program`
      const v = (x) => x;
      return [(a + b) * 2, [1].map(v)];
    `,
  },
  "a regular expression without state moves into several uses": {
    before: program`
      const v = /^[a-z]+$/;
      return ["a", "1"].map((s) => v.test(s) && v.source);
    `,
    after: 'return ["a", "1"].map((s) => /^[a-z]+$/.test(s) && /^[a-z]+$/.source);\n',
  },
  "a global regular expression moves into replace": {
    before: program`
      const v = /a/g;
      return ["aa".replace(v, "b"), "aa".split(v)];
    `,
    after: 'return ["aa".replace(/a/g, "b"), "aa".split(/a/g)];\n',
  },
  "arithmetic moves past a call that takes its operand": {
    before: program`
      const v = a - 1;
      Math.abs(a);
      return v;
    `,
    after: program`
      Math.abs(a);
      return a - 1;
    `,
  },
});

refusesInBodies(language, {
  "a call that would run twice": {
    source: program`
      const v = next();
      return v + v;
    `,
    reason: "used 2 times",
  },
  "an array that would be made twice": {
    source: program`
      const v = [];
      return v === v;
    `,
    reason: "new object",
  },
  "a call whose result is never used": {
    source: "const v = next();\n",
    reason: "would be lost",
  },
  "a call that would run only after &&": {
    source: program`
      const v = next();
      return a && v;
    `,
    reason: "does not always run",
  },
  "a call that would run only in an optional call": {
    source: program`
      const v = next();
      return a?.m(v);
    `,
    reason: "does not always run",
  },
  "a call that would move past a return": {
    source: program`
      const v = next();
      if (a) return;
      return v;
    `,
    reason: "move past",
  },
  "a call that would move past another": {
    source: program`
      const v = next();
      return next() - v;
    `,
    reason: "move past `next()`",
  },
  "a call that would move past a read of what it changes": {
    source: program`
      const v = next();
      return n + v;
    `,
    reason: "move past `n`",
  },
  "a call that would move past the read in +=": {
    source: program`
      const v = next();
      o.x += v;
    `,
    reason: "move past `o.x`",
  },
  "an increment that would move past a read": {
    source: program`
      const v = a++;
      return a + v;
    `,
    reason: "move past `a`",
  },
  "a call that would move into a loop": {
    source: program`
      const v = next();
      while (a--) b += v;
    `,
    reason: "a loop",
  },
  "a call that would move into a closure": {
    source: program`
      const v = next();
      return () => v;
    `,
    reason: "another function",
  },
  "a call that would move into a try": {
    source: program`
      const v = next();
      try {
        return v;
      } catch {}
    `,
    reason: "handled by",
  },
  "a variable that is incremented": {
    source: program`
      let v = 1;
      v++;
      return v;
    `,
    reason: "is changed at",
  },
  "a variable that is assigned by destructuring": {
    source: program`
      let v = 1;
      [v] = [2];
      return v;
    `,
    reason: "is changed at",
  },
  "an operand that is assigned before the use": {
    source: program`
      const v = a;
      a = 1;
      return v;
    `,
    reason: "a may change",
  },
  "an operand that changes in the round before": {
    source: program`
      const v = a;
      for (;;) {
        b += v;
        a++;
      }
    `,
    reason: "a may change",
  },
  "an operand that changes before a closure runs": {
    source: program`
      const v = a;
      const g = () => v;
      a = 1;
      return g();
    `,
    reason: "a may change",
  },
  "an operand that a call changes": {
    source: program`
      const v = n;
      next();
      return v;
    `,
    reason: "may change n",
  },
  "a member that a call may change": {
    source: program`
      const v = o.x;
      next();
      return v;
    `,
    reason: "may change `o.x`",
  },
  "a member that is assigned before the use": {
    source: program`
      const v = o.x;
      o.x = 2;
      return v;
    `,
    reason: "may change `o.x`",
  },
  "a member that a closure would read later": {
    source: program`
      const v = o.x;
      return () => v;
    `,
    reason: "may have changed",
  },
  "an operand that a parameter hides": {
    source: program`
      const v = a;
      return [1].map((a) => a + v);
    `,
    reason: "a means something else",
  },
  "this in another function": {
    source: program`
      const v = this;
      return function () {
        return v;
      };
    `,
    reason: "`this` means something else",
  },
  "a var that is set in only one branch": {
    source: program`
      if (a) {
        var v = 1;
      }
      return v;
    `,
    reason: "may not have its value",
  },
  "a variable from destructuring": {
    source: program`
      const { v } = o;
      return v;
    `,
    reason: "declared by itself",
  },
  "a variable in the head of a loop": {
    source: "for (const v = 1; ;) return v;\n",
    reason: "head of a loop",
  },
  "a variable that eval can reach": {
    source: program`
      const v = 1;
      return eval("v");
    `,
    reason: "by its name",
  },
  "an argument that would run twice": {
    source: program`
      const v = (x) => x + x;
      return v(next());
    `,
    reason: "used 2 times",
  },
  "arguments that would run in another order": {
    source: program`
      const v = (x, y) => y - x;
      return v(next(), next());
    `,
    reason: "move past",
  },
  "an argument that a later one changes": {
    source: program`
      const v = (x, y) => y - x;
      return v(n, next());
    `,
    reason: "may change n",
  },
  "a spare argument with an effect": {
    source: program`
      const v = () => 1;
      return v(next());
    `,
    reason: "would be lost",
  },
  "spread arguments": {
    source: program`
      const v = (x) => x;
      return v(...a);
    `,
    reason: "hides which",
  },
  "a rest parameter": {
    source: program`
      const v = (...x) => x;
      return v(1);
    `,
    reason: "not a plain name",
  },
  "a recursive function": {
    source: program`
      const v = (x) => x && v(x - 1);
      return v(1);
    `,
    reason: "recursive",
  },
  "an async function": {
    source: program`
      const v = async () => 1;
      return v();
    `,
    reason: "async",
  },
  "a function that reads arguments": {
    source: program`
      function v() {
        return arguments;
      }
      return v(1);
    `,
    reason: "arguments",
  },
  "a function with two statements": {
    source: program`
      function v() {
        next();
        return 1;
      }
      return v();
    `,
    reason: "more than one",
  },
  "a function that is reassigned": {
    source: program`
      function v() {
        return 1;
      }
      v = next;
      return v();
    `,
    reason: "defined again",
  },
  "a function that nothing calls": {
    source: program`
      function v() {
        return 1;
      }
    `,
    reason: "nothing calls",
  },
  "a function that changes its parameter": {
    source: program`
      const v = (x) => x++;
      return v(a);
    `,
    reason: "is changed",
  },
  "an argument that a name in the body would capture": {
    source: program`
      const v = (x) => [1].map((a) => a + x);
      return v(a);
    `,
    reason: "captured",
  },
  "an argument with an effect that may be undefined": {
    source: program`
      const v = (x = 1) => x;
      return v(next());
    `,
    reason: "may be undefined",
  },
  "a loop's var that a closure would read later": {
    source: program`
      const v = (x) => () => x;
      for (var i of a) b.push(v(i));
    `,
    reason: "i may have changed",
  },
  "an operand that a static block changes": {
    source: program`
      const v = a;
      class K {
        static {
          a++;
        }
      }
      return v;
    `,
    reason: "a may change",
  },
  "an operand that a static field changes": {
    source: program`
      const v = n;
      class K {
        static k = next();
      }
      return v;
    `,
    reason: "may change n",
  },
  "an operand that a computed key changes": {
    source: program`
      const v = n;
      class K {
        [next()]() {}
      }
      return v;
    `,
    reason: "may change n",
  },
  "a global regular expression that remembers its place": {
    source: program`
      const v = /a/g;
      return [v.test("a"), v.test("a")];
    `,
    reason: "new object",
  },
  "a sticky regular expression": {
    source: program`
      const v = /a/y;
      return ["a".match(v), "a".match(v)];
    `,
    reason: "new object",
  },
  "a regular expression that is compared": {
    source: program`
      const v = /a/;
      return v === v;
    `,
    reason: "new object",
  },
  "a date that is read before it is set": {
    source: program`
      const v = +a;
      a.setTime(5);
      return v;
    `,
    reason: "contents of a",
  },
  "a difference of dates, one of which an alias sets": {
    source: program`
      const c = a;
      const v = a - b;
      c.setTime(5);
      return v;
    `,
    reason: "contents of a",
  },
  "a comparison of dates, one of which a function sets": {
    source: program`
      const reset = (date) => date.setTime(0);
      const v = a < b;
      reset(a);
      return v;
    `,
    reason: "contents of a",
  },
});

inlinesInFiles({
  "a lower-case tag is no use of the variable": {
    file: "a.tsx",
    symbol: "v",
    before: program`
      const v = Box;
      export const e = <div><v /></div>;
      export const w = v;
    `,
    after: program`
      export const e = <div><v /></div>;
      export const w = Box;
    `,
  },
  "a member can be a tag": {
    file: "a.tsx",
    symbol: "V",
    before: program`
      const V = ui.Box;
      export const e = <V />;
    `,
    after: "export const e = <ui.Box />;\n",
  },
  "a call gets parentheses after new": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const v = make();
      new v();
      export {};
    `,
    after: program`
      new (make())();
      export {};
    `,
  },
  "new without arguments gets parentheses": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const v = new A;
      v.x;
      export {};
    `,
    after: program`
      (new A).x;
      export {};
    `,
  },
  "a shorthand __proto__ stays an own property": {
    file: "a.mjs",
    symbol: "__proto__",
    before: program`
      const __proto__ = null;
      use({ __proto__ });
      export {};
    `,
    after: program`
      use({ ["__proto__"]: null });
      export {};
    `,
  },
  "eval stays indirect": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const v = eval;
      v("1");
      export {};
    `,
    after: program`
      (0, eval)("1");
      export {};
    `,
  },
  "a sum gets parentheses before its cast": {
    file: "a.ts",
    symbol: "v",
    before: program`
      const v: N = 1 + 2;
      use(v * 2);
      export {};
    `,
    after: program`
      use(((1 + 2) as N) * 2);
      export {};
    `,
  },
  "a re-export of the same name is no use": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const v = x => x + 1;
      for (const k of l) use(v(k));
      export { v as w } from "x";
    `,
    after: program`
      for (const k of l) use(k + 1);
      export { v as w } from "x";
    `,
  },
  "a variable leaves the end of its list": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const w = 1, v = 2;
      use(v, w);
      export {};
    `,
    after: program`
      const w = 1;
      use(2, w);
      export {};
    `,
  },
  "a call moves past a field that only the constructor sets": {
    file: "a.mjs",
    symbol: "A.m.v",
    before: program`
      class A {
        constructor() { this.k = []; }
        m() { const v = next(); this.k.push(v); }
      }
    `,
    after: program`
      class A {
        constructor() { this.k = []; }
        m() { this.k.push(next()); }
      }
    `,
  },
  "a body on several lines takes the indentation of the call": {
    file: "a.mjs",
    symbol: "A.#v",
    before: program`
      class A {
        #v() {
          return [
            1,
          ];
        }
        m() { return this.#v(); }
      }
    `,
    after: program`
      class A {
        m() { return [
          1,
        ]; }
      }
    `,
  },
  "an enum's member moves into a closure": {
    file: "a.ts",
    symbol: "v",
    before: program`
      enum E { A }
      const v = E.A;
      export const f = () => v;
    `,
    after: program`
      enum E { A }
      export const f = () => E.A;
    `,
  },
  "a template moves past a call that only prints": {
    file: "a.mjs",
    symbol: "v",
    before: program`
      const v = \`\${a}\`;
      console.log(a);
      use(v);
      export {};
    `,
    after: program`
      console.log(a);
      use(\`\${a}\`);
      export {};
    `,
  },
  "a default does not see the body's variable": {
    file: "a.mjs",
    symbol: "v@1",
    before: program`
      const v = 1;
      export function f(b = v) { var v = 2; return v; }
    `,
    after: "export function f(b = 1) { var v = 2; return v; }\n",
  },
});

refusesInFiles({
  "a variable in its own value": {
    file: "a.mjs",
    symbol: "v@1:7",
    source: program`
      const v = v + 1;
      export {};
    `,
    reason: "its own value",
  },
  "a function that nothing calls": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      function v() { return 1; }
      export {};
    `,
    reason: "nothing calls v",
  },
  "a line that holds no call": {
    file: "a.mjs",
    symbol: "v@2",
    source: program`
      function v() { return 1; }
      use(v);
      v();
      export {};
    `,
    reason: "does not call v",
  },
  "a syntax error near the use": {
    file: "a.mjs",
    symbol: "v",
    source: "function f() { const v = 1; return v +* 2; }\n",
    reason: "syntax error",
  },
  "this as an argument, inside another function": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = (x) => function () { return x; };
      function g() { return v(this); }
      export {};
    `,
    reason: "means something else",
  },
  "a default with an effect": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = (x = next()) => x;
      v();
      export {};
    `,
    reason: "no constant",
  },
  "a member that would be read in a try": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = o.x;
      try { use(v); } catch {}
      export {};
    `,
    reason: "handled by",
  },
  "a global that is assigned before the use": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = g;
      g = 2;
      use(v);
      export {};
    `,
    reason: "g may change",
  },
  "a template whose operand a call may change": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = \`\${a}\`;
      fill(a);
      use(v);
      export {};
    `,
    reason: "contents of a",
  },
  "a template whose operand changes before a closure runs": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const a = [];
      const v = \`\${a}\`;
      export const f = () => v;
      a[0] = 1;
    `,
    reason: "contents of a",
  },
  "a counter that a closure would read later": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      let i = 0;
      for (;;) { i++; const v = i; use(() => v); }
      export {};
    `,
    reason: "i may change",
  },
  "a call that would move past a field that is reassigned": {
    file: "a.mjs",
    symbol: "A.m.v",
    source: program`
      class A {
        m() {
          const v = next();
          this.k.push(v);
        }
        n() {
          this.k = [];
        }
      }
    `,
    reason: "move past",
  },
  "a new object that is also exported": {
    file: "a.mjs",
    symbol: "v",
    source: program`
      const v = [];
      export { v };
      use(v);
    `,
    reason: "evaluated twice",
  },
  "a decorated method": {
    file: "a.ts",
    symbol: "A.v",
    source: program`
      class A {
        @d
        private v() { return 1; }
        m() { return this.v(); }
      }
    `,
    reason: "decorator",
  },
  "a conditional as a tag": {
    file: "a.tsx",
    symbol: "V",
    source: program`
      const V = c ? A : B;
      export const e = <V />;
    `,
    reason: "needs a name",
  },
  "an operand that is assigned through a cast": {
    file: "a.ts",
    symbol: "v",
    source: program`
      function f(a) {
        const v = a;
        (a as any) = 2;
        return v;
      }
    `,
    reason: "a may change",
  },
  "a variable after delete": {
    file: "a.js",
    symbol: "v",
    source: program`
      function f(a) {
        const v = a.x;
        return delete v;
      }
    `,
    reason: "would remove something else",
  },
});
