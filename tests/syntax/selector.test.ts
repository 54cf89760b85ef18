import { describe, expect, test } from "vitest";
import { selectName, selectSymbol } from "../../src/ops/select";
import { failure, workspaceOf } from "../ops/planning";

const files = {
  "a.ts": `// Größe 📦
export function post(amount) { return amount; }
export class Ledger {
  total = 0;
  constructor(private rate: number) { this.extra = rate; }
  post({ entry, b: [deep = 1] }, amount) {
    function check(only) { return only + amount + imported; }
    for (const i of entry) check(i);
    for (const i of deep) this.amount = amount;
  }
  get size() { return 1; } set size(value) {}
}
namespace A.B { export enum Colour { Red, Green = 2 } }
const table = { "v@1": 1, run() {} }, other = { run() {} };
describe("ledger", () => { it("adds up", () => {}); });
`,
  "a.py": `count = 0
count = 1
class Account:
    def __init__(self, owner: str, *rest, limit=1):
        self.owner, self.open = owner, True
        total = 0
        total = total + limit
        print(total, end=end)
    @property
    def rate(self): return self.owner
    @rate.setter
    def rate(self, value): self.owner = value
`,
  "a.go": `package a
type Box struct { Width int }
func (b *Box) Area(scale int) int {
	sum, ok := 1, true
	return sum
}
`,
  "a.rs": `struct Point { x: i32 }
impl Point {
    fn new(seed: i32) -> Self { let (mut a, _) = (seed, 1); Point { x: a } }
}
`,
  "empty.ts": "",
  "a.txt": "text",
};

describe("selectSymbol", () => {
  test.each([
    ["a.ts", "post", "function post (a.ts L2)"],
    ["a.ts", "Ledger.post", "method Ledger.post (a.ts L6–10)"],
    ["a.ts", "post@8", "method Ledger.post (a.ts L6–10)"],
    ["a.ts", "total", "field Ledger.total (a.ts L4)"],
    ["a.ts", "post.check", "function Ledger.post.check (a.ts L7)"],
    ["a.ts", "size@11:32", "setter Ledger.size (a.ts L11)"],
    ["a.ts", "A.B.Colour.Red", "field A.B.Colour.Red (a.ts L13)"],
    ["a.ts", "v@1", "field table.v@1 (a.ts L14)"],
    ["a.ts", "adds up", "test ledger.adds up (a.ts L15)"],
    ["a.py", "rate@11", "setter Account.rate (a.py L11–12)"],
    ["a.go", "Area", "method Box.Area (a.go L3–6)"],
    ["a.go", "(*Box).Area", "method Box.Area (a.go L3–6)"],
    ["a.go", "Box.Width", "field Box.Width (a.go L2)"],
    ["a.rs", "Point", "struct Point (a.rs L1)"],
    ["a.rs", "Point@2", "impl Point (a.rs L2–4)"],
    ["a.rs", "Point::new", "Point.new (a.rs L3)"],
  ])("%s %s", async (path, selector, description) => {
    expect(String((await selectSymbol(workspaceOf(files), path, selector)).description)).toContain(
      description,
    );
  });

  test.each([
    ["a.ts", "run", "table.run (method), other.run (method)"],
    ["a.ts", "size", "Ledger.size@11:7 (getter), Ledger.size@11:32 (setter)"],
    ["a.py", "rate", "Account.rate@10 (getter), Account.rate@12 (setter)"],
    ["a.ts", "Ledger.psot", "the nearest: Ledger.post,"],
    ["a.ts", "total@1", "the nearest: Ledger.total (field)"],
    ["empty.ts", "f", "declares none"],
    ["a.txt", "f", "this kind of file"],
  ])("%s %s fails", async (path, selector, message) => {
    await expect(selectSymbol(workspaceOf(files), path, selector)).rejects.toMatchObject(failure(message));
  });

  test("a long list of choices is cut", async () => {
    const workspace = workspaceOf({ "a.py": "x = 1\n".repeat(15) });
    await expect(selectSymbol(workspace, "a.py", "x")).rejects.toMatchObject(
      failure("x@12 (variable), and 3 more"),
    );
  });
});

describe("selectName", () => {
  test.each([
    ["a.ts", "post", "post(amount)", "function post (a.ts L2)"],
    ["a.ts", "post.amount", "amount) { return", "parameter post.amount (a.ts L2)"],
    ["a.ts", "Ledger.post.amount", "amount) {\n", "parameter Ledger.post.amount (a.ts L6)"],
    ["a.ts", "deep", "deep = 1", "parameter Ledger.post.deep (a.ts L6)"],
    ["a.ts", "only", "only) {", "parameter Ledger.post.check.only (a.ts L7)"],
    ["a.ts", "i@8", "i of entry", "variable Ledger.post.i (a.ts L8)"],
    ["a.ts", "amount@7", "amount + imported", "name amount (a.ts L7)"],
    ["a.ts", "amount@9:41", "amount;\n  }", "name amount (a.ts L9)"],
    ["a.ts", "post@9", "post({", "method Ledger.post (a.ts L6–10)"],
    ["a.ts", "Ledger.rate", "rate: number", "field Ledger.rate (a.ts L5)"],
    ["a.ts", "Ledger.extra", "extra =", "field Ledger.extra (a.ts L5)"],
    ["a.ts", "size", "size() {", "getter Ledger.size (a.ts L11)"],
    ["a.py", "count", "count = 0", "variable count (a.py L1)"],
    ["a.py", "Account.owner", "owner, self.open", "field Account.owner (a.py L5)"],
    ["a.py", "__init__.owner", "owner: str", "parameter Account.__init__.owner (a.py L4)"],
    ["a.py", "rest", "rest,", "parameter Account.__init__.rest (a.py L4)"],
    ["a.py", "total", "total = 0", "variable Account.__init__.total (a.py L6)"],
    ["a.go", "Box.Area.sum", "sum, ok", "variable Box.Area.sum (a.go L4)"],
    ["a.go", "scale", "scale int", "parameter Box.Area.scale (a.go L3)"],
    ["a.rs", "Point.new.seed", "seed: i32", "parameter Point.new.seed (a.rs L3)"],
    ["a.rs", "new.a", "a, _", "variable Point.new.a (a.rs L3)"],
  ])("%s %s", async (path, selector, at, description) => {
    const name = /^\w+/.exec(at)?.[0];
    const offset = files[path].indexOf(at);
    const selected = await selectName(workspaceOf(files), path, selector);
    expect({ ...selected, description: String(selected.description) }).toMatchObject({
      offset,
      name,
      description,
    });
  });

  test.each([
    ["a.ts", "i", "i@8 (variable in Ledger.post), i@9 (variable in Ledger.post)"],
    ["a.ts", "amount@9", "amount@9:32 (field in Ledger), amount@9:41 (use in Ledger.post)"],
    ["a.py", "end@8", "end@8:22"],
    ["a.ts", "run", "table.run (method), other.run (method)"],
    ["a.ts", "check.imported", "or by a use: imported@7"],
    ["a.ts", "Größe@1", "no symbol"],
    ["a.ts", "", "no symbol"],
    ["a.ts", "adds up", "not named by an identifier"],
  ])("%s %s fails", async (path, selector, message) => {
    await expect(selectName(workspaceOf(files), path, selector)).rejects.toMatchObject(failure(message));
  });
});
