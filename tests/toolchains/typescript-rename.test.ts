import { describe, expect, it } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { typescript } from "../../src/languages/typescript";
import { withEdits } from "../../src/refactor/capture";
import { execute, op, read, snapshot } from "../support/ops";
import { layout, layouts, tsconfig } from "./typescript-projects";

const config = { "tsconfig.json": tsconfig({ jsx: "preserve" }) };

/** Renames `old` at the "|" in one of the files, and gives each text afterwards and after renaming back. */
async function rename(marked, to, from = "old") {
  const [path, text] = Object.entries(marked).find(
    ([, each]) => each.includes("|old") || each.includes("|#old"),
  );
  const offset = text.search(/\|#?old/);
  const files = { ...marked, [path]: text.slice(0, offset) + text.slice(offset + 1) };
  const session = new Session();
  const refactorer = await typescript.refactorings.rename();
  const texts = (workspace) =>
    Object.fromEntries(Object.keys(files).map((name) => [name, workspace.read(name)]));
  try {
    const workspace = Workspace.open(layout({ ...config, ...files }));
    const { edits, warnings } = await refactorer.rename({ workspace, session }, { path, offset }, from, to);
    const renamed = withEdits(workspace, edits);
    const place = { path, offset: renamed.read(path).indexOf(to) };
    const back = await refactorer.rename({ workspace: renamed, session }, place, to, from);
    expect(texts(withEdits(renamed, back.edits))).toEqual(files);
    return { after: texts(renamed), warnings };
  } finally {
    await session.close();
  }
}

describe("rename", () => {
  it.each(Object.entries(layouts))("reaches across %s", async (_, files) => {
    const dir = layout(files);
    const result = await execute(dir, ["rename-symbol", "lib/src/a.ts", "scale", "grow"]);
    expect(result).toMatchObject({ code: 0 });
    const left = Object.entries(snapshot(dir)).filter(
      ([path, text]) => !path.includes("dist/") && text.includes("scale"),
    );
    expect(left).toEqual([]);
    expect(read(dir, "app/use.ts")).toContain("grow(1, 2)");
  });

  // "old" must become "fresh"; "OLD" is spelt "old" too, and must stay; «a→b» is a before and b after.
  it.each(
    Object.entries({
      "barrels, aliases and namespaces": {
        "a.ts":
          'const é = "😀";\r\n/** See {@link old}. */\r\nexport function |old() {}\r\nexport default old;\r\n',
        "index.ts":
          'export { old } from "./a";\nexport { old as other } from "./a";\nimport { old as mine } from "./a";\nmine();',
        "b.ts":
          'import * as all from "./index";\nimport { old, other } from "./index";\nall.old(); all["old"](); old(); other();\nfunction f(OLD: 1) { return [OLD, "OLD"]; }\nconst g = () => { const { «old→fresh: old» } = all; OLD(); };',
      },
      "a parameter in shorthand": {
        "a.ts":
          "/** @param old a size */\nexport function f(|old: number) { return { «old→old: fresh» }.OLD + old; }",
      },
      "a destructured local": {
        "a.ts": "export function f(o: { OLD: 1 }) { const { «|old→old: fresh» = 2 } = o; return old; }",
      },
      "a field": {
        "a.ts":
          "export interface A { |old: number; b?: 1 }\nexport class B implements A { constructor(public old: number) { old++; } }",
        "b.ts":
          'import type { A } from "./a";\nlet OLD = 1;\nconst a: A | undefined = { «old→fresh: old» };\n({ «old→fresh: old» } = a);\ntype P = [Pick<A, "old" | "b">, A["old"], Partial<A>["old"]];\nconst other = { OLD: "old" in a };\nconst f = ({ old: x }: A, r: Record<string, 1>) => x + r.OLD;',
      },
      "overrides, from the middle": {
        "a.ts":
          "export class B extends A { |old() { super.old(); } static OLD() {} }\nimport { A } from './b';",
        "b.ts":
          "interface I { old(): void }\nexport class A implements I { old() {} }\nconst i: I = { old() {} };\nclass Other { OLD() {} }",
      },
      "a JSX prop": {
        "a.tsx":
          "export const C = (props: { |old: number }) => props.old;\nconst x = <C old={1} />;\ndeclare global { namespace JSX { interface Element {} } }",
      },
      CommonJS: {
        "a.js": "function |old() {}\nmodule.exports = { old };",
        "b.js":
          'const { old } = require("./a");\nconst a = require("./a");\nold(); a.old();\nexports.old = old;',
        "c.cjs":
          'const { old: mine } = require("./b");\nconst OLD = require("./b").old;\nmodule.exports = { mine: OLD };',
      },
      "CommonJS in long form": {
        "a.js": "var |old = 1;\nvar o = { OLD: old };\nmodule.exports = { old: old };",
        "b.js": 'require("./a").old;',
      },
      "JSDoc types": {
        "a.js": "export class |old {}\n/** @param {old} x */\nexport function f(x) { return x; }",
        "b.js": '/** @type {import("./a").old} */\nexport let x;',
      },
      "a JSDoc parameter": {
        "a.js": "export const g = 1;\n/** @param {number} old */\nexport function f(|old) { return old; }",
      },
      "JavaScript and its declarations": {
        "a.js": "export function |old() {}",
        "a.d.ts": "export function old(): void;",
        "b.ts": 'import { old } from "./a";\nold();',
      },
    }),
  )("covers %s, and back", async (_, files) => {
    const mapped = (change) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));
    const before = mapped((text) => text.replace(/«(.*?)→.*?»/g, "$1").replaceAll("OLD", "old"));
    const expected = mapped((text) =>
      text.replace(/«.*?→(.*?)»|\|?old/g, (_, after) => after ?? "fresh").replaceAll("OLD", "old"),
    );
    expect((await rename(before, "fresh")).after).toEqual(expected);
  });

  it("renames a private field, and a method to delete", async () => {
    const { after } = await rename(
      { "a.ts": "export class A { |#old = 1; old = this.#old; }" },
      "#fresh",
      "#old",
    );
    expect(after["a.ts"]).toBe("export class A { #fresh = 1; old = this.#fresh; }");
    expect((await rename({ "a.ts": "export class A { |old() {} }" }, "delete")).warnings).toEqual([]);
  });

  it("warns that a field's serialised key changes", async () => {
    const { warnings } = await rename(
      { "a.ts": "export class A {\n  |old = 1;\n}\nJSON.stringify(new A());" },
      "fresh",
    );
    expect(warnings.map(String)).toEqual([expect.stringMatching(/^a\.ts:2: .*serialised/)]);
  });

  it.each([
    ["a.ts", "const |old = 2; function f() { const tax = 3; return old * tax }", "tax", /capture/],
    ["a.ts", "const tax = 2; function f() { const |old = 3; return old * tax }", "tax", /capture/],
    ["a.ts", "export const |old = 1; isNaN(old);", "isNaN", /capture/],
    ["a.ts", "export const |old = 1;\nconst b = 2;", "b", /already names something else at a.ts:2/],
    ["a.js", "function |old() {}\nfunction b() {}", "b", /already names/],
    ["a.ts", "export class A { |old() {} b() {} }", "b", /already names/],
    ["a.ts", "export class A { |old() {} }\nclass B extends A { b() {} }", "b", /already names/],
    ["a.ts", "export class A extends Error { |old = '' }", "message", /inherited/],
    ["a.ts", "export const |old = 1;", "class", /keyword/],
    ["a.ts", "export const |old = 1;", "delete", /keyword/],
    ["a.ts", "export const |old = 1;", "a-b", /not a valid name/],
    ["a.ts", 'import { |old } from "absent";', "b", /outside the project/],
    ["a.js", 'const { |old } = require("absent");', "b", /outside the project/],
    ["a.js", "export const f = (a) => a.|old;", "b", /cannot tell/],
  ])("refuses in %s: %s → %s", async (path, text, to, reason) => {
    await expect(rename({ [path]: text }, to)).rejects.toThrow(reason);
  });

  it.each([
    ["a.tsx", "export const Card = () => null;\nconst x = <Card />;", "Card", "card", /HTML tag/],
    [
      "a.ts",
      "export class A extends Array { join() { return ''; } }",
      "A.join",
      "glue",
      /outside the project/,
    ],
  ])("refuses in %s: %s", async (path, text, selector, to, reason) => {
    const result = await op(layout({ ...config, [path]: text }), ["rename-symbol", path, selector, to]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(reason) });
  });

  it("lists each reference once", async () => {
    const session = new Session();
    const workspace = Workspace.open(layout({ ...config, "a.js": "let f;\nmodule.exports = { f };" }));
    const { references } = await typescript.refactorings.rename();
    const places = await references({ workspace, session }, { path: "a.js", offset: 4 }, "f").finally(() =>
      session.close(),
    );
    expect(places.map(({ offset }) => offset)).toEqual([4, 26]);
  });
});
