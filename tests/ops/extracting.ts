// In these programs each line has a gutter of two columns, in which `>` marks the lines to extract.
import { afterAll, describe, expect, test } from "vitest";
import { extractFunction } from "../../src/ops/extract-function";
import { lacks } from "../support/ops";
import { program } from "./compiled";
import { planned } from "./planning";

const withoutGutter = (marked) => marked.replace(/^[> ] /gm, "");
const markedLines = (marked) =>
  marked.split("\n").flatMap((line, i) => (line.startsWith(">") ? [i + 1] : []));

export async function extracted(file, marked, { name = "part", others = {} } = {}) {
  const [before, numbers] = [withoutGutter(marked), markedLines(marked)];
  const lines = `${numbers[0]}-${numbers.at(-1)}`;
  const { texts } = await planned(extractFunction, { [file]: before, ...others }, { file, lines, name });
  return { before, after: texts[file] };
}

/** Each case is a function `f`, with a `reason` if it is refused. They share one program and one server. */
export function extractsInOneProgram({ project, tools, extract, prelude, main }, cases) {
  const { path } = project;
  let text = prelude;
  const rows = Object.entries(cases).map(([title, { source, reason }], i) => {
    const numbers = markedLines(source).map((line) => line + text.split("\n").length - 1);
    text += withoutGutter(source).replace(" f(", ` f${i}(`);
    return { title, reason, name: `part${i}`, span: { startLine: numbers[0], endLine: numbers.at(-1) } };
  });
  text += main(rows.map((_, i) => `f${i}()`));

  describe.skipIf(lacks(...tools))("extract-function", { timeout: 240_000 }, () => {
    const { context, output } = program(project, { [path]: text });
    afterAll(() => context.session.close());
    const edits = [];

    for (const { title, reason, name, span } of rows)
      test(`${reason ? "refuses" : "takes"} ${title}`, async () => {
        const outcome = extract(context, path, span, name);
        if (reason) return expect(outcome).rejects.toThrow(reason);
        const own = (await outcome).files.get(path).edits;
        expect(own.map((edit) => edit.text).join("")).toMatch(new RegExp(`(func|fn) ${name}\\b`));
        edits.push(...own);
      });

    test("the program prints the same", () => {
      const after = context.workspace.with({ files: new Map([[path, { edits }]]) });
      expect(output(after)).toBe(output(context.workspace));
    });
  });
}
