// What one agent has received of each file, and what was prepared for each of its tool calls.

import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprint } from "../base/fingerprint";
import { evictSometimes, makePrivateFolder, stateFolder } from "../base/folders";
import { readJson } from "../base/json";
import type { LineSpan } from "../base/lines";
import { appendLine, readLines } from "./json-lines";

const MAX_FOLDER_BYTES = 16 * 1024 * 1024;

export type Fact =
  | { kind: "outlined" }
  | { kind: "wrote" }
  | { kind: "forked" }
  | { kind: "read-whole" }
  /** `version` is the fingerprint of the file then. */
  | ({ kind: "received"; version: string; totalLines: number } & LineSpan);

export class Conversation {
  constructor(private readonly id: string) {}

  private get factsPath(): string {
    return join(stateFolder(), "conversations", fingerprint(this.id));
  }

  private callPath(callId: string): string {
    return join(stateFolder(), "calls", fingerprint(`${this.id}\n${callId}`));
  }

  factsAbout(file: string): Fact[] {
    return readLines<Fact & { file: string }>(this.factsPath).filter(
      (fact) => fact.file === file || fact.kind === "forked",
    );
  }

  record(file: string, fact: Fact): void {
    appendLine(this.factsPath, { file, ...fact });
    evictSometimes(dirname(this.factsPath), MAX_FOLDER_BYTES);
  }

  forget(): void {
    rmSync(this.factsPath, { force: true });
  }

  /** Throws EEXIST where another copy of the hook was first. */
  noteCall(callId: string, note: unknown): void {
    const path = this.callPath(callId);
    makePrivateFolder(dirname(path));
    writeFileSync(path, JSON.stringify(note), { flag: "wx", mode: 0o600 });
    evictSometimes(dirname(path), MAX_FOLDER_BYTES);
  }

  callNote<T>(callId: string): T | undefined {
    return readJson<T>(this.callPath(callId));
  }
}

/** Throws where another copy of the hook was first. */
export function claimEvent(id: string): void {
  new Conversation("").noteCall(id, "untouched");
}
