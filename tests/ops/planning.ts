import { realpathSync } from "node:fs";
import { expect } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { project } from "../support/project";

export const workspaceOf = (files) => Workspace.open(realpathSync(project(files)));

/** Plans an op without the gate. `texts` has the changed files, with undefined for one that is removed. */
export async function planned(op, files, args) {
  const workspace = workspaceOf(files);
  const change = await op.plan(args, { workspace, session: new Session() });
  const after = workspace.with(change);
  const texts = Object.fromEntries(after.changed.map((path) => [path, after.state(path)?.bytes.toString()]));
  return { ...change, texts };
}

/** The text of one file after an op on it. */
export async function changed(op, file, text, args) {
  return (await planned(op, { [file]: text }, { file, ...args })).texts[file] ?? text;
}

export const failure = (message, exitCode = 2) => ({ exitCode, message: expect.stringContaining(message) });
