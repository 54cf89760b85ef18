// Rename and references: rust-analyzer proposes, and the compiler finds what it missed.

import type * as Lsp from "vscode-languageserver-protocol";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { messageOf, Refusal } from "../../../base/errors";
import { holds } from "../../../base/lines";
import type { Place } from "../../../base/places";
import { wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { refuseCapture } from "../../../refactor/capture";
import type { Edits, Renamer } from "../../../refactor/renaming";
import { mergedEdits } from "../../../refactor/renaming";
import type { Analyzer } from "../analyzer";
import { renameModule } from "../move/rename-module";
import { Packages } from "../project/packages";
import { finishByCompiler } from "./missed-uses";
import { keepOutwardNames } from "./outward-names";
import { UnseenUses } from "./unseen-uses";
import { analyzerSeeing } from "./viewpoint";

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

/** rust-analyzer's own edits for one symbol. */
async function proposal(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
  from: string,
  to: string,
): Promise<Edits> {
  const isAlias = /\bas\s+$/.test(workspace.text(place.path).slice(0, place.offset).slice(-20));
  if (!isAlias && (await analyzer.isForeign(workspace, place)))
    throw new Refusal(`"${from}" is declared outside the project`);
  const edit = await analyzer
    .ask<Lsp.WorkspaceEdit | null>("rename", workspace, place, { newName: to })
    .catch((error) => {
      if (error.code === undefined) throw error;
      const hint = /No references/.test(error.message) ? "; is it in a Cargo target that builds here?" : "";
      throw new Refusal(`rust-analyzer cannot rename "${from}": ${messageOf(error)}${hint}`);
    });
  const edits = analyzer.server.editsOf(workspace, edit);
  if (!edits.size) throw new Refusal(`rust-analyzer found nothing to rename at "${from}"`);
  for (const [path, list] of edits) edits.set(path, wholeNames(workspace.text(path), list, [from, to]));
  return edits;
}

export const renamer: Renamer = {
  async rename(context, place, from, to, also = []) {
    const { workspace } = context;
    const packages = await Packages.of(workspace);
    refuseBadName(to, packages.editionOf(place.path));
    const module = await renameModule(context, place, from, to);
    if (module) return { edits: new Map(), files: module.files, warnings: module.warnings ?? [] };
    const analyzer = await analyzerSeeing(context, place, from);
    const usesOf = async (within: Workspace, symbols: Place[]): Promise<Place[]> =>
      (await Promise.all(symbols.map((each) => analyzer.uses(within, each)))).flat();
    const places = [place, ...also];
    let proposed: Edits = new Map();
    for (const each of places)
      proposed = mergedEdits(proposed, await proposal(analyzer, workspace, each, from, to));
    const before = await usesOf(workspace, places);

    const unseen = await new UnseenUses(workspace, analyzer, packages, {
      places,
      from,
      to,
      edits: proposed,
    }).find();
    const edits = mergedEdits(proposed, unseen.edits);
    await finishByCompiler(workspace, { places, from, to, edits });
    await refuseCapture(workspace, { places, to, edits: proposed, before }, usesOf);
    const isOpen = ({ path, offset }: Place): boolean =>
      !edits.get(path)?.some((edit) => holds(edit, offset));
    const outward = await keepOutwardNames(workspace, edits, from, to);
    return {
      edits: mergedEdits(edits, outward.edits),
      unsure: unseen.unsure.filter(isOpen),
      warnings: outward.warnings,
    };
  },

  async references(context, place, name) {
    return (await analyzerSeeing(context, place, name)).uses(context.workspace, place);
  },
};
