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

/** The project at `dir` with pending changes. Each is [old, new], a new file's text, or null to remove the file. */
export function workspaceAfter(dir, changes) {
  const workspace = Workspace.open(dir);
  const files = Object.entries(changes).map(([path, change]) => {
    if (!Array.isArray(change)) return [path, change === null ? { remove: true } : { create: change }];
    const start = workspace.text(path).indexOf(change[0]);
    expect(start).not.toBe(-1);
    return [path, { edits: [{ start, end: start + change[0].length, text: change[1] }] }];
  });
  return workspace.with({ files: new Map(files) });
}

export const failure = (message, exitCode = 2) => ({ exitCode, message: expect.stringContaining(message) });
