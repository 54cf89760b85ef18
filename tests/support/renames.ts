import { expect } from "vitest";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { UnsureUses } from "../../src/refactor/unsure";

// In a project for renames, `§name` must change, `¿name` is unsure and suggested, and `¡name` is unsure and left out.
const MARK = /([§¿¡])(\w+)/g;

const mapped = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

export const unmarked = (files) => mapped(files, (text) => text.replace(MARK, "$2"));

/** Plans a rename, settles it as the refusal suggests, and compares each step with the marks. */
export async function expectRename(context, files, args) {
  const from = /(\w+)(@[\d:]+)?$/.exec(args.symbol)[1];
  const plan = (choices) => renameSymbol.plan({ new: "fresh", ...args, ...choices }, context);
  let listed = [];
  const change = await plan({}).catch((error) => {
    if (!(error instanceof UnsureUses)) throw error;
    listed = error.details.map((line) => /^\S+:\d+/.exec(String(line))[0]);
    return plan(error.suggested);
  });
  const unsure = Object.entries(files).flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, i) => (new RegExp(`[¿¡]${from}\\b`).test(line) ? `${path}:${i + 1}` : [])),
  );
  const after = context.workspace.with(change);
  const respelt = (_, mark, name) => (name === from && mark !== "¡" ? (args.new ?? "fresh") : name);
  expect({
    listed: listed.sort(),
    ...Object.fromEntries(Object.keys(files).map((path) => [path, after.read(path)])),
  }).toEqual({
    listed: unsure.sort(),
    ...mapped(files, (text) => text.replace(MARK, respelt)),
  });
  expect(after.changed.filter((path) => !(path in files))).toEqual([]);
}
