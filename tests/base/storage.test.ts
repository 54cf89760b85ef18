import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { logEvent, readEvents } from "../../src/agents/event-log";
import { fingerprint } from "../../src/base/fingerprint";
import { cacheFolder, evictOldest, stateFolder } from "../../src/base/folders";
import { project } from "../support/project";

test("eviction keeps the newest files that fit", () => {
  const dir = project({ old: "a", newer: "b", newest: "c" });
  for (const [time, name] of ["old", "newer", "newest"].entries()) utimesSync(join(dir, name), time, time);
  evictOldest(dir, 2 * 4096);
  expect(readdirSync(dir)).toEqual(["newer", "newest"]);
});

test("the event log is bounded and keeps the latest events", () => {
  for (let i = 0; i < 60; i++) logEvent(`${i} ${"x".repeat(100_000)}`, { action: "passed" });
  const sizes = readdirSync(stateFolder()).map((name) => statSync(join(stateFolder(), name)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(4.5 * 1024 * 1024);
  expect(readEvents().at(-1).id).toMatch(/^59 /);
});

test("the folders follow XDG, else the home folder", () => {
  for (const name of ["AST_LENS_CACHE_DIR", "AST_LENS_STATE_DIR", "XDG_STATE_HOME"]) vi.stubEnv(name, "");
  vi.stubEnv("XDG_CACHE_HOME", "/xdg");
  vi.stubEnv("HOME", "/home/someone");
  expect(cacheFolder()).toBe("/xdg/ast-lens");
  expect(stateFolder()).toMatch(/^\/home\/someone\/.*\/ast-lens$/);
});

test("no two texts that differ in one or two bytes share a fingerprint", () => {
  const seen = new Set();
  let count = 0;
  for (let i = 0; i < 48; i++)
    for (let j = i; j < 48; j++)
      for (let bits = 0; bits < (i === j ? 8 : 64); bits++, count++) {
        const bytes = new Uint8Array(48);
        bytes[j] = 1 << (bits >> 3);
        bytes[i] = 1 << (bits & 7);
        seen.add(fingerprint(bytes));
      }
  expect(seen.size).toBe(count);
});
