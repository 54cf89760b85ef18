import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { edit, read, write } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, withClient } from "./support";

const source = typescriptSource("ledger");
const REWRITE = "export const rewritten = true;\n";

function* attempt(call) {
  const received = yield call;
  return { ...received, onDisk: readFileSync(call.input.file_path, "utf8") };
}

function expectDenied({ isError, text, onDisk }) {
  expect(isError).toBe(true);
  expect(text).toMatch(/outline.*Read/s);
  expect(onDisk).toBe(source.text);
}

describe.each(["current", "old"])("the %s client", (version) => {
  let seen = {};

  beforeAll(async () => {
    seen = await withClient({ version }, (box) =>
      box.play(function* () {
        const ledger = box.file("ledger.ts", source.text);
        const outline = yield read(ledger);
        const blind = [yield* attempt(write(ledger, REWRITE)), yield* attempt(write(ledger, REWRITE))];
        yield read(ledger);
        const afterWhole = yield* attempt(write(ledger, REWRITE));

        const paged = box.file("paged.ts", source.text);
        yield read(paged);
        yield read(paged, { offset: 1, limit: 200 });
        const afterHalf = yield* attempt(write(paged, REWRITE));
        yield read(paged, { offset: 201, limit: source.lines.length });
        const afterRest = yield* attempt(write(paged, REWRITE));

        const edited = box.file("edited.ts", source.text);
        yield read(edited);
        const blindEdit = yield* attempt(edit(edited, "ledgerStep3(", "renamed("));

        const own = join(box.project, "own.ts");
        yield write(own, source.text);
        const ownRead = yield read(own);
        return { outline, blind, afterWhole, afterHalf, afterRest, blindEdit, ownRead };
      }),
    );
  });

  it("is denied a Write over a file it knows by its outline, both times, and told the way out", () => {
    expectOutline(seen.outline, source);
    expectDenied(seen.blind[0]);
    expectDenied(seen.blind[1]);
  });

  it("may Write after the whole Read", () => {
    expect(seen.afterWhole).toMatchObject({ isError: false, onDisk: REWRITE });
  });

  it("may Write once its ranges cover every line, and no sooner", () => {
    expectDenied(seen.afterHalf);
    expect(seen.afterRest).toMatchObject({ isError: false, onDisk: REWRITE });
  });

  it("may Edit straight after the outline", () => {
    const onDisk = source.text.replace("ledgerStep3(", "renamed(");
    expect(seen.blindEdit).toMatchObject({ isError: false, onDisk });
  });

  it("gets the text of a file that it wrote", () => {
    expectWholeText(seen.ownRead, source);
  });
});
