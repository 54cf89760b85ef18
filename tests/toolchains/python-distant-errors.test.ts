// The gate leaves files out to be quick. Each change here breaks only `far.py`, and only indirectly.
import { expect, it } from "vitest";
import { gate } from "../../src/gate/gate";
import { workspaceAfter } from "../ops/planning";
import { repository } from "../support/ops";
import { sharedSession, VENV, verdictOf } from "./python-support";

const session = sharedSession();
const BOX = "class Box:\n    size: int = 1\n";
const RESIZE = { "lib.py": ["size: int = 1", "size: str = ''"] };
const TILL = "class Till:\n    def tally(self) -> int:\n        return 1\n";
const RETYPE = { "lib.py": ["int:\n        return 1", "str:\n        return ''"] };
const GETS_BOX = "from .mid import get\nget().size + 1\n";
const GETS_NUMBER = "from .mid import get\nget() + 1\n";

/** The texts of `lib.py`, `mid.py` and `far.py`, and the change. */
const CASES = [
  [
    "an inferred result",
    TILL,
    "from .lib import Till\ndef get():\n    return Till().tally()\n",
    GETS_NUMBER,
    RETYPE,
  ],
  [
    "an inferred attribute",
    TILL,
    "from .lib import Till\nclass Shop:\n    def open(self) -> None:\n        self.takings = Till().tally()\n",
    "from .mid import Shop\nShop().takings + 1\n",
    RETYPE,
  ],
  [
    "an alias of the module",
    BOX,
    "from . import lib as parts\ndef get() -> 'parts.Box':\n    return parts.Box()\n",
    GETS_BOX,
    RESIZE,
  ],
  ["a star import", BOX, "from .lib import *\nget = Box\n", GETS_BOX, RESIZE],
  [
    "an import in a function that has a fallback",
    BOX,
    "def get():\n    try:\n        from .lib import Box\n    except ImportError:\n        Box = None\n    assert Box\n    return Box()\n",
    GETS_BOX,
    RESIZE,
  ],
  [
    "a method that is named like its result",
    BOX,
    "from .lib import Box as box\nclass Shop:\n    def box(self) -> box: ...\n",
    "from .mid import Shop\nShop().box().size + 1\n",
    RESIZE,
  ],
  [
    "a special method's result",
    BOX,
    "from .lib import Box\nclass Shelf:\n    def __getitem__(self, i: int) -> Box: ...\n",
    "from .mid import Shelf\nShelf()[0].size + 1\n",
    RESIZE,
  ],
  [
    "a type comment",
    BOX,
    "from .lib import Box\nclass Shop:\n    def __init__(self, box) -> None:\n        self.box = box  # type: Box\n",
    "from .mid import Shop\ndef use(shop: Shop):\n    shop.box.size + 1\n",
    RESIZE,
  ],
  [
    "a protocol",
    TILL.replace("tally", "enumerated"),
    "from typing import Protocol\nclass Counter(Protocol):\n    def enumerated(self) -> int: ...\ndef use(counter: Counter) -> None: ...\n",
    "from .lib import Till\nfrom .mid import use\nuse(Till())\n",
    RETYPE,
  ],
  [
    "a protocol that is imported under another name",
    "class Till:\n    def reckon(self) -> int:\n        return 1\n",
    "from typing import Protocol as Shape\nclass Counter(Shape):\n    def reckon(self) -> int: ...\ndef use(counter: Counter) -> None: ...\n",
    "from .lib import Till\nfrom .mid import use\nuse(Till())\n",
    RETYPE,
  ],
  [
    "a module as a value",
    "def weigh() -> int:\n        return 1\n",
    "from . import lib\ndef get():\n    return lib\n",
    "from .mid import get\nget().weigh() + 1\n",
    RETYPE,
  ],
  [
    "a module that has to fit a protocol",
    "def gauge() -> int:\n        return 1\n",
    "from typing import Protocol\nclass Meter(Protocol):\n    def gauge(self) -> int: ...\ndef use(meter: Meter) -> None: ...\n",
    "from . import lib\nfrom .mid import use\nuse(lib)\n",
    RETYPE,
  ],
  [
    "a method of a class in a module that is a value",
    TILL,
    "from . import lib\nheld = lib\ndef get():\n    return held.Till().tally()\n",
    GETS_NUMBER,
    RETYPE,
  ],
  [
    "a method as a value",
    "class Till:\n    def tally(self, a: int) -> int:\n        return 1\n",
    "from .lib import Till\nget = Till().tally\n",
    "from .mid import get\nget(1)\n",
    { "lib.py": ["a: int", "a: int, b: int"] },
  ],
  [
    "a decorator",
    "from typing import Callable\ndef wrap(f) -> Callable[[], int]: ...\n",
    "from .lib import wrap\n@wrap\ndef get() -> None: ...\n",
    GETS_NUMBER,
    { "lib.py": ["int]", "str]"] },
  ],
  [
    "an override that goes to another class",
    "from typing import Any\nclass Base:\n    def takings(self) -> Any | str: ...\nclass Till(Base):\n    def takings(self) -> int: ...\nclass Other:\n    def spare(self): ...\n",
    "from .lib import Till\ndef get():\n    return Till().takings()\n",
    GETS_NUMBER,
    {
      "lib.py": [
        "def takings(self) -> int: ...\nclass Other:\n    def spare(self): ...",
        "def spare(self): ...\nclass Other:\n    def takings(self) -> int: ...",
      ],
    },
  ],
  [
    "a moved function whose annotation means something else there",
    "Unit = int\ndef one() -> Unit: ...\n",
    "from .lib import one\ndef get():\n    return one()\n",
    GETS_NUMBER,
    {
      "lib.py": ["def one() -> Unit: ...\n", ""],
      "new.py": "Unit = str\ndef one() -> Unit: ...\n",
      "mid.py": [".lib", ".new"],
    },
  ],
];

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, value]) => [`${folder}/${path}`, value]));
const packageOf = (folder, lib, mid, far) =>
  within(folder, { "__init__.py": "", "lib.py": lib, "mid.py": mid, "far.py": far });
