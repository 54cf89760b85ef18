import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { edit, read, shownText } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, spanIn, withClient } from "./support";

const source = typescriptSource("ledger");
const wanted = source.functions[7];
const linesOf = (first, last) => source.lines.slice(first - 1, last).join("\n");

const UNTOUCHED = {
  "short.ts": typescriptSource("short", { functions: 3 }).text,
  "little-to-save.ts": `export function f() {\n${"\n".repeat(250)}}\n`,
  "statements.ts": "console.log(Math.max(1, 2, 3), Math.min(4, 5, 6));\n".repeat(300),
  "notes.md": "# Heading\n\nSome prose that goes on for a while, as prose does.\n".repeat(300),
  "data.json": JSON.stringify(source.lines, null, 2),
};

describe.each(["current", "old"])("the %s client", (version) => {
  let seen = {};

  beforeAll(async () => {
    seen = await withClient({ version }, (box) =>
      box.play(function* () {
        const ledger = box.file("ledger.ts", source.text);
        const first = yield read(ledger);
        const second = yield read(ledger);
        const edited = yield edit(ledger, "ledgerStep3(", "renamed(");

        const bySpan = box.file("by-span.ts", source.text);
        const { startLine, endLine } = spanIn((yield read(bySpan)).text, wanted.name);
        const oneFunction = yield read(bySpan, { offset: startLine, limit: endLine - startLine + 1 });

        const ranged = box.file("ranged.ts", source.text);
        const range = yield read(ranged, { offset: 40, limit: 5 });
        const tail = yield read(ranged, { offset: 30 });
        const head = yield read(ranged, { limit: 3 });
        const firstLine = yield read(ranged, { offset: 1, limit: 1 });
        const afterRanges = yield read(ranged);

        const untouched = {};
        for (const [name, text] of Object.entries(UNTOUCHED))
          untouched[name] = yield read(box.file(name, text));

        const onDisk = readFileSync(ledger, "utf8");
        return {
          first,
          second,
          edited,
          onDisk,
          oneFunction,
          range,
          tail,
          head,
          firstLine,
          afterRanges,
          untouched,
        };
      }),
    );
  });

  it("gets the outline for the first Read", () => {
    expectOutline(seen.first, source);
  });

  it("gets the whole text for the same Read again", () => {
    expectWholeText(seen.second, source);
  });

  it("can then Edit the file", () => {
    expect(seen.edited.isError, seen.edited.text).toBe(false);
    expect(seen.onDisk).toBe(source.text.replace("ledgerStep3(", "renamed("));
  });

  it("gets exactly one function by the span in its outline", () => {
    expect(shownText(seen.oneFunction)).toBe(linesOf(wanted.startLine, wanted.endLine));
  });

  it("gets exactly the lines of an offset, a limit or both", () => {
    expect(shownText(seen.range)).toBe(linesOf(40, 44));
    expect(shownText(seen.tail)).toBe(linesOf(30, source.lines.length));
    expect(shownText(seen.head)).toBe(linesOf(1, 3));
  });

  it("gets line 1 with no remark, although that is how the hook limits a Read", () => {
    expect(shownText(seen.firstLine)).toBe(linesOf(1, 1));
    expect(seen.firstLine.notices).not.toMatch(/outline/i);
  });

  it("gets the outline for the first whole Read after ranged ones", () => {
    expectOutline(seen.afterRanges, source);
  });

  it.each(Object.keys(UNTOUCHED))("gets %s whole", (name) => {
    expectWholeText(seen.untouched[name], { text: UNTOUCHED[name] });
  });
});

it('the old client does answer a repeated Read with "unchanged" when there is no hook', async () => {
  const repeated = await withClient({ version: "old", hasPlugin: false }, (box) =>
    box.play(function* () {
      const path = box.file("ledger.ts", source.text);
      yield read(path);
      return yield read(path);
    }),
  );
  expect(repeated.text).toContain("unchanged");
});
