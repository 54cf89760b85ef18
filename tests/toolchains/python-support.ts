import { afterAll } from "vitest";
import { Inconclusive } from "../../src/base/errors";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { workspaceAfter } from "../ops/planning";
import "./python-program";

export const SITE = ".venv/lib/python3.11/site-packages";
/** With a venv, no test depends on this machine's Python. */
export const VENV = { ".venv/pyvenv.cfg": "version = 3.11.4\n", [`${SITE}/.keep`]: "" };

/** One session for a file's tests. */
export function sharedSession() {
  const session = new Session();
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
