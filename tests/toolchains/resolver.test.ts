import { readdirSync, realpathSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { go } from "../../src/languages/go";
import { python } from "../../src/languages/python";
import { rust } from "../../src/languages/rust";
import { typescript } from "../../src/languages/typescript";
import { lacks } from "../support/ops";
import { astLens, project } from "../support/project";

// Marks stand before a name: ‹a=› declares the symbol a, ‹a› uses it, and ‹a^› imports it. ‹a~› reaches it,
// but is declared as something else, such as a base's method. ‹a+› declares it again,
// and ‹a?› is unknown to the compiler.
// No unmarked name may be found.
const TYPESCRIPT = {
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "module": "preserve" }, "include": ["src"] }',
  "src/load.ts": `\uFEFF// é😀 load\r
/** Like {@link load}. */\r
export function ‹load=›load(n: number) { return "load"; }\r
export default function ‹main=›main() { return [1].map(‹load›load); }\r
export const ‹unused=›unused = 1;`,
  "src/anonymous.ts": "export ‹anonymous=›default function () {}",
  "src/arrow.ts": "export ‹arrow=›default () => 1;",
  "src/late.ts": "const ‹late=›late = () => 1;\nexport default ‹late^›late;",
  "src/barrel.ts": `export { ‹load^›load as ‹load^›fetch, ‹main^›default as ‹main^›start } from "./load";
export { ‹anonymous^›default } from "./anonymous";
export * from "./load";`,
  "src/app.ts": `import ‹anonymous^›nameless, { ‹load^›fetch, ‹main^›start as ‹main^›go } from "./barrel";
import ‹main^›run, { ‹load^›load as ‹load^›get } from "./load";
import * as all from "./barrel";
import ‹arrow^›one from "./arrow";
import ‹late^›from from "./late";
‹load›get(1); ‹load›fetch(2); all.‹load›load(3); ‹main›run(); ‹main›go(); ‹anonymous›nameless(); ‹arrow›one();
‹late›from(); all.‹anonymous›default();
export const table = { ‹load›get };
export function shadow(get: () => void) { const load = () => 1; load(); get(); }
export async function lazy() { const { ‹load^›load: ‹load^›later } = await import("./load"); ‹load›later(1); }`,
  "src/shapes.ts": `export interface Shape { ‹shape=›area(): number }
export class ‹Base=›Base implements Shape {
  ‹new=›constructor(public ‹size=›size: number) {}
  ‹base=›area() { return this.‹size›size; }
  static unit() { return new ‹new~›this(1); }
}
export class Square extends ‹Base›Base { ‹square=›area() { return super.‹base›area(); } }
export class Circle extends ‹Base›Base { constructor() { ‹new~›super(2); } area() { return 3; } }
export class Field { area() { return 0; } }
export function sum(shape: Shape, base: ‹Base›Base) {
  const { ‹size›size } = new ‹Base new~›Base(1);
  return shape.‹shape base~ square~›area() + base.‹base square~›area() + new ‹new~›Square(1).‹square›area()
    + new Circle().area() + new Field().area();
}`,
  "src/more.ts": `import * as all from "./barrel";
import { ‹twin^›twin } from "../js/twin";
import "./python-program";
interface Job { ‹job=›run: () => void }
export const first: Job = { ‹first=›‹job~›run: () => {} };
export const second: Job = { ‹job~›run: () => {} };
export const api = { ‹key=›read: () => 1, size: 1 };
export const { ‹unpacked=›size } = api;
first.‹job first~›run(); api.‹key›read(); api.size + ‹unpacked›size; ‹twin~›twin();
const { ‹load~›load } = all;
‹load~›load(1);
export async function lazy() { const { ‹load^›load } = await import("./load"); ‹load›load(1); }
export function ‹over+›over(a: string): void;
export function ‹over=›over(a: unknown) {}
‹over›over("");`,
  "js/twin.js": "export function ‹twin=›twin() {}",
  "js/twin.d.ts": "export function ‹twin+›twin(): void;",
  "test/tsconfig.json": '{ "compilerOptions": { "module": "preserve" } }',
  "test/load.test.ts": 'import { ‹load^›load } from "../src/barrel";\n‹load›load(1);',
  "packages/a/package.json": '{ "name": "a", "main": "index.ts" }',
  "packages/a/index.ts": "export function ‹sibling=›greet() {}",
  "packages/b/package.json": '{ "name": "b", "dependencies": { "a": "workspace:*" } }',
  "packages/b/index.ts": 'import { ‹sibling^›greet } from "a";\n‹sibling›greet();',
  "package.json": '{ "workspaces": ["packages/*"] }',
  "js/lib.js": `function ‹parse=›parse() {}
function ‹print=›print() {}
module.exports = { ‹parse^›parse, ‹print^›show: ‹print^›print, ‹inline=›inline() {} };`,
  "js/parts.js": `function ‹cut=›cut() {}
exports.‹cut^›split = ‹cut^›cut;
exports.‹join=›join = function () {};`,
  "js/router.js": `class Store { ‹has=›has() {} }
function Router() { this.store = new Store(); }
Router.prototype.‹on=›on = function () { return this.store.‹has›has(); };
Router.prototype.all = function (emitter) { this.‹on›on(); emitter.‹on?›on(); };
Router.prototype["get"] = function () { this.‹on›on(); };
module.exports = Router;`,
  "js/serve.js": `const Make = require("./router");
const router = Make();
router.‹on›on(); new Make().‹on›on(); router.store.‹has›has();`,
  "js/whole.js": "function ‹whole=›whole() {}\nmodule.exports = ‹whole^›whole;",
  "js/direct.js": "module.exports = function ‹direct=›direct() {};",
  "js/use.js": `const { ‹parse^›parse, ‹print^›show: ‹print^›display } = require("./lib");
const lib = require("./lib");
const ‹cut^›divide = require("./parts").‹cut^›split;
const ‹whole^›all = require("./whole");
const ‹direct^›straight = require("./direct");
const parts = require("./parts");
‹parse›parse(); ‹print›display(); lib.‹parse›parse(); lib.‹print›show(); lib.‹inline›inline(); ‹cut›divide();
‹whole›all(); ‹direct›straight(); parts.‹join›join(); [].join();`,
};

