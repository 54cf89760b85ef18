import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse } from "jsonc-parser";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { read, repository } from "../support/ops";
import { astLens, project } from "../support/project";

let home: string;
beforeEach(() => {
  home = project();
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CONFIG_HOME", "");
});

const codeSettings = process.platform === "darwin" ? "Library/Application Support" : ".config";

describe.each([
  ["cursor", ".cursor/mcp.json", "mcpServers", ".cursor/mcp.json"],
  ["copilot", ".vscode/mcp.json", "servers", `${codeSettings}/Code/User/mcp.json`],
])("%s", (name, file, key, userFile) => {
  const agent = ["--agent", name];

  test("the server that is registered starts, and uninstall takes the file away", async () => {
    const dir = repository({});
    await astLens(dir, "install", ...agent);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ ...parse(read(dir, file))[key]["ast-lens"], cwd: dir }));
    expect((await client.listTools()).tools).toHaveLength(8);
    await client.close();
    expect((await astLens(dir, "install", ...agent)).stdout).toContain("Nothing to change");
    await astLens(dir, "uninstall", ...agent);
    expect(existsSync(join(dir, file, ".."))).toBe(false);
  });

  test("other servers, comments, a BOM and CRLF stay, even without the backups", async () => {
    const text = `\ufeff{\r\n\t// Mine\r\n\t"${key}": {\r\n\t\t"db": { "command": "db" }\r\n\t}\r\n}\r\n`;
    const dir = repository({ [file]: text });
    await astLens(dir, "install", ...agent);
    expect(Object.keys(parse(read(dir, file).slice(1))[key])).toEqual(["db", "ast-lens"]);
    rmSync(process.env.AST_LENS_STATE_DIR, { recursive: true });
    await astLens(dir, "uninstall", ...agent);
    expect(read(dir, file)).toBe(text);
  });

  test("an entry that the user wrote is left alone, and one whose package has moved is renewed", async () => {
    const config = (command) => JSON.stringify({ [key]: { "ast-lens": { command, env: { A: "1" } } } });
    const [own, moved] = ["npx", "/gone/bin/ast-lens"].map((command) =>
      repository({ [file]: config(command) }),
    );
    for (const command of ["install", "uninstall"]) await astLens(own, command, ...agent);
    expect(read(own, file)).toBe(config("npx"));
    await astLens(moved, "install", ...agent);
    const { command, env } = parse(read(moved, file))[key]["ast-lens"];
    expect([existsSync(command), env]).toEqual([true, { A: "1" }]);
  });

  test("--user writes the editor's own settings", async () => {
    await astLens(repository({}), "install", ...agent, "--user");
    expect(read(home, userFile)).toContain("bin/ast-lens");
  });

  test.each([
    [[], `{"${key}": []}`, "to be an object"],
    [["--compress-output"], "{}", "no hook"],
  ])("%j on %s is refused", async (flags, text, message) => {
    const dir = repository({ [file]: text });
    expect(await astLens(dir, "install", ...agent, ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
