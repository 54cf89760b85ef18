import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { runProgram } from "../../src/cli/program";
import { edit, errorLines, execute, op, read, repository } from "../support/ops";
import { project } from "../support/project";

const LUA = join(__dirname, "../../.tools/conda/bin/lua-language-server");
const BASH = join(__dirname, "../slow/node_modules/.bin/bash-language-server");

const nameServers = (text) => vi.stubEnv("XDG_CONFIG_HOME", project({ "ast-lens/servers.yml": text }));

describe.each([
  [
    "lua",
    () => [LUA, `--logpath=${project({})}`, `--metapath=${project({})}`],
    {
      "cart.lua": "local M = {}\nfunction M.total() return 1 end\nreturn M\n",
      "main.lua": 'local cart = require("cart")\nprint(cart.total())\n',
      "other.lua": "local function total() end\ntotal()\n",
    },
  ],
  [
    "bash",
    () => [BASH, "start"],
    {
      "cart.sh": "#!/bin/bash\ntotal() { echo 1; }\n",
      "main.sh": "source ./cart.sh\ntotal\n",
      "other.sh": '#!/bin/bash\necho "total"\n',
    },
  ],
])("a server that the user names for %s", (language, command, files) => {
  const [home, user, other] = Object.keys(files);

  test.skipIf(!existsSync(command()[0]))("gives exact references and a gated rename", async () => {
    nameServers(JSON.stringify({ [language]: command() }));
    const dir = repository(files);
    const found = JSON.parse((await runProgram(["refs", home, "total", "--format", "json"], dir)).output);
    expect(found).toMatchObject({ exact: true, references: [{ path: user, line: 2 }] });
    expect(await execute(dir, ["rename-symbol", home, "total", "sum"])).toMatchObject({
      code: 0,
      verdict: { level: "syntax" },
    });
    expect([home, user, other].map((path) => read(dir, path))).toEqual([
      files[home].replace("total", "sum"),
      files[user].replace("total", "sum"),
      files[other],
    ]);
  });
});

test("a bad list of servers is named", async () => {
  nameServers("lua: lua-language-server\n");
  expect(
    await op(repository({ "a.lua": "function f() end\n" }), ["rename-symbol", "a.lua", "f", "g"]),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("servers.yml: each language needs a list"),
  });
});

describe("a server's errors gate a language that has no checker", () => {
  const SQUAWK = join(__dirname, "../slow/node_modules/.bin/squawk");

  test.skipIf(!existsSync(SQUAWK))("if it gives them when asked", async () => {
    nameServers(JSON.stringify({ sql: [SQUAWK, "server"] }));
    const dir = repository({ "a.sql": "select 1;\n", "old.sql": "select (;\n" });
    expect(await edit(dir, "a.sql", "1", "2")).toMatchObject({ code: 0, verdict: { level: "syntax" } });
    expect(new Set(errorLines(await edit(dir, "a.sql", "1", "(1")))).toEqual(new Set(["a.sql:1"]));
  });

  test.skipIf(!existsSync(BASH))("and otherwise nothing is proved", async () => {
    nameServers(JSON.stringify({ sql: [BASH, "start"] }));
    expect(await edit(repository({ "a.sql": "select 1;\n" }), "a.sql", "1", "2")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("cannot say when it has found all errors"),
    });
  });
});
