import { expect, test, vi } from "vitest";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";
import { expectRename, unmarked } from "../support/renames";
import { sharedSession, VENV } from "./python-support";

vi.setConfig({ testTimeout: 180_000 });

const files = {
  "pyproject.toml": program`
    [project.scripts]
    shop = "shop.core:§levy"
    other = "elsewhere.core:levy"
    [tool.pytest.ini_options]
    pythonpath = ["app"]
  `,
  "bin/tool": "#!/usr/bin/env python3\nfrom shop.core import §levy\n§levy()\n",
  "page.html": "<p>{{ till.§open_drawer() }}</p>\n",
  "app/shop/__init__.py": "",
  "app/shop/core.py": program`
    from typing import TypeVar
    §Item = TypeVar("§Item")
    def §levy(§percent=1):
        """
        >>> §levy(§percent=2)
        1
        """
        return globals()["§levy"]
    class Till:
        def §open_drawer(self):
            """
            >>> Till().§open_drawer()
            """
        def §tally(self, §upto=0): ...
        def receipt(self): ...
        def on_sale(self): ...
        def fire(self, event): getattr(self, f"on_{event}")()
    class Ledger:
        def tally(self): ...
        def audit(self): ...
    class Cat:
        def §purr(self): ...
    class Engine:
        def §purr(self): ...
    def either(x: Cat | Engine):
        x.§purr()
    class Left:
        def §lean(self): ...
    class Right:
        def §lean(self): ...
    def any_side(x):
        x.§lean()
  `,
  "app/shop/steps.py": program`
    class RetryStep:
        def __init__(self, §attempts=1): ...
    class PollStep:
        def __init__(self, attempts=1): ...
    STEPS = {"retry": RetryStep, "poll": PollStep}
    FIRST = "fetch | retry(¿attempts=3)"
    SECOND = "fetch | poll(¡attempts=3)"
    NOTE = "PollStep(attempts=3) gave up, attempts=3"
  `,
  "app/shop/records.py": program`
    from dataclasses import asdict, dataclass, replace
    from enum import Enum
    from typing import NamedTuple, TypedDict
    @dataclass
    class §Job:
        §tries: int
    @dataclass
    class Slow(§Job):
        wait: int = 0
    @dataclass
    class Other:
        tries: int
    class Pair(NamedTuple):
        §first_half: int
    class Row(TypedDict, total=False):
        §qty: int
    class Tone(Enum):
        §WARM = 1
    replace(Slow(§tries=1), §tries=2), replace(Other(1), tries=2), §Job(**{"§tries": 1})
    assert asdict(§Job(1)) == {"¿tries": 1}
    Pair(1)._replace(§first_half=2), Tone["§WARM"]
    def count(row: Row, plain: dict[str, int], unknown):
        row["§qty"], row.get("§qty", 0), "§qty" in row, plain["qty"]
        unknown["¿qty"]
    count({"§qty": 2}, {}, Row(§qty=3))
  `,
  "app/shop/paint.py": program`
    from functools import partial
    from threading import Thread
    class Base:
        def __init__(self, §colour="grey"): ...
        @classmethod
        def make(cls, **options): return cls(**options)
    class Kid(Base):
        def __init__(self, size, **kwargs):
            kwargs.setdefault("§colour", "red")
            super().__init__(**kwargs)
    def stain(colour): ...
    def both(**kwargs):
        Base(**kwargs), stain(**kwargs)
    def unrelated(**kwargs):
        stain(**kwargs)
    Kid(1, §colour="blue"), Base.make(§colour="red"), partial(Base, §colour="red"), unrelated(colour="red")
    options = dict(§colour="red")
    Base(**options)
    both(¿colour="red")
    Thread(target=Base, kwargs={"¿colour": "red"})
    def later(factory):
        factory(¡colour="red")
  `,
  "tests/conftest.py": program`
    import pytest
    from shop.core import Till
    @pytest.fixture
    def §counter():
        yield Till()
  `,
  "tests/test_shop.py": program`
    import absent, argparse, operator, pytest
    from unittest.mock import Mock, patch
    from shop import core
    from shop.records import §Job
    from unknown.core import ¿levy
    @patch("shop.core.§levy")
    @patch("shop.core.Till.§tally")
    @patch("shop.core.Ledger.tally")
    def test_patched(a, b, c):
        patch.object(core, "§levy"), patch.object(core.Till, "§tally"), getattr(core.Ledger(), "tally")
        Mock(§open_drawer=1), operator.methodcaller("§open_drawer"), "{0.§open_drawer}".format(a)
        args = argparse.Namespace()
        args.open_drawer, getattr(args, "tally"), absent.TABLE.tally
        sorted([core.Till()], key=operator.attrgetter("§tally")), [core.Ledger()].sort(key=operator.attrgetter("tally"))
        assert repr(§Job(1)) == "¿Job(¿tries=1)"
    @pytest.mark.usefixtures("§counter")
    def test_fixture(§counter, tmp_path):
        §counter.§tally(§upto=1)
    @pytest.mark.parametrize("§amount, rest", [(1, 2)])
    def test_table(§amount, rest): ...
    @pytest.mark.parametrize(("tally", "rest"), [(1, 2)])
    def test_other_table(tally, rest): ...
    def check(till, ledger, x, y):
        till.¿tally()
        ledger.¡tally()
        x.¿tally(), x.receipt()
        y.¡tally(), y.audit()
        for name in ("¿tally", "receipt"):
            getattr(core.Till(), name)
        actions = {"count": "¿tally", "slip": "receipt"}
    class FakeTill:
        def ¿tally(self): ...
  `,
};
const context = { workspace: workspaceOf({ ...VENV, ...unmarked(files) }), session: sharedSession() };

