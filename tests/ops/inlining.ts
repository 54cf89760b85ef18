// Turns named cases of inline-symbol into tests.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { inlineSymbol } from "../../src/ops/inline-symbol";
import { lacks } from "../support/ops";
import { project } from "../support/project";
import { changed, failure } from "./planning";

const SLOW = { timeout: 120_000 };

export const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" });

/** Inlines `v` in a function's body. The line in a `symbol` counts from the body's first. */
function inlined({ file, prelude, wrap }, body, symbol = "f0.v") {
  const inFile = symbol.replace(/(?<=@)\d+/, (line) => Number(line) + prelude.split("\n").length);
  return changed(inlineSymbol, file, prelude + wrap(body, 0), { symbol: inFile });
}

/** All the bodies also run, before and after, as the functions of one program. */
export function inlinesInBodies(language, cases) {
  const { file, tools, prelude, wrap, main } = language;
  test.each(Object.entries(cases))("%s", async (_, { symbol, before, after }) => {
    expect(await inlined(language, before, symbol)).toBe(prelude + wrap(after, 0));
  });

  test.skipIf(lacks(...tools))("the program prints the same", SLOW, () => {
    const output = (side) => {
      const functions = Object.values(cases).map((each, i) => wrap(each[side], i));
      return language.run(project({ [file]: prelude + functions.join("") + main([...functions.keys()]) }));
    };
    expect(output("after")).toBe(output("before"));
  });
}

export function refusesInBodies(language, cases) {
  test.each(Object.entries(cases))("refuses %s", async (_, { source, reason }) => {
    await expect(inlined(language, source)).rejects.toMatchObject(failure(reason, 1));
  });
}

export function inlinesInFiles(cases) {
  test.each(Object.entries(cases))("in a file, %s", SLOW, async (_, { file, symbol, before, after }) => {
    expect(await changed(inlineSymbol, file, before, { symbol })).toBe(after);
  });
}

export function refusesInFiles(cases) {
  test.each(Object.entries(cases))(
    "in a file, refuses %s",
    SLOW,
    async (_, { file, symbol, source, reason }) => {
      await expect(changed(inlineSymbol, file, source, { symbol })).rejects.toMatchObject(failure(reason, 1));
    },
  );
}