// One project, so that one server checks every case. No two cases share a member that a protocol demands.
const dir = repository({
  ...VENV,
  "pyrightconfig.json": '{ "typeCheckingMode": "standard" }',
  ...Object.assign({}, ...CASES.map(([, lib, mid, far], i) => packageOf(`p${i}`, lib, mid, far))),
  ...packageOf(
    "bases",
    TILL,
    "class Drawer:\n    def gross(self) -> str:\n        return ''\n",
    "from .lib import Till\nfrom .mid import Drawer\nclass Both(Till, Drawer): ...\n",
  ),
  ...packageOf(
    "old",
    `${TILL}def spare():\n    return missing\n`,
    "",
    "from .lib import Till\nTill().tally(1)\n",
  ),
});

it.each(CASES.map(([name, , , , change], i) => [name, `p${i}`, change]))(
  "finds an error that a change causes through %s",
  async (_, folder, change) => {
    expect(await verdictOf(session, dir, within(folder, change))).toMatch(
      new RegExp(`^${folder}/far.py:\\d+ report\\w+$`),
    );
  },
);

it("finds two bases that disagree after a rename", async () => {
  const before = workspaceAfter(dir, {});
  const start = before.text("bases/lib.py").indexOf("tally");
  const workspace = before.with({
    files: new Map([["bases/lib.py", { edits: [{ start, end: start + 5, text: "gross" }] }]]),
    isMechanical: true,
    renamed: { from: "tally", to: "gross" },
  });
  const { errors } = await gate({ workspace, session }, { isExecuting: false });
  expect(errors).toMatchObject([{ path: "bases/far.py", code: "reportIncompatibleMethodOverride" }]);
});

it("does not blame a change for the old errors of an unchanged user, or for one that it moves", async () => {
  expect(await verdictOf(session, dir, { "old/lib.py": ["(self)", "(self, *, hard=False)"] })).toBe(
    "accepted",
  );
  const spare = workspaceAfter(dir, {}).text("old/lib.py").indexOf("def spare");
  const code = "def spare():\n    return missing\n";
  const workspace = workspaceAfter(dir, {}).with({
    files: new Map([
      ["old/lib.py", { edits: [{ start: spare, end: spare + code.length, text: "" }] }],
      ["old/mid.py", { edits: [{ start: 0, end: 0, text: code }] }],
    ]),
    isMechanical: true,
  });
  expect((await gate({ workspace, session }, { isExecuting: false })).errors).toEqual([]);
});
