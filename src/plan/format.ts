import type { FileChange } from "../base/change-set";
import type { Context } from "../base/context";
import { editsBetween } from "../base/edits";
import { inParallel } from "../base/parallel";
import type { Workspace } from "../base/workspace";
import { languageOf } from "../languages/registry";

/** Only a file that is new or was formatted before, so that no other lines move. */
async function formattingOf(context: Context, path: string): Promise<[string, FileChange][]> {
  const { workspace } = context;
  const text = workspace.read(path);
  const language = languageOf(path);
  const formatter = text !== undefined && language?.sources?.test(path) && (await language.formatter?.());
  if (text === undefined || !formatter) return [];
  // The gate follows, so a formatter that is missing or fails costs only the formatting.
  const format = (source: string): Promise<string | undefined> =>
    formatter(context, path, source).catch(() => undefined);
  const result = await format(text);
  if (result === undefined || result === text) return [];
  const before = workspace.original.read(path);
  if (before !== undefined && (await format(before)) !== before) return [];
  return [[path, { edits: editsBetween(text, result) }]];
}

export async function formatted(context: Context): Promise<Workspace> {
  const { workspace } = context;
  const changes = (await inParallel(workspace.changed, (path) => formattingOf(context, path))).flat();
  const those = (isMechanical: boolean): Parameters<Workspace["with"]>[0] => ({
    files: new Map(changes.filter(([path]) => !workspace.writtenRanges(path).length === isMechanical)),
    isMechanical,
  });
  return workspace.with(those(true)).with(those(false));
}
