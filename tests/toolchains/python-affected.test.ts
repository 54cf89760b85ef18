import { describe, expect, it } from "vitest";
import { filesThatSee } from "../../src/languages/python/check/affected";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";
import { project } from "../support/project";

/** The unchanged files that the gate would check. A change is a new text, a replacement, or null for a removal. */
async function checkedAfter(files, changes, { renamed, library } = {}) {
  const before = workspaceOf(files);
  const entries = Object.entries(changes).map(([path, change]) => {
    if (change === null) return [path, { remove: true }];
    if (!(path in files)) return [path, { create: change }];
    const text = Array.isArray(change) ? files[path].replaceAll(...change) : change;
    return [path, { edits: [{ start: 0, end: files[path].length, text }] }];
  });
  const workspace = before.with({ files: new Map(entries), isMechanical: true, renamed });
  const libraries = library && (async () => [project({ "library.py": library })]);
  const seeing = await filesThatSee(workspace, await workspace.files(), Object.keys(changes), { libraries });
  return [...new Set(seeing)].filter((path) => !(path in changes)).sort();
}

const till = program`
  class Till:
      limit: int
      def __init__(self, size):
          self.size = size
          self.limit = size
          self.label: str = str(size)
      def tally(self, upto: int) -> int:
          return upto
      def flush(self) -> None:
          print(self)
  class Spare: ...
`;
const shop = {
  "shop/__init__.py": "",
  "shop/till.py": till,
  "shop/make.py": program`
    from .till import Till
    def make(till=None) -> Till:
        print(till)
        return Till(1)
  `,
  "holds.py": "from shop.make import make\ndef work():\n    till = make()\n    print(till)\n",
  "tallies.py": "from shop.make import make\ndef count():\n    return make().tally(upto=1)\n",
  "counts.py": "from tallies import count\ndef twice() -> int:\n    return count() * 2\n",
  "doubles.py": "from counts import twice\nprint(twice)\n",
  "sizes.py": "from shop.make import make\ndef show() -> None:\n    print(make().size)\n",
  "limits.py": "from shop.make import make\ndef show() -> None:\n    print(make().limit, make().label)\n",
};
const holders = ["counts.py", "holds.py", "limits.py", "shop/make.py", "sizes.py", "tallies.py"];

describe("a change to a class", () => {
  const checked = (change, more = {}, options = {}) =>
    checkedAfter({ ...shop, ...more }, { "shop/till.py": change }, options);
  const retype = ["upto: int) -> int", "upto: int) -> float"];

  it("reaches nobody if the class is unused, though variables are named like its module", async () => {
    expect(await checked(["class Spare: ...\n", ""])).toEqual([]);
  });

  it("reaches the users of a method, as far as its type is inferred", async () => {
    expect(await checked(retype)).toEqual(["counts.py", "tallies.py"]);
  });

  it("stops at the callers of a method whose result stays, and goes on where it is a value", async () => {
    const more = {
      "takes.py": "from shop.make import make\ndef taken():\n    return make().tally\n",
      "calls.py": "from takes import taken\ntaken()(1)\n",
    };
    const change = ["upto: int)", "upto: int, step: int)"];
    expect(await checked(change, more)).toEqual(["calls.py", "takes.py", "tallies.py"]);
  });

  it("goes past the callers of a method whose result depends on its arguments", async () => {
    const more = {
      "shop/till.py": `Item = TypeVar("Item")\n${till.replace("int) -> int", "Item) -> Item")}`,
    };
    expect(await checked(["upto: Item", "upto: list[Item]"], more)).toContain("counts.py");
  });

  it("reaches the users of an inferred attribute, and not of a declared one", async () => {
    expect(await checked(["= size", "= [size]"])).toEqual(["sizes.py"]);
  });

  it("reaches the users of an attribute whose annotation changes", async () => {
    expect(await checked(["label: str", "label: object"])).toContain("limits.py");
  });

  it.each([
    ["its constructor", ["self, size)", "self, size, more)"]],
    ["a field", ["limit: int", "limit: str"]],
    ["a method that the standard library's protocols demand", ["flush(self)", "flush(self, hard)"]],
  ])("reaches all that hold one, for %s", async (_, change) => {
    expect(await checked(change)).toEqual(holders);
  });

  it("reaches all that hold one, for a method of an installed protocol", async () => {
    const library = "class Counter(typing.Protocol):\n    def tally(self, upto: int) -> int: ...\n";
    expect(await checked(retype, {}, { library })).toEqual(holders);
  });

  it("reaches all that hold one, for a method that is abstract somewhere", async () => {
    const base = "class Base(ABC):\n    @abstractmethod\n    def tally(self, upto): ...\n";
    expect(await checked(retype, { "base.py": base })).toEqual(holders);
  });

  it("reaches an override, a pattern, and a class whose bases may now disagree", async () => {
    const more = {
      "heir.py": "from shop.till import Till\nclass Heir(Till):\n    def tally(self, upto): ...\n",
      "mixed.py": "from shop.till import Till\nclass Mixed(Till, dict): ...\n",
      "pattern.py": program`
        from shop.till import Till
        def pick(x) -> None:
            match x:
                case Till(tally=f): f()
      `,
    };
    expect(await checked(retype, more)).toEqual(expect.arrayContaining(Object.keys(more)));
  });

  it("reaches a class with several bases only if it may inherit the member", async () => {
    const more = {
      "heir.py": "from shop.till import Till as Base\nclass Heir(Base): ...\nAlias = Heir\n",
      "mixed.py": "import heir\nclass Mixed(\n    dict[str, int],\n    heir.Alias,\n): ...\n",
      "single.py": "import heir\nclass Single(heir.Heir, Generic[K, V], metaclass=type): ...\n",
      "unrelated.py": "from shop.till import Spare\nclass Unrelated(Spare, dict): ...\n",
    };
    expect(await checked(retype, more)).toEqual(["counts.py", "mixed.py", "tallies.py"]);
  });

  it("does not reach code that only passes its module on", async () => {
    const more = { "passes.py": "from shop import till\nprint(till)\n" };
    expect(await checked(retype, more)).toEqual(["counts.py", "tallies.py"]);
    expect(await checked(["class Spare: ...\n", ""], more)).toEqual([]);
  });

  it("stops at a main block whose names nobody imports", async () => {
    const more = {
      "demo.py": program`
        from shop.make import make
        def show(total: int) -> None:
            print(total)
        if __name__ == "__main__":
            total = make().tally(1)
      `,
      "shows.py": "from demo import show\nshow(1)\n",
      "totals.py": "import demo\nprint(demo.total)\n",
    };
    expect(await checked(retype, more)).toEqual(["counts.py", "demo.py", "tallies.py", "totals.py"]);
  });
});

