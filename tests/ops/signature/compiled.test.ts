import { describe, expect, test } from "vitest";
import { lacks } from "../../support/ops";
import { program } from "../../support/program";
import { GO, RUST } from "../compiled";
import { changing, expectAll } from "./cases";

describe.skipIf(lacks("go", "gopls"))("changing a signature in Go", { timeout: 120_000 }, () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      ...GO.files,
      "lib/lib.go": program`
        package lib

        type Mode int

        const Fast Mode = 1

        type Store interface {
        	Put(string, int) string
        }

        type Disk struct{}

        func (d Disk) Put(key string, size int) string { return key[:size] }

        func (d Disk) String() string { return "disk" }

        func Sub(a, b int, label string) int { return a - b }

        func Join(sep string, parts ...string) int { return len(sep) + len(parts) }

        func First[T any](x T) T { return x }

        func Neg(n int) int { return -n }

        func Div(a, b int) int { return a / b }
      `,
      "main.go": program`
        package main

        import (
        	"shop/lib"
        )

        type tape struct{}

        func (*tape) Put(k string, _ int) string { return k }

        func tick(n int) int { println(n); return n }

        func two() (int, int) { return 4, 2 }

        func apply(f func(int) int) int { return f(1) }

        func main() {
        	var store lib.Store = &tape{}
        	put := lib.Disk.Put
        	show(store.Put("a", 1), (*tape).Put(nil, "b", 1), put(lib.Disk{}, "cd", 1))
        	label := "unread"
        	for _, note := range []string{"x"} {
        		show(lib.Sub(tick(1), tick(2), note))
        	}
        	show(lib.Sub(
        		5, // the whole
        		3,
        		label,
        	))
        	parts := []string{"a"}
        	show(lib.Join(",", "a", "b"), lib.Join(",", parts...), lib.First[int](1))
        	show(apply(lib.Neg))
        	show(lib.Div(two()))
        }
      `,
      "round.go": program`
        package main

        import . "math"

        func whole(unit float64, n int) int { return n }

        var rounded = whole(Pi, 1)
      `,
      "show.go": 'package main\n\nimport "fmt"\n\nfunc show(all ...any) { fmt.Println(all...) }\n',
    },
    "lib/lib.go",
  );

  test("an interface, its implementations and method expressions follow, with the package's name", async () => {
    expectAll(
      await change("Disk.Put", "d Disk, mode Mode, size, key", { value: ["mode=Fast"] }),
      "Put(Mode, int, string) string",
      "Put(mode Mode, size int, key string)",
      "Put(mode lib.Mode, _ int, k string)",
      'store.Put(lib.Fast, 1, "a"), (*tape).Put(nil, lib.Fast, 1, "b"), put(lib.Disk{}, lib.Fast, 1, "cd")',
    );
  });

  test("a group stays, effects keep their order, and no variable is left unused", async () => {
    const text = await change("Sub", "b, a");
    expectAll(
      text,
      "func Sub(b, a int)",
      "_ = note\n\t\ta := tick(1)\n\t\tshow(lib.Sub(tick(2), a))",
      "\t\t3,\n\t\t5, // the whole\n\t))",
    );
    expect(text).not.toContain("unread");
  });

  test("a variadic stays last, and a package is imported", async () => {
    expectAll(
      await change("Join", "ctx context.Context, sep, parts", { value: ["ctx=context.TODO()"] }),
      "Join(ctx context.Context, sep string, parts ...string)",
      'lib.Join(context.TODO(), ",", parts...)',
    );
  });

  test("a dot import goes with the last argument that used it", async () => {
    expectAll(
      await change("whole", "n", { file: "round.go" }),
      "package main\n\nfunc whole(n int)",
      "whole(1)",
    );
  });

  test("a call with type arguments follows", async () => {
    expectAll(
      await change("First", "x, n int", { value: ["n=0"] }),
      "First[T any](x T, n int)",
      "First[int](1, 0)",
    );
  });

  test("a value is wrapped", async () => {
    expectAll(
      await change("Neg", "m, by int", { from: ["m=n"], value: ["by=1"], unsure: "include" }),
      "Neg(m, by int) int { return -m }",
      "apply(func(n int) int { return lib.Neg(n, 1) })",
    );
  });

  test.each([
    ["Div", "b, a", {}, "its arguments are spread"],
    ["Div", "a, b, c", { value: ["c=1"] }, "c is new, so it needs a type"],
    ["Disk.String", "n int", { value: ["n=1"] }, "the standard library looks for this method"],
    ["main", "n int", { file: "main.go", value: ["n=1"] }, "Go itself calls it"],
  ])("%s(%s) with %j is refused", async (symbol, parameters, options, message) => {
    expect(await refusal(symbol, parameters, options)).toContain(message);
  });

  test("the program prints the same", () => expectSameOutput(...(GO.run as [string])));
});

