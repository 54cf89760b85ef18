import { createHash } from "node:crypto";
import type { Arguments } from "../base/parameters";
import type { FileState, Workspace } from "../base/workspace";

export function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Null stands for no file. */
export function hashOf(state: FileState | undefined): string | null {
  return state ? sha256(state.bytes) : null;
}

/** It holds nothing of where the project lies, so it is the same in every clone. */
export function tokenOf(op: string, args: Arguments, workspace: Workspace): string {
  const { original } = workspace;
  const files = workspace.changed.map((path) => [
    path,
    hashOf(original.state(path)),
    hashOf(workspace.state(path)),
  ]);
  return `t${sha256(JSON.stringify([op, args, files])).slice(0, 16)}`;
}
