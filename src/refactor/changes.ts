import type { ChangeSet } from "../base/change-set";

export type Changes = Pick<ChangeSet, "files" | "warnings">;
