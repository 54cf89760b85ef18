import { program } from "../support/program";
import { inlinesInBodies, inlinesInFiles, refusesInBodies, refusesInFiles, run } from "./inlining";

const language = {
  file: "a.go",
  tools: ["go"],
  prelude: program`
    package main

    import "fmt"

    type P struct{ v int }

    func (p *P) inc() { p.v++ }

    var n int

    func next() int { n++; return n }
  `,
  wrap: (body, i) => `func f${i}(a int, p P) any {\n${body}}\n`,
  main: (ids) => `func main() {\n${ids.map((i) => `fmt.Printf("%#v\\n", f${i}(2, P{1}))\n`).join("")}}\n`,
  run: (dir) => run(dir, "go", "run", "a.go"),
};

inlinesInBodies(language, {
  "a use in a case": {
    before: program`
      v := a
      switch {
      case v > 1:
      	return v
      }
      return 0
    `,
    after: program`
      switch {
      case a > 1:
      	return a
      }
      return 0
    `,
  },
  "a declared interface type stays": {
    before: program`
      var v any = a
      switch x := v.(type) {
      case int:
      	return x
      }
      return 0
    `,
    after: program`
      switch x := any(a).(type) {
      case int:
      	return x
      }
      return 0
    `,
  },
  "nil keeps its pointer type": {
    before: program`
      var v *P = nil
      return v
    `,
    after: "return (*P)(nil)\n",
  },
  "a float stays a float": {
    before: program`
      v := 1.5
      return v * 2
    `,
    after: "return float64(1.5) * 2\n",
  },
  "a negation does not fuse with a minus": {
    before: program`
      v := -a
      return 1-v
    `,
    after: "return 1-(-a)\n",
  },
  "a slice literal moves into a range": {
    before: program`
      v := []int{1}
      for _, x := range v {
      	a += x
      }
      return a
    `,
    after: program`
      for _, x := range ([]int{1}) {
      	a += x
      }
      return a
    `,
  },
  "an address as a receiver gets parentheses": {
    before: program`
      v := &p
      return v.v
    `,
    after: "return (&p).v\n",
  },
  "a rune stays a rune": {
    before: program`
      v := 'a'
      return v + 1
    `,
    after: "return rune('a') + 1\n",
  },
  "a length stays an int": {
    before: program`
      v := len("ab")
      return v / 4.0
    `,
    after: 'return len("ab") / 4.0\n',
  },
  "a constant keeps its declared type": {
    before: program`
      const v int8 = 3
      return v
    `,
    after: "return int8(3)\n",
  },
  "a sum gets parentheses where it is multiplied": {
    before: program`
      v := a + 1
      return v * v
    `,
    after: "return (a + 1) * (a + 1)\n",
  },
  "a whole number keeps its declared float type": {
    before: program`
      var v float64 = 3
      return v / 2
    `,
    after: "return float64(3) / 2\n",
  },
  "an inferred int stays beside a float constant": {
    before: program`
      v := 3
      return []any{v / 2.0, v + a, v + 1}
    `,
    after: "return []any{int(3) / 2.0, 3 + a, 3 + 1}\n",
  },
  "an untyped constant stays untyped": {
    before: program`
      const v = 3
      return v / 2.0
    `,
    after: "return 3 / 2.0\n",
  },
  "a constant leaves its group": {
    before: program`
      const (
      	w = 1
      	v = w + 1
      )
      return v
    `,
    after: program`
      const (
      	w = 1
      )
      return w + 1
    `,
  },
  "a field's name stays, and a map's key is replaced": {
    before: program`
      v := a
      return []any{P{v: v}, map[int]int{v: 1}}
    `,
    after: "return []any{P{v: a}, map[int]int{a: 1}}\n",
  },
  "the keys of named and elided map types are replaced": {
    before: program`
      type M map[int]int
      type L = []M
      v := a
      return []any{M{v: 1}, L{{v: 2}}, []*P{{v: v}}[0].v}
    `,
    after: program`
      type M map[int]int
      type L = []M
      return []any{M{a: 1}, L{{a: 2}}, []*P{{v: a}}[0].v}
    `,
  },
  "a field may have the name of its type": {
    before: program`
      type T struct{ T int }
      v := a
      return []any{T{T: v}, map[P]int{{v: v}: 1}}
    `,
    after: program`
      type T struct{ T int }
      return []any{T{T: a}, map[P]int{{v: a}: 1}}
    `,
  },
  "a struct literal in a condition gets parentheses": {
    before: program`
      v := P{1}
      if v == p {
      	return 1
      }
      return 0
    `,
    after: program`
      if (P{1}) == p {
      	return 1
      }
      return 0
    `,
  },
  "a variable leaves the head of an if": {
    before: program`
      if v := next(); v > 0 {
      	return 1
      }
      return 0
    `,
    after: program`
      if next() > 0 {
      	return 1
      }
      return 0
    `,
  },
  "calls keep their order among arguments": {
    before: program`
      v := next()
      return fmt.Sprint(v, next())
    `,
    after: "return fmt.Sprint(next(), next())\n",
  },
  "an inferred int stays in a generic call": {
    before: program`
      v := 3
      return max(v, 2.0) / 2
    `,
    after: "return max(int(3), 2.0) / 2\n",
  },
});

