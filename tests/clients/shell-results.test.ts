import { expect, it } from "vitest";
import { bash } from "./driver/claude-tools";
import { expectShortened, playBuilds } from "./shell-checks";
import { withClient } from "./support";

it("shortens a command that succeeded, also one that the client saved, and cannot touch a failed one", () =>
  withClient({ hasPlugin: false, permissions: { allow: ["Bash"] } }, async (box) => {
    await box.astLens("install", "--agent", "claude", "--compress-output");
    const { passed, failed, huge } = await playBuilds(box, bash);
    await expectShortened(box, passed, 500);
    await expectShortened(box, huge, 3000);
    expect([passed.isError, failed.isError]).toEqual([false, true]);
    expect(failed.text).toMatch(/^Exit code 3\n.*compiled unit 200\n/s);
  }));