describe.skipIf(lacks("cargo", "rust-analyzer"))("changing a signature in Rust", { timeout: 120_000 }, () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      ...RUST.files,
      "src/util.rs": program`
        #[derive(Debug)]
        pub struct Size { pub width: u32 }
        pub trait Store { fn put(&self, key: &str, size: u32) -> String; }
        pub struct Disk;
        impl Store for Disk {
            fn put(&self, key: &str, mut size: u32) -> String { size += 1; format!("{key}{size}") }
        }
        macro_rules! store {
            ($t:ty) => { impl Store for $t { fn put(&self, key: &str, _: u32) -> String { key.into() } } };
        }
        store!(u8);
        impl Drop for Disk { fn drop(&mut self) {} }
        /// Takes \`b\` from \`a\`.
        ///
        /// \`\`\`
        /// assert_eq!(sub(
        ///     3,
        ///     1,
        /// ), 2);
        /// \`\`\`
        pub fn sub(a: i32, b: i32) -> i32 { a - b }
        /// \`\`\`
        /// let n = sub(7, 6);
        /// \`\`\`
        pub fn make(width: u32) -> String { format!("{width:>width$} {:?}", Size { width }, width = width as usize) }
        pub fn size(width: u32) -> Size { println!("{width}"); dbg!(Size { width }) }
        pub fn neg(n: i32) -> i32 { -n }
        #[cfg(unix)]
        pub fn open(a: u8) -> u8 { a }
        #[cfg(not(unix))]
        pub fn open(a: u8) -> u8 { a + 1 }
      `,
      "src/on.rs": "pub fn read(a: u8) -> u8 { a }\n",
      "src/off.rs": "pub fn read(a: u8) -> u8 { a + 2 }\n",
      "src/main.rs": program`
        mod util;
        #[cfg(unix)]
        #[path = "on.rs"]
        mod imp;
        #[cfg(not(unix))]
        #[path = "off.rs"]
        mod imp;
        use util::{sub as minus, Disk, Store};
        macro_rules! same { ($e:expr) => { $e }; }
        fn tick(n: i32) -> i32 { println!("tick {n}"); n }
        fn main() {
            println!("{} {} {}", Disk.put("a", 1), Store::put(&Disk, "b", 2), same!(1u8.put("c", 3)));
            let n = minus(tick(1), tick(2));
            println!("{n} {}", n > 0 || same!(util::sub(tick(3), tick(4))) > 0);
            println!("{} {:?} {}", util::make(1), util::size(2), util::open(1));
            println!("{:?}", Some(1).map(util::neg));
            println!("{}", imp::read(5));
        }
      `,
    },
    "src/util.rs",
  );

  test("a trait and its implementations follow, also in macros", async () => {
    expectAll(
      await change("Disk.put", "&self, size, key, on: bool", { value: ["on=true"] }),
      "fn put(&self, size: u32, key: &str, on: bool) -> String;",
      "fn put(&self, mut size: u32, key: &str, on: bool)",
      "fn put(&self, _: u32, key: &str, on: bool)",
      'Disk.put(1, "a", true), Store::put(&Disk, 2, "b", true), same!(1u8.put(3, "c", true))',
    );
  });

  test("effects keep their order, and examples follow", async () => {
    expect(await refusal("sub", "b, a")).toMatch(/util.rs:23: .*in an example.*\n\{"unsure":"include"/);
    expectAll(
      await change("sub", "b, whole", { from: ["whole=a"], unsure: "include" }),
      "/// Takes `b` from `whole`.",
      "sub(\n///     1,\n///     3,\n/// )",
      "sub(6, 7)",
      "let whole = tick(1);\n    let n = minus(tick(2), whole);",
      "{ let whole2 = tick(3); util::sub(tick(4), whole2) }",
    );
  });

  test("a rename reaches format strings and shorthand fields", async () => {
    expectAll(await change("size", "w", { from: ["w=width"] }), 'println!("{w}"); dbg!(Size { width: w })');
    expectAll(
      await change("make", "w", { from: ["w=width"] }),
      '"{width:>width$} {:?}", Size { width: w }, width = w as usize',
    );
  });

  test("a value is wrapped", async () => {
    expectAll(
      await change("neg", "n, _by: u8", { value: ["_by=1"], unsure: "include" }),
      "map(|n| util::neg(n, 1))",
    );
  });

  test("a function for another build follows", async () => {
    expectAll(
      await change("open@29", "a, _b: u8", { value: ["_b=0"] }),
      "open(a: u8, _b: u8) -> u8 { a + 1 }",
      "open(1, 0)",
    );
  });

  test("so does one in the file that another build has for the module", async () => {
    expectAll(
      await change("read", "a, _b: u8", { file: "src/off.rs", value: ["_b=0"] }),
      "read(a: u8, _b: u8) -> u8 { a }",
      "read(a: u8, _b: u8) -> u8 { a + 2 }",
      "imp::read(5, 0)",
    );
  });

  test("a library's trait is refused", async () => {
    expect(await refusal("drop", "n: u8", { value: ["n=1"] })).toContain("implements a library's trait");
  });

  test("the program prints the same", () => expectSameOutput(...(RUST.run as [string])));
});
