import { it } from "vitest";
import { read } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, withClient } from "./support";

const source = typescriptSource("ledger");

it("the state lasts through --continue, and ends with compaction or a new conversation", () =>
  withClient({}, async (box) => {
    const path = box.file("ledger.ts", source.text);
    function* readOnce() {
      return yield read(path);
    }
    expectOutline(await box.play(readOnce), source);
    expectWholeText(await box.play(readOnce, "--continue"), source);

    await box.say("/compact", "--continue");
    expectOutline(await box.play(readOnce, "--continue"), source);

    expectOutline(await box.play(readOnce), source);
  }));
