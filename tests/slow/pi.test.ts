import { expect, test } from "vitest";
import { expectOutline } from "../clients/support";
import { clientWith, expectText, source, testLocations, testReadingAndWriting } from "./plugin-promises";

testReadingAndWriting("pi");
testLocations("pi");

const BLOCKER = `export default (pi) => {
  pi.on("tool_call", ({ input }) => (input.path === "secret.ts" ? { block: true, reason: "No." } : undefined));
  pi.registerCommand("squeeze", {
    handler: (_, context) => new Promise((onComplete, onError) => context.compact({ onComplete, onError })),
  });
};`;

test("a blocked read leaks nothing, and a session's state follows it through a restart, compaction and a fork", async () => {
  const box = await clientWith("pi", { compaction: { keepRecentTokens: 1 } });
  await box.install("--user");
  box.file(".pi/extensions/blocker.js", BLOCKER);
  box.file("a.ts", source.text);
  box.file("secret.ts", source.text.replaceAll("ledger", "hidden"));
  const [blocked, first] = await box.play(
    function* () {
      return yield [box.read("secret.ts"), box.read("a.ts")];
    },
    "--session-id",
    "first",
  );
  expect(blocked).toMatchObject({ isError: true, text: "No." });
  expect(box.traffic.join()).not.toContain("hiddenStep");
  expectOutline(first, source);
  expectText(await box.playCall(box.read("a.ts"), "--continue"));
  await box.say("/squeeze", "--continue");
  expectOutline(await box.playCall(box.read("a.ts"), "--continue"), source);
  const overwrite = box.write("a.ts", "lost");
  expect((await box.playCall(overwrite, "--fork", "first")).text).toContain("You received an outline");
});
