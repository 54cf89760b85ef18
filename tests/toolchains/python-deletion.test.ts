import { expect, test, vi } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";
import { sharedSession, VENV } from "./python-support";

vi.setConfig({ testTimeout: 180_000 });

const text = program`
  from logging import Handler


  class Sink(Handler):
      def emit(self, record):
          print(record)

      def spare(self):
          pass
`;
const context = { workspace: workspaceOf({ ...VENV, "sink.py": text }), session: sharedSession() };

test("a method that a library's base class declares is not deleted", async () => {
  await expect(deleteSymbol.plan({ file: "sink.py", symbol: "emit" }, context)).rejects.toThrow(
    "a library may call Sink.emit through Handler",
  );
});

test("another method of the same class is deleted", async () => {
  const change = await deleteSymbol.plan({ file: "sink.py", symbol: "spare" }, context);
  expect(context.workspace.with(change).text("sink.py")).toBe(text.slice(0, text.indexOf("\n    def spare")));
});
