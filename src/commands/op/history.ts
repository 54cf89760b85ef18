import { bullets } from "../../base/markdown";
import { Message } from "../../base/message";
import type { Parameter } from "../../base/parameters";
import { isInRoots } from "../../base/project";
import { quote } from "../../base/shell-words";
import { plural } from "../../base/text";
import { Workspace } from "../../base/workspace";
import { checkpointNames, deleteCheckpoint, proposeRestore, saveCheckpoint } from "../../plan/checkpoints";
import { FromHere } from "../../plan/from-here";
import type { Change } from "../../plan/history";
import { proposeUndo, recentChanges } from "../../plan/history";
import { whileLocked } from "../../plan/transaction";
import { type Command, jsonResult } from "../command";
import { limitOption } from "../scope";
import {
  commandLine,
  GATE_OPTIONS,
  type GateFlags,
  inProject,
  requireToken,
  runGated,
  TOKEN_PARAMETERS,
} from "./gated";

const DEFAULT_LIMIT = 20;
const ID: Parameter = { name: "id", positional: true, help: "the change, from op history" };
const NAME: Parameter = { name: "name", positional: true, help: "the checkpoint's name" };

export const history: Command<{ limit?: number }> = {
  name: "op history",
  summary: "List this worktree's changes, newest first, and its checkpoints",
  example: "--limit 5",
  parameters: [limitOption("changes", DEFAULT_LIMIT)],
  run: ({ limit = DEFAULT_LIMIT }, context) =>
    inProject(context, async (root) => {
      const recent = recentChanges(root, limit || Infinity);
      const isAllowed = ({ path }: { path: string }): boolean =>
        isInRoots(context.session?.roots, path, root);
      const changes = recent.changes
        .filter(({ files }) => files.every(isAllowed))
        .map(({ id, time, op, target, files }) => ({
          id,
          time,
          op,
          target,
          files: files.map(({ path }) => path),
        }));
      const omitted = recent.total - recent.changes.length;
      const checkpoints = checkpointNames(root);
      if (context.format === "json") return jsonResult({ changes, omitted, checkpoints });
      const here = new FromHere(root, context.cwd);
      const targetAt = (index: number): string => {
        const { target, targetParts = [target] } = recent.changes[index] as Change;
        return here.render(new Message(targetParts));
      };
      const lines = changes.map(
        ({ id, time, op, files }, index) =>
          `${id} ${time.slice(0, 19)}Z ${op} ${targetAt(index).slice(0, 200)}: ${plural(files.length, "file")}`,
      );
      if (omitted) lines.push(`${omitted} more (--limit 0 shows all)`);
      const saved = checkpoints.length ? `\nCheckpoints: ${checkpoints.join(", ")}\n` : "";
      return { output: `${bullets(lines) || "No changes in this worktree."}\n${saved}` };
    }),
};

export const undoCommand = (writes: boolean): Command<GateFlags & { id: string }> => ({
  name: `op undo${writes ? "!" : ""}`,
  summary: "Take back one change, unless one of its files has changed since",
  example: "c1a2b3c4d",
  parameters: [ID, ...GATE_OPTIONS],
  run: ({ id, ...flags }, context) =>
    runGated(context, () => ({
      writes,
      flags,
      propose: ({ workspace }) => proposeUndo(workspace, id),
      command: () => commandLine("undo", [ID, ...GATE_OPTIONS], { id, check: flags.check }),
    })),
});

export const checkpoint: Command<{ name: string; delete?: boolean }> = {
  name: "op checkpoint",
  summary: "Keep a named copy of the worktree's files",
  example: "before-refactor",
  parameters: [NAME, { name: "delete", type: "flag", help: "delete the checkpoint instead" }],
  run: ({ name, delete: shouldDelete }, context) =>
    inProject(context, async (root, report) => {
      const isJson = context.format === "json";
      if (shouldDelete) {
        deleteCheckpoint(root, name);
        return isJson ? jsonResult({ name, deleted: true }) : { output: `Deleted checkpoint ${name}.\n` };
      }
      const files = await whileLocked({ root, report }, () => saveCheckpoint(Workspace.open(root), name));
      if (isJson) return jsonResult({ name, files });
      return { output: `Kept ${plural(files, "file")}. To go back: ast-lens op restore ${quote(name)}\n` };
    }),
};

export const restoreCommand = (writes: boolean): Command<GateFlags & { name: string }> => ({
  name: `op restore${writes ? "!" : ""}`,
  summary: "Bring the worktree back to a checkpoint, as a change that can be undone",
  example: writes ? "before-refactor t0123456789abcdef" : "before-refactor",
  parameters: [NAME, ...(writes ? TOKEN_PARAMETERS : []), ...GATE_OPTIONS],
  run: ({ name, ...flags }, context) =>
    runGated(context, () => {
      if (writes) requireToken(flags);
      return {
        writes,
        flags,
        propose: ({ workspace }) => proposeRestore(workspace, name),
        command: (token) =>
          commandLine("restore", [NAME, ...TOKEN_PARAMETERS, ...GATE_OPTIONS], {
            name,
            token,
            check: flags.check,
          }),
      };
    }),
});