test.each([
  ["a function in entry points, scripts, patches and doctests", "app/shop/core.py", "levy"],
  ["a parameter in a doctest", "app/shop/core.py", "levy.percent"],
  [
    "a keyword in a string, where a table holds the class",
    "app/shop/steps.py",
    "RetryStep.__init__.attempts",
  ],
  ["a type variable with its string", "app/shop/core.py", "Item"],
  ["a method whose name nothing else has, wherever it is looked up", "app/shop/core.py", "Till.open_drawer"],
  ["a method with a namesake", "app/shop/core.py", "Till.tally"],
  ["a keyword on an untyped value", "app/shop/core.py", "Till.tally.upto"],
  ["the members that one use reads from a union", "app/shop/core.py", "Cat.purr"],
  ["two members with --also, which leaves no doubt", "app/shop/core.py", "Left.lean", ["Right.lean"]],
  ["a dataclass's field", "app/shop/records.py", "Job.tries"],
  ["a class whose repr a test expects", "app/shop/records.py", "Job"],
  ["a named tuple's field", "app/shop/records.py", "Pair.first_half"],
  ["a TypedDict's key", "app/shop/records.py", "Row.qty"],
  ["an enum's member", "app/shop/records.py", "Tone.WARM"],
  ["a keyword that is passed on", "app/shop/paint.py", "Base.__init__.colour"],
  ["a fixture", "tests/conftest.py", "counter"],
  ["a parametrized value", "tests/test_shop.py", "test_table.amount"],
])("renames %s", (_, file, symbol, also) => expectRename(context, files, { file, symbol, also }));

test.each([
  ["a member that is found by a computed name", "app/shop/core.py", "Till.on_sale", /computed name/],
  [
    "a parameter that takes one of pytest's own fixtures",
    "tests/test_shop.py",
    "test_fixture.tmp_path",
    /pytest/,
  ],
])("refuses %s", async (_, file, symbol, reason) => {
  await expect(renameSymbol.plan({ file, symbol, new: "fresh" }, context)).rejects.toThrow(reason);
});

test("warns that an attribute is in stored pickles, where its class reads old ones", async () => {
  const text =
    "class A:\n    def __init__(self):\n        self.size = 1\n\n    def __setstate__(self, state): ...\n";
  const workspace = workspaceOf({ ...VENV, "a.py": text });
  const { warnings } = await renameSymbol.plan(
    { file: "a.py", symbol: "A.size", new: "count" },
    { ...context, workspace },
  );
  expect(warnings.map(String)).toEqual([
    'pickles that were stored with the attribute "size" may no longer load: a.py:5',
  ]);
});

test.each([
  [
    "patched",
    'import tags\n\n\ndef test_each(monkeypatch):\n    for name in ["linux_tags"]:\n        monkeypatch.setattr(tags, name, None)\n',
  ],
  [
    "read under an alias",
    'def __getattr__(name):\n    if name in {"linux_tags"}:\n        import tags as mod\n\n        return getattr(mod, name)\n',
  ],
])("asks about a function's name in a table, where its module is %s by a computed name", async (_, user) => {
  const workspace = workspaceOf({ ...VENV, "tags.py": "def linux_tags(): ...\n", "test_tags.py": user });
  await expect(
    renameSymbol.plan({ file: "tags.py", symbol: "linux_tags", new: "fresh" }, { ...context, workspace }),
  ).rejects.toThrow(/1 line may or may not mean/);
});

test("asks about a string that spells a TypedDict's key and is passed on", () => {
  const own = {
    "env.py": program`
      from typing import TypedDict
      class Env(TypedDict):
          §os_flavour: str
      def look_up(key): ...
      look_up("¿os_flavour")
    `,
  };
  const workspace = workspaceOf({ ...VENV, ...unmarked(own) });
  return expectRename({ ...context, workspace }, own, { file: "env.py", symbol: "Env.os_flavour" });
});

test.each(["Lock", "cls"])(
  "refuses a field that is loaded by %s from a key and dumped by its name",
  async (maker) => {
    const text = program`
    from dataclasses import asdict, dataclass
    @dataclass
    class Lock:
        made_by: str
        @classmethod
        def load(cls, data): return ${maker}(made_by=data["made-by"])
    def dump(lock: Lock): return asdict(lock)
  `;
    const workspace = workspaceOf({ ...VENV, "a.py": text });
    await expect(
      renameSymbol.plan({ file: "a.py", symbol: "Lock.made_by", new: "fresh" }, { ...context, workspace }),
    ).rejects.toThrow('a.py:6 loads "made_by" from a key');
  },
);
