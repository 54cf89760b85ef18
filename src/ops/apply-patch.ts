import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { FileChange } from "../base/change-set";
import { applyEdits, editsBetween } from "../base/edits";
import { attempt, Failure } from "../base/errors";
import { isText } from "../base/files";
import { pathText, say } from "../base/message";
import { projectPath } from "../base/project";
import { plural, printable } from "../base/text";
import type { Workspace } from "../base/workspace";
import type { Op } from "./op";
import { applyBinary } from "./patch/binary";
import { beginsEnvelope, readEnvelope } from "./patch/envelope";
import type { FilePatch } from "./patch/file-patch";
import { hunkEdits } from "./patch/hunk-edits";
import { readUnified } from "./patch/unified";

function readPatch(patch: string, workspace: Workspace): FilePatch[] {
  const text = patch.replace(/^\ufeff/, "");
  // Where only some lines end in CR, they are the lines of a CRLF file.
  const lines = text.replace(/\r?\n$/, "").split(/(?<!\r)\n/.test(text) ? "\n" : "\r\n");
  const first = lines.find((line) => beginsEnvelope(line) || /^(@@|--- |diff --git )/.test(line));
  const exists = (path: string): boolean =>
    attempt(() => workspace.exists(projectPath(workspace.root, path))) === true;
  const files = beginsEnvelope(first ?? "") ? readEnvelope(lines) : readUnified(lines, exists);
  if (!files.length)
    throw new Failure('the text is not a patch; give a unified diff, or "*** Begin Patch" text');
  return files;
}

function newFile(path: string, { hunks }: FilePatch): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (lines.some(({ sign, text }) => sign !== "+" && text.trim()))
    throw new Failure(
      say`${pathText(path)} is a new file, so each of its lines in the patch must start with +`,
    );
  return lines.map(({ text, lacksNewline }) => (lacksNewline ? text : `${text}\n`)).join("");
}

const pathsOf = ({ from, to }: FilePatch, { root }: Workspace): (string | undefined)[] =>
  [from, to].map((path) => (path ? projectPath(root, path) : undefined));

/** Undefined where the patch leaves the mode alone. As in git, whoever may read the file may run it. */
function modeAfter({ isExecutable }: FilePatch, before: number = 0o644): number | undefined {
  if (isExecutable === undefined) return undefined;
  return isExecutable ? before | ((before & 0o444) >> 2) : before & ~0o111;
}

async function changesOf(
  patch: FilePatch,
  workspace: Workspace,
  warnings: string[],
): Promise<[string, FileChange][]> {
  const [from, to] = pathsOf(patch, workspace);
  if (to && to !== from && workspace.exists(to)) throw new Failure(say`${pathText(to)} already exists`);
  if (!from) {
    if (!to) throw new Failure("the patch names no file; check its --- and +++ lines");
    const mode = patch.isExecutable ? 0o755 : undefined;
    if (!patch.binary) return [[to, { create: newFile(to, patch), mode }]];
    return [[to, { state: { bytes: await applyBinary(to, undefined, patch.binary), mode } }]];
  }
  // The path leads to the link's target, which the patch does not mean to remove.
  if (from !== to && attempt(() => lstatSync(resolve(workspace.root, patch.from as string)).isSymbolicLink()))
    throw new Failure(`${patch.from} is a symlink, which no op moves or deletes; use mv or rm`);
  if (!to && !patch.hunks.length) return [[from, { remove: true }]];
  const before = workspace.state(from);
  const mode = modeAfter(patch, before?.mode);
  const hasLines = patch.hunks.some(({ lines }) => lines.some(({ sign }) => sign !== " "));
  if (from === to && !hasLines && !patch.binary && mode === undefined)
    throw new Failure(say`the patch for ${pathText(from)} has no line that starts with + or -; check it`);
  const removal: [string, FileChange][] = from === to || patch.isCopy ? [] : [[from, { remove: true }]];

  if (to && before && (patch.binary || (!hasLines && !isText(before.bytes)))) {
    const bytes = patch.binary ? await applyBinary(from, before.bytes, patch.binary) : before.bytes;
    return [[to, { state: { bytes, mode: mode ?? before.mode } }], ...removal];
  }
  const text = workspace.text(from);
  const edits = await hunkEdits(from, text, patch.hunks, warnings);
  if (from === to) return [[from, { edits, mode }]];
  if (!to) {
    if (applyEdits(text, edits).trim())
      throw new Failure(say`${pathText(from)} has lines that the patch does not delete; read it again`);
    return removal;
  }
  const create = workspace.with({ files: new Map([[from, { edits }]]) }).text(from);
  return [[to, { create, movedFrom: from, mode }], ...removal];
}

/** For a file that several parts of the patch change in turn. */
function netChange(
  path: string,
  before: Workspace,
  after: Workspace,
  first: FileChange,
): FileChange | undefined {
  const state = after.state(path);
  if (!state) return before.exists(path) ? { remove: true } : undefined;
  if (![state, before.state(path)].every((side) => !side || isText(side.bytes))) return { state };
  if (before.exists(path))
    return { edits: editsBetween(before.text(path), after.text(path)), mode: state.mode };
  return {
    create: after.text(path),
    movedFrom: "create" in first ? first.movedFrom : undefined,
    mode: state.mode,
  };
}

export const applyPatch: Op<{ patch: string }> = {
  name: "apply-patch",
  summary: 'Apply a unified diff, or a patch in the "*** Begin Patch" format',
  example: "< fix.patch",
  parameters: [{ name: "patch", type: "input", help: "the patch; its paths start at the project's root" }],
  async plan({ patch }, { workspace }) {
    const files = new Map<string, FileChange>();
    const warnings: string[] = [];
    for (const part of readPatch(patch, workspace)) {
      // Only its own files: a workspace with all the earlier ones would be copied for each part.
      const touched = pathsOf(part, workspace).filter((path): path is string => files.has(path ?? ""));
      const current = workspace.with({
        files: new Map(touched.map((path) => [path, files.get(path) as FileChange])),
      });
      // Git's copies are made from the files as they were before the patch.
      const changes = new Map(await changesOf(part, part.isCopy ? workspace : current, warnings));
      const patched = current.with({ files: changes });
      for (const [path, change] of changes) {
        const earlier = files.get(path);
        const net = earlier ? netChange(path, workspace, patched, earlier) : change;
        if (net) files.set(path, net);
        else files.delete(path);
      }
    }
    const where = files.size === 1 ? [...files.keys()].join() : plural(files.size, "file");
    return { target: printable(`patch to ${where}`), files, warnings };
  },
};
