// No test sees the user's settings, cache or state, or another test's.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeEach } from "vitest";

/** With these a test would write to the user's own client settings or repository, whatever its HOME. */
const ELSEWHERE =
  /^(CODEX_HOME|GEMINI_CLI_HOME|PI_CODING_AGENT_DIR|XDG_CONFIG_HOME|GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE))$/;
const SETTING = /^(AST_LENS_(?!TEST_)|BLACKRIM_|CLAUDE_|GC_|OPENCODE_)/;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-test-")));
for (const name of Object.keys(process.env))
  if (ELSEWHERE.test(name) || SETTING.test(name)) delete process.env[name];
process.env.TEST_SCRATCH = scratch;
// The hook reads the client's settings, and git reads the user's ignore rules.
process.env.CLAUDE_CONFIG_DIR = join(scratch, "claude");
process.env.GIT_CONFIG_GLOBAL = "/dev/null";
// Where .ci/run puts the pinned toolchains.
process.env.PATH = [join(__dirname, "..", "..", ".tools", "bin"), process.env.PATH].join(delimiter);

function useFreshFolders() {
  const home = mkdtempSync(join(scratch, "user-"));
  process.env.AST_LENS_CACHE_DIR = join(home, "cache");
  process.env.AST_LENS_STATE_DIR = join(home, "state");
}

useFreshFolders();
beforeEach(useFreshFolders);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
