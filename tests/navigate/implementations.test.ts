import { beforeEach, describe, expect, test, vi } from "vitest";
import { MissingTool } from "../../src/base/errors";
import { languageOf } from "../../src/languages/registry";
import { lacks } from "../support/ops";
import { program } from "../support/program";
import { asking } from "./graph-projects";
import "../toolchains/python-program";

const namesOf = ({ implementations }) => implementations.map(({ name }) => name);

// In each, `total` calls `area` through `Shape`, and `Field.area` is only a namesake.
const TYPED = [
  {
    file: "shapes.ts",
    types: ["Square", "Cube"],
    members: ["Square.area", "Cube.area"],
    files: {
      "tsconfig.json": "{}",
      "shapes.ts": program`
        export interface Shape { area(): number }
        export function total(shape: Shape) { return shape.area(); }
      `,
      "square.ts": program`
        import type { Shape } from "./shapes";
        export function measure() { return 1; }
        export class Square implements Shape { area() { return measure(); } }
        export class Cube extends Square { area() { return 6; } }
        export class Field extends Array<Shape> { area() { return 0; } }
      `,
    },
  },
  {
    file: "shapes.py",
    types: ["Square", "Cube"],
    members: ["Square.area", "Cube.area"],
    files: {
      "pyproject.toml": "",
      "shapes.py": program`
        class Shape:
            def area(self): raise NotImplementedError
        def total(shape: Shape): return shape.area()
      `,
      "square.py": program`
        from shapes import Shape
        def measure(): return 1
        class Square(Shape):
            def area(self): return measure()
        class Cube(Square):
            def area(self): return 6
        class Field(list[Shape]):
            def area(self): return 0
      `,
    },
  },
  {
    file: "shapes.go",
    tools: ["go", "gopls"],
    types: ["Square"],
    members: ["Square.area"],
    files: {
      "go.mod": "module m\n\ngo 1.21\n",
      "shapes.go": program`
        package m
        type Shape interface { area() int }
        func total(shape Shape) int { return shape.area() }
      `,
      "square.go": program`
        package m
        func measure() int { return 1 }
        type Square struct{}
        func (s Square) area() int { return measure() }
        type Field struct{}
        func (f Field) area(scale int) int { return 0 }
      `,
    },
  },
  {
    file: "src/lib.rs",
    other: "src/square.rs",
    tools: ["cargo", "rust-analyzer"],
    types: ["Square"],
    members: ["Square.area"],
    files: {
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": program`
        pub mod square;
        pub trait Shape { fn area(&self) -> u8; }
        pub fn total(shape: &dyn Shape) -> u8 { shape.area() }
      `,
      "src/square.rs": program`
        pub fn measure() -> u8 { 1 }
        pub struct Square;
        impl crate::Shape for Square { fn area(&self) -> u8 { measure() } }
        pub struct Field;
        impl Field { pub fn area(&self) -> u8 { 0 } }
      `,
    },
  },
];

for (const { file, other = file.replace("shapes", "square"), tools = [], types, members, files } of TYPED)
  describe(file, () => {
    const { json } = asking(files);
    for (const exact of [true, false])
      describe.skipIf(exact && lacks(...tools))(exact ? "by the compiler" : "by name", () => {
        beforeEach(() => {
          if (!exact)
            vi.spyOn(languageOf(file), "resolver").mockRejectedValue(new MissingTool("server", "install it"));
        });

        test("refs and impact list what implements a method, and no namesake", async () => {
          const found = await json("refs", file, "Shape.area");
          expect([found.exact, namesOf(found)]).toEqual([exact, members]);
          expect(namesOf(await json("impact", file, "Shape.area"))).toEqual(members);
        });

        test("refs lists the types below a type", async () => {
          expect(namesOf(await json("refs", file, "Shape"))).toEqual(types);
        });

        test("nothing implements a function, or a method that none overrides", async () => {
          expect(namesOf(await json("refs", other, "measure"))).toEqual([]);
          expect(namesOf(await json("refs", other, members.at(-1)))).toEqual([]);
        });

        test("trace goes on from the method to what implements it", async () => {
          const { path } = await json("trace", `${file}:total`, `${other}:measure`);
          expect(path.map(({ name }) => name)).toEqual(["total", "Square.area", "measure"]);
          expect(path[1].through).toBe("Shape.area");
        });
      });
  });

describe("in TypeScript", () => {
  const { json, text } = asking({
    "tsconfig.json": "{}",
    "a.ts": program`
      export interface Plugin { name: string; load(): void }
      export class Loader { load() {} }
      export class Disk extends Loader implements Plugin { name = "disk"; }
      export function web(): Plugin {
        return { name: "web", load() {} };
      }
      export const Memory = class implements Plugin { name = ""; load = () => {}; };
      export const none: Plugin = { name: "", load: () => {} };
      export function start(disk: Disk) { disk.load(); }
    `,
  });

  test("an inherited member, an object's method and an arrow function implement one", async () => {
    expect(namesOf(await json("refs", "a.ts", "Plugin.load"))).toEqual([
      "Loader.load",
      "web.load",
      "Memory.load",
      "none.load",
    ]);
  });

  test("a key with plain data implements nothing", async () => {
    expect(namesOf(await json("refs", "a.ts", "Plugin.name"))).toEqual(["Disk.name", "Memory.name"]);
  });

  test("impact goes on to the code that names an implementation", async () => {
    const { dependents } = await json("impact", "a.ts", "Plugin.load");
    expect(dependents).toContainEqual(expect.objectContaining({ name: "start", via: "Loader.load" }));
  });

  test("a cut list says so", async () => {
    expect(await text("refs", "a.ts", "Plugin.load", { limit: 1 })).toContain(
      "Implementations:\n  a.ts:2 Loader.load\n… 3 more implementations; --limit 0 lists all.\n",
    );
  });
});

describe("in Python", () => {
  const { json } = asking({
    "pyproject.toml": "",
    "a.py": program`
      from typing import Protocol
      class Stream(Protocol):
          def read(self): ...
          def close(self): ...
      class Reading:
          def read(self): return 1
          def __check(self): pass
      class File(Reading):
          def close(self): pass
          def __check(self): pass
      class Door:
          def close(self): pass
    `,
  });

  test.each([
    ["Stream", ["File"]],
    ["Stream.read", ["Reading.read"]],
    ["Stream.close", ["File.close"]],
    ["Reading.__check", []],
  ])("%s", async (symbol, expected) => {
    expect(namesOf(await json("refs", "a.py", symbol))).toEqual(expected);
  });
});

describe.skipIf(lacks("go", "gopls"))("in Go", () => {
  const { json } = asking({
    "go.mod": "module m\n\ngo 1.21\n",
    "a.go": "package m\ntype Opener interface { Open() }\n",
    "a_plan9.go": "package m\ntype Pipe struct{}\nfunc (Pipe) Open() {}\n",
  });

  test("a method for another platform counts", async () => {
    expect(namesOf(await json("refs", "a.go", "Opener.Open"))).toEqual(["Pipe.Open"]);
  });
});

const UNTYPED = {
  "Shapes.java": program`
    interface Shape<T> { int area(); }
    class Square implements Cloneable, Shape<String> {
      public int area() { return 1; }
      public int area(int scale) { return scale; }
    }
    class Cube extends Square { public int area() { return 6; } }
    class Field extends Box<Shape> { int area() { return 0; } }
  `,
  "shapes.cpp": program`
    class Shape { public: virtual int area() = 0; };
    class Square : public geo::Shape { public: int area() override; };
    int Square::area() { return 1; }
    struct Cube final : Square { int area() override { return 6; } };
    class Field : Box<Shape> { int area() { return 0; } };
  `,
  "shapes.cs": program`
    interface Shape { int area(); }
    class Square : Base, Geo.Shape { public virtual int area() { return 1; } }
    class Cube : Square { public override int area() { return 6; } }
    class Field : Box<Shape> { int area() { return 0; } }
  `,
  "shapes.kt": program`
    interface Shape {
      fun area(): Int
    }
    open class Square : Shape {
      override fun area() = 1
    }
    class Cube : Square() {
      override fun area() = 6
    }
    class Field(val shape: Shape) : Box<Shape>() {
      fun area() = 0
    }
  `,
  "shapes.scala": program`
    trait Shape { def area(): Int }
    class Square extends Base with Shape { def area() = 1 }
    class Cube extends Square { override def area() = 6 }
    class Field(shape: Shape) extends Box[Shape] { def area() = 0 }
  `,
  "shapes.swift": program`
    protocol Shape { func area() -> Int }
    class Square: Shape { func area() -> Int { 1 } }
    class Cube: Square { override func area() -> Int { 6 } }
    class Field: Box<Shape> { func area() -> Int { 0 } }
  `,
  "shapes.php": program`
    <?php
    interface Shape { function area(); }
    class Square implements Shape { function area() { return 1; } }
    class Cube extends Square { function area() { return 6; } }
    class Field { function area(Shape $shape) { return 0; } }
  `,
  "shapes.rb": program`
    module Shape
      def area; end
    end
    class Square
      include Shape
      def area; 1; end
    end
    class Cube < Square
      def area; 6; end
    end
    class Field
      register Shape
      def area; 0; end
    end
  `,
  "shapes.sol": program`
    interface Shape { function area() external returns (uint); }
    contract Square is Shape { function area() public virtual returns (uint) { return 1; } }
    contract Cube is Square { function area() public override returns (uint) { return 6; } }
    contract Field { Shape shape; function area() public returns (uint) { return 0; } }
  `,
};

describe.each(Object.keys(UNTYPED))("%s", (file) => {
  const { json } = asking({ [file]: UNTYPED[file] });

  test("subtypes and overrides go by the names of bases", async () => {
    if (languageOf(file).resolver)
      vi.spyOn(languageOf(file), "resolver").mockRejectedValue(new MissingTool("server", "install it"));
    expect(namesOf(await json("refs", file, "Shape"))).toEqual(["Square", "Cube"]);
    expect(namesOf(await json("refs", file, "Shape.area"))).toEqual(["Square.area", "Cube.area"]);
  });
});

describe.skipIf(lacks("clangd"))("in C++, with clangd", () => {
  const { json } = asking({
    "shapes.cpp": UNTYPED["shapes.cpp"].replace("geo::", "").replace(" : Box<Shape>", ""),
  });

  test("subtypes and overrides are found at every level", async () => {
    const subtypes = await json("refs", "shapes.cpp", "Shape");
    expect([subtypes.exact, namesOf(subtypes)]).toEqual([true, ["Square", "Cube"]]);
    expect(namesOf(await json("refs", "shapes.cpp", "Shape.area"))).toEqual(["Square.area", "Cube.area"]);
  });
});

describe("in Java", () => {
  const { json } = asking({
    "A.java": program`
      class Task {
        void run() {}
        static void make() {}
      }
      class Job extends Task {
        static void make() {}
        Task later() { return new Task() { void run() {} }; }
      }
    `,
  });

  test("an anonymous class overrides, and a static method does not", async () => {
    expect((await json("refs", "A.java", "Task.run")).implementations).toMatchObject([{ startLine: 7 }]);
    expect((await json("refs", "A.java", "Task")).implementations).toMatchObject([
      { name: "Job" },
      { startLine: 7 },
    ]);
    expect(namesOf(await json("refs", "A.java", "Task.make"))).toEqual([]);
  });
});
