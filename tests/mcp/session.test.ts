import { expect, it } from "vitest";
import { Session } from "../../src/base/session";

it.each([
  ["catches up", () => true, ["start"]],
  ["cannot catch up", () => false, ["start", "close", "start"]],
  ["fails to catch up", () => Promise.reject(new Error("no")), ["start", "close", "start"]],
  ["does not try", undefined, ["start", "close", "start"]],
])("a resource that %s", async (_, catchUp, expected) => {
  const session = new Session(true);
  const events = [];
  const start = async () => events.push("start") && { catchUp, close: () => void events.push("close") };
  await session.resource("a", start);
  await session.endCommand();
  await Promise.all([session.resource("a", start), session.resource("a", start)]);
  expect(events).toEqual(expected);
});

it("forgets a failed start, and keeps the two of a kind that were used last", async () => {
  const session = new Session(true);
  await session.resource("kind a", () => Promise.reject(new Error("no"))).catch(() => {});
  const closed = [];
  for (const key of ["other", "kind a", "kind b", "kind a", "kind c"]) {
    await session.endCommand();
    await session.resource(key, async () => ({ catchUp: () => true, close: () => void closed.push(key) }));
  }
  await session.endCommand();
  expect(closed).toEqual(["kind b"]);
});
