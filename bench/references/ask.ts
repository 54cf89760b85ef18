// `refs` and then `callers`, in this process, so that the two share one new language server.
import { Session } from "../../src/base/session";
import { callers, refs } from "../../src/commands/graph";
import type { Checkout } from "../projects/checkout";
import type { Answer, Position } from "./oracle";

export interface Printed {
  references: Position[];
  callers: { path: string; lines: number[] }[];
  errors: string[];
}

export async function ask({ dir, env }: Checkout, { path, name, line }: Answer): Promise<Printed> {
  Object.assign(process.env, env);
  const session = new Session();
  const context = { cwd: dir, format: "json" as const, stdin: async () => Buffer.alloc(0), session };
  const printed: Printed = { references: [], callers: [], errors: [] };
  try {
    for (const command of [refs, callers]) {
      const { output, messages } = await command.run(
        { file: path, symbol: `${name}@${line}`, limit: 0 },
        context,
      );
      const json = JSON.parse(output);
      if (!json.exact) printed.errors.push(`not exact: ${messages?.join(" ")}`);
      Object.assign(printed, json);
    }
  } catch (error) {
    printed.errors.push(String(error));
  }
  await session.close();
  return printed;
}
