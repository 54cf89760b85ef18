// Gemini CLI and Codex.

import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { hookFindings } from "../../src/install/doctor/hooks";
import { enterEmptyHome, gitProject } from "../support/home";
import { read, snapshot } from "../support/ops";
import { astLens, checkout, writeFiles } from "../support/project";

let home = "";
beforeEach(() => {
  home = enterEmptyHome();
});
const findingFor = async (dir, file) => (await hookFindings(dir)).find(({ name }) => name.endsWith(file));

describe.each([
  ["gemini", ".gemini/settings.json", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["codex", ".codex/hooks.json", "CODEX_HOME", "hooks.json"],
])("%s", (name, file, variable, fileInOwnHome) => {
  const agent = ["--agent", name];

  test.each([
    [{}],
    [
      {
        [file]:
          '\ufeff{\r\n  // mine\r\n  "hooks": {"enabled": true, "SessionStart": [{"hooks": [{"command": "mine"}]}]}\r\n}',
      },
    ],
  ])("install is idempotent, and uninstall leaves %j byte for byte", async (files) => {
    const dir = gitProject(files);
    expect((await astLens(dir, "install", ...agent)).stdout).toContain("trust");
    expect(read(dir, file)).toContain(`\\"$h\\" ${name};`);
    expect(read(dir, file).match(/mine/g)).toEqual(files[file] ? ["mine", "mine"] : null);
    expect(read(dir, `.${name}/skills/symbolic-edits/SKILL.md`)).toContain("ast-lens op");
    expect((await astLens(dir, "install", ...agent)).stdout).toContain("Nothing to change");
    await astLens(dir, "uninstall", ...agent);
    expect(snapshot(dir)).toEqual(files);
    expect(existsSync(join(dir, `.${name}`))).toBe(file in files);
  });

  test("--user goes to HOME, or where the client's variable says", async () => {
    await astLens(gitProject(), "install", ...agent, "--user");
    vi.stubEnv(variable, join(home, "elsewhere"));
    await astLens(gitProject(), "install", ...agent, "--user");
    expect(read(home, `elsewhere/${fileInOwnHome}`)).toBe(read(home, file));
  });

  test("doctor finds a broken hook and mends it", async () => {
    const dir = gitProject();
    await astLens(dir, "install", ...agent);
    writeFiles(dir, { [file]: read(dir, file).replaceAll(checkout, "/gone") });
    const broken = await findingFor(dir, file);
    expect(broken).toMatchObject({ status: "problem", fix: `run ast-lens install --agent ${name}` });
    await broken.apply();
    expect((await findingFor(dir, file)).status).toBe(name === "codex" ? "note" : "ok");
  });
});

test("doctor says that Codex's hook waits for trust, which install does not give", async () => {
  const dir = gitProject();
  await astLens(dir, "install", "--agent", "codex");
  expect((await findingFor(dir, ".codex/hooks.json")).fix).toContain("/hooks");
  expect(existsSync(join(home, ".codex"))).toBe(false);
  writeFiles(home, { ".codex/config.toml": `[hooks.state."${dir}/.codex/hooks.json:post_tool_use:0:0"]\n` });
  expect((await findingFor(dir, ".codex/hooks.json")).status).toBe("ok");
});

test("links in a skills folder that clients share go with the last of them", async () => {
  const dir = gitProject({ ".gemini/skills/mine/SKILL.md": "" });
  mkdirSync(join(dir, ".codex"));
  symlinkSync("../.gemini/skills", join(dir, ".codex/skills"));
  for (const name of ["gemini", "codex"]) await astLens(dir, "install", "--agent", name);
  await astLens(dir, "uninstall", "--agent", "gemini");
  expect(existsSync(join(dir, ".codex/skills/symbolic-edits"))).toBe(true);
  await astLens(dir, "uninstall", "--agent", "codex");
  expect(existsSync(join(dir, ".codex/skills/symbolic-edits"))).toBe(false);
});

test("Codex's writable roots are offered, and the shared ones go with the last project", async () => {
  const config = '# Mine\n[sandbox_workspace_write]\nwritable_roots = ["/mine"]\n';
  writeFiles(home, { ".codex/config.toml": config });
  const [first, second] = [gitProject(), gitProject()];
  expect((await astLens(first, "install", "--agent", "codex")).stdout).toContain("--sandbox-writes");
  expect(read(home, ".codex/config.toml")).toBe(config);

  for (const dir of [first, second]) await astLens(dir, "install", "--agent", "codex", "--sandbox-writes");
  expect(existsSync(join(first, ".git/ast-lens"))).toBe(true);
  await astLens(first, "uninstall", "--agent", "codex");
  const left = read(home, ".codex/config.toml");
  expect([first, second, "/history"].map((part) => left.includes(part))).toEqual([false, true, true]);
  await astLens(second, "uninstall", "--agent", "codex");
  expect(read(home, ".codex/config.toml")).toBe(config);
});
