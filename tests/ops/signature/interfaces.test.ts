import { expect, test } from "vitest";
import { connect } from "../../mcp/support";
import { execute, read, repository } from "../../support/ops";
import { program } from "../../support/program";

const FILES = {
  "package.json": "{}",
  "a.ts": program`
    export function sub(a: number, b: number) {
      return a - b;
    }
    export const one = sub(2, 1);
    export const all = [1, 2].reduce(sub);
  `,
};

test("without FILE, the refusal ends with the command that settles it", async () => {
  const dir = repository(FILES);
  const refused = await execute(dir, ["change-signature", "sub", "b, a"]);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain("op change-signature! a.ts sub 'b, a' --unsure include");
  expect((await execute(dir, ["change-signature", "sub", "b, a", "--unsure", "include"])).code).toBe(0);
  expect(read(dir, "a.ts")).toContain("sub(1, 2);\nexport const all = [1, 2].reduce((a, b) => sub(b, a));");
});

test("in a batch, a parameter goes after its last use", async () => {
  const dir = repository(FILES);
  const steps = [
    { op: "edit", args: { file: "a.ts", old: "a - b", new: "-a" } },
    { op: "change-signature", args: { file: "a.ts", symbol: "sub", parameters: "n", from: ["n=a"] } },
  ];
  expect((await execute(dir, ["batch"], JSON.stringify(steps))).code).toBe(0);
  expect(read(dir, "a.ts")).toContain("sub(n: number) {\n  return -n;\n}\nexport const one = sub(2);");
});

test("over MCP, the refusal gives the arguments that settle it", async () => {
  const dir = repository(FILES);
  const client = await connect(dir);
  const args = { file: "a.ts", symbol: "sub", parameters: "a, b, c: string", value: ['c=""'] };
  expect((await client.execute("change-signature", args)).text).toContain('{"unsure":"include"');
  expect((await client.execute("change-signature", { ...args, unsure: "include" })).isError).toBe(false);
  expect(read(dir, "a.ts")).toContain('sub(2, 1, "")');
});
