import fc from "fast-check";
import { expect } from "vitest";
import { hooksRunning, withOurHooks, withoutOurHooks } from "../../src/install/hook-entries";
import { property } from "./support";

const ours = hooksRunning("x/outline-on-read.sh");
const theirs = { matcher: "Read", hooks: [{ type: "command", command: "mine" }] };
const entries = fc.array(fc.constant(theirs), { minLength: 1, maxLength: 2 });
const hooks = fc.dictionary(fc.constantFrom("PreToolUse", "Stop", "SessionStart"), entries, { minKeys: 1 });
const settings = fc.record({ a: fc.string(), hooks, z: fc.array(fc.string()) }, { requiredKeys: ["a"] });

property(
  "a client's settings keep their values when our hooks are added, and their text when those are removed",
  fc.tuple(settings, fc.constantFrom("", "\t", "    ")),
  ["restored"],
  ([value, indent]) => {
    const text = JSON.stringify(value, null, indent);
    const added = withOurHooks(text, "s", ours);
    expect(JSON.parse(added).a).toBe(value.a);
    expect(withoutOurHooks(added, "s")).toBe(text);
    return "restored";
  },
);
