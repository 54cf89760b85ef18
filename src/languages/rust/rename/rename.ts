// Rename and references: rust-analyzer proposes, and the compiler finds what it missed.

import type * as Lsp from "vscode-languageserver-protocol";
import { applyEdits, sortedEdits, type TextEdit } from "../../../base/edits";
import { messageOf, Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { linesOf, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { refuseCapture } from "../../../refactor/capture";
import type { Renamer } from "../../../refactor/renaming";
import { analyzerFor } from "../analyzer";
import { Packages } from "../project/packages";
import { attributesOf, nodesAt, withTree } from "../tree";
import { finishByCompiler, type Rename } from "./missed-uses";
import { refuseUnseenUses } from "./unseen-uses";

const KEYWORDS =
  /^(_|abstract|as|become|box|break|const|continue|crate|do|else|enum|extern|false|final|fn|for|if|impl|in|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|return|[sS]elf|static|struct|super|trait|true|type|typeof|unsafe|unsized|use|virtual|where|while|yield)$/;
const KEYWORD_SINCE: Record<string, string> = {
  async: "2018",
  await: "2018",
  dyn: "2018",
  try: "2018",
  gen: "2024",
};

function refuseBadName(to: string, edition: string): void {
  if (!/^(r#)?[\p{XID_Start}_]\p{XID_Continue}*$/u.test(to))
    throw new Refusal(`"${to}" is not a Rust identifier; choose another name`);
  if (KEYWORDS.test(to) || (Object.hasOwn(KEYWORD_SINCE, to) && edition >= (KEYWORD_SINCE[to] as string)))
    throw new Refusal(`"${to}" is a Rust keyword; choose another name`);
}

/** Shorthand comes as insertions and deletions beside a name. Each becomes one edit that covers the name. */
function wholeNames(text: string, edits: TextEdit[], names: string[]): TextEdit[] {
  const words = names.flatMap((name) =>
    wordOffsets(text, name).map((start) => ({ start, end: start + name.length, text: undefined })),
  );
  const pieces = [...edits, ...words];
  const groups: { start: number; end: number; edits: TextEdit[] }[] = [];
  for (const piece of pieces.sort((a, b) => a.start - b.start)) {
    if (piece.start > (groups.at(-1)?.end ?? -1))
      groups.push({ start: piece.start, end: piece.end, edits: [] });
    const group = groups.at(-1) as (typeof groups)[number];
    group.end = Math.max(group.end, piece.end);
    if (piece.text !== undefined)
      group.edits.push({ start: piece.start - group.start, end: piece.end - group.start, text: piece.text });
  }
  return groups
    .filter((group) => group.edits.length)
    .map(({ start, end, edits: within }) => ({
      start,
      end,
      text: applyEdits(text.slice(start, end), within),
    }));
}

/** What the rename changes outside the program: serialised keys, and exported or imported symbols. */
async function outwardChanges(workspace: Workspace, { from, edits }: Rename): Promise<Wording[]> {
  const warnings: Wording[] = [];
  for (const [path, list] of edits) {
    const lines = linesOf(workspace, path);
    if (!/erialize|no_mangle|extern/.test(lines.text)) continue;
    await withTree(lines.text, (root) => {
      for (const { start } of sortedEdits(list)) {
        const [name, declaration, ...outer] = nodesAt(root, start);
        if (!declaration || declaration.childForFieldName("name")?.id !== name?.id) continue;
        const own = attributesOf(declaration);
        const where = say`${pathText(path)}:${lines.lineAt(start)}`;
        const type = outer.find((node) => /^(struct|enum)_item$/.test(node.type));
        if (
          type &&
          /(Ser|Deser)ialize/.test(attributesOf(type)) &&
          !/\b(rename\s*=|skip\s*[,)]|flatten)/.test(own)
        )
          warnings.push(say`${where}: the serialised key changes; #[serde(rename = "${from}")] keeps it`);
        if (
          own.includes("no_mangle") ||
          (outer[1]?.type === "foreign_mod_item" && !own.includes("link_name"))
        )
          warnings.push(say`${where}: the linker knows this symbol by its name, which changes`);
      }
    });
  }
  return warnings;
}

export const renamer: Renamer = {
  async rename(context, place, from, to) {
    const { workspace } = context;
    refuseBadName(to, (await Packages.of(workspace)).editionOf(place.path));
    const analyzer = await analyzerFor(context, from, place.path);
    const isAlias = /\bas\s+$/.test(workspace.text(place.path).slice(0, place.offset).slice(-20));
    if (!isAlias && (await analyzer.isForeign(workspace, place)))
      throw new Refusal(`"${from}" is declared outside the project`);
    const proposal = await analyzer
      .ask<Lsp.WorkspaceEdit | null>("rename", workspace, place, { newName: to })
      .catch((error) => {
        if (error.code === undefined) throw error;
        const hint = /No references/.test(error.message) ? "; is it in a Cargo target that builds here?" : "";
        throw new Refusal(`rust-analyzer cannot rename "${from}": ${messageOf(error)}${hint}`);
      });
    const before = await analyzer.uses(workspace, place);
    const edits = analyzer.server.editsOf(workspace, proposal);
    if (!edits.size) throw new Refusal(`rust-analyzer found nothing to rename at "${from}"`);
    for (const [path, list] of edits) edits.set(path, wholeNames(workspace.text(path), list, [from, to]));

    const rename = { place, from, to, edits };
    const proposed = new Map(edits);
    const compiled = await finishByCompiler(workspace, rename);
    await refuseCapture(workspace, { places: [place], to, edits: proposed, before }, (renamed, [at]) =>
      analyzer.uses(renamed, at as Place),
    );
    await refuseUnseenUses(workspace, rename, analyzer, compiled);
    return { edits, warnings: await outwardChanges(workspace, rename) };
  },

  async references(context, place, name) {
    return (await analyzerFor(context, name, place.path)).uses(context.workspace, place);
  },
};
