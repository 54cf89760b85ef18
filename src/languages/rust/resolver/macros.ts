// rust-analyzer resolves nothing in a macro's rules, so it is asked about a call that is written out.

import type { Place } from "../../../base/places";
import { wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { withEdits } from "../../../refactor/capture";
import { field } from "../../../syntax/rules";
import type { Analyzer } from "../analyzer";
import { nodesAt, withTree } from "../tree";

/** A call may take another rule than the one that holds the name. */
const MAX_CALLS = 10;

interface Call extends Place {
  start: number;
  text: string;
  isItem: boolean;
}

async function callsOf(workspace: Workspace, macro: string): Promise<Call[]> {
  const calls: Call[] = [];
  for (const path of (await workspace.filesContaining(macro)).filter((each) => each.endsWith(".rs"))) {
    const text = workspace.read(path) ?? "";
    await withTree(text, (root) => {
      for (const offset of wordOffsets(text, macro)) {
        const call = nodesAt(root, offset).find(({ type }) => type === "macro_invocation");
        if (!call || field(call, "macro")?.endIndex !== offset + macro.length) continue;
        const holder = call.parent?.type === "expression_statement" ? call.parent.parent : call.parent;
        const isItem = /^(source_file|declaration_list)$/.test(holder?.type ?? "");
        calls.push({ path, offset, start: call.startIndex, text: call.text, isItem });
      }
    });
  }
  return calls;
}

/** For a name in a macro's rules: a workspace with one call expanded, and where the name stands in that. */
export async function expanded(
  analyzer: Analyzer,
  workspace: Workspace,
  { path, offset }: Place,
  word: string,
): Promise<{ workspace: Workspace; places: Place[] } | undefined> {
  const macro = await withTree(workspace.read(path) ?? "", (root) => {
    const definition = nodesAt(root, offset).find(({ type }) => type === "macro_definition");
    const name = field(definition, "name");
    return name && { text: name.text, offset: name.startIndex };
  });
  const calls = macro ? await callsOf(workspace, macro.text) : [];
  for (const call of calls.filter(({ text }) => !wordOffsets(text, word).length).slice(0, MAX_CALLS)) {
    // Another macro may have the same name.
    const found = await analyzer.locate(workspace, call);
    const [called] = analyzer.server.placesOf(workspace, found);
    if (called?.path !== path || called.offset !== macro?.offset) continue;
    const { expansion = "" } = (await analyzer.expandMacro(workspace, call)) ?? {};
    // On as many lines as the call, so that declarations stay where they are.
    const line = expansion.replace(/\r?\n/g, " ");
    const text = (call.isItem ? line : `{${line}}`) + call.text.replace(/[^\n]/g, "");
    const places = wordOffsets(text, word).map((at) => ({ path: call.path, offset: call.start + at }));
    const edit = { start: call.start, end: call.start + call.text.length, text };
    if (places.length) return { workspace: withEdits(workspace, new Map([[call.path, [edit]]])), places };
  }
  return undefined;
}
