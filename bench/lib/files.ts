import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export function writeFile(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

export function readSource(path: string): { text: string; lines: number } {
  const text = readFileSync(path, "utf8");
  return { text, lines: text.replace(/\n$/, "").split("\n").length };
}
