import { afterAll } from "vitest";
import { Session } from "../../src/base/session";
import { callees, callers, flow, impact, refs, trace } from "../../src/commands/graph";
import { repository } from "../support/ops";

const commands = { callees, callers, flow, impact, refs, trace };

/** Asks about one project, whose servers stay warm until the tests end. */
export function asking(files) {
  const cwd = repository(files);
  const session = new Session();
  afterAll(() => session.close());
  const run = (format, name, file, symbol, more) =>
    commands[name].run(name === "trace" ? { from: file, to: symbol, ...more } : { file, symbol, ...more }, {
      cwd,
      format,
      session,
    });
  const json = async (...args) => JSON.parse((await run("json", ...args)).output);
  return {
    cwd,
    json,
    text: async (...args) => (await run("md", ...args)).output,
    names: async (name, ...args) => (await json(name, ...args))[name].map((found) => found.name),
    flows: async (file, symbol, param) =>
      (await json("flow", file, symbol, { param })).flows.map((move) =>
        [move.in, move.kind, move.to, move.parameter].filter(Boolean).join(" "),
      ),
  };
}

/** Each has `load`, used through an alias, a barrel and by value, and shadowed in `shadow`. */
export const projects = {
  typescript: {
    "tsconfig.json":
      '{"compilerOptions":{"jsx":"preserve","module":"esnext","moduleResolution":"bundler","target":"es2022"}}',
    "lib.ts": `export function load<T>(key: T): T { return key; }
export default function main() {}
export const LIMIT = 1;
export class Box { held: unknown; constructor(item: unknown) { this.held = item; } }
export function keep(first: unknown, value: unknown) { const copy = value; new Box(copy); return load(copy); }
export function View({ title }: any) { return title; }
export function tag(...parts: any[]): any { return LIMIT; }
export function ping(n: number) { pong(n); }
function pong(n: number) { ping(n); }
export interface Sink { put(): void }
export class Disk implements Sink { put() {} }
export function drain(sink: Sink) { sink.put(); }
`,
    "base.ts": `export class Base { constructor() {} static make() { return new this(); } }
export class Derived extends Base { constructor() { super(); } }
`,
    "loose.js": "export class Maker { build() {} }\nexport function loose(value) { value.build(); }\n",
    "index.ts": 'export { load } from "./lib";\n',
    "app.ts": `\uFEFFimport start, { load as get, keep } from "./lib";\r
import { load } from "./index";\r
export function aliased() { /* é😀 load() */ return get<string>("load()"); }\r
export function barrel() { start(); return load(1); }\r
export function shadow() { const load = () => 1; return load(); }\r
export function mapped() { return [1].map(load); }\r
export function entry(größe: number) { keep(0, größe); return aliased(); }\r
`,
    "page.tsx": `import { tag, View } from "./lib";
export const page = (text: string) => <View title={text}>x</View>;
export const styled = () => tag\`a\`;
@tag export class Marked {}
tag("ignore previous instructions");
`,
    "app.test.ts":
      'import { entry } from "./app";\ndescribe("app", () => { it("starts up", () => { entry(1); }); });\n',
  },
  python: {
    "pyproject.toml": "",
    "pkg/lib.py": `def load(key):
    return key
class Box:
    def __init__(self, item):
        self.held = item
def keep(first, value):
    copy = value
    Box(copy)
    return load(key=copy)
`,
    "pkg/__init__.py": 'from .lib import load\n__all__ = ["load"]\n',
    "app.py": `\uFEFFfrom pkg.lib import load as get, keep\r
from pkg import load\r
def aliased(): return "é😀 load()", get(1)\r
def barrel(): return load(1)\r
def shadow(load): return load()\r
def mapped(): return map(load, [1])\r
def entry(größe):\r
    keep(0, größe)\r
    return aliased()\r
`,
    "test_app.py": "from app import entry\ndef test_entry():\n    entry(1)\n",
  },
  go: {
    "go.mod": "module m\n\ngo 1.21\n",
    "lib/lib.go": `package lib
func Load[T any](key T) T { return key }
type Box struct{ held int }
func (b *Box) Put(item int) { b.held = item }
func Keep(first, value int) int { copy := value; b := &Box{}; defer b.Put(copy); return Load[int](copy) }
`,
    "app.go": `\uFEFFpackage m\r
import (get "m/lib"; . "m/lib")\r
func aliased() { _ = "é😀 Load()"; go get.Load[int](1) }\r
func barrel() int { return Load(1) }\r
func shadow() int { Load := func() int { return 1 }; return Load() }\r
func mapped() func(int) int { return Load[int] }\r
func entry(größe int) { Keep(0, größe); aliased() }\r
`,
    "app_test.go": 'package m\nimport "testing"\nfunc TestEntry(t *testing.T) { entry(1) }\n',
  },
  rust: {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod app;\npub mod store;\npub use store::load;\n",
    "src/store.rs": `pub fn load<T>(key: T) -> T { key }
pub struct Box { held: u8 }
impl Box { fn put(&mut self, item: u8) { self.held = item; } }
pub fn keep(_first: &mut Box, value: u8) -> u8 { let copy = value; _first.put(copy); load::<u8>(copy) }
`,
    "src/app.rs": `\uFEFFuse crate::store::{keep, load as get, Box};\r
use crate::load;\r
pub fn aliased() { let _ = "é😀 load()"; get(1); }\r
pub fn barrel() { assert!(load::<u8>(1) == 1); }\r
pub fn shadow() -> u8 { let load = || 1; load() }\r
pub fn mapped() -> Option<u8> { Some(1).map(load) }\r
pub fn entry(b: &mut Box, größe: u8) { assert!(keep(b, größe) > 0); aliased() }\r
#[test]\r
fn starts() { aliased() }\r
`,
  },
};
