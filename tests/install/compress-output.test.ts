import { beforeEach, expect, test } from "vitest";
import { hookFindings } from "../../src/install/doctor/hooks";
import { enterEmptyHome, gitProject } from "../support/home";
import { read, snapshot } from "../support/ops";
import { astLens, checkout, project, writeFiles } from "../support/project";

beforeEach(enterEmptyHome);
const findingsIn = async (dir) => (await hookFindings(dir)).filter(({ name }) => name.includes(dir));

test.each([
  ["claude", ".claude/settings.json"],
  ["claude", ".claude/settings.json", '\ufeff{\r\n  "hooks": { "PostToolUse": [ ] } // mine\r\n}'],
  ["codex", ".codex/hooks.json"],
  ["gemini", ".gemini/settings.json"],
  ["opencode", ".opencode/plugins/ast-lens.js"],
  ["pi", ".pi/extensions/ast-lens.js"],
])(
  "%s: the flag goes on and off in %s, doctor tests it, and uninstall restores all",
  async (name, file, text?) => {
    const files = text ? { [file]: text } : {};
    const dir = gitProject(files);
    const install = async (...flags) => (await astLens(dir, "install", "--agent", name, ...flags)).stdout;
    await install();
    expect(read(dir, file)).not.toContain("compress");
    await install("--compress-output");
    expect(await install("--compress-output")).toContain("Nothing to change");
    const findings = await findingsIn(dir);
    expect(findings.map(({ status }) => status)).toEqual(Array(2).fill(name === "codex" ? "note" : "ok"));
    expect(findings[1].detail).toContain("a long shell result is shortened");
    await install();
    expect(read(dir, file)).not.toContain("compress");
    await install("--compress-output", "--mode", "prepend");
    await astLens(dir, "uninstall", "--agent", name);
    expect(snapshot(dir)).toEqual(files);
  },
);

test("doctor's fix keeps the flag", async () => {
  const dir = gitProject();
  const file = ".claude/settings.json";
  await astLens(dir, "install", "--agent", "claude", "--compress-output");
  const installed = read(dir, file);
  writeFiles(dir, { [file]: installed.replaceAll(checkout, "/moved") });
  const [broken] = await findingsIn(dir);
  expect(broken.fix).toBe("run ast-lens install --agent claude --compress-output");
  await broken.apply();
  expect(JSON.parse(read(dir, file))).toEqual(JSON.parse(installed));
});

test.each([
  ["claude", ".claude/settings.json", []],
  ["claude", ".claude/settings.json", ["--mode", "prepend"]],
  ["pi", ".pi/extensions/ast-lens.js", ["--mode", "prepend"]],
])("doctor's fix keeps the mode of %s in %s: %j", async (name, file, flags) => {
  const dir = gitProject();
  await astLens(dir, "install", "--agent", name, ...flags);
  writeFiles(dir, { [file]: read(dir, file).replaceAll(checkout, "/prepend") });
  expect((await findingsIn(dir))[0].fix).toBe(["run ast-lens install --agent", name, ...flags].join(" "));
});

test("a city does not take the flag", async () => {
  const { stderr } = await astLens(project(), "install", "--town", "--compress-output");
  expect(stderr).toContain("--compress-output goes with --agent");
});
