import { extract } from "../../src/languages/rust/extract";
import { program } from "../support/program";
import { RUST } from "./compiled";
import { extractsInOneProgram } from "./extracting";

const language = {
  project: RUST,
  tools: ["cargo", "rust-analyzer"],
  extract,
  prelude: program`
    struct Guard(u8);
    impl Drop for Guard { fn drop(&mut self) { println!("drop"); } }
    struct W { a: Vec<String>, b: Option<Box<W>> }
    struct S<'a> { text: &'a str }
    impl<'a> S<'a> { fn next(&mut self) -> Result<&'a str, String> { Ok(self.text) } }
  `,
  main: (calls) => `fn main() { ${calls.map((call) => `println!("{:?}", ${call});`).join(" ")} }\n`,
};

extractsInOneProgram(language, {
  "a recursive type that has nothing to drop": {
    source: program`
        fn f() {
      >     let w = W { a: vec![], b: None };
      >     println!("{}", w.a.len() + w.b.iter().count());
            println!("end");
        }
    `,
  },
  "a trait object that would be dropped early": {
    source: program`
        fn f() {
      >     let _h: Box<dyn Send> = Box::new(Guard(1));
            println!("end");
        }
    `,
    reason: "dropped",
  },
  "a return and a ? in a Result": {
    source: program`
        fn f() -> Result<Vec<(u8, u8)>, String> {
            let a = 1;
      >     if a > 1 {
      >         return Ok(vec![]);
      >     }
      >     let b = Ok::<u8, String>(a)?;
            Ok(vec![(a, b)])
        }
    `,
  },
  "a return in an Option": {
    source: program`
        fn f() -> Option<u8> {
            let a = 1;
      >     if a > 1 {
      >         return None;
      >     }
            Some(a)
        }
    `,
  },
  "an early return of a plain value": {
    source: program`
        fn f() -> u8 {
            let a = 1;
      >     if a > 0 {
      >         return 5;
      >     }
            a
        }
    `,
  },
  "a ? after a macro that needs a local import": {
    source: program`
        fn f() -> std::fmt::Result {
            use std::fmt::Write;
            let mut s = String::new();
      >     write!(s, "a")?;
      >     let n = s.len();
            println!("{n}");
            Ok(())
        }
    `,
  },
  "a return from a closure": {
    source: program`
        fn f() -> u8 {
            let f = |a: u8| {
      >         if a > 0 {
      >             return 1;
      >         }
                2
            };
            f(1)
        }
    `,
    reason: "closure",
  },
  "a method that owns self keeps it to its end": {
    source: program`
        fn f() -> u8 {
            struct M(u8, Guard);
            impl M {
                fn go(self) -> u8 {
      >             let a = self.0 + 1;
                    println!("end");
                    a
                }
            }
            M(1, Guard(1)).go()
        }
    `,
  },
  "a ? in a closure's inner block": {
    source: program`
        fn f() -> u8 {
            let a = Some(1u8);
            (|| -> Option<u8> {
                    let b = {
      >                 let c = a?;
      >                 c + 1
                    };
                    Some(b)
                })().unwrap()
        }
    `,
  },
  "a method of a trait's impl": {
    source: program`
        fn f() -> u8 {
            struct D(u8);
            impl D {
                fn new() -> D { D(0) }
            }
            impl Iterator for D {
                type Item = u8;
                fn next(&mut self) -> Option<u8> {
      >             self.0 += 1;
                    Some(self.0)
                }
            }
            D::new().nth(2).unwrap()
        }
    `,
  },
  "one field of self while another is borrowed": {
    source: program`
        fn f() -> u8 {
            struct C { a: u8, b: u8 }
            impl C {
                fn go(&mut self) {
                    let a = &mut self.a;
      >             self.b += *a;
                    *a += 1;
                }
            }
            let mut c = C { a: 1, b: 2 };
            c.go();
            c.a + c.b
        }
    `,
  },
  "the function's value": {
    source: program`
        fn f() -> Option<u8> {
      >     None
        }
    `,
  },
  "a local function": {
    source: program`
        fn f() -> u8 {
            fn two() -> u8 { 2 }
      >     let a = two();
            a
        }
    `,
    reason: "both or neither",
  },
  "a variable and an array that a loop changes": {
    source: program`
        fn f() {
            let mut n = 0;
            let mut q = [0; 2];
            for i in 0..3 {
                println!("{n}{q:?}");
      >         n += i;
      >         q[0] += 1;
      >         assert!(n < 9);
            }
        }
    `,
  },
  "a result that borrows from an input's lifetime": {
    source: program`
        fn f() -> Result<usize, String> {
            let mut s = S { text: "ab" };
      >     let a = s.next()?;
      >     if a.is_empty() {
      >         return Err("x".into());
      >     }
            let b = s.next()?;
            Ok(a.len() + b.len())
        }
    `,
  },
  "results that borrow from two inputs": {
    source: program`
        fn f() -> usize {
            let (a, b) = ("a ", String::from("b "));
      >     let c = a.trim();
      >     let d = b.trim();
            c.len() + d.len()
        }
    `,
  },
  "a return from a loop, with a result": {
    source: program`
        fn f() -> u8 {
            for i in 0..5 {
      >         if i == 3 {
      >             return i;
      >         }
      >         let j = i + 1;
                println!("{j}");
            }
            0
        }
    `,
  },
  "a break": {
    source: program`
        fn f() -> u8 {
            for i in 0..5 {
      >         if i == 3 {
      >             break;
      >         }
                println!("{i}");
            }
            0
        }
    `,
  },
  "a range that ends in a return": {
    source: program`
        fn f() -> u8 {
            let a = 2;
            if a > 1 {
      >         let b = a * 2;
      >         return b;
            }
            0
        }
    `,
  },
  "a borrowed guard, and a string on several lines": {
    source: program`
        fn f() {
            let g = Guard(1);
      >     let s = String::from("a
      >   b");
      >     println!("{s}{}", g.0);
            println!("end");
        }
    `,
  },
  "a borrowed temporary guard": {
    source: program`
        fn f() {
      >     let _g = &Guard(1);
            println!("end");
        }
    `,
    reason: "the borrowed Guard(1)",
  },
  "a borrowed field of a temporary guard": {
    source: program`
        fn f() {
      >     let _ = (1, &Guard(1).0);
            println!("end");
        }
    `,
    reason: "the borrowed Guard(1)",
  },
  "a guard that is bound by ref": {
    source: program`
        fn f() {
      >     let ref _g = Guard(1);
            println!("end");
        }
    `,
    reason: "dropped",
  },
  "a guard that a block borrows": {
    source: program`
        fn f() {
      >     let _g = { &mut Box::new(Guard(1)) };
            println!("end");
        }
    `,
    reason: "dropped",
  },
  "borrowed temporaries that have nothing to drop": {
    source: program`
        fn f() {
            let n = 1;
      >     let (a, b) = (&n, &2);
      >     let s = &String::from("a");
      >     let t: &str = &format!("b");
      >     let p = &S { text: t };
      >     println!("{a}{b}{s}{}", p.text);
            println!("end");
        }
    `,
  },
  "a break with a value": {
    source: program`
        fn f() -> u8 {
            loop {
      >         break 1;
            }
        }
    `,
    reason: "takes a value out",
  },
  "a return inside a macro": {
    source: program`
        fn f() {
      >     println!("{}", { return; 1 });
        }
    `,
    reason: "inside a macro",
  },
  "a statement without its attribute": {
    source: program`
        fn f() -> u8 {
            #[allow(unused)]
      >     let a = 1;
            a
        }
    `,
    reason: "parts an attribute",
  },
  "local imports and constants": {
    source: program`
        fn f() -> u8 {
            use std::cmp::max;
            const K: u8 = J + 1;
            const J: u8 = 1;
      >     let a = max(K, 1);
            a
        }
    `,
  },
  "a continue of an outer loop": {
    source: program`
        fn f() -> u8 {
            let mut n = 0;
            'o: for i in 0..3 {
                for j in 0..3 {
      >             if j > i {
      >                 continue 'o;
      >             }
      >             n += 1;
                }
            }
            n
        }
    `,
  },
  "two ? in an Option": {
    source: program`
        fn f() -> Option<u8> {
            let a = Some(1u8);
      >     let b = a?;
      >     let c = b.checked_add(1)?;
            Some(b + c)
        }
    `,
  },
  "an early return without a value": {
    source: program`
        fn f() {
            let a = 1;
      >     if a > 1 {
      >         return;
      >     }
            println!("end");
        }
    `,
  },
  "a guard that would be dropped early": {
    source: program`
        fn f() {
      >     let _g = Guard(1);
            println!("end");
        }
    `,
    reason: "dropped",
  },
  "both a break and a continue": {
    source: program`
        fn f() -> u8 {
            loop {
      >         if true { break; }
      >         if false { continue; }
            }
            1
        }
    `,
    reason: "both",
  },
  "a result keeps the type that a later use gives it": {
    source: program`
        fn f() -> (u8, u8) {
      >     let a = 200;
      >     let b = !a;
            (a, b)
        }
    `,
  },
  "an input keeps the type that only the range gives it": {
    source: program`
        fn f() -> String {
            let a = 200;
      >     let b: u8 = a;
      >     println!("{b}");
            format!("{}", !a)
        }
    `,
  },
  "a number keeps the type that only a later use of its copy gives it": {
    source: program`
        fn f() -> f32 {
            let a = 0.1;
      >     println!("{}", a + 0.2);
            a
        }
    `,
  },
});
