// What the gate leaves out in a project that is too large to check whole, and what it must not.
import { describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { withoutUnseenEdits } from "../../src/languages/python/check/bodies";
import { workspaceOf } from "../ops/planning";
import { edit, errorLines, execute, repository } from "../support/ops";
import { VENV } from "./python-support";

const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => make(i)));
const replaced = (workspace, path, from, text) => {
  const start = workspace.read(path).indexOf(from);
  return new Map([[path, { edits: [{ start, end: start + from.length, text }] }]]);
};

describe("a large Python project", () => {
  const PADDING = `# ${"-".repeat(100)}\n`.repeat(1000);
  const files = {
    ...VENV,
    ...many(6, (i) => [
      `step${i + 1}.py`,
      `from step${i} import run as last\ndef run():\n    return last()\n${PADDING}`,
    ]),
    "step0.py": 'def run():\n    size = 1\n    return "a" * size\n',
    "main.py": "from step1 import run\nrun().upper()\n",
    "till.py":
      "class Till:\n    def open(self, door) -> None:\n        self.size = 1\n    def pass_on(self, x):\n        print(1)\n        return x.a\n",
  };

  test.each([
    ["a result of the same type", "step0.py", "size = 1", "size = 2", true],
    ["a result of another type", "step0.py", '"a" * size', "size", false],
    ["an attribute of the same type", "till.py", "size = 1", "size = 2", true],
    ["an attribute of another type", "till.py", "size = 1", 'size = ""', false],
    ["an unknown result from the same statement", "till.py", "print(1)", "print(2)", true],
    ["an unknown result from another statement", "till.py", "x.a", "x.b", false],
  ])("the compiler tells whether others can see %s", async (_, path, from, to, isUnseen) => {
    const [disk, session] = [workspaceOf(files), new Session()];
    const workspace = disk.with({ files: replaced(disk, path, from, to) });
    const narrowed = await withoutUnseenEdits({ workspace, session }, [path]).finally(() => session.close());
    expect([narrowed.workspace.changed, narrowed.isInBodies]).toEqual([isUnseen ? [] : [path], true]);
  });

  test("an inferred type is followed to the nearest files, and the plan says where that ends", async () => {
    const result = await edit(repository(files), "step0.py", '"a" * size', "size");
    expect(errorLines(result)).toEqual(["main.py:2"]);
    expect(result.warnings.join()).toContain("followed to the nearest files");
  });

  test("it is followed to the end where the project itself uses pyright", async () => {
    const dir = repository({
      ...files,
      "pyrightconfig.json": "{}",
      "main.py": "from step6 import run\nrun().upper()\n",
    });
    expect(errorLines(await edit(dir, "step0.py", '"a" * size', "size"))).toEqual(["main.py:2"]);
  });
});

describe("a large TypeScript project", () => {
  const files = {
    ...many(101, (i) => [`pad${i}.ts`, "export {};\n"]),
    "tsconfig.json": '{"compilerOptions": {"strict": true}}',
    "till.ts": "export class Till { tallyUp() {} }\n",
  };

  /** The rename is made in till.ts alone, as by an op that misses the other uses. */
  async function errorsOfRename(more) {
    const [disk, session] = [workspaceOf({ ...files, ...more }), new Session()];
    const change = {
      files: replaced(disk, "till.ts", "tallyUp", "sumUp"),
      isMechanical: true,
      renamed: { from: "tallyUp", to: "sumUp" },
    };
    const verdict = await gate({ workspace: disk.with(change), session }, { isExecuting: false }).finally(
      () => session.close(),
    );
    return errorLines({ verdict });
  }

  test("a rename is checked where the old name still stands", async () => {
    expect(
      await errorsOfRename({ "use.ts": 'import { Till } from "./till";\nnew Till().tallyUp();\n' }),
    ).toEqual(["use.ts:2"]);
  });

  test("and where a type matched by its shape, in a file that never spells the name", async () => {
    const more = {
      "shape.ts": "export interface Counter { tallyUp(): void }\n",
      "use.ts":
        'import type { Counter } from "./shape";\nimport { Till } from "./till";\nexport const a: Counter = new Till();\n',
    };
    expect(await errorsOfRename(more)).toEqual(["use.ts:3"]);
  });

  test("a whole rename is written", async () => {
    expect(await execute(repository(files), ["rename-symbol", "till.ts", "tallyUp", "sumUp"])).toMatchObject({
      code: 0,
    });
  });
});
