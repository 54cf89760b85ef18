import { expect, it } from "vitest";
import { checkout } from "../support/project";
import { withClient } from "./support";

const SKILL = "ast-lens:read-with-outline";

it("the client finds the plugin valid", async () => {
  const report = await withClient({}, (box) => box.run("claude", "plugin", "validate", checkout));
  expect(report).toContain("Validation passed");
  // A fault in hooks.json can be a mere warning.
  expect(report).not.toContain("hooks.json");
});

it("the skill is offered to the model, and loads", () =>
  withClient({}, async (box) => {
    const { offered, loaded } = await box.play(
      function* () {
        const offered = box.traffic.some((request) => request.includes(SKILL));
        return { offered, loaded: yield { name: "Skill", input: { skill: SKILL } } };
      },
      "--allowedTools",
      "Skill",
    );
    expect(offered).toBe(true);
    expect(loaded.isError, loaded.text).toBe(false);
    expect(loaded.notices).toContain("`show SYMBOL...");
  }));

it("the pack's help pages are not slash commands", async () => {
  const output = await withClient({}, (box) =>
    box.say("hello", "--output-format", "stream-json", "--verbose"),
  );
  const { slash_commands } = JSON.parse(output.split("\n").find((line) => line.includes('"slash_commands"')));
  expect(slash_commands.filter((name) => name.startsWith("ast-lens:")).sort()).toEqual([
    SKILL,
    "ast-lens:symbolic-edits",
  ]);
});
