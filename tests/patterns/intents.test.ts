import { realpathSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runProgram } from "../../src/cli/program";
import { findOp } from "../../src/ops/invoke";
import { runExamples } from "../../src/ops/patterns/examples";
import { intentFiles } from "../../src/ops/patterns/intents";
import { failure, planned } from "../ops/planning";
import { execute, op, read, repository } from "../support/ops";
import { project } from "../support/project";

const FILE = ".ast-lens/patterns/mine.yml";
const HEAD = "language: js\nrule:\n  pattern: f($A)\n";

async function plan(yaml, files, name = "mine") {
  const intent = await findOp(name, realpathSync(project({ [FILE]: yaml })));
  return planned(intent, files, { paths: ["."] });
}

test.each(intentFiles(project({})))("the examples of $name pass", async (file) => {
  const { passed, failures, error } = await runExamples(file);
  expect({ failures, error }).toEqual({ failures: [], error: undefined });
  expect(passed).toBeGreaterThan(0);
});

describe("a rule file", () => {
  const number = "language: js\nrule: {kind: number, regex: '2'}\nfix:\n  template: ''\n";
  test.each([
    [
      "constraints and utils",
      `${HEAD}utils: {n: {kind: number}}\nconstraints: {A: {matches: n}}\nfix: g($A)`,
      "f(1); f(a);",
      "g(1); f(a);",
    ],
    [
      "transform",
      `${HEAD}transform: {B: {convert: {source: $A, toCase: upperCase}}}\nfix: g($B)`,
      "f(a);",
      "g(A);",
    ],
    [
      "a transform of a string's lines",
      `${HEAD}transform: {B: {substring: {source: $A}}}\nfix: g($B)`,
      "  f(`a\nb`); f(1);",
      "  f(`a\nb`); g(1);",
    ],
    ["expandEnd", `${number}  expandEnd: {regex: ','}`, "[1,2,3,2]", "[1,3,]"],
    ["expandStart", `${number}  expandStart: {regex: '1', stopBy: end}`, "[0,1,2]", "[0,]"],
    ["a stopBy rule", `${number}  expandStart: {regex: '0', stopBy: {regex: '1'}}`, "[0,1,2]", "[0,1,]"],
    [
      "a list of fixes",
      `${HEAD}fix: [{title: a, template: g($A)}, {title: b, template: h()}]`,
      "f(1)",
      "g(1)",
    ],
    [
      "several documents",
      `${HEAD}fix: g($A)\n---\nlanguage: JavaScript\nrule: {pattern: h()}\nfix: i()\n---\n`,
      "h(); f(1);",
      "i(); g(1);",
    ],
    [
      "a deletion",
      "language: js\nrule: {pattern: f();}\nfix: ''",
      "{\r\n  f();\r\n  f(); a;\r\n}",
      "{\r\n   a;\r\n}",
    ],
    ["severity off", `${HEAD}fix: g($A)\nseverity: off`, "f(1)", undefined],
  ])("has %s", async (_, yaml, before, after) => {
    expect((await plan(yaml, { "a.js": before })).texts["a.js"]).toBe(after);
  });

  test("covers its languages and files, and answers to its id", async () => {
    const yaml = `id: other\nlanguages: [ts, python]\nrule: {pattern: f($A)}\nfix: g($A)\nfiles: [./src/*]\nignores: [{glob: "*.TEST.ts", caseInsensitive: true}]`;
    const paths = ["a.ts", "src/a.js", "src/a.py", "src/a.test.ts", "src/deep/a.ts"];
    const { texts } = await plan(yaml, Object.fromEntries(paths.map((path) => [path, "f(1)"])), "other");
    expect(Object.keys(texts)).toEqual(["src/a.py", "src/deep/a.ts"]);
  });

  test.each([
    [
      `${HEAD}fix: g($A)\nunless: [{rule: {inside: {kind: array}}, reason: in a list}]`,
      "a.js:2: left alone: in a list",
      { "a.js": "[\nf(1)]" },
    ],
    [
      `${HEAD}fix: g($A)\nunless: [{inFile: {pattern: h}, reason: no h}, {inFile: {pattern: g}, reason: g is taken}]`,
      "a.js:1: left alone: g is taken",
      { "a.js": "f(1);\nlet g;" },
    ],
    [`${HEAD}message: f of $A`, "a.js:1: f of 1", { "a.js": "f(1)" }],
    [HEAD, "no file there is in one of the rule's languages (javascript)", { "a.py": "f(1)" }],
  ])("warns: %j", async (yaml, warning, files) => {
    const change = await plan(yaml, files);
    expect({ ...change, warnings: change.warnings.map(String) }).toMatchObject({
      warnings: [warning],
      files: new Map(),
    });
  });

  test.each([
    ["", "1: holds no rule"],
    [`${HEAD}rule: {}`, "4: Map keys must be unique"],
    ["language: js", "1: rule: missing"],
    ["rule: {pattern: a}", "1: language: missing"],
    ["rule: {pattern: a}\nlanguages:\n  - js\n  - cobol", "4: languages.1: patterns have no language"],
    [`${HEAD}fixx: a`, "4: fixx: unknown key"],
    [`${HEAD}fix: g($B)`, "4: fix: the replacement uses $B"],
    [`${HEAD}fix: {template: a, expandEnd: {pattern: $A}}`, "4: fix: an expansion cannot"],
    [`${HEAD}fix:\n  template: a\n  expandEnd: {kind: nope}`, "6: fix.expandEnd:"],
    [`${HEAD}rewriters: []`, "4: rewriters: not supported"],
    [`${HEAD}constraints:\n  A: {regex: "("}`, "5: constraints.A:"],
    [`${HEAD}unless:\n  - reason: a\n    rule: {kind: nope}`, "6: unless.0.rule:"],
    [`${HEAD}unless:\n  - reason: a\n    inFile: {kind: nope}`, "6: unless.0.inFile:"],
    [`${HEAD}unless:\n  - analysis: nope`, "5: unless.0.analysis:"],
    [`${HEAD}unless:\n  - rule: {kind: number}`, "5: unless.0.reason: missing"],
    [`${HEAD}---\nlanguage: js\nrule: {kind: nope}`, "6: rule:"],
  ])("gives the line of a fault in %j", async (yaml, message) => {
    await expect(plan(yaml, { "a.js": "f(1)" })).rejects.toMatchObject(failure(`${FILE}:${message}`));
  });
});