describe("a rename", () => {
  const checked = (from, to, more = {}) =>
    checkedAfter({ ...shop, ...more }, { "shop/till.py": [from, to] }, { renamed: { from, to } });

  it.each([
    ["a class", "Till", ["shop/make.py"]],
    ["a method", "tally", ["tallies.py"]],
    ["a parameter", "upto", ["tallies.py"]],
  ])("of %s reaches only the files with a use that it missed", async (_, from, expected) => {
    expect(await checked(from, "fresh")).toEqual(expected);
  });

  it("reaches all that hold the class if a protocol demands the name", async () => {
    expect(await checked("flush", "fresh")).toEqual(holders);
  });

  it("of a parameter reaches an override, and a call that spreads a TypedDict", async () => {
    const more = {
      "heir.py": "from shop.till import Till\nclass Heir(Till):\n    def tally(self, upto): ...\n",
      "keys.py": "class Options(TypedDict):\n    upto: int\n",
      "spreads.py": "from shop.make import make\ndef run(options: 'Options'):\n    make().tally(**options)\n",
    };
    expect(await checked("upto", "fresh", more)).toEqual(["heir.py", "spreads.py", "tallies.py"]);
  });
});

describe("a move", () => {
  const files = {
    "p/__init__.py": "",
    "p/units.py": "class Unit: ...\n",
    "p/other.py": "class Unit: ...\n",
    "p/a.py": "from .units import Unit\ndef one() -> Unit: ...\n",
    "p/b.py": "from .a import one\ndef two():\n    return one()\n",
    "user.py": "from p.b import two\nprint(two())\n",
  };
  const moving = (text) => ({ "p/a.py": "", "p/c.py": text, "p/b.py": [".a", ".c"] });

  it("of a definition changes no type", async () => {
    expect(await checkedAfter(files, moving(files["p/a.py"]))).toEqual([]);
  });

  it("of a file changes no type", async () => {
    expect(await checkedAfter(files, { ...moving(files["p/a.py"]), "p/a.py": null })).toEqual([]);
  });

  it.each([
    ["a name in it means something else", ["units", "other"]],
    ["the definition changes too", ["-> Unit", "-> int"]],
  ])("reaches the users of its users if %s", async (_, change) => {
    expect(await checkedAfter(files, moving(files["p/a.py"].replace(...change)))).toEqual(["user.py"]);
  });

  it("reaches an importer that it left behind", async () => {
    const more = { ...files, "stale.py": "from p.a import one\n" };
    expect(await checkedAfter(more, moving(files["p/a.py"]))).toEqual(["stale.py"]);
  });

  it("reaches a star importer of the destination", async () => {
    const more = { ...files, "p/c.py": "", "star.py": "from p.c import *\nprint(one)\n" };
    expect(await checkedAfter(more, moving(files["p/a.py"]))).toContain("star.py");
  });
});
