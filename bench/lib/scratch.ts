import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Scratch {
  dir: string;
  /** The caller's environment, with default settings and an empty cache and state. */
  env: NodeJS.ProcessEnv;
}

// NODE_EXTRA_CA_CERTS alone adds tens of milliseconds to every start of Node.
const SKEWS_RESULTS = /^(NODE_EXTRA_CA_CERTS$|NODE_OPTIONS$|AST_LENS_|BLACKRIM_|CLAUDE_)/;

const made: string[] = [];

/** A temporary folder that lasts as long as this process. */
export function createScratch(): Scratch {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-bench-")));
  if (made.push(dir) === 1)
    process.on("exit", () => {
      for (const each of made) rmSync(each, { recursive: true, force: true });
    });
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !SKEWS_RESULTS.test(name)),
  );
  const env = {
    ...inherited,
    AST_LENS_CACHE_DIR: join(dir, "cache"),
    AST_LENS_STATE_DIR: join(dir, "state"),
  };
  return { dir, env };
}
