import { expect, test } from "vitest";
import { gate } from "../../src/gate/gate";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";
import { sharedSession, VENV } from "./python-support";

const session = sharedSession();
const workspace = workspaceOf({
  ...VENV,
  "till.py": program`
    class _Till:
        def __count(self): ...
    class Drawer:
        __open = False
  `,
  "other.py": "class Drawer:\n    __open = True\n",
  "use.py": program`
    from till import _Till, Drawer
    _Till()._Till__count()
    getattr(_Till(), "_Till__count")
    print(Drawer._Drawer__open)
  `,
});
const rename = (symbol, name) =>
  renameSymbol.plan({ file: "till.py", symbol, new: name }, { workspace, session });

test.each([
  ["a private member", "_Till.__count", "__tally", "_Till__tally"],
  ["a member that becomes public", "_Till.__count", "tally", "tally"],
  ["the class", "_Till", "Register", "_Register__count"],
])("a mangled name follows %s", async (_, symbol, name, expected) => {
  const after = workspace.with(await rename(symbol, name));
  expect(after.read("use.py")).toContain(`().${expected}()\n`);
  expect(after.read("use.py")).toContain(`"${expected}"`);
  expect((await gate({ workspace: after, session }, { isExecuting: false })).errors).toEqual([]);
});

test("a mangled name is unsure where two classes have one name", async () => {
  await expect(rename("Drawer.__open", "__ajar")).rejects.toMatchObject({ suggested: { unsure: "include" } });
});
