// Calls in the examples of a doc comment, which the project's tests run.

import type { Range } from "../../base/lines";
import { holds } from "../../base/lines";
import { wordOffsets } from "../../base/places";
import type { SourceFile, Syntax } from "../../syntax/tree";
import type { SignatureProject } from "./project";
import type { Call, Declaration, FoundUse } from "./rules";

export interface ExampleRules {
  /** The stretches of a file that are examples. */
  examplesIn(text: string): Range[];
  /** Matches what starts each of their lines. */
  margin: RegExp;
  /** Reads the call of the name at `offset`. `code` is the file's text up to the example's end, without margins. */
  callAt(file: SourceFile, offset: number, code: string): Promise<Call | undefined>;
}

/** Nothing resolves a name there, so only the function's own doc is sure to mean it. */
export async function callsInExamples(
  project: SignatureProject,
  declarations: Declaration[],
  word: string,
  { examplesIn, margin, callAt }: ExampleRules,
): Promise<FoundUse[]> {
  const found: FoundUse[] = [];
  for (const path of await project.filesWith(word)) {
    const text = project.context.workspace.read(path) as string;
    const docs = declarations.filter(({ name }) => name.source.path === path).flatMap(project.rules.docsOf);
    for (const { start, end } of examplesIn(text)) {
      const example = text.slice(start, end).replace(margin, (each) => each.replace(/\S/g, " "));
      for (const index of wordOffsets(example, word)) {
        const offset = start + index;
        const file = await project.source(path);
        const isDeclared = /\b(fn|def|class)\s+$/.test(example.slice(0, index));
        const call = isDeclared ? undefined : await callAt(file, offset, " ".repeat(start) + example);
        if (!call) continue;
        const isOwn = docs.some((doc) => holds(doc, offset));
        const namesakes = (file.names.get(word) ?? []).flatMap(project.rules.declarationsAt);
        if (!isOwn && namesakes.flatMap(project.rules.docsOf).some((doc) => holds(doc, offset))) continue;
        const at: Syntax = file.root.at(offset);
        const use = { ...call, kind: "call" as const, list: { ...call.list, margin } };
        found.push({ path, offset, at, use, doubt: isOwn ? undefined : "it is in an example" });
      }
    }
  }
  return found;
}
