import { createInterface } from "node:readline";
import { isTerminal, stopProgress } from "./terminal";

export async function askPerson(question: string): Promise<string | undefined> {
  if (!isTerminal(0) || !isTerminal(2)) return undefined;
  stopProgress();
  process.stderr.write(question);
  for await (const line of createInterface({ input: process.stdin })) return line;
  return "";
}
