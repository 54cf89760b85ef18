// Whether Go allows the imports that a move adds.

import { Refusal } from "../../../base/errors";
import { joined, pathText, say, type Wording } from "../../../base/message";
import { isUnder } from "../../../base/project";
import type { GoFile, Layout } from "../project/layout";
import type { Source } from "./facts";

const isExternalTest = ({ isTest, packageName }: Omit<GoFile, "imports">): boolean =>
  isTest && packageName.endsWith("_test");

/** The shortest chain of files whose imports lead from a folder, or from its own tests, back to it. */
function cycleAt(layout: Layout, start: string): Wording[] | undefined {
  const chains = new Map<string, Wording[]>([[start, []]]);
  for (const [folder, chain] of chains)
    for (const file of layout.filesIn(folder)) {
      if (layout.standsAlone(file) || isExternalTest(file) || (file.isTest && folder !== start)) continue;
      for (const { path } of file.imports) {
        const next = layout.modules.resolve(path, folder);
        if (next === undefined) continue;
        const longer = [...chain, say`${pathText(file.path)} imports ${path}`];
        if (next === start) return longer;
        if (!chains.has(next)) chains.set(next, longer);
      }
    }
  return undefined;
}

/** `why` names the uses that tie the two packages together. */
export function refuseCycles(before: Layout, after: Layout, folders: string[], why: Wording): void {
  // A test of any package that these import can close a cycle too.
  const reached = new Set(folders);
  for (const folder of reached) {
    const cycle = cycleAt(after, folder);
    if (cycle && !cycleAt(before, folder))
      throw new Refusal(say`it would make an import cycle: ${joined(cycle, ", and ")}; ${why}`);
    for (const { imports } of after.filesIn(folder).filter((file) => !file.isTest))
      for (const { path } of imports) reached.add(after.modules.resolve(path, folder) ?? folder);
  }
}

export function refuseUnreachable(
  after: Layout,
  file: Source,
  path: string,
  folder: string | undefined,
): void {
  const refusal = (reason: string): Refusal =>
    new Refusal(say`${pathText(file.path)} could not import ${pathText(path)}: ${reason}`);
  const parent = /^(.*)\/internal(\/|$)/.exec(path)?.[1];
  const own =
    isExternalTest(file) || after.standsAlone(file)
      ? after.modules.importPath(file.folder, file.folder)
      : file.package;
  if (parent && !isUnder(parent, own ?? ""))
    throw refusal(`it is internal to ${parent}; choose another folder`);
  if (folder === undefined) return;
  if (after.modules.resolve(path, file.folder) !== folder)
    throw refusal("its module does not reach that one; add a replace or a go.work, or choose another folder");
  if (after.filesIn(folder).some((each) => each.packageName === "main" && !after.standsAlone(each)))
    throw refusal("it is a program, package main; move what the code needs too, or choose another folder");
}
