import { expect, it } from "vitest";
import { asking } from "../navigate/graph-projects";
import { tsconfig } from "./typescript-projects";

it("notes where a member may be read from `any`, and not from a dictionary", async () => {
  const { text } = asking({
    "tsconfig.json": tsconfig(),
    "a.ts": `export class Box { open() {} }
export const typed = (box: Box) => box.open();
export const loose = (box: any) => box.open();
export const keyed = (all: Record<string, number>) => all.open;
`,
  });
  expect(await text("refs", "a.ts", "Box.open")).toMatch(/^a\.ts:2 .*\nLeft out, .*: a\.ts:3\.?\n$/);
});
