import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach } from "vitest";
import { Inconclusive } from "../../src/base/errors";
import { cacheFolder } from "../../src/base/folders";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { workspaceAfter } from "../ops/planning";
import { project } from "../support/project";
import "./python-program";

export const SITE = ".venv/lib/python3.11/site-packages";
/** With a venv, no test depends on this machine's Python. */
export const VENV = { ".venv/pyvenv.cfg": "version = 3.11.4\n", [`${SITE}/.keep`]: "" };

/** One session for a file's tests, and one copy of V8's code for the server, though each test has its own cache. */
export function sharedSession() {
  const session = new Session();
  const code = project();
  beforeEach(() => {
    mkdirSync(join(cacheFolder(), "python"), { recursive: true });
    symlinkSync(code, join(cacheFolder(), "python", "code"));
  });
  afterAll(() => session.close());
  return session;
}

/** "accepted", with any warnings; the places and codes of the errors; or "exit 4" and its message. */
export async function verdictOf(session, dir, changes) {
  try {
    const { errors, warnings } = await gate(
      { workspace: workspaceAfter(dir, changes), session },
      { isExecuting: false },
    );
    const lines = errors.map(({ path, line, code }) => `${path}:${line} ${code}`);
    return (errors.length ? [...new Set(lines)] : ["accepted", ...warnings]).join("\n");
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    return `exit 4: ${error.message}`;
  }
}
