// Deleting Rust.

import { posix } from "node:path";
import type { Place } from "../../base/places";
import { isUnder } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { DeletionRules } from "../../refactor/deleting";
import { ancestorsOf } from "../../syntax/nodes";
import type { Node } from "../../syntax/outline-rules";
import { attributesOf, withTree } from "./tree";

const { basename, dirname, join } = posix;

/** Any other attribute may hand an item to a test harness, the linker or a macro. */
const ACTIVE_ATTRIBUTE =
  /^\s*#\[(?!(derive|cfg|cfg_attr|allow|expect|warn|deny|inline|cold|doc|must_use|repr|serde|track_caller|deprecated|non_exhaustive|rustfmt)\b)/m;

/** The folder of the modules that a file declares. */
const folderOf = (path: string): string => path.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, "") || ".";

/** The file that `mod name;` in `path` stands for. */
function fileOfModule(workspace: Workspace, path: string, item: Node): string | undefined {
  const nameOf = (node: Node): string => node.childForFieldName("name")?.text.replace(/^r#/, "") ?? "";
  const outer = ancestorsOf(item)
    .filter(({ type }) => type === "mod_item")
    .map(nameOf)
    .reverse();
  // The root of a test or an example has its modules beside it.
  const bases = [folderOf(path), dirname(path)].map((base) => join(base, ...outer));
  const written = /#\[\s*path\s*=\s*"([^"]*)"/.exec(attributesOf(item))?.[1];
  const candidates = written
    ? (outer.length ? bases : [dirname(path)]).map((base) => join(base, written))
    : bases.flatMap((base) => [join(base, `${nameOf(item)}.rs`), join(base, nameOf(item), "mod.rs")]);
  return candidates.find((each) => workspace.exists(each));
}

async function declarationsOfFile(workspace: Workspace, file: string): Promise<Place[]> {
  const name = basename(file) === "mod.rs" ? basename(dirname(file)) : basename(file, ".rs");
  const places: Place[] = [];
  for (const path of await workspace.filesContaining(name)) {
    const text = path.endsWith(".rs") ? (workspace.read(path) as string) : "";
    if (!/\bmod\s+\S+\s*;/.test(text)) continue;
    await withTree(text, (root) => {
      for (const item of root.descendantsOfType("mod_item"))
        if (!item.childForFieldName("body") && fileOfModule(workspace, path, item) === file)
          places.push({ path, offset: item.childForFieldName("name")?.startIndex ?? 0 });
    });
  }
  return places;
}

export const deletion: DeletionRules = {
  withoutOrphanedImports: async (...given) =>
    (await import("./imports/fix-imports")).withoutOrphanedImports(...given),
  declarationsOfFile,
  // A module sees the private items of those around it.
  homesOf: async (workspace, { path }) =>
    (await workspace.files()).filter((each) => each.endsWith(".rs") && isUnder(folderOf(each), path)),
  isVisibleIn: ({ file }, path) => path.endsWith(".rs") && isUnder(dirname(file.path), path),
  paths: "scoped_identifier scoped_type_identifier token_tree macro_invocation use_as_clause scoped_use_list",
  mustStay(_, { file, name, start }) {
    const holder = name.closest("impl_item trait_item");
    return (
      name.text === "main" ||
      holder?.get("trait") !== undefined ||
      ACTIVE_ATTRIBUTE.test(file.text.slice(start, name.start))
    );
  },
};
