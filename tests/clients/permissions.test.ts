import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { read } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { withClient } from "./support";

// With no one to ask, the client refuses a Read that needs the user's consent.
const permissions = { ask: ["Read(./ask/**)"], deny: ["Read(./deny/**)"] };
const PLACES = { ask: "ask", deny: "deny", outside: "../elsewhere" };
// The hook rewrites the Read of a large file, which must not get it past a rule.
const SIZES = { medium: {}, large: { functions: 30, statements: 200 } };

const REFUSED = Object.keys(PLACES).flatMap((place) =>
  ["direct", "symlink"].flatMap((route) =>
    Object.keys(SIZES).map((size) => ({ place, route, size, stem: `secret_${place}_${route}_${size}` })),
  ),
);

describe.each(["replace", "prepend"])("in %s mode", (mode) => {
  // Prepend mode cannot know of an ask rule, and its docs say so.
  const cases = REFUSED.filter(
    ({ place, route }) => mode === "replace" || place !== "ask" || route !== "direct",
  );
  let results = {};
  let traffic = "";

  beforeAll(() =>
    withClient({ permissions, env: { AST_LENS_HOOK: mode } }, async (box) => {
      results = await box.play(function* () {
        const byStem = {};
        for (const [index, { place, route, size, stem }] of cases.entries()) {
          const target = box.file(`${PLACES[place]}/${index}.ts`, typescriptSource(stem, SIZES[size]).text);
          const link = join(box.project, `link${index}.ts`);
          if (route === "symlink") symlinkSync(target, link);
          byStem[stem] = yield read(route === "symlink" ? link : target);
        }
        yield read(box.file("allowed.ts", typescriptSource("allowed").text));
        return byStem;
      });
      traffic = box.traffic.join("\n");
    }),
  );

  it.each(cases)("nothing reaches the model of a $size file: $place, $route", ({ stem }) => {
    expect(results[stem].isError).toBe(true);
    expect(results[stem].text).toMatch(/permission|denied/i);
    expect(results[stem].notices).not.toMatch(/outline/i);
    expect(traffic.includes(stem)).toBe(false);
  });

  it("the hook was at work: an allowed file's outline does reach the model", () => {
    expect(/allowedStep0[^\\]*L1–32/.test(traffic)).toBe(true);
  });
});
