// Go sets the tags `go1.N` by its own version. To compile the files for another release, they are renamed.
import { dirname } from "node:path";
import type { Go } from "../project/command";
import { type Configuration, releaseOf } from "../project/constraints";
import type { Layout } from "../project/layout";

/** The overlay and the further tags with which Go picks the project's files as that release would. */
export function asRelease(
  go: Go,
  layout: Layout,
  { release }: Configuration,
): { overlay: Record<string, string>; tags: string[] } {
  const { workspace } = layout;
  const overlay: Record<string, string> = {};
  const tags = new Set<string>();
  if (release === undefined) return { overlay, tags: [] };
  const differs = (tag: string): boolean =>
    releaseOf(tag) <= release !== releaseOf(tag) <= go.targets.minorVersion;
  const folders = new Set([...layout.folders, ...workspace.changed.map(dirname)]);
  for (const { path, constraint } of [...folders].flatMap((folder) => layout.filesIn(folder))) {
    const renamed = constraint.tags.filter(differs);
    if (!renamed.length) continue;
    for (const tag of renamed) if (releaseOf(tag) <= release) tags.add(tag.toUpperCase());
    const text = (workspace.state(path)?.bytes.toString("latin1") ?? "").replace(
      /\/\/(go:build|\s*\+build)\s.*/g,
      (line) => line.replace(/\bgo1\.\d+/g, (tag) => (differs(tag) ? tag.toUpperCase() : tag)),
    );
    overlay[workspace.absolute(path)] = go.copy(path, Buffer.from(text, "latin1"));
  }
  return { overlay, tags: [...tags] };
}
