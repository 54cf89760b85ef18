// What every client with an end-of-turn hook must show its model.
import { expect } from "vitest";
import type { Sandbox } from "./driver/sandbox";
import type { ToolCall } from "./driver/scripted-model";

export interface Editing {
  /** The calls by which the client's own tool replaces a text. */
  edit(path: string, from: string, to: string): ToolCall[];
  shell(command: string): ToolCall;
  flags?: string[];
}

export async function expectTurnsJudged(box: Sandbox, { edit, shell, flags = [] }: Editing) {
  box.file("tsconfig.json", "{}");
  box.file("old.ts", 'export const size: number = "large";\n');
  box.file("main.ts", 'import { total } from "./cart";\ntotal();\n');
  const cart = () => box.file("cart.ts", "export function total() {}\n");
  /** What the model was told of errors, each time that it was. */
  async function told(calls: ToolCall[]) {
    const seen = box.traffic.length;
    await box.playCalls(calls, ...flags);
    const requests = box.traffic.slice(seen);
    expect(requests.join()).not.toContain("TS2322");
    return requests.flatMap(
      (request) => /added 1 compiler error.*?(main\.ts:2:1 TS2554)/s.exec(request)?.[1] ?? [],
    );
  }
  expect(await told(edit(cart(), "total()", "total(tax: number)"))).toEqual(["main.ts:2:1 TS2554"]);
  cart();
  expect(await told([shell("sed -i 's/total()/total(tax: number)/' cart.ts")])).toEqual([
    "main.ts:2:1 TS2554",
  ]);
  // The caller is still broken, but not by this turn.
  expect(await told([shell("sed -i 's/tax/rate/' cart.ts")])).toEqual([]);
}
