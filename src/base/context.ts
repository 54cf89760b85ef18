import type { Session } from "./session";
import type { Workspace } from "./workspace";

/** What a command works on: the project's files, and the servers that it may keep running. */
export interface Context {
  workspace: Workspace;
  session: Session;
}
