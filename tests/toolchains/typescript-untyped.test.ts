import { describe, expect, it } from "vitest";
import { execute, op, read } from "../support/ops";
import { layout, tsconfig } from "./typescript-projects";

const project = {
  "package.json": '{ "dependencies": { "dep": "1" } }',
  "node_modules/dep/index.js": "exports.make = () => ({ drainAll() {} });\n",
  "router.js": `function Router(options) {
  this._routes = [];
  this.prefixPath = options.prefixPath;
}
Router.prototype.findRoute = function findRoute() { return this._routes; };
Router.prototype.find = function () {};
Router.prototype.hasRule = function () { return this.find(); };
module.exports = Router;
`,
  "store.js": `class Store {
  putItem() {}
  hasRule() {}
  drainAll() {}
  unpipe() {}
  flatMap() {}
  onIdle() {}
}
const hooks = { onStartUp() {} };
module.exports = { Store, hooks };
`,
  "use.js": `const Router = require("./router");
require("dep");
const router = new Router({});
router.hasRule();
module.exports = (a) => {
  a.findRoute(a._routes);
  a.putItem();
  a.drainAll(a.unpipe(), a.flatMap(), a.onStartUp(), a.onIdle?.());
};
// END
`,
};
const dir = layout(project);
const edit = (path, from, to) => op(dir, ["edit", path, "--old", from, "--new", to]);

describe("the gate on untyped JavaScript", () => {
  it.each([
    ["router.js", "prototype.findRoute", "prototype.other", ["use.js:6 missing-member"]],
    ["router.js", "prototype.hasRule", "prototype.other", ["use.js:4 missing-member"]],
    ["router.js", "prototype.find =", "prototype.other =", ["router.js:7 missing-member"]],
    ["store.js", "putItem() {}", "", ["use.js:7 missing-member"]],
    ["store.js", "  hasRule() {}\n  drainAll() {}\n  unpipe() {}\n  flatMap() {}\n  onIdle() {}\n", "", []],
    ["store.js", "onStartUp() {}", "", []],
    ["use.js", '"dep"', '"depp"', ["use.js:2 TS2307"]],
    ["use.js", "// END", 'try { require("optional"); } catch {}', []],
    ["use.js", "// END", "Object.kyes({});", ["use.js:10 TS2339"]],
    ["use.js", "// END", "const list = [1]; list.pusch(2);", ["use.js:10 TS2551"]],
    ["use.js", "// END", "const list = [1]; list.pusch = list.push; list.pusch(2);", []],
    ["use.js", "// END", "let list = [1]; list = require('dep').make(); list.intoChunks(2);", []],
    ["use.js", "// END", "if (Object.kyes) Object.kyes({});", []],
  ])("judges %s with %j as %j", async (path, from, to, errors) => {
    const { verdict } = await edit(path, from, to);
    expect(verdict.errors.map((error) => `${error.path}:${error.line} ${error.code}`)).toEqual(errors);
  });

  it("does not trust a .d.ts that still has the removed member", async () => {
    const types = "declare function Router(o: object): { hasRule(): void };\nexport = Router;\n";
    const use = 'const make = require("./router");\nconst router = make({});\nrouter.hasRule();\n';
    const typed = layout({ ...project, "router.d.ts": types, "use.js": use });
    const { verdict } = await op(typed, ["edit", "router.js", "--old", ".hasRule", "--new", ".other"]);
    expect(verdict.errors).toMatchObject([{ path: "use.js", line: 3, code: "missing-member" }]);
  });

  it("warns of a new call of a member that exists nowhere", async () => {
    const result = await edit("use.js", "a.putItem();", "a.putItme(); a.toSorted(); a.hasRule();");
    expect(result).toMatchObject({ code: 0, warnings: [expect.stringMatching(/use.js:7:5 .*'putItme'/)] });
  });
});

describe("renaming by name", () => {
  it.each([
    ["router.js", "findRoute", "pickRoute", ""],
    ["router.js", "_routes", "_allRoutes", "@2"],
    ["store.js", "putItem", "keepItem", ""],
  ])("renames %s %s, and back", async (path, from, to, line) => {
    const copy = layout(project);
    expect(await execute(copy, ["rename-symbol", path, from + line, to])).toMatchObject({ code: 0 });
    expect(read(copy, "use.js")).toBe(project["use.js"].replace(from, to));
    expect(await execute(copy, ["rename-symbol", path, to + line, from])).toMatchObject({ code: 0 });
    for (const file of [path, "use.js"]) expect(read(copy, file)).toBe(project[file]);
  });

  it.each([
    ["router.js", "hasRule", "hasLaw", /use.js:4: .*untyped/],
    ["router.js", "prefixPath@3:8", "basePathName", /outside data/],
    ["store.js", "drainAll", "emptyAll", /use.js:8: .*probably not/],
    ["store.js", "unpipe", "unhookAll", /use.js:8: .*probably not/],
    ["router.js", "findRoute", "hasRule", /already in use at/],
  ])("refuses %s %s → %s", async (path, from, to, reason) => {
    const result = await op(dir, ["rename-symbol", path, from, to]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(reason) });
  });

  it("lists the members of the same name that stay", async () => {
    const text =
      "interface A { tag?: string; n: 1 }\ninterface B { tag?: string; n: 1 }\nexport type Both = [A, B];\n";
    const shapes = layout({ "tsconfig.json": tsconfig({}), "a.ts": text });
    const { warnings } = await op(shapes, ["rename-symbol", "a.ts", "A.tag", "label"]);
    expect(warnings).toContainEqual(expect.stringContaining('named "tag" stay at a.ts:2;'));
  });
});
