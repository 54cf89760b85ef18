import { editsBetween } from "../base/edits";
import type { Workspace } from "../base/workspace";
import { toolchainOf } from "../toolchains/registry";
import type { Context } from "../toolchains/toolchain";

/** Formats each changed file that is new or was formatted before, so that no other lines move. */
export async function formatted(context: Context): Promise<Workspace> {
  let { workspace } = context;
  for (const path of workspace.changed) {
    const text = workspace.read(path);
    const formatter = text === undefined ? undefined : await toolchainOf(path)?.formatter?.();
    if (text === undefined || !formatter) continue;
    // The gate follows, so a formatter that is missing or fails costs only the formatting.
    const format = (source: string): Promise<string | undefined> =>
      formatter(context, path, source).catch(() => undefined);
    const result = await format(text);
    if (result === undefined || result === text) continue;
    const before = workspace.original.read(path);
    if (before !== undefined && (await format(before)) !== before) continue;
    const files = new Map([[path, { edits: editsBetween(text, result) }]]);
    workspace = workspace.with({ files, isMechanical: !workspace.writtenRanges(path).length });
  }
  return workspace;
}