const PYTHON = {
  "pkg/__init__.py": `from .core import ‹load^›load as ‹load^›fetch, ‹Base^›Base
__all__ = ["‹load^›fetch", "‹Base^›Base"]
`,
  "pkg/core.py": `from typing import Protocol
def ‹load=›load(n):
    """load it"""
    return "load"  # é😀 load
class Sized(Protocol):
    def area(self) -> int: ...
class ‹Base=›Base:
    def ‹init=›__init__(self):
        self.size = 1
    def ‹base=›area(self) -> int:
        return 1
    @classmethod
    def unit(cls) -> "‹Base›Base":
        return ‹init~›cls()
class Square(‹Base›Base):
    def ‹square=›area(self) -> int:
        return super().‹base›area()
class Circle(‹Base›Base):
    def __init__(self):
        super().‹init›__init__()
    def area(self) -> int:
        return 3
def total(sized: Sized, base: ‹Base›Base):
    return sized.‹base~ square~›area() + base.‹base square~›area() + ‹init~›Square().‹square›area() + Circle().area()
`,
  "tests/test it.py": `import sys
import pkg.core as core
from pkg import ‹load^›fetch as ‹load^›get, ‹Base^›Base as ‹Base^›Root
from pkg.core import *
print("😀", ‹load›get(1), core.‹load›load(2), map(‹load›load, []), f"{‹load›get(3)}", ‹Base init~›Root())
if sys.platform == "win32":
    ‹load›get(4)
def shadow(get):
    get.‹base? square?›area()
    load = get
    load()
`,
};

const GO = {
  "go.mod": "module example.com/m\n\ngo 1.21\n",
  "lib/lib.go": `package lib

// Load é😀 loads.
func ‹load=›Load() string { return "Load" }

type Shape interface{ ‹shape=›Area() int }
type ‹Square=›Square struct{ ‹side=›Side int }
type Circle struct{}
type Tile struct{ ‹Square›Square }

func (s ‹Square›Square) ‹square=›Area() int { return s.‹side›Side }
func (Circle) Area() int { return 3 }
func Sum(s Shape) int {
	return s.‹shape square~›Area() + ‹Square›Square{‹side›Side: 1}.‹square›Area() + Circle{}.Area() + Tile{}.‹square›Area()
}
`,
  "lib/io.go": `package lib

import "io"

func (Circle) ‹error=›Error() string { return "" }
func (Circle) ‹close=›Close() error { return nil }
func end(c io.Closer) string { return c.‹close~›Close().‹error~›Error() }
`,
  "lib/extra.go": "//go:build extra\n\npackage lib\n\nvar _ = ‹load›Load\n",
  "lib/lib_test.go": "package lib\n\nfunc shadow() { Load := ‹load›Load; Load() }\n",
  "main.go": 'package main\n\nimport . "example.com/m/lib"\n\nfunc main() { ‹load›Load() }\n',
};

