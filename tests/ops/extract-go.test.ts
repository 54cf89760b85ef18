import { expect, test } from "vitest";
import { extract } from "../../src/languages/go/extract";
import { program } from "../support/program";
import { GO } from "./compiled";
import { extracted, extractsInOneProgram } from "./extracting";
import { failure } from "./planning";

const language = {
  project: GO,
  tools: ["go", "gopls"],
  extract,
  prelude: program`
    package main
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
  `,
  main: (calls) => `func main() { ${calls.map((call) => `fmt.Println(${call})`).join("; ")} }\n`,
};

extractsInOneProgram(language, {
  "inputs of several types, with an early return": {
    source: program`
        func f() string {
        	s, ok, a, p := "a", true, [1]int{1}, T{}
      > 	if !ok {
      > 		return "x"
      > 	}
      > 	u, w, x, y := s, ok, a, p
        	return fmt.Sprint(u, w, x, y)
        }
    `,
  },
  "an array that is sliced, and a variable whose address is taken": {
    source: program`
        func f() any {
        	a, n := [2]int{1, 2}, 1
      > 	s := a[:]
      > 	q := &n
      > 	m := map[int]T{n: {n: n}}
      > 	*q += len(m)
        	s[0] = 5
        	return []any{a, n, *q}
        }
    `,
  },
  "a switch that returns through fallthrough": {
    source: program`
        func f() int {
        	a := 1
      > 	switch a {
      > 	case 1:
      > 		fallthrough
      > 	default:
      > 		return 2
      > 	}
        }
    `,
  },
  "an endless loop with jumps of its own": {
    source: program`
        func f() int {
        	a := 1
      > 	for i := 0; ; i++ {
      > 		for {
      > 			break
      > 		}
      > 		if i < a {
      > 			continue
      > 		}
      > 		return i
      > 	}
        }
    `,
  },
  "a select that returns": {
    source: program`
        func f() int {
      > 	select {
      > 	default:
      > 		return 2
      > 	}
        }
    `,
  },
  "a bare return in a closure": {
    source: program`
        func f() int {
        	func() {
        		if true {
      > 			fmt.Println(1)
      > 			return
        		}
        		fmt.Println(2)
        	}()
        	return 1
        }
    `,
  },
  "a named result that a deferred call changes": {
    source: program`
        func f() (n int) {
        	defer func() { n++ }()
      > 	n = 4
      > 	if n > 3 {
      > 		return
      > 	}
        	return 9
        }
    `,
  },
  "an input whose type's package is not imported": {
    source: program`
        func f() any {
        	h := md5.New()
      > 	n := h.Size()
        	return n
        }
    `,
  },
  "comments, with a new and a changed result": {
    source: program`
        func f() int {
        	a := 1
      > 	// why
      > 	b := a + 1 // two
      > 	a++
        	return a + b
        }
    `,
  },
  "writes to an element and to a field": {
    source: program`
        func f() any {
        	var a [2]int
        	p := T{}
      > 	a[0] = 1
      > 	p.n = 2
        	return []any{a, p}
        }
    `,
  },
  "a method with a pointer receiver": {
    source: program`
        func f() any {
        	p := T{}
      > 	p.add()
        	return p
        }
    `,
  },
  "a variable that also changes through a pointer": {
    source: program`
        func f() int {
        	a := 1
        	p := &a
      > 	a = 2
      > 	*p += a
        	return a
        }
    `,
  },
  "a variable that a closure changes": {
    source: program`
        func f() int {
        	a := 1
        	f := func() { a++ }
      > 	f()
      > 	b := a
        	return b
        }
    `,
  },
  "a value that the next round reads": {
    source: program`
        func f() int {
        	a := 0
        	for i := 0; i < 3; i++ {
        		fmt.Println(a)
      > 		a += i + 1
        	}
        	return 0
        }
    `,
  },
  "a named result that is set before a panic": {
    source: program`
        func f() (n int) {
        	defer func() { recover() }()
      > 	n = 4
      > 	panic(1)
        }
    `,
  },
  "a bare return of a named result": {
    source: program`
        func f() (n int) {
      > 	n = 4
      > 	if n > 3 {
      > 		return
      > 	}
        	return 9
        }
    `,
  },
  "a continue, a break and a return together": {
    source: program`
        func f() int {
        	s := 0
        outer:
        	for i := range 9 {
      > 		s += i
      > 		if i == 1 {
      > 			continue outer
      > 		}
      > 		if i == 4 {
      > 			break
      > 		}
      > 		if i > 7 {
      > 			return -1
      > 		}
        		s *= 2
        	}
        	return s
        }
    `,
  },
  "a declaration that reuses err": {
    source: program`
        func f() (int, error) {
        	a, err := two()
      > 	b, err := two()
      > 	if b > 5 {
      > 		return two()
      > 	}
        	return a + b, err
        }
    `,
  },
  "a builder, and a raw string on several lines": {
    source: program`
        func f() string {
      > 	var b strings.Builder
      > 	b.WriteString(\`a
      >   b\`)
        	b.WriteString("c")
        	return b.String()
        }
    `,
  },
  "a type switch's variable, and a local constant": {
    source: program`
        func f() int {
        	const k = 2
        	var v any = 3
        	switch x := v.(type) {
        	case int:
      > 		return x * k
        	}
        	return 0
        }
    `,
  },
  "a variable that shadows another twice": {
    source: program`
        func f() int {
        	a := 1
        	if a := a + 1; a > 0 {
      > 		a := a * 2
      > 		fmt.Println(a)
        	}
        	return a
        }
    `,
  },
  "an endless loop that returns from a switch": {
    source: program`
        func f() int {
      > 	for {
      > 		switch {
      > 		default:
      > 			return 1
      > 		}
      > 	}
        }
    `,
  },
  "local constants that depend on iota": {
    source: program`
        func f() int {
        	const (
        		j = iota
        		i
        	)
        	const two = i + 1
        	const k = two * 2
      > 	a := k + j
        	return a
        }
    `,
  },
  "keys of maps and names of fields": {
    source: program`
        func f() any {
        	k, n := 1, 2
      > 	m := []M{{k: 2}, M{k: T{n: 3}.n}}
        	return []any{m, k, n}
        }
    `,
  },
  "a defer": {
    source: program`
        func f() int {
      > 	defer fmt.Println(1)
        	return 1
        }
    `,
    reason: "defer",
  },
  "a recover": {
    source: program`
        func f() int {
        	defer func() {
      > 		recover()
        	}()
        	return 1
        }
    `,
    reason: "recover",
  },
  "a variable and a pointer to it, both used later": {
    source: program`
        func f() int {
      > 	a := 1
      > 	p := &a
        	*p = 2
        	return a
        }
    `,
    reason: "shared",
  },
  "a goto out of the range": {
    source: program`
        func f() int {
      > 	goto end
        end:
        	return 1
        }
    `,
    reason: "crosses",
  },
  "a local type": {
    source: program`
        func f() any {
        	type L int
      > 	a := L(1)
        	return a
        }
    `,
    reason: "both or neither",
  },
  "a range that is not whole statements": {
    source: program`
        func f() int {
      > 	if true {
        		return 2
        	}
        	return 1
        }
    `,
    reason: "not whole statements",
  },
  "an untyped constant and an inferred float keep their types": {
    source: program`
        func f() any {
        	const k = 3
        	x := 1.0
      > 	y := x / 2
      > 	z := k / 2.0
        	return []any{y, z}
        }
    `,
  },
});

test.each([
  ["init", "Go cannot call"],
  ["min", "would hide Go's own min"],
])("refuses the name %s", async (name, reason) => {
  const marked = program`
      package m

      func f() {
    > 	print(1)
      }
  `;
  await expect(extracted("a.go", marked, { name })).rejects.toMatchObject(failure(reason, 1));
});
