// Small Go projects, and one way to ask the gate about a change to them.

import { Inconclusive } from "../../src/base/errors";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { workspaceAfter } from "../ops/planning";

export const mod = (name, more = "") => `module example.com/${name}\n\ngo 1.22\n${more}`;

/** A Go file, from a template whose lines are indented by the test. */
export function source([text]) {
  const indent = /\n( *)\S/.exec(text)[1];
  return `${text.replaceAll(`\n${indent}`, "\n").trim()}\n`;
}

/**
 * The gate's answer, as "written at LEVEL", "rejected: ERRORS" or "exit 4: MESSAGE", and then its warnings.
 * Each change is [old, new], a new file's text, or null to remove the file.
 */
export async function verdictOn(dir, changes) {
  const session = new Session();
  try {
    const context = { workspace: workspaceAfter(dir, changes), session };
    const { accepted, level, errors, warnings } = await gate(context, { isExecuting: false });
    const described = errors.map(({ path, line, message }) => `${path}:${line} ${message}`);
    return [accepted ? `written at ${level}` : `rejected: ${described.join("; ")}`, ...warnings].join("\n");
  } catch (error) {
    if (error instanceof Inconclusive) return `exit 4: ${error.message}`;
    throw error;
  } finally {
    await session.close();
  }
}
