import { join } from "node:path";
import { Exit } from "../base/errors";
import { projectPath, projectRoot } from "../base/project";
import { settingsFor } from "../base/settings";
import { applySetup, installEdit, setupText } from "../install/setup";
import { renderGuide } from "../navigate/guide/guide";
import { withGuide } from "../navigate/guide/markers";
import { Listing } from "../navigate/listing";
import { indexTree } from "../navigate/tree-index";
import { type Command, jsonResult } from "./command";

export const guide: Command<{ check?: boolean; dryRun?: boolean }> = {
  name: "guide",
  summary: "Write a navigation guide for agents into the project's AGENTS.md",
  example: "--check",
  parameters: [
    { name: "check", type: "flag", help: "write nothing, and exit 1 if the guide is out of date" },
    { name: "dryRun", type: "flag", help: "show the change, and write nothing" },
  ],
  async run({ check = false, dryRun = false }, { cwd, format }) {
    const root = projectRoot(cwd);
    // A symlink is followed, but a cloned one must not lead the write out of the project.
    const path = join(root, projectPath(root, "AGENTS.md"));
    const text = await renderGuide(await indexTree(new Listing(root)), (await settingsFor(root)).sanitise);
    const edit = installEdit(path, "guide", (before) => withGuide(before, text));
    const report = await applySetup({ edits: [edit], links: [], notes: [] }, check || dryRun);
    const result = format === "json" ? jsonResult(report) : { output: setupText(report, check || dryRun) };
    return check && report.changed.length
      ? {
          ...result,
          messages: ["the guide in AGENTS.md is out of date; run ast-lens guide"],
          exitCode: Exit.rejected,
        }
      : result;
  },
};
