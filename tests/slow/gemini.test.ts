// The real Gemini CLI with the built hook. Every assertion is on what the model received.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { longModule } from "../support/outlines";
import { openGemini } from "./driver/gemini";
import { addPackage, enterCity } from "./places";

const SOURCE = longModule(30);
const OUTLINE = /^The read succeeded\. This is an outline.*start_line.*\n# a\.ts \(360 LoC, 30 decls\)/;
let box: Awaited<ReturnType<typeof openGemini>>;
beforeEach(async () => {
  box = await openGemini();
  box.file("a.ts", SOURCE);
});

const read = (file_path, range = {}) => ({ name: "read_file", input: { file_path, ...range } });
const write = (file_path) => ({ name: "write_file", input: { file_path, content: "export {};\n" } });
const play = async (...calls) =>
  (await box.playCalls(calls, "--approval-mode=auto_edit")).map(({ text }) => text);

test("an outline comes first, a range is untouched, a write waits for the text, and stats counts it", async () => {
  await box.astLens("install", "--agent", "gemini");
  const [first, range, denied, second, written] = await play(
    read("a.ts"),
    read("a.ts", { start_line: 1, end_line: 12 }),
    write("a.ts"),
    read("a.ts"),
    write("a.ts"),
  );
  expect(first).toMatch(OUTLINE);
  expect(range).toContain(SOURCE.split("\n").slice(0, 12).join("\n"));
  expect(denied).toMatch(/not L13–360.*start_line/);
  expect(second).toBe(SOURCE);
  expect(written).toContain("Successfully");
  for (const text of ["<name>read-with-outline", "<name>symbolic-edits", "Where a skill says"])
    expect(box.traffic[0]).toContain(text);
  expect(await box.astLens("stats")).toMatch(/Reads replaced: 1.*Writes denied: 1/s);
});

test("two installs give one outline; ignored files, folder context and cut results are respected", async () => {
  await box.astLens("install", "--agent", "gemini", "--user");
  await box.astLens("install", "--agent", "gemini");
  box.file(".geminiignore", "secret.ts\n");
  box.file("secret.ts", SOURCE.replaceAll("export function ", "export function hush"));
  box.file("sub/a.ts", SOURCE);
  box.file("sub/GEMINI.md", "Mind the gap.");
  box.file("wide.ts", SOURCE.replaceAll(";\n", `; // ${"幅".repeat(100)}\n`));
  const [secret, nested, , cut, denied] = await play(
    ...["secret.ts", "sub/a.ts", "wide.ts", "wide.ts"].map((file) => read(file)),
    write("wide.ts"),
  );
  expect(secret).toContain("ignore");
  expect(box.traffic.join()).not.toContain("hush");
  expect(nested).toMatch(OUTLINE);
  expect(nested.match(/This is an outline|Mind the gap/g)).toEqual(["This is an outline", "Mind the gap"]);
  expect(cut).toContain("Tool output truncated");
  expect(denied).toMatch(/not L\d+–360/);
  expect(readFileSync(join(box.project, "wide.ts"), "utf8")).toContain("幅");
});

test("a copy in the project's node_modules is found through the client's variable", async () => {
  await box.run(addPackage(box), "install", "--agent", "gemini");
  expect(readFileSync(join(box.project, ".gemini/settings.json"), "utf8")).not.toContain(box.project);
  expect((await play(read("a.ts")))[0]).toMatch(OUTLINE);
});

test("a session in a Gas City gets the hook from the user's settings", async () => {
  await enterCity(box, "gemini");
  expect((await play(read("a.ts")))[0]).toMatch(OUTLINE);
});
