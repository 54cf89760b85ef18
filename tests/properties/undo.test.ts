import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { Session } from "../../src/base/session";
import { findOp, invocationOf } from "../../src/ops/invoke";
import { proposeUndo } from "../../src/plan/history";
import { proposeOp } from "../../src/plan/proposal";
import { execute, plan } from "../../src/plan/transaction";
import { project, writeFiles } from "../support/project";
import { expectCleanRefusal, property, textOf } from "./support";

const PATHS = ["a.txt", "größe 1.md", "d/e/b.txt"];
const dir = project();

const text = textOf(["one", "two", " ", "\t", "é📦", "\n", "\n", "\r\n", "\r\n", "\r", "\ufeff"], 8);
const file = fc.record({
  // Latin-1 is refused by an edit, but can be removed.
  encoding: fc.constantFrom("utf8", "utf8", "utf8", "utf8", "latin1"),
  parts: fc.tuple(
    fc.constantFrom("", "\ufeff"),
    text,
    fc.constantFrom("\nmark\n", "\r\nmark\r\n", "\nmark"),
    text,
  ),
  mode: fc.constantFrom(0o644, 0o600, 0o755, 0o664, 0o444),
});
const path = fc.constantFrom(...PATHS);
const newPath = fc.constantFrom("n.txt", "d/n.md", "x/y/n.txt");
const patch = (body) => ({ op: "apply-patch", args: { patch: `*** Begin Patch\n${body}*** End Patch\n` } });
const step = fc.oneof(
  fc.tuple(path, text).map(([file, to]) => ({ op: "edit", args: { file, old: "mark", new: to } })),
  fc
    .tuple(fc.oneof(path, newPath), text)
    .map(([file, body]) => ({ op: "write", args: { file, body, overwrite: true } })),
  path.map((file) => patch(`*** Delete File: ${file}\n`)),
  fc
    .tuple(path, newPath)
    .map(([from, to]) => patch(`*** Update File: ${from}\n*** Move to: ${to}\n-mark\n+moved\n`)),
);

/** Every folder, and every file's mode and bytes. */
function contents() {
  return readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => {
      const stats = statSync(join(dir, name));
      return stats.isFile()
        ? `${name} ${stats.mode.toString(8)} ${readFileSync(join(dir, name), "hex")}`
        : name;
    });
}

function startAfresh(files) {
  for (const folder of [dir, join(process.env.AST_LENS_STATE_DIR, "history")])
    rmSync(folder, { recursive: true, force: true });
  mkdirSync(dir);
  for (const [index, { encoding, parts, mode }] of files.entries()) {
    writeFiles(dir, { [PATHS[index]]: Buffer.from(parts.join(""), encoding) });
    chmodSync(join(dir, PATHS[index]), mode);
  }
}

property(
  "a plan writes nothing, and undo restores every byte and mode that its execution changed",
  fc.tuple(fc.tuple(file, file, file), fc.array(step, { minLength: 1, maxLength: 3 })),
  ["undone", "refused"],
  async ([files, steps]) => {
    startAfresh(files);
    const before = contents();
    const request = { root: dir, session: new Session(), report: expect.unreachable };
    const propose = proposeOp(invocationOf(await findOp("batch", dir), { body: JSON.stringify(steps) }, dir));
    const planned = await plan(propose, request).catch(expectCleanRefusal);
    expect(contents()).toEqual(before);
    if (planned === "refused") return planned;
    if (!planned.workspace.changed.length) return "unchanged";
    const { id } = await execute(propose, { ...request, token: planned.token }, true);
    expect(contents()).not.toEqual(before);
    await execute(({ workspace }) => proposeUndo(workspace, id), request, true);
    expect(contents()).toEqual(before);
    return "undone";
  },
);
