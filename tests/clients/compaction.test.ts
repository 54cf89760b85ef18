import { expect, it } from "vitest";
import { read, write } from "./driver/claude-tools";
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

it("a fork, whose history holds only the outline, cannot write over the file until it has read it", () =>
  withClient({}, async (box) => {
    const path = box.file("ledger.ts", source.text);
    await box.play(function* () {
      yield read(path);
    });
    const [denied, allowed] = await box.play(
      function* () {
        const first = yield write(path, "x");
        yield read(path, { limit: 9999 });
        return [first, yield write(path, "x")];
      },
      "--continue",
      "--fork-session",
    );
    expect([denied.isError, allowed.isError]).toEqual([true, false]);
  }));
