import { expect, it } from "vitest";
import { read, write } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, withClient } from "./support";

const source = typescriptSource("ledger");

it("the state lasts through --continue, and ends with compaction or a new conversation", () =>
  withClient({}, async (box) => {
    const path = box.file("ledger.ts", source.text);
    expectOutline(await box.playCall(read(path)), source);
    expectWholeText(await box.playCall(read(path), "--continue"), source);

    await box.say("/compact", "--continue");
    expectOutline(await box.playCall(read(path), "--continue"), source);

    expectOutline(await box.playCall(read(path)), source);
  }));

it("a fork, whose history holds only the outline, cannot write over the file until it has read it", () =>
  withClient({}, async (box) => {
    const path = box.file("ledger.ts", source.text);
    await box.playCall(read(path));
    const calls = [write(path, "x"), read(path, { limit: 9999 }), write(path, "x")];
    const [denied, , allowed] = await box.playCalls(calls, "--continue", "--fork-session");
    expect([denied.isError, allowed.isError]).toEqual([true, false]);
  }));
