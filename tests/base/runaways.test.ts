import { expect, test, vi } from "vitest";
import { regexOption } from "../../src/base/parameters";
import { run } from "../../src/base/processes";
import { project } from "../support/project";

test("a user's regex with nested repeats ends", () => {
  expect(regexOption("--grep", "^(\\w+ ?)+$", "m").test(`${"a".repeat(80)}!`)).toBe(false);
});

test.each(["99999999", "-1"])("AST_LENS_TIMEOUT=%s does not end a program at once", async (seconds) => {
  vi.stubEnv("AST_LENS_TIMEOUT", seconds);
  expect(await run("sleep", ["0.1"], { cwd: project() })).toMatchObject({ code: 0 });
});
