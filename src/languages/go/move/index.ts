// Moves within a package. No user changes, but what is built and the order of initialisation could.

import { posix } from "node:path";
import { Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import type { Changes } from "../../../refactor/changes";
import type { Mover } from "../../../refactor/moving";
import { type GoFile, Layout, readGoFile } from "../project/layout";
import { areBuiltAlike, newSource, requireVisible } from "./destination";
import { extractToPackage } from "./extract";
import { type Declaration, type Source, sourcesOf } from "./facts";
import { refuseIfReordered, startOrder } from "./init-order";
import { movePackages } from "./move-package";
import { companionWarnings, declarationOf, sourceAt, withInseparable } from "./selection";
import { refuseIfCgo, Transfer } from "./transfer";

function requireSameFolder(from: string, to: string): void {
  requireVisible(to);
  if (posix.dirname(from) !== posix.dirname(to))
    throw new Refusal(
      say`another folder is another Go package; use extract-to-package ${pathText(from)} SYMBOL... --to ${posix.dirname(to)}`,
    );
}

function requireBuiltAlike(from: Omit<GoFile, "imports">, to: Omit<GoFile, "imports">): void {
  if (from.packageName !== to.packageName)
    throw new Refusal(
      say`${pathText(to.path)} is in package ${to.packageName}, not ${from.packageName}; choose another file`,
    );
  if (areBuiltAlike(from, to)) return;
  const terms = ({ path, isTest, constraint }: typeof from): Wording =>
    say`${pathText(path)} (${[...(isTest ? ["tests only"] : []), ...constraint.tags].join(", ") || "always built"})`;
  throw new Refusal(
    say`the build constraints of ${terms(from)} and ${terms(to)} differ; choose a file with the same suffix and //go:build line`,
  );
}

/** The compiler takes the files by name, and moved code goes to the end of its file. */
function requireSameStart(sources: Source[], origin: Source, moved: Set<Declaration>, to: string): void {
  const files = sources.filter((file) => file.package === origin.package);
  const all = files.flatMap((file) => file.declarations);
  const staying = all.filter((each) => !moved.has(each));
  const after = [
    ...staying.filter((each) => each.file.path <= to),
    ...all.filter((each) => moved.has(each)),
    ...staying.filter((each) => each.file.path > to),
  ];
  refuseIfReordered(startOrder(all), startOrder(after));
}

export const mover: Mover = {
  async moveSymbols(context, { from, selectors, to }) {
    requireVisible(to);
    if (posix.dirname(from) !== posix.dirname(to))
      return extractToPackage(context, from, selectors, posix.dirname(to), to);
    const { workspace } = context;
    const layout = await Layout.of(workspace);
    const sources = await sourcesOf(context, layout, layout.filesIn(posix.dirname(from)));
    const origin = sourceAt(sources, from);
    if (layout.standsAlone(origin))
      throw new Refusal(say`${pathText(from)} is a program of one file; use edit`);
    const named: Declaration[] = [];
    for (const selector of selectors) named.push(await declarationOf(workspace, origin, selector));
    const types = named.filter(({ keyword }) => keyword === "type").map(({ names }) => names[0]);
    const methods = origin.declarations.filter(({ receiver }) => receiver && types.includes(receiver));
    const moved = new Set([...named.flatMap(withInseparable), ...methods]);
    refuseIfCgo(moved);
    const target = workspace.exists(to)
      ? sourceAt(sources, to)
      : newSource(to, origin, origin.packageName, origin.package);
    requireBuiltAlike(origin, target);
    requireSameStart(sources, origin, moved, to);
    const transfer = new Transfer(context, layout, { sources, moved, targets: new Map([[origin, target]]) });
    return { files: await transfer.files(), warnings: companionWarnings(named, moved) };
  },

  async moveFiles(context, moves, folder) {
    if (folder) return movePackages(context, moves, folder);
    const [[from, to]] = [...moves] as [[string, string]];
    requireSameFolder(from, to);
    const text = context.workspace.text(from);
    const layout = await Layout.of(context.workspace);
    const file = layout.file(from);
    if (!file)
      throw new Refusal(
        say`Go ignores ${pathText(from)}, and would compile ${pathText(to)}; use mv if that is what you want`,
      );
    requireBuiltAlike(file, readGoFile(to, text));
    if (/\b(var|init)\b/.test(text)) {
      const sources = await sourcesOf(context, layout, layout.filesIn(file.folder));
      const origin = sources.find((each) => each.path === from);
      if (origin) requireSameStart(sources, origin, new Set(origin.declarations), to);
    }
    const files: Changes["files"] = new Map();
    return { files: files.set(from, { remove: true }).set(to, { create: text, movedFrom: from }) };
  },
};