refusesInBodies(language, {
  "a call that would run twice": {
    source: program`
      v := next()
      return v + v
    `,
    reason: "used 2 times",
  },
  "an operand that changes through a pointer": {
    source: program`
      q := &a
      v := a
      *q = 5
      return v
    `,
    reason: "may change a",
  },
  "a loop's variable that a closure would read later": {
    source: program`
      for _, x := range []int{1} {
      	v := x
      	defer func() { n = v }()
      }
      return 0
    `,
    reason: "x may have changed",
  },
  "a variable whose address is taken": {
    source: program`
      v := 1
      return &v
    `,
    reason: "is changed",
  },
  "a copy whose field is assigned": {
    source: program`
      v := p
      v.v = 2
      return v
    `,
    reason: "is changed",
  },
  "a copy that a method may change": {
    source: program`
      v := p
      v.inc()
      return p
    `,
    reason: "may be changed",
  },
  "an original that a method may change": {
    source: program`
      v := p
      p.inc()
      return v
    `,
    reason: "p may change",
  },
  "a global that a call beside it may change": {
    source: program`
      v := n
      return v + next()
    `,
    reason: "may change n",
  },
  "a use that a goto runs again": {
    source: program`
      v := a
      again:
      n = v
      a++
      goto again
    `,
    reason: "`goto again`",
  },
  "a map's key that changes before the use": {
    source: program`
      type M map[int]int
      v := M{a: 1}
      a++
      return v
    `,
    reason: "a may",
  },
  "a key of a foreign type that changes before the use": {
    source: program`
      v := other.Map{a: 1}
      a++
      return v
    `,
    reason: "a may",
  },
  "two variables in one declaration": {
    source: program`
      v, w := 1, 2
      return v + w
    `,
    reason: "in one piece",
  },
  "a constant from iota": {
    source: program`
      const (
      	v = iota
      	w
      )
      return v
    `,
    reason: "its place",
  },
  "a call that would move into a loop's condition": {
    source: program`
      v := next()
      for a < v {
      	a++
      }
      return a
    `,
    reason: "a loop",
  },
});

inlinesInFiles({
  "arithmetic on an untyped constant keeps its inferred type": {
    file: "a.go",
    symbol: "f.v",
    before: program`
      package m

      const k = 1 << 2

      func f() any {
      	v := k + 1
      	return v / 2.0
      }
    `,
    after: program`
      package m

      const k = 1 << 2

      func f() any {
      	return int(k + 1) / 2.0
      }
    `,
  },
  "a typed constant needs no conversion": {
    file: "a.go",
    symbol: "f.v",
    before: program`
      package m

      const k int8 = 1

      func f() any {
      	v := k
      	return v
      }
    `,
    after: program`
      package m

      const k int8 = 1

      func f() any {
      	return k
      }
    `,
  },
  "a string literal needs no conversion": {
    file: "a.go",
    symbol: "f.v",
    before: program`
      package m

      func f(s string) any {
      	var v string = "a"
      	w := []byte(s)
      	return v + string(w)
      }
    `,
    after: program`
      package m

      func f(s string) any {
      	w := []byte(s)
      	return "a" + string(w)
      }
    `,
  },
  "a conversion moves into a return": {
    file: "a.go",
    symbol: "f.v",
    before: program`
      package m

      func f(s string) any {
      	v := []byte(s)
      	return v
      }
    `,
    after: program`
      package m

      func f(s string) any {
      	return []byte(s)
      }
    `,
  },
  "the left side of a shift keeps its inferred type": {
    file: "a.go",
    symbol: "f.v",
    before: program`
      package m

      func f(n uint) any {
      	v := 1
      	return v << n
      }
    `,
    after: program`
      package m

      func f(n uint) any {
      	return int(1) << n
      }
    `,
  },
});

refusesInFiles({
  "a foreign constant that may be untyped": {
    file: "a.go",
    symbol: "f.v",
    source: program`
      package m

      import "math"

      func f() any {
      	v := math.Pi + 1
      	return v / 2.0
      }
    `,
    reason: "constant",
  },
  "a constant above an iota": {
    file: "a.go",
    symbol: "v",
    source: program`
      package m

      const (
      	v = 5
      	w = iota
      )

      var x = v
    `,
    reason: "its place",
  },
  "a parameter": {
    file: "a.go",
    symbol: "v@3:8",
    source: program`
      package m

      func f(v int) int { return v }
    `,
    reason: "neither",
  },
});
