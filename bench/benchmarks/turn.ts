// What the two hooks of an agent's turn cost, if the turn changes nothing.
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { HOOK } from "../lib/paths";
import type { Command } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printTable } from "../lib/table";
import { timeInterleaved } from "../lib/timing";

export async function turn(folders: string[]): Promise<void> {
  if (!folders.length) throw new Error("usage: turn CLONE...");
  const { env } = createScratch();
  const rows = folders.map((folder) => {
    const cwd = realpathSync(folder);
    const hook = (name: string) => (): Command => ({
      argv: [HOOK],
      env,
      input: JSON.stringify({ hook_event_name: name, session_id: "bench", cwd }),
    });
    const { node, start, end } = timeInterleaved(
      {
        node: { command: () => ({ argv: [process.execPath, "-e", ""], env }) },
        start: { command: hook("UserPromptSubmit"), expect: /^$/ },
        end: { command: hook("Stop"), expect: /^$/ },
      },
      countSetting("BENCH_ROUNDS", 30),
    );
    return [basename(cwd), ...[node, start - node, end - node].map(Math.round)];
  });
  printTable(["Project", "Node ms", "The start adds", "The end adds"], rows);
}