const RUST = {
  "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n',
  "build.rs": 'fn main() { std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/ran"), "").unwrap(); }',
  "src/lib.rs": `pub mod store;
pub use store::‹load^›load as ‹load^›fetch;
pub const ‹rate=›RATE: u8 = 1;
pub trait Shape { fn ‹shape=›area(&self) -> u8; }
pub struct Square { pub ‹side=›side: u8 }
pub struct Circle;
impl Shape for Square { fn ‹square=›area(&self) -> u8 { self.‹side›side } }
impl Shape for Circle { fn area(&self) -> u8 { 3 } }
pub fn sum(shape: &dyn Shape) -> u8 {
    println!("😀 RATE {‹rate›RATE} {}", ‹load›fetch(1));
    shape.‹shape square~›area() + Square { ‹side›side: 1 }.‹square shape~›area() + Circle.‹shape~›area()
}
`,
  "src/store.rs": `/// See [\`load\`].
pub fn ‹load=›load(n: u8) -> u8 { n }
macro_rules! twice { ($load:expr) => { $crate::store::‹load~›load(‹load~›load($load.‹shape? square?›area())) }; }
#[cfg(target_os = "none")]
fn elsewhere() { let load = ‹load~›load(1); }
pub fn ‹raw=›r#try() { ‹raw›r#try(); }
macro_rules! side_of { ($square:expr) => { let n = $square.‹side~›side; let _ = ‹load~›load; assert_eq!(n, 1); }; }
fn check(square: crate::Square) { side_of!(
    square
); }
mod other {
    pub struct Coin { pub side: u8 }
    macro_rules! side_of { ($coin:expr) => { $coin.side }; }
    fn flip(coin: Coin) -> u8 { side_of!(coin) }
}
pub fn shadow() { let load = |n: u8| n; load(1); }
`,
  "tests/it.rs": `use demo::{‹load^›fetch as ‹load^›get};
#[test]
fn works() { ‹load›get(1); Some(1).map(demo::store::‹load›load); }
`,
};

function unmarked(marked) {
  const marks = [];
  const files = {};
  for (const [path, source] of Object.entries(marked)) {
    let text = "";
    for (const [i, part] of source.split(/‹(.*?)›/).entries()) {
      if (i % 2 === 0) text += part;
      else
        for (const [, symbol, kind] of part.matchAll(/(\w+)([=+^~?]?)/g))
          marks.push({ symbol, kind, path, offset: text.replace("\uFEFF", "").length });
    }
    files[path] = text;
  }
  return { files, marks };
}

function testResolver(toolchain, marked) {
  const { files, marks } = unmarked(marked);
  const declarations = marks.filter(({ kind }) => kind === "=");
  const context = { workspace: Workspace.open(realpathSync(project(files))), session: new Session() };
  const list = () => readdirSync(context.workspace.root, { recursive: true }).sort();
  const wordAt = ({ path, offset }) => /^[\w#]*/.exec(context.workspace.read(path).slice(offset))[0];
  const shown = (place, name = wordAt(place)) => `${place.path}@${place.offset} ${name}`;

  const listing = list();
  afterAll(() => context.session.close());

  test.each(declarations)("finds every use of $symbol, and no other", async ({ symbol, path, offset }) => {
    const resolver = await toolchain.resolver();
    const uses = await resolver.usesOf(context, { path, offset }, wordAt({ path, offset }));
    const roles = { "=": "declaration", "+": "declaration", "^": "import", "?": "unknown" };
    expect(
      uses.map((use) => `${shown(use, use.name)} ${use.isUnknown ? "unknown" : use.role}`).sort(),
    ).toEqual(
      marks
        .filter((mark) => mark.symbol === symbol)
        .map((mark) => `${shown(mark)} ${roles[mark.kind] ?? "use"}`)
        .sort(),
    );
  });

  test.each(declarations)("leads each use of $symbol to its declaration", async (declaration) => {
    const resolver = await toolchain.resolver();
    for (const use of marks.filter(({ symbol, kind }) => symbol === declaration.symbol && !kind)) {
      const [found] = await resolver.declarationsOf(context, use.path, [use.offset]);
      expect(found && shown(found), shown(use)).toBe(shown(declaration));
    }
  });

  test("knows no declaration for a library's name", async () => {
    const [path, text] = Object.entries(files).find(([, each]) => /\bmap\(|\) string /.test(each));
    const offset = text.replace("\uFEFF", "").search(/\bmap\(|string \{/);
    const resolver = await toolchain.resolver();
    expect(await resolver.declarationsOf(context, path, [offset])).toEqual([undefined]);
  });

  test("leaves the project as it was", () => expect(list()).toEqual(listing));
}

describe("TypeScript and JavaScript", () => testResolver(typescript, TYPESCRIPT));
describe("Python", () => testResolver(python, PYTHON));
describe.skipIf(lacks("go", "gopls"))("Go", () => testResolver(go, GO));
describe.skipIf(lacks("cargo", "rust-analyzer"))("Rust", () => testResolver(rust, RUST));

test("callers has what reaches a constructor through a subclass, and names untyped uses", async () => {
  const dir = project({
    "a.js": `export class Base { constructor() {} run() {} }
class Plain extends Base {}
class Own extends Base { constructor() { super(); } }
function make(thing) { thing.run(); return new Plain(); }
`,
  });
  const built = await astLens(dir, "callers", "a.js", "Base.constructor", "--format", "json");
  expect(JSON.parse(built.stdout).callers.map(({ name }) => name)).toEqual(["Own.constructor", "make"]);
  expect((await astLens(dir, "callers", "a.js", "Base.run")).stdout).toMatch(/Left out, .*: a\.js:4\./);
});
