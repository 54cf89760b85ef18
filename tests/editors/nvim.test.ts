// The plugin in a real headless Neovim, over the built command and the real compiler.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findTools } from "../../src/base/processes";
import { fakeClients } from "../support/fake-client";
import { lacks, read, repository } from "../support/ops";
import { checkout, project } from "../support/project";

const FILE = "src/a $b %.ts";
const SOURCE = "// Sums.\nexport function add(a: number, b: number): number {\n  return a + b;\n}\n";
const SWAPPED = SOURCE.replace("a + b", "b + a");
const block = (code) => `\`\`\`ts\n${code}\n\`\`\`\n`;

const HARNESS = `
source, notices = vim.api.nvim_get_current_buf(), {}
vim.notify = function(message) table.insert(notices, message) end
function keys(typed) vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(typed, true, true, true), "tx", false) end
function wait() assert(vim.wait(100000, function() return not require("ast-lens").is_busy() end, 10)) end
function text(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\\n") .. "\\n" end
function edit() vim.api.nvim_buf_set_lines(source, 0, 1, false, { "// Mine." }) end
local ok, problem = pcall(dofile, vim.env.HOME .. "/steps.lua")
local shown = vim.fn.bufnr("ast-lens://ask")
io.stdout:write(vim.json.encode({
  problem = not ok and problem or vim.v.errmsg,
  buffer = text(source),
  modified = vim.bo[source].modified,
  window = shown > 0 and text(shown) or "",
  notices = table.concat(notices, "\\n"),
}))
vim.cmd("qall!")
`;

function inNeovim(steps, prepare = (_client) => {}) {
  const client = fakeClients("claude");
  prepare(client);
  const dir = repository({ [FILE]: SOURCE, "tsconfig.json": '{"compilerOptions":{"strict":true}}' });
  const home = project({ "harness.lua": HARNESS, "steps.lua": steps });
  const setUp = "lua vim.opt.rtp:prepend(vim.env.PLUGIN); vim.g.ast_lens_command = vim.env.COMMAND";
  const args = [
    "--headless",
    "--clean",
    "-n",
    "--cmd",
    setUp,
    FILE,
    "-c",
    "lua dofile(vim.env.HOME .. '/harness.lua')",
  ];
  const env = {
    HOME: home,
    PATH: `${client.PATH}:/usr/bin:/bin`,
    AST_LENS_AGENT: "claude",
    PLUGIN: join(checkout, "editors", "nvim"),
    COMMAND: join(checkout, "bin", "ast-lens"),
  };
  const { stdout, stderr } = spawnSync(findTools("nvim")[0], args, {
    cwd: dir,
    env,
    encoding: "utf8",
    timeout: 110_000,
  });
  expect(stdout, stderr).not.toBe("");
  const { problem, ...seen } = JSON.parse(stdout);
  expect(problem).toBe("");
  return { ...seen, file: read(dir, FILE), client };
}

const answering = (code) => (client) => client.answers(block(code));

describe.skipIf(lacks("nvim"))("the Neovim plugin", () => {
  test("asks about a selection without blocking, and follows up in its window", () => {
    const { window, client } = inNeovim(`
      keys([[2GVj:AskCode --why "$(id)" | %?<CR>]])
      assert(require("ast-lens").is_busy())
      wait()
      keys("fand then?<CR>") wait()`);
    expect(window).toContain('## --why "$(id)" | %?\n\nIt adds.\n\n## and then?\n\nIt adds.\n');
    expect(client.saw("prompt")).toMatch(
      /L2–3.*Question: --why "\$\(id\)" \| %\?.*It adds.*Question: and then\?/s,
    );
  });

  test("shows a plan, writes it when accepted, and reloads the buffer", () => {
    const seen = inNeovim(
      `vim.keymap.set("x", "R", "<Plug>(AskCodeReplace)")
      keys("3GVRswap<CR>") wait()
      assert(vim.fn.readfile(vim.api.nvim_buf_get_name(source))[3] == "  return a + b;")
      keys("a") wait()`,
      answering("  return b + a;"),
    );
    expect(seen).toMatchObject({ buffer: SWAPPED, file: SWAPPED, modified: false, notices: "" });
    expect(seen.window).toMatch(/\+ {2}return b \+ a;.*Accepted at level types.*Wrote 1 file/s);
  });

  test("a replacement that does not compile leaves the buffer and the file as they were", () => {
    const seen = inNeovim(
      `vim.cmd("3AskCodeReplace break it") wait() keys("a") wait()`,
      answering('  return "sum";'),
    );
    expect(seen).toMatchObject({ buffer: SOURCE, file: SOURCE, modified: false });
    expect(seen.window).toMatch(/:3: Type 'string' is not assignable.*Rejected at level types/s);
    expect(seen.notices).toContain("no accepted plan");
  });

  test("a plan is not written over unsaved changes, nor once they are saved", () => {
    const seen = inNeovim(
      `vim.cmd("3AskCode what?") wait()
      keys("rswap<CR>") wait()
      edit() keys("a") wait()
      vim.api.nvim_buf_call(source, function() vim.cmd("silent write") end)
      keys("a") wait()`,
      answering("  return b + a;"),
    );
    const mine = SOURCE.replace("Sums", "Mine");
    expect(seen).toMatchObject({ buffer: mine, file: mine });
    expect(seen.notices).toContain("unsaved changes");
    expect(seen.window).toMatch(/stale/i);
  });

  test.each([
    ["an unsaved buffer", `edit() vim.cmd("AskCode why?")`, "notices", ":write it first"],
    ["no conversation", `vim.cmd("AskCodeFollowUp why?")`, "notices", "no conversation"],
    [
      "a failing client",
      `vim.cmd("AskCodeReplace why?") wait()`,
      "window",
      "claude failed (exit 7): Not signed in",
    ],
    [
      "a missing client",
      `vim.g.ast_lens_agent = "kiro" vim.cmd("AskCode why?") wait()`,
      "window",
      "kiro-cli is not installed",
    ],
    [
      "a missing command",
      `vim.g.ast_lens_command = "no-such" vim.cmd("AskCode why?") vim.v.errmsg = ""`,
      "window",
      "Cannot run no-such",
    ],
  ])("says what is wrong with %s", (_, steps, where, message) => {
    const seen = inNeovim(steps, (client) => client.does("echo Not signed in >&2; exit 7"));
    expect(seen[where]).toContain(message);
    expect(seen.file).toBe(SOURCE);
  });

  test("closing the window ends the client", () => {
    const seen = inNeovim(
      `vim.cmd("AskCode why?")
      local path = vim.env.HOME .. "/pid"
      assert(vim.wait(60000, function() return vim.fn.getfsize(path) > 0 end, 10))
      keys("q")
      local pid = vim.fn.readfile(path)[1]
      assert(vim.wait(60000, function() return vim.loop.kill(tonumber(pid), 0) ~= 0 end, 10))`,
      (client) => client.does('echo $$ > "$HOME/pid"; exec /bin/sleep 300'),
    );
    expect(seen).toMatchObject({ window: "", notices: "" });
  });

  test("its help has valid tags", () => {
    const { notices } = inNeovim(`
      vim.fn.writefile(vim.fn.readfile(vim.env.PLUGIN .. "/doc/ast-lens.txt"), vim.env.HOME .. "/ast-lens.txt")
      vim.cmd("helptags " .. vim.fn.fnameescape(vim.env.HOME))
      notices = vim.fn.readfile(vim.env.HOME .. "/tags")`);
    expect(notices).toContain(":AskCodeReplace");
  });
});
