import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { extractFunction } from "../../src/ops/extract-function";
import { inlineSymbol } from "../../src/ops/inline-symbol";
import { extractToPackage, moveFile, moveSymbol } from "../../src/ops/move";
import { lacks } from "../support/ops";
import { project } from "../support/project";
import { failure, workspaceOf } from "./planning";
import { PROGRAMS } from "./tricky-programs";
import "../toolchains/python-program";

const [hasNoGo, hasNoPython] = [lacks("go", "gopls"), lacks("python3")];
/** A version manager's shim takes longer to start than these programs take to run. */
const PYTHON = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], {
  encoding: "utf8",
}).stdout?.trim();

const RUNNERS = {
  "main.py": [PYTHON, "-BS", "main.py"],
  "main.mjs": [process.execPath, "main.mjs"],
  "main.cjs": [process.execPath, "main.cjs"],
  "main.go": ["go", "run", "."],
};

function outputOf(files) {
  const [command, ...args] = RUNNERS[Object.keys(RUNNERS).find((main) => main in files)];
  const cwd = project(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined)));
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

async function after(argv, marked, files) {
  const [name, file, second, third, fourth] = argv.split(" ");
  const numbers = marked[file].split("\n").flatMap((line, i) => (line.startsWith(">") ? [i + 1] : []));
  const [op, args] = {
    "move-file": [moveFile, { from: file, to: second }],
    "move-symbol": [moveSymbol, { file, symbol: second, dest: third }],
    "extract-to-package": [extractToPackage, { file, symbols: [second], to: fourth }],
    "extract-function": [extractFunction, { file, lines: `${numbers[0]}-${numbers.at(-1)}`, name: "part" }],
    "inline-symbol": [inlineSymbol, { file, symbol: second }],
  }[name];
  const context = { workspace: workspaceOf(files), session: new Session() };
  const changed = context.workspace.with(await op.plan(args, context).finally(() => context.session.close()));
  expect(changed.changed).not.toEqual([]);
  return {
    ...files,
    ...Object.fromEntries(changed.changed.map((path) => [path, changed.state(path)?.bytes.toString()])),
  };
}

for (const [title, argv, marked, reason] of PROGRAMS)
  test.skipIf(("go.mod" in marked && hasNoGo) || ("main.py" in marked && hasNoPython))(
    `${argv.split(" ")[0]}: ${title}`,
    { timeout: 120_000 },
    async () => {
      const files = Object.fromEntries(
        Object.entries(marked).map(([path, text]) => [path, text.replace(/^>/gm, "")]),
      );
      const result = after(argv, marked, files);
      if (reason) await expect(result).rejects.toMatchObject(failure(reason, 1));
      else expect(outputOf(await result)).toBe(outputOf(files));
    },
  );
