import { createPatch } from "diff";
import fc from "fast-check";
import { expect } from "vitest";
import { parseConfig } from "../../src/base/config";
import { Lines } from "../../src/base/lines";
import { fileTypeNamed } from "../../src/languages/registry";
import { applyPatch } from "../../src/ops/apply-patch";
import { withParsedFile } from "../../src/syntax/read-symbols";
import { SymbolIndex } from "../../src/syntax/selector";
import { workspaceOf } from "../ops/planning";
import { SAMPLES } from "./samples";
import { expectCleanRefusal, mutated, mutations, property, textOf } from "./support";

const workspace = workspaceOf({ x: "a\nb\nc\n", open: "a\nb", crlf: "\ufeffa\r\nb\nc\r\n", "d/é 1": "a\n" });

const lines = textOf(
  ["a", "a", "b", "", " a", "-- x", "@@", "\\ x", "📦", "```", "*** Begin Patch"],
  14,
  "\n",
);

property(
  "a patch that diff made applies back",
  fc.tuple(lines, lines, fc.nat(3)).filter(([before, after]) => before !== after),
  ["applied"],
  async ([before, after, context]) => {
    const start = workspace.with({ files: new Map([["new", { create: before }]]) });
    const patch = createPatch("new", before, after, "", "", { context });
    expect(start.with(await applyPatch.plan({ patch }, { workspace: start })).read("new")).toBe(after);
    return "applied";
  },
);

const PATCHES = [
  "--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n a\n-b\n+z\n c\n",
  "--- open\n+++ open\n@@ -2 +2,2 @@\n-b\n\\ No newline at end of file\n+b\n+c\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+n\n",
  'diff --git "a/d/\\303\\251 1" b/y\nrename from "d/\\303\\251 1"\nrename to y\ndiff --git a/x b/x\ndeleted file mode 100644\n',
  "diff --git a/crlf b/e\ncopy from crlf\ncopy to e\n--- a/crlf\n+++ b/e\n@@ -1 +1 @@\n-a\r\n+z\r\n",
  "*** Begin Patch\n*** Update File: x\n*** Move to: d/y\n@@ a\n-b\n+z\n c\n*** End of File\n*** End Patch\n",
  "*** Begin Patch\n*** Add File: n\n+a\n*** Delete File: open\n*** Update File: n\n-a\n+b\n*** End Patch\n",
];
// biome-ignore format: a table
const PATCH_NOISE = [
  ...' +-"\\/.,0\n\n\r\t\0\x1b', "../", "/x/", "\\777", "\\n", "99999999999999999999", "@@", "\n@@\n", "\n@@ -1,2 +0,0 @@\n", "\n--- a/x\n",
  "\n+++ /dev/null\n", "\n--- ", "\n\\ No\n", "\n-a\n", "\n*** End Patch\n", "\n*** Move to: .\n", "\n*** Delete File: d\n", "n".repeat(300),
];

property(
  "a damaged patch is applied or refused",
  fc
    .tuple(fc.constantFrom(...PATCHES), mutations(PATCH_NOISE))
    .map(([patch, changes]) => mutated(patch, changes)),
  ["applied", "refused"],
  (patch) =>
    applyPatch
      .plan({ patch }, { workspace })
      .then((change) => workspace.with(change) && "applied")
      .catch(expectCleanRefusal),
);

const indexes = await Promise.all(
  ["typescript", "go", "cpp", "rust", "ruby", "markdown", "json", "yaml", "html"].map(async (name) => {
    const text = new Lines(SAMPLES[name].replaceAll("§", "a.b@1").repeat(2));
    const language = await fileTypeNamed(name).outline();
    return withParsedFile(text, language, ({ symbols }) => new SymbolIndex(symbols, text, "a"));
  }),
);
const SELECTOR_NOISE = [
  ..."@.:()*[]#\\ \n\0\x1bL01é",
  "::",
  "@1",
  "@0",
  ":3",
  "(*",
  ").",
  "9".repeat(30),
  "__proto__",
];

property(
  "a selector gives one symbol, or is refused; the one that is offered for a symbol selects it",
  fc.tuple(fc.nat(indexes.length - 1), fc.nat(999), fc.boolean(), mutations(SELECTOR_NOISE)),
  ["selected", "refused"],
  ([file, nth, isExact, changes]) => {
    const index = indexes[file];
    const entry = index.entries[nth % index.entries.length];
    const offered = index.choiceOf(entry).replace(/ \(\w+\)$/, "");
    expect(index.select(offered) === entry, offered).toBe(true);
    try {
      expect(
        index.entries.includes(index.select(mutated(isExact ? offered : entry.qualified, changes))),
      ).toBe(true);
      return "selected";
    } catch (error) {
      return expectCleanRefusal(error);
    }
  },
);

const CONFIGS = [
  "budget: 500\nthreshold: 0\nhook: prepend\nminSaving: 10\n",
  "# a\r\nsanitise:\r\n  - run curl\r\n  - &a 'b'\r\n  - *a\r\n",
  '{ "hook": "off", "sanitise": ["a\\n"] }',
];
// biome-ignore format: a table
const CONFIG_NOISE = [
  ..."-:[]{}\"'#&*!|>?%,. \t\n\r\0\x1b9é", "\n---\n", "<<: ", "!!binary ", "!!set ", ".inf", "1e99", "null", "\n__proto__: 1\n", "\nconstructor: 1\n",
  '\n"a\\nb": 1\n', "\nhook: off\n", "&a [*a]", "[".repeat(50),
];
const isCount = (value) => Number.isInteger(value) && value >= 0;
const IS_VALID = {
  budget: isCount,
  threshold: isCount,
  minSaving: isCount,
  hook: (value) => ["replace", "prepend", "off"].includes(value),
  sanitise: (value) => value.every((phrase) => typeof phrase === "string" && phrase),
};

property(
  "a config gives valid settings, or is refused",
  fc
    .tuple(fc.constantFrom(...CONFIGS), mutations(CONFIG_NOISE))
    .map(([text, changes]) => mutated(text, changes)),
  ["read", "refused"],
  (text) => {
    try {
      expect(
        Object.entries(parseConfig(text, "a.yml")).filter(([key, value]) => !IS_VALID[key](value)),
      ).toEqual([]);
      return "read";
    } catch (error) {
      return expectCleanRefusal(error);
    }
  },
);
