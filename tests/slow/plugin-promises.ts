// What holds in OpenCode and in Pi alike, asserted on what the model received.

import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BODY_WORD, typescriptSource } from "../clients/sources";
import { expectOutline } from "../clients/support";
import { read } from "../support/ops";
import { checkout } from "../support/project";
import { openOpenCode } from "./driver/opencode";
import { openPi } from "./driver/pi";
import { addOverlay, addPackage } from "./places";

export const source = typescriptSource("ledger");
const CLIENTS = {
  opencode: { open: openOpenCode, key: "filePath", folder: ".opencode/plugins" },
  pi: { open: openPi, key: "path", folder: ".pi/extensions" },
};

export async function clientWith(name, config = {}) {
  const { open, key } = CLIENTS[name];
  const box = await open(config);
  return {
    ...box,
    install: (...flags) => box.astLens("install", "--agent", name, ...flags),
    read: (path, range = {}) => ({ name: "read", input: { [key]: path, ...range } }),
    write: (path, content) => ({ name: "write", input: { [key]: path, content } }),
  };
}

export function expectText({ text, isError }) {
  expect(isError, text).toBe(false);
  expect(text.replace(/^\d+: /gm, "")).toContain(source.text.trimEnd());
}

export function testReadingAndWriting(name) {
  test("outline first, then a range, the text and a guarded write; also with two installs", async () => {
    const box = await clientWith(name);
    await box.install();
    await box.install("--user");
    const huge = typescriptSource("huge", { functions: 80 });
    const path = box.file("src/my ledger.ts", source.text);
    box.file("huge.ts", huge.text);
    box.file("short.ts", "export const one = 1;\n");
    const got = await box.play(function* () {
      const first = yield box.read("src/my ledger.ts");
      const sentSoFar = box.traffic.join();
      return {
        first,
        sentSoFar,
        range: yield box.read(path, { offset: 34, limit: 2 }),
        denied: yield box.write(path, "lost"),
        kept: readFileSync(path, "utf8"),
        repeat: yield box.read(path),
        allowed: yield box.write(path, "new"),
        others: yield [box.read("huge.ts"), box.read("short.ts"), box.read("missing.ts")],
        page: yield box.read("huge.ts"),
        deniedAfterPage: yield box.write("huge.ts", "lost"),
        shell: yield { name: "bash", input: { command: "ast-lens show short.ts one", description: "Show" } },
      };
    });
    expectOutline(got.first, source);
    expect(got.first.text.split("\n")[0]).toMatch(/offset and limit.*repeat/);
    expect(got.sentSoFar).not.toContain(BODY_WORD);
    expect(got.sentSoFar).toMatch(/<name>read-with-outline<.*<name>symbolic-edits</s);
    expect(got.range.text.replace(/^\d+: /gm, "")).toContain(`${source.lines.slice(33, 35).join("\n")}\n\n`);
    expect(got.denied).toMatchObject({ isError: true, text: expect.stringContaining("L1–33, L36–") });
    expect(got.kept).toBe(source.text);
    expectText(got.repeat);
    expect([got.allowed.isError, readFileSync(path, "utf8")]).toEqual([false, "new"]);
    expectOutline(got.others[0], huge);
    expect(got.others[1].text).toContain("export const one = 1;");
    expect(got.others[2].isError).toBe(true);
    expect(got.page.text).toMatch(/runningTotal.*Use offset=/s);
    expect(got.deniedAfterPage.text).toMatch(/and not L\d{3,}–/);
    expect(got.shell.text).toContain("export const one = 1;");
    const stats = JSON.parse(await box.astLens("stats", "--format", "json"));
    expect(stats).toMatchObject({ replaced: 2, readBacks: 3, writesDenied: 2 });
  });
}

export function testLocations(name) {
  test("a package inside the project is named by a relative path", async () => {
    const box = await clientWith(name);
    await box.run(addPackage(box), "install", "--agent", name);
    expect(readFileSync(join(box.project, CLIENTS[name].folder, "ast-lens.js"), "utf8")).toContain(
      '"../../node_modules/',
    );
    box.file("a.ts", source.text);
    expectOutline(await box.playCall(box.read("a.ts")), source);
  });

  test("the Gas City overlay gives an outline, and a plugin whose package is missing does no harm", async () => {
    const box = await clientWith(name);
    await box.install();
    const plugin = join(CLIENTS[name].folder, "ast-lens.js");
    box.file(plugin, read(box.project, plugin).replace(checkout, "/gone"));
    addOverlay(box, name);
    box.file("a.ts", source.text);
    const readIt = () => box.playCall(box.read("a.ts"));
    expectText(await readIt());
    box.env.GC_CITY = join(box.home, "my city");
    mkdirSync(join(box.env.GC_CITY, "packs"), { recursive: true });
    symlinkSync(checkout, join(box.env.GC_CITY, "packs/ast-lens"));
    expectOutline(await readIt(), source);
  });
}
