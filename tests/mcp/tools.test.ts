import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { expect, it } from "vitest";
import { ops } from "../../src/ops/registry";
import { astLens, project } from "../support/project";
import { connect } from "./support";

const FILES = { "package.json": "{}", "a.ts": "export function one(): number {\n  return 1;\n}\n" };
const EDIT = { file: "a.ts", old: "1", new: "2" };

it("offers at most 8 tools in 1,500 tokens, and only execute writes", async () => {
  const { client } = await connect(project());
  const { tools } = await client.listTools();
  expect(tools.length).toBeLessThanOrEqual(8);
  expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThanOrEqual(1500);
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name)).toEqual(["execute"]);
  for (const { name } of ops)
    expect(tools.find((tool) => tool.name === "plan").description).toContain(`${name}(`);
});

it.each([
  ["outline", { paths: ["a.ts"], threshold: 0 }, ["outline", "a.ts", "--threshold", "0"]],
  ["context", { question: "one" }, ["context", "one"]],
  ["show", { file: "a.ts", symbols: ["one"] }, ["show", "a.ts", "one"]],
  ["find", { command: "grep", args: { regex: "ONE", ignoreCase: true } }, ["grep", "ONE", "-i"]],
  ["report", { command: "check" }, ["check"]],
])("%s answers as the command line does", async (tool, input, argv) => {
  const dir = project(FILES);
  const { call } = await connect(dir);
  expect(await call(tool, input)).toEqual({
    text: (await astLens(dir, ...argv)).stdout.trimEnd(),
    isError: false,
  });
});

it("plans, executes and undoes", async () => {
  const dir = project(FILES);
  const { plan, execute } = await connect(dir);
  const text = () => readFileSync(join(dir, "a.ts"), "utf8");
  const planned = await plan("edit", EDIT);
  expect(planned.text).toContain("Call execute");
  expect(text()).toBe(FILES["a.ts"]);
  const [, token] = /## Token\n(\w+)/.exec(planned.text);
  expect((await execute("edit", { ...EDIT, new: "3" }, token)).text).toContain("stale token");
  const [, id] = /undo! (\w+)/.exec((await execute("edit", EDIT, token)).text);
  expect(text()).toContain("return 2");
  expect(await execute("edit", { file: "a.ts", old: "2", new: '"x"' })).toMatchObject({ isError: true });
  expect((await plan("history")).text).toContain(id);
  await plan("undo", { id });
  expect(text()).toContain("return 2");
  await execute("undo", { id });
  expect(text()).toBe(FILES["a.ts"]);
});

it("takes calls that come together in turn", async () => {
  const dir = project({ "a.txt": "0" });
  const { execute } = await connect(dir);
  await Promise.all([0, 1, 2].map((n) => execute("edit", { file: "a.txt", old: `${n}`, new: `${n + 1}` })));
  expect(readFileSync(join(dir, "a.txt"), "utf8")).toBe("3");
});

it.each([
  ["nothing", {}, "unknown tool"],
  ["find", { command: "install" }, "command must be one of"],
  ["find", { command: "grep", regex: "x" }, '"regex" may belong in args'],
  ["find", { command: "grep", args: {} }, "use grep(regex,path[]?"],
  ["find", { command: "files", args: { glob: "*" }, cwd: "a.ts" }, "is not a folder"],
  ["outline", { paths: ["-"] }, "no stdin"],
  ["plan", {}, "op must name an op"],
  ["plan", { op: "edit!", args: EDIT }, "without a !"],
  ["plan", { op: "checkpoint", args: { name: "x" } }, "for the command line"],
  ["plan", { op: "edit", args: { ...EDIT, now: true } }, 'unknown argument "now"'],
  ["plan", { op: "edit", args: { ...EDIT, bead: true } }, 'unknown argument "bead"'],
  ["execute", { op: "edit", args: { ...EDIT, check: "true" } }, 'unknown argument "check"'],
])("%s refuses %j", async (tool, input, message) => {
  const { call } = await connect(project(FILES));
  expect(await call(tool, input)).toEqual({ text: expect.stringContaining(message), isError: true });
});
