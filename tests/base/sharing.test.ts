// What several agents on one machine share: the queues, and the cache's bound.
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { trimCache } from "../../src/base/cache-bound";
import { inTurn } from "../../src/base/lock";
import { project } from "../support/project";

test("a queue lets in as many as it has places, in the order in which they came", async () => {
  const queue = project({ "gone.0.0": "" });
  const started = [];
  const ends = [];
  const all = [];
  for (const number of [1, 2, 3, 4]) {
    all.push(inTurn(queue, 2, () => new Promise((end) => started.push(number) && ends.push(end))));
    await sleep(3);
  }
  expect(started).toEqual([1, 2]);
  ends[1]();
  await vi.waitFor(() => expect(started).toEqual([1, 2, 3]), 10_000);
  ends[0]();
  await vi.waitFor(() => expect(started).toEqual([1, 2, 3, 4]), 10_000);
  for (const end of ends) end();
  await Promise.all(all);
  expect(readdirSync(queue)).toEqual([]);
});

test("the cache drops what was used longest ago until it fits, and spares what is in use", async () => {
  const entries = {
    "rust/mirrors/oldest": 3,
    "clangd/older": 2,
    "configured/old": 1,
    "rust/mirrors/current": 0,
  };
  const megabyte = "x".repeat(1024 * 1024);
  const cache = project(Object.fromEntries(Object.keys(entries).map((entry) => [`${entry}/file`, megabyte])));
  for (const [entry, days] of Object.entries(entries)) {
    const used = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(cache, entry), used, used);
  }
  vi.stubEnv("AST_LENS_CACHE_DIR", cache);
  const left = async (megabytes) => {
    vi.stubEnv("AST_LENS_CACHE_MB", megabytes);
    await trimCache();
    utimesSync(join(cache, "measured"), 0, 0);
    return Object.keys(entries).filter((entry) => existsSync(join(cache, entry)));
  };
  expect(await left("2.5")).toEqual(["configured/old", "rust/mirrors/current"]);
  expect(await left("0.1")).toEqual(["rust/mirrors/current"]);
});
