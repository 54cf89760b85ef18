// The real Gemini CLI with the built hook. Every assertion is on what the model received.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { longModule } from "../support/outlines";
import { checkout } from "../support/project";
import { openGemini } from "./driver/gemini";

const SOURCE = longModule(30);
const OUTLINE = /^The read succeeded\. This is an outline.*start_line.*\n# a\.ts \(360 LoC, 30 decls\)/;
let box: Awaited<ReturnType<typeof openGemini>>;
beforeEach(async () => {
  box = await openGemini();
  box.file("a.ts", SOURCE);
});
afterEach(() => box.close());

const astLens = (...args) => box.run(join(checkout, "bin/ast-lens"), ...args);
const read = (file_path, range = {}) => ({ name: "read_file", input: { file_path, ...range } });
const write = (file_path) => ({ name: "write_file", input: { file_path, content: "export {};\n" } });
const play = (...calls) =>
  box.play(function* () {
    const texts = [];
    for (const call of calls) texts.push((yield call).text);
    return texts;
  }, "--approval-mode=auto_edit");

test("an outline comes first, a range is untouched, a write waits for the text, and stats counts it", async () => {
  await astLens("install", "--agent", "gemini");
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
  expect(await astLens("stats")).toMatch(/Reads replaced: 1.*Writes denied: 1/s);
});

test("two installs give one outline; ignored files, folder context and cut results are respected", async () => {
  await astLens("install", "--agent", "gemini", "--user");
  await astLens("install", "--agent", "gemini");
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
  const copy = join(box.project, "node_modules/ast-lens");
  for (const part of ["package.json", "bin", "dist", "hooks", "skills"])
    cpSync(join(checkout, part), join(copy, part), { recursive: true, verbatimSymlinks: true });
  symlinkSync(join(checkout, "node_modules"), join(copy, "node_modules"));
  await box.run(join(copy, "bin/ast-lens"), "install", "--agent", "gemini");
  expect(readFileSync(join(box.project, ".gemini/settings.json"), "utf8")).not.toContain(box.project);
  expect((await play(read("a.ts")))[0]).toMatch(OUTLINE);
});

test("the Gas City overlay finds the pack through its skill link", async () => {
  cpSync(join(checkout, "overlay/per-provider/gemini"), box.project, { recursive: true });
  mkdirSync(join(box.project, ".gemini/skills"));
  symlinkSync(
    join(checkout, "skills/read-with-outline"),
    join(box.project, ".gemini/skills/lens.read-with-outline"),
  );
  expect((await play(read("a.ts")))[0]).toMatch(OUTLINE);
});
