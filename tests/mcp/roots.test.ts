import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { isRequired } from "../../src/base/parameters";
import { commandNamed, OFFERS } from "../../src/mcp/tools";
import { ops } from "../../src/ops/registry";
import { commit, git } from "../support/git";
import { astLens, project, writeFiles } from "../support/project";
import { connect } from "./support";

const OUTSIDE = "outside the folders that the client allows";
const USER = `import { one } from "../open/a";
export function user(x: number): void {
  const y: 1 | "PRIVATE" = one(x); // TODO PRIVATE
  console.log(y, x, "PRIVATE");
}
`;

/** One repository, of which the client allows only `open`. */
async function confined() {
  const dir = project({
    "tsconfig.json": "{}",
    "open/a.ts": "export function one(x: number): 1 {\n  return 1;\n}\n",
    "open/b.ts": 'import { user } from "../shut/user";\nexport function two(x: number) {\n  user(x);\n}\n',
    "shut/user.ts": USER,
  });
  symlinkSync("../shut", join(dir, "open/folder"));
  symlinkSync("../shut/user.ts", join(dir, "open/link.ts"));
  symlinkSync("../shut/new.ts", join(dir, "open/dangling.ts"));
  git(dir, "init");
  commit(dir);
  return { dir, ...(await connect(dir, [join(dir, "open")])) };
}

/** Arguments with `path` as the parameter `name`, and harmless values elsewhere. */
function argumentsWith(parameters, name, path) {
  const filled = (parameter) => {
    const text = parameter.name === name ? path : parameter.isPath ? "a.ts" : (parameter.choices?.[0] ?? "x");
    return { list: [text], count: 1 }[parameter.type] ?? text;
  };
  return Object.fromEntries(
    parameters.filter((one) => one.name === name || isRequired(one)).map((one) => [one.name, filled(one)]),
  );
}

it("every command and op refuses a path outside the roots", async () => {
  const { dir, call } = await confined();
  const calls = [];
  for (const path of ["../shut/user.ts", join(dir, "shut"), "folder/user.ts", "link.ts", "dangling.ts"]) {
    const spelled = ({ name, parameters }) => {
      if (name === "trace")
        return [
          { from: `${path}:user`, to: "a.ts:one" },
          { from: "a.ts:one", to: `${path}:user` },
        ];
      if (name === "apply-patch") return [{ patch: `--- ${join(dir, "shut/user.ts")}\n+++ /dev/null\n` }];
      if (name === "edits")
        return [{ body: `@@ ${resolve(dir, "open", path).slice(dir.length + 1)}\nuser\n==\nother\n` }];
      const paths = parameters.filter(({ isPath }) => isPath);
      expect(paths, name).not.toEqual([]);
      return paths.map((parameter) => argumentsWith(parameters, parameter.name, path));
    };
    for (const { name, commands = [] } of OFFERS)
      for (const command of commands)
        for (const args of spelled(await commandNamed(command)))
          calls.push([name, commands.length > 1 ? { command, args } : args]);
    for (const op of ops)
      for (const args of spelled(op))
        for (const tool of ["plan", "execute"]) calls.push([tool, { op: op.name, args }]);
  }
  const batch = (op, args) => ({ op: "batch", args: { body: JSON.stringify([{ op, args }]) } });
  const patch = (text) => ({
    op: "apply-patch",
    args: { patch: `*** Begin Patch\n${text}\n*** End Patch\n` },
  });
  calls.push(
    ["find", { command: "files", args: { glob: "../*" } }],
    ["find", { command: "files", args: { glob: "../{*,x/../open/y}" } }],
    ["find", { command: "match", args: { pattern: "$A", path: "../*/*.ts" } }],
    ["find", { command: "grep", args: { regex: "." }, cwd: ".." }],
    ["report", { command: "diff", args: { rev: "HEAD:shut" } }],
    ["execute", batch("delete-symbol", { file: "shut/user.ts", symbol: "absent" })],
    ["execute", batch("write", { file: "shut/new.txt", body: "x" })],
    ["execute", patch("*** Add File: open/folder/new.txt\n+x")],
    ["execute", patch("*** Update File: shut/user.ts\n@@\n-absent\n+x")],
    ["execute", { op: "rename-symbol", args: { file: "a.ts", symbol: "one", new: "uno" } }],
    ["execute", { op: "move-file", args: { from: "a.ts", to: "c.ts" } }],
  );
  for (const [tool, input] of calls)
    expect(await call(tool, input), JSON.stringify(input)).toEqual({
      text: expect.stringContaining(OUTSIDE),
      isError: true,
    });
  expect(git(dir, "status", "--porcelain")).toBe("");
});

it("names places outside the roots, but quotes nothing there", async () => {
  const { dir, call } = await confined();
  const body = "export const PRIVATE = 1;\n";
  writeFiles(dir, { "shut/more.ts": body });
  const undone = await astLens(dir, "op", "rename-symbol!", "shut/more.ts", "PRIVATE", "PRIVATE2", "--now");
  const [, id] = /undo! (\w+)/.exec(undone.stdout);
  const one = { file: "a.ts", symbol: "one" };
  const answers = [
    ["graph", { command: "refs", args: one }, "shut/user.ts"],
    ["graph", { command: "impact", args: one }, "shut/user.ts"],
    ["graph", { command: "flow", args: { file: "b.ts", symbol: "two", param: "x" } }, "passed to user"],
    ["plan", { op: "edit", args: { file: "a.ts", old: "): 1", new: "): 1 | 2" } }, "shut/user.ts:3"],
    ["plan", { op: "history" }, "No changes"],
    ["plan", { op: "undo", args: { id } }, OUTSIDE],
    ["outline", { paths: ["."], threshold: 0 }, "one"],
    ["find", { command: "grep", args: { regex: "PRIVAT.", glob: ["../**", "**"] } }, "No matches"],
    ["find", { command: "search", args: { query: "private user" } }, "b.ts"],
    ["context", { question: "two user" }, "b.ts"],
    ["find", { command: "match", args: { pattern: "console.log($$$A)", path: "*.ts|shut/*.ts" } }, ""],
    ["report", { command: "diff" }, "No changes"],
    ["report", { command: "inspect" }, "a.ts"],
    ["report", { command: "check" }, "0 errors"],
  ];
  for (const [tool, input, expected] of answers) {
    const { text } = await call(tool, input);
    expect(text, JSON.stringify(input)).toContain(expected);
    expect(text, JSON.stringify(input)).not.toContain("PRIVATE");
  }
});

it("follows the client's roots, or else the working directory", async () => {
  const [first, second] = [project({ "a.txt": "1" }), project({ "a.txt": "1" })];
  const edit = { op: "edit", args: { file: "a.txt", old: "1", new: "2" }, cwd: second };
  for (const roots of [undefined, []])
    expect((await (await connect(first, roots)).call("plan", edit)).text).toContain(OUTSIDE);

  const roots = [join(first, "absent")];
  const { client, call } = await connect(first, roots);
  expect((await call("plan", edit)).text).toContain("none of the client's roots");
  roots.push(first);
  expect((await call("plan", edit)).text).toContain(OUTSIDE);
  roots.push(second);
  await client.sendRootsListChanged();
  await call("execute", edit);
  expect([first, second].map((dir) => readFileSync(join(dir, "a.txt"), "utf8"))).toEqual(["1", "2"]);
});