describe("a project's intents", () => {
  const files = {
    [FILE]: `${HEAD}fix: String($A)\ndescription: Use String\nexamples:\n  - {before: f(1), after: String(1)}\n  - {before: h(1)}\n  - {before: f(2)}`,
    ".ast-lens/patterns/bad.yml": "rule: [",
    ".ast-lens/patterns/edit.yml": HEAD,
    ".ast-lens/patterns/no-var.yml": "rule: [",
    "a.js": "const f = String;\nf(1);\n",
  };

  test("run through the gate, beside bad files", async () => {
    const dir = repository(files);
    expect(await execute(dir, ["mine", "a.js"])).toMatchObject({ code: 0 });
    expect(read(dir, "a.js")).toBe("const f = String;\nString(1);\n");
  });

  test("are listed, and shadow nothing", async () => {
    const { ops } = await op(repository(files), ["list"]);
    const summaries = (wanted) => ops.filter(({ name }) => name === wanted).map(({ summary }) => summary);
    expect(summaries("mine")).toEqual(["Use String"]);
    expect(summaries("bad")).toEqual([
      expect.stringContaining("cannot be used: .ast-lens/patterns/bad.yml:1"),
    ]);
    expect(summaries("edit")).toEqual([expect.stringContaining("Replace a piece of text")]);
    expect(summaries("no-var")).toEqual([expect.not.stringContaining("cannot be used")]);
  });

  test.each([
    ["mine", 1, "mine.yml:9 (javascript) expected"],
    [FILE, 1, "2 examples passed, 1 failed"],
    ["edit", 2, "edit.yml:1: edit is a built-in op"],
    ["nope.YML", 2, "nope.YML: no such file"],
    ["nope", 2, 'no pattern intent "nope"'],
  ])("test-patterns %s", async (name, exitCode, text) => {
    const result = await runProgram(["op", "test-patterns", name], repository(files));
    expect(result.exitCode).toBe(exitCode);
    expect(result.output + result.messages).toContain(text);
  });
});
