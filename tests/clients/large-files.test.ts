import { beforeAll, describe, expect, it } from "vitest";
import { read, shownText } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, withClient } from "./support";

const FILES = {
  "over-token-cap.ts": typescriptSource("paged", { functions: 20, statements: 120 }),
  "over-256-kb.ts": typescriptSource("refused", { functions: 30, statements: 200 }),
  "one-mb.ts": typescriptSource("huge", { functions: 40, statements: 400 }),
  "one-mb-of-declarations.ts": typescriptSource("crowded", { functions: 7000, statements: 1 }),
};

function readEachTwice(options) {
  return withClient(options, (box) =>
    box.play(function* () {
      const seen = {};
      for (const [name, { text }] of Object.entries(FILES)) {
        const path = box.file(name, text);
        seen[name] = { first: yield read(path), second: yield read(path) };
      }
      return seen;
    }),
  );
}

const result = ({ text, isError }) => ({ text, isError });

describe.each(["current", "old"])("the %s client", (version) => {
  let hooked = {};
  let bare = {};

  beforeAll(async () => {
    bare = await readEachTwice({ version, hasPlugin: false });
    hooked = await readEachTwice({ version });
  });

  it("pages or refuses these files when there is no hook", () => {
    const { text, notices } = bare["over-token-cap.ts"].first;
    expect(text + notices).toMatch(/partial view/i);
    expect(bare["over-256-kb.ts"].first.isError).toBe(true);
    expect(FILES["one-mb.ts"].text.length).toBeGreaterThan(1_000_000);
    expect(FILES["one-mb-of-declarations.ts"].text.length).toBeGreaterThan(1_000_000);
  });

  describe.each(["over-token-cap.ts", "over-256-kb.ts", "one-mb.ts"])("%s", (name) => {
    it("gives an outline, with no notice of a partial view", () => {
      const { first } = hooked[name];
      expectOutline(first, FILES[name]);
      expect(first.text + first.notices).not.toMatch(/partial view|truncated/i);
    });

    it("gives what the client gives with no hook when the Read is repeated", () => {
      expect(result(hooked[name].second)).toEqual(result(bare[name].first));
    });
  });

  it("behaves as with no hook where the outline would not fit", () => {
    const name = "one-mb-of-declarations.ts";
    expect(result(hooked[name].first)).toEqual(result(bare[name].first));
  });
});

it("allow_large gets the text, and a range gets its lines after the outline", async () => {
  const source = FILES["over-token-cap.ts"];
  const seen = await withClient({}, (box) =>
    box.play(function* () {
      const whole = yield read(box.file("whole.ts", source.text), { allow_large: true });
      const path = box.file("ranged.ts", source.text);
      return { whole, outline: yield read(path), range: yield read(path, { offset: 2000, limit: 2 }) };
    }),
  );
  expectWholeText(seen.whole, source);
  expectOutline(seen.outline, source);
  expect(shownText(seen.range)).toBe(source.lines.slice(1999, 2001).join("\n"));
});
