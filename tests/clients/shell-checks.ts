// What install --compress-output promises in every client, asserted on what the model received.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

const BUILD = `echo "$*" >> ran
awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) print (i == 300 ? "error: disk full" : "compiled unit " i) }'
exit "$2"
`;
/** Every client cuts an output of the larger size. */
const RUNS = ["500 0", "500 3", "3000 0", "5 0"];

export async function playBuilds(box, shell, ...flags) {
  box.file("build.sh", BUILD);
  const calls = RUNS.map((run) => shell(`sh build.sh ${run}`));
  const [passed, failed, huge, short] = await box.playCalls(calls, ...flags);
  expect(readFileSync(join(box.project, "ran"), "utf8")).toBe(`${RUNS.join("\n")}\n`);
  // The history holds the calls as the client ran them.
  expect(box.traffic.at(-1)).not.toMatch(/ast-lens run[^`]{0,20}build\.sh/);
  expect(short.text).toContain("compiled unit 5");
  expect(short.text).not.toContain("ast-lens");
  return { passed, failed, huge };
}

export async function expectShortened(box, { text }, lines) {
  expect(text).toContain("error: disk full");
  expect(text).not.toMatch(/compiled unit 200\b|truncated|too large/i);
  const ids = text.match(/(?<=ast-lens log )\w+/g);
  expect(ids).toHaveLength(1);
  const log = (await box.astLens("log", ids[0])).trimEnd().split("\n");
  expect([log.length, log[0], log.at(-1)]).toEqual([lines, "compiled unit 1", `compiled unit ${lines}`]);
}
